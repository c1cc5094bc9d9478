"""One turn: the routing process says which calls to make and which to serve, and this side makes them."""

import asyncio
import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from queue import SimpleQueue
from typing import Any

from langchain.agents.middleware import ModelRequest, ModelResponse
from langchain_core.messages import AIMessage
from langchain_core.runnables.config import var_child_runnable_config

from turnout_langchain import _child, _messages
from turnout_langchain._call import AsyncHandler, Call, Handler, reply_of
from turnout_langchain._child import Json, RoutingError
from turnout_langchain._routers import Router

_ENDINGS = ("served", "said", "failed", "refused", "lost")
_log = logging.getLogger("turnout_langchain")


class Turn:
    """Run it once, with `run` or `arun`."""

    def __init__(self, router: Router, request: ModelRequest[Any], on_receipt: Callable[[Json], None] | None) -> None:
        self._router, self._request, self._on_receipt = router, request, on_receipt
        self._number = next(_child.numbers)
        self._codec = _messages.Codec()
        self._context = copy_context()
        self._inbox: SimpleQueue[Json] = SimpleQueue()
        self._calls: dict[int, Call] = {}

    def run(self, handler: Handler) -> ModelResponse[Any]:
        self._begin(self._inbox.put)
        ending = None
        try:
            while (message := self._inbox.get())["op"] not in _ENDINGS:
                if message["op"] == "call":
                    call = self._call(message)
                    _start(call, call.consult if call.judge else partial(call.answer, self._request, handler))
                else:
                    self._calls[message["call"]].gate.settle(served=message["op"] == "serve")
            ending = message
            return self._response(ending)
        finally:
            self._finish(ending)
            for call, served in self._fates(ending):
                call.gate.settle(served=served)

    async def arun(self, handler: AsyncHandler) -> ModelResponse[Any]:
        loop, arrived = asyncio.get_running_loop(), asyncio.Event()

        def deliver(message: Json) -> None:
            self._inbox.put(message)
            with suppress(RuntimeError):  # The loop may close while a background judge is out.
                loop.call_soon_threadsafe(arrived.set)

        async def receive() -> Json:
            while self._inbox.empty():
                await arrived.wait()
                arrived.clear()
            return self._inbox.get()

        if not self._router._child.alive:
            await asyncio.to_thread(self._router._revive)
        self._begin(deliver)
        ending = None
        try:
            while (message := await receive())["op"] not in _ENDINGS:
                call = self._call(message) if message["op"] == "call" else self._calls[message["call"]]
                if message["op"] != "call":
                    if call.task and message["op"] == "cancel":
                        call.task.cancel()
                    await call.gate.asettle(served=message["op"] == "serve")
                elif call.judge:
                    _start(call, call.consult)
                else:
                    call.task = loop.create_task(call.aanswer(self._request, handler), context=call.context)
            ending = message
            return self._response(ending)
        finally:
            self._finish(ending)
            for call in self._calls.values():
                if call.task:
                    call.task.cancel()
            for call, served in self._fates(ending):
                await call.gate.asettle(served=served)

    def _begin(self, deliver: Callable[[Json], None]) -> None:
        request = self._request
        messages = [request.system_message, *request.messages] if request.system_message else request.messages
        turn = {
            "op": "turn",
            "route": self._router._number,
            "messages": [self._codec.write(message) for message in messages],
            "tools": _messages.tools(request.tools),
            **_identity(),
        }
        self._child, turn["changes"] = self._router._attach()
        self._child.listen(self._number, deliver)
        self._send(turn)

    def _send(self, message: Json) -> None:
        self._child.send(self._number, message)

    def _call(self, order: Json) -> Call:
        model, described = self._router._targets[order["target"]], self._router._models[order["target"]]
        call = self._calls[order["call"]] = Call(order, model, described, self._codec, self._context, self._send)
        return call

    def _fates(self, ending: Json | None) -> list[tuple[Call, bool]]:
        last = ending.get("call") if ending else None
        return [(call, number == last) for number, call in list(self._calls.items()) if not call.judge]

    def _response(self, ending: Json) -> ModelResponse[Any]:
        call = self._calls.get(ending.get("call", -1))
        response: ModelResponse[Any]
        if ending["op"] == "said":
            response = ModelResponse([AIMessage(ending["text"])])
        elif ending["op"] == "served" and call and call.response:
            response = call.response
        else:
            raise call.error if call and call.error else RoutingError(ending["message"])
        receipt = ending["receipt"]
        summary = {"selected_model": receipt["label"], "decisions": receipt["decisions"]}
        reply = reply_of(response)
        reply.response_metadata = {**reply.response_metadata, "turnout": {**receipt, **summary}, "switchyard": summary}
        return response

    def _finish(self, ending: Json | None) -> None:
        if ending is None:
            self._send({"op": "abandon"})
        if ending is None or not self._closes(ending):
            # Someone who wants every receipt gets the last one too, so the interpreter waits for this thread.
            threading.Thread(target=self._linger, name="turnout-judge", daemon=self._on_receipt is None).start()

    def _linger(self) -> None:
        """Makes a background judge's calls, after the agent has moved on."""
        while not self._closes(message := self._inbox.get()):
            if message["op"] == "call" and message["judge"]:
                call = self._call(message)
                call.context.run(call.consult)
            elif message["op"] == "call":
                self._send({"op": "error", "call": message["call"], "kind": "CANCELLED"})

    def _closes(self, message: Json) -> bool:
        """Whether this is the turn's last message. If so, its receipt is handed in."""
        receipt = message.get("receipt")
        if not (receipt["complete"] if receipt else message["op"] in _ENDINGS):
            return False
        self._child.forget(self._number)
        if receipt and self._on_receipt:
            try:
                self._on_receipt({**receipt, "selected_model": receipt["label"]})
            except Exception:  # noqa: BLE001
                _log.exception("on_receipt failed on %s", receipt["id"])
        return True


def _start(call: Call, work: Callable[[], None]) -> None:
    threading.Thread(target=call.context.run, args=(work,), name="turnout-call", daemon=True).start()


def _identity() -> Json:
    """Which conversation and which agent this is. Without a thread_id, the routers find the former from its history."""
    config = var_child_runnable_config.get() or {}
    thread = config.get("configurable", {}).get("thread_id")
    steps = str(config.get("metadata", {}).get("langgraph_checkpoint_ns", "")).split("|")[:-1]
    # An agent that is a graph's node is the same one on every visit, but each tool call starts a sub-agent of its own.
    path = [step if step.startswith("tools:") else step.partition(":")[0] for step in steps]
    return {
        "session": None if thread is None else str(thread),
        "agent": "|".join(path) or None,
        "delegated": any(step.startswith("tools:") for step in path),
    }
