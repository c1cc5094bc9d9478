"""What the tests share."""

import asyncio
import json
from collections.abc import Callable
from typing import Any, NamedTuple

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_openai import ChatOpenAI
from langgraph.pregel import Pregel

from turnout_langchain import Router, escalation

STUCK = ["weak-model tries."] * 2 + ["strong-model tries."] * 2 + ["strong-model is done."]
PRICE = {"input": 1, "cache_read": 0.1, "output": 2}


class Rig(NamedTuple):
    """The addresses of dev.turnout.examples.Rig, which says how its models behave."""

    provider: str
    gateway: str

    def model(self, name: str, **more: object) -> ChatOpenAI:
        url = self.gateway if name == "auto" else self.provider
        return ChatOpenAI(model=name, base_url=url, api_key="dummy", max_retries=0, stream_usage=True, **more)

    def escalation(self, **more: object) -> Router:
        names = ("weak", "strong", "judge")
        models = {name: self.model(f"{name}-model") for name in names}
        return escalation(**{**models, "prices": dict.fromkeys(names, PRICE), **more})


class Scripted(BaseChatModel):
    """A model with no tool binding, structured output or streaming."""

    script: Callable[[list[BaseMessage]], str]

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def _generate(self, messages: list[BaseMessage], *_: object, **__: object) -> ChatResult:
        return ChatResult(generations=[ChatGeneration(message=AIMessage(self.script(messages)))])


def saying(text: str) -> Scripted:
    return Scripted(script=lambda _: text)


def verdict(escalate: bool) -> str:
    return json.dumps({"escalate": escalate, "reason": "because"})


def run_tests() -> str:
    """Runs the tests."""
    return "FAILED test_sum"


def task(text: object = "Fix the build") -> dict[str, Any]:
    return {"messages": [{"role": "user", "content": text}]}


def run(agent: Pregel, mode: str, state: dict[str, Any], config: dict[str, Any] | None = None) -> dict[str, Any]:
    return agent.invoke(state, config) if mode == "sync" else asyncio.run(agent.ainvoke(state, config))


def replies(state: dict[str, Any]) -> list[AIMessage]:
    return [message for message in state["messages"] if isinstance(message, AIMessage)]


def texts(state: dict[str, Any]) -> list[str]:
    return [str(reply.text) for reply in replies(state)]


def receipts(state: dict[str, Any]) -> list[dict[str, Any]]:
    return [reply.response_metadata["turnout"] for reply in replies(state)]
