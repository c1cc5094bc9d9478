"""Keeps a call's tokens from the user until it is known to be the answer."""

import inspect
import threading
from collections.abc import Callable, Iterator
from contextvars import Context
from typing import Any, NamedTuple, cast

from langchain_core.callbacks import BaseCallbackHandler, BaseCallbackManager
from langchain_core.callbacks.manager import ahandle_event, handle_event
from langchain_core.runnables.config import var_child_runnable_config
from langchain_core.tracers import context as tracing
from langchain_core.tracers.base import AsyncBaseTracer, BaseTracer

_TOKENS = ("on_llm_new_token", "on_stream_event")
_STARTS = ("on_chat_model_start", "on_llm_start")
_GATED = frozenset((*_STARTS, *_TOKENS, "on_llm_end", "on_llm_error"))
_MAX_HELD = 1 << 20


class _Event(NamedTuple):
    handler: BaseCallbackHandler
    name: str
    args: tuple[Any, ...]
    kwargs: dict[str, Any]


class Gate:
    """Stands between one model call and the callbacks of the run around it.

    Tracers and counters see every call as it happens. The handlers behind `stream` and `astream_events` see only
    the call that is served. Any other handler that takes tokens sees each call start and end, and the served tokens.
    """

    def __init__(self, on_output: Callable[[], None]) -> None:
        self._on_output: Callable[[], None] | None = on_output
        self._lock = threading.Lock()
        self._held: list[_Event] = []
        self._served: bool | None = None

    def context(self, outer: Context, *, judge: bool) -> Context:
        """A copy of the context, in which model calls report through this gate."""
        context = outer.copy()
        context.run(self._install, judge)
        return context

    def settle(self, *, served: bool) -> None:
        for event in self._release(served):
            handle_event([event.handler], event.name, None, *event.args, **event.kwargs)

    async def asettle(self, *, served: bool) -> None:
        for event in self._release(served):
            await ahandle_event([event.handler], event.name, None, *event.args, **event.kwargs)

    def admits(self, event: _Event) -> bool:
        """Whether the event goes on at once."""
        with self._lock:
            if self._served is not None:
                return self._served or not _private(event)
            if not _streams(event.handler) and event.name in _STARTS:
                return True
            if len(self._held) == _MAX_HELD:
                raise RuntimeError("a reply streamed too many events before it could be served")
            self._held.append(event)
            if self._on_output and _is_output(event):
                self._on_output()
                self._on_output = None
            return False

    def _release(self, served: bool) -> Iterator[_Event]:
        """The held events, and those that arrive meanwhile, so that none overtakes another."""
        while True:
            with self._lock:
                batch, self._held = self._held, []
                if not batch:
                    if self._served is None:
                        self._served = served
                    return
            yield from (event for event in batch if served or not _private(event))

    def _install(self, judge: bool) -> None:
        config = var_child_runnable_config.get()
        if judge:
            self._served = False
        if not config or not isinstance(callbacks := config.get("callbacks"), BaseCallbackManager):
            return
        # LangChain adds these to each call unless it finds the very same object there, so a stand-in would double them.
        ambient = [variable.get() for variable, *_ in tracing._configure_hooks]
        gated = {
            id(handler): cast(BaseCallbackHandler, _Gated(handler, self))
            for handler in (*callbacks.handlers, *callbacks.inheritable_handlers)
            if _takes_tokens(handler) and not any(handler is other for other in ambient)
        }

        def fit(handlers: list[BaseCallbackHandler]) -> list[BaseCallbackHandler]:
            # The mere presence of a stream's handler makes a model stream, which a judge has no use for.
            return [gated.get(id(handler), handler) for handler in handlers if not (judge and _streams(handler))]

        fitted = callbacks.copy()
        fitted.handlers, fitted.inheritable_handlers = fit(callbacks.handlers), fit(callbacks.inheritable_handlers)
        var_child_runnable_config.set({**config, "callbacks": fitted})


class _Gated:
    """A handler behind a gate. It passes for the handler, since LangChain chooses how to stream by handlers' classes."""

    def __init__(self, handler: BaseCallbackHandler, gate: Gate) -> None:
        self._handler = handler
        self._gate = gate

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return self._handler.__class__

    def __getattr__(self, name: str) -> Any:  # noqa: ANN401
        target = getattr(self._handler, name)
        if name not in _GATED:
            return target

        def call(*args: object, **kwargs: object) -> object:
            return target(*args, **kwargs) if self._gate.admits(_Event(self._handler, name, args, kwargs)) else None

        async def acall(*args: object, **kwargs: object) -> None:
            if self._gate.admits(_Event(self._handler, name, args, kwargs)):
                await target(*args, **kwargs)

        return acall if inspect.iscoroutinefunction(target) else call


def _streams(handler: BaseCallbackHandler) -> bool:
    return hasattr(handler, "tap_output_aiter")


def _takes_tokens(handler: BaseCallbackHandler) -> bool:
    if _streams(handler):
        return True
    if isinstance(handler, BaseTracer | AsyncBaseTracer):
        return False
    return any(getattr(handler, name).__module__ != BaseCallbackHandler.__module__ for name in _TOKENS)


def _private(event: _Event) -> bool:
    return event.name in _TOKENS or _streams(event.handler)


def _is_output(event: _Event) -> bool:
    if event.name == "on_stream_event":
        return bool(event.args[0].get("event") == "content-block-delta")
    if event.name != "on_llm_new_token":
        return False
    # LangChain names the token in a sync call, and not in an async one.
    token = event.args[0] if event.args else event.kwargs["token"]
    message = getattr(event.kwargs.get("chunk"), "message", None)
    return bool(token or getattr(message, "tool_call_chunks", None))
