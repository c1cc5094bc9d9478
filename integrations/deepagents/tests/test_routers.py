"""The strategies' arguments, and a turn's timing, over models made for the purpose."""

import asyncio
import json
import threading
from collections.abc import Callable, Iterator
from queue import SimpleQueue

import pytest
from fakes import Scripted, receipts, run, saying, task, texts, verdict
from langchain.agents import create_agent
from langchain_core.exceptions import ContextOverflowError
from langchain_core.messages import AIMessageChunk, BaseMessage
from langchain_core.outputs import ChatGenerationChunk
from langgraph.pregel import Pregel

from turnout_langchain import Router, RoutingMiddleware, capability, escalation, noop, random, stage

WEAK, STRONG = saying("weak"), saying("strong")


def agent(router: Router, **more: object) -> Pregel:
    return create_agent(saying("unused"), middleware=[RoutingMiddleware(router, **more)], system_prompt="Be brief")


def test_noop_calls_nobody() -> None:
    state = agent(noop()).invoke(task("A lone surrogate \ud83d, a line\u2028break and 鉄道"))

    assert (texts(state), receipts(state)[0]["calls"]) == (["OK"], [])


def test_random_follows_weights_by_name() -> None:
    router = random(targets={"a": WEAK, "b": STRONG}, weights={"b": 1, "a": 0}, seed=1)

    assert {texts(state)[0] for state in agent(router).batch([task()] * 8)} == {"strong"}


class Sighted(Scripted):
    """Has the id of a model that is known to take images."""

    model: str = "gpt-4o-mini"


@pytest.mark.parametrize(("chance", "served"), [(0.9, "weak"), (0.2, "strong")])
def test_capability_shows_its_judge_and_the_answerer_the_image(chance: float, served: str) -> None:
    image = {"type": "image", "base64": "aGk=", "mime_type": "image/png"}
    seen = []

    def looking(text: str) -> Scripted:
        return Sighted(script=lambda messages: seen.append(messages[-1].content[1]) or text)

    rated = {"crux": "a chart", "primary_rule": "none", "capability_boundary": "unmatched", "p_solve": chance}
    router = capability(weak=looking("weak"), strong=looking("strong"), judge=looking(json.dumps(rated)))

    assert texts(agent(router).invoke(task([{"type": "text", "text": "Read this"}, image]))) == [served]
    assert seen == [image, image]


def test_a_routers_instructions_reach_the_model_and_not_the_history() -> None:
    echo = Scripted(script=lambda messages: messages[0].text)
    router = stage(capable=STRONG, efficient=echo, settings={"efficient_system_prompt": "Take care"})

    assert [message.text for message in agent(router).invoke(task("Go"))["messages"]] == ["Go", "Take care\n\nBe brief"]


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: escalation(WEAK, STRONG, WEAK), TypeError, "positional"),
        (lambda: escalation(weak="openai:gpt-5", strong=STRONG, judge=WEAK), TypeError, "weak must be a chat model"),
        (lambda: escalation(weak=WEAK, strong=STRONG, judge=WEAK, confirmations=0), ValueError, "confirmations"),
        (lambda: stage(capable=STRONG, efficient=WEAK, picker="cheap"), ValueError, "efficient_first"),
        (lambda: stage(capable=STRONG, efficient=WEAK, settings={"shadov": "capable"}), ValueError, "shadow"),
        (lambda: stage(capable=STRONG, efficient=WEAK, prices={"weak": {}}), ValueError, "efficient"),
        (lambda: random(targets={"a": WEAK}, prices={"a": {"input": 1}}), ValueError, "a.output"),
        (lambda: random(targets=[WEAK]), TypeError, "a name for each"),
    ],
)
def test_a_bad_argument_is_named_at_once(make: Callable[[], Router], error: type[Exception], words: str) -> None:
    with pytest.raises(error, match=words):
        make()


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_the_next_weak_call_starts_while_the_judge_is_out(mode: str) -> None:
    second_call = threading.Event()

    def weak(messages: list[BaseMessage]) -> str:
        if len(messages) > 2:
            second_call.set()
        return "weak"

    judge = Scripted(script=lambda _: verdict(second_call.wait(60)))
    routed = agent(escalation(weak=Scripted(script=weak), strong=STRONG, judge=judge))

    first = run(routed, mode, task())
    second = run(routed, mode, {"messages": [*first["messages"], ("user", "Again")]})

    assert texts(second) == ["weak", "strong"]
    assert [receipt["complete"] for receipt in receipts(second)] == [False, True]


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_a_healthy_turn_streams_before_its_reply_has_ended(mode: str) -> None:
    heard = threading.Event()

    class Slow(Scripted):
        def _stream(self, *_: object, **__: object) -> Iterator[ChatGenerationChunk]:
            yield ChatGenerationChunk(message=AIMessageChunk("first "))
            yield ChatGenerationChunk(message=AIMessageChunk("live" if heard.wait(60) else "buffered"))

    routed = agent(escalation(weak=Slow(script=str), strong=STRONG, judge=saying(verdict(False))))

    async def listen() -> list[str]:
        return [heard.set() or chunk.text async for chunk, _ in routed.astream(task(), stream_mode="messages")]

    if mode == "sync":
        tokens = [heard.set() or chunk.text for chunk, _ in routed.stream(task(), stream_mode="messages")]
    else:
        tokens = asyncio.run(listen())

    assert "".join(tokens) == "first live"


def test_cancelling_the_agent_cancels_the_model() -> None:
    complete = SimpleQueue()

    async def cancel() -> None:
        started, stopped = asyncio.Event(), asyncio.Event()

        class Endless(Scripted):
            async def _agenerate(self, *_: object, **__: object) -> None:
                started.set()
                try:
                    await asyncio.Event().wait()
                finally:
                    stopped.set()

        routed = agent(random(targets={"only": Endless(script=str)}), on_receipt=complete.put)
        running = asyncio.create_task(routed.ainvoke(task()))
        await started.wait()
        running.cancel()
        await asyncio.wait_for(stopped.wait(), 60)

    asyncio.run(cancel())

    assert complete.get()["outcome"] == "cancelled"


@pytest.mark.parametrize(
    ("error", "served"), [(ContextOverflowError("long"), True), (ConnectionResetError(), True), (KeyError("x"), False)]
)
def test_a_fault_in_the_users_code_changes_no_model(error: Exception, served: bool) -> None:
    def fail(_: object) -> str:
        raise error

    routed = agent(escalation(weak=Scripted(script=fail), strong=STRONG, judge=WEAK))

    if served:
        assert texts(routed.invoke(task())) == ["strong"]
    else:
        with pytest.raises(KeyError):
            routed.invoke(task())
