"""One model call that a router asked for."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextvars import Context
from typing import Any, cast

from langchain.agents.middleware import ModelRequest, ModelResponse
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AnyMessage, SystemMessage
from langchain_core.runnables import Runnable, RunnableConfig

from turnout_langchain import _failures, _messages
from turnout_langchain._child import Json
from turnout_langchain._gate import Gate

Handler = Callable[[ModelRequest[Any]], ModelResponse[Any]]
AsyncHandler = Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]]


class Call:
    """It reports how it ended, whatever is raised, and keeps the response or the exception for the turn."""

    def __init__(
        self,
        order: Json,
        model: BaseChatModel,
        described: Json,
        codec: _messages.Codec,
        outer: Context,
        send: Callable[[Json], None],
    ) -> None:
        self.judge: bool = order["judge"]
        self.gate = Gate(lambda: self._report({"op": "output"}))
        self.context = self.gate.context(outer, judge=self.judge)
        self.response: ModelResponse[Any] | None = None
        self.error: BaseException | None = None
        self.task: asyncio.Task[None] | None = None
        self._order, self._model, self._described, self._codec, self._send = order, model, described, codec, send
        self._changes: list[str] = []

    def answer(self, request: ModelRequest[Any], handler: Handler) -> None:
        try:
            self._answered(handler(self._fit(request)))
        except BaseException as error:  # noqa: BLE001
            self._failed(error)

    async def aanswer(self, request: ModelRequest[Any], handler: AsyncHandler) -> None:
        try:
            self._answered(await handler(self._fit(request)))
        except BaseException as error:  # noqa: BLE001
            self._failed(error)

    def consult(self) -> None:
        """Asks a judge. It blocks even for an async agent, since a background judge can outlast the event loop."""
        try:
            self._report(self._codec.reply(self._verdict()))
        except BaseException as error:  # noqa: BLE001
            self._failed(error)

    def _fit(self, request: ModelRequest[Any]) -> ModelRequest[Any]:
        """The agent's request for this model. Later middleware, such as prompt caching, then sees the real model."""
        history, self._changes = _messages.handed_over(request.messages, self._described)
        system = request.system_message
        if self._order["instructions"]:
            system = _messages.instructed(system, self._order["instructions"])
        return request.override(model=self._model, system_message=system, messages=history + self._added())

    def _added(self) -> list[AnyMessage]:
        return [self._codec.read(message) for message in self._order["added"]]

    def _verdict(self) -> AIMessage:
        messages = self._added()
        if "schema" not in self._order:
            return cast(AIMessage, _invoke(self._model, messages))
        try:
            structured = self._model.with_structured_output(self._order["schema"], include_raw=True)
        except NotImplementedError:
            told = _messages.instructed(cast(SystemMessage, messages[0]), self._order["schema_in_words"])
            return cast(AIMessage, _invoke(self._model, [told, *messages[1:]]))
        result = cast(Json, _invoke(structured, messages))
        raw: AIMessage = result["raw"]
        return raw if result["parsed"] is None else raw.model_copy(update={"content": json.dumps(result["parsed"])})

    def _answered(self, response: ModelResponse[Any]) -> None:
        self.response = response
        self._report({**self._codec.reply(reply_of(response)), "changes": self._changes})

    def _failed(self, error: BaseException) -> None:
        self.error = error
        self._report(_failures.describe(error))

    def _report(self, message: Json) -> None:
        self._send({**message, "call": self._order["call"]})


def reply_of(response: ModelResponse[Any]) -> AIMessage:
    return next((message for message in response.result if isinstance(message, AIMessage)), AIMessage(""))


def _invoke(judge: Runnable[Any, Any], messages: list[AnyMessage]) -> object:
    config: RunnableConfig = {"tags": ["turnout:judge"], "run_name": "turnout judge"}
    try:
        return judge.invoke(messages, config)
    except NotImplementedError:
        return asyncio.run(judge.ainvoke(messages, config))
