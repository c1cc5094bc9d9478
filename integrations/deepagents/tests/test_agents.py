"""Real agents and real provider clients, against the fake provider."""

import asyncio
import json
import runpy
from pathlib import Path
from queue import SimpleQueue
from urllib.request import urlopen

import pytest
from deepagents import create_deep_agent
from fakes import STUCK, Rig, receipts, replies, run, run_tests, task, texts
from langchain.agents import create_agent
from langchain.agents.structured_output import ProviderStrategy
from langchain_anthropic import ChatAnthropic
from langchain_core.callbacks import BaseCallbackHandler, get_usage_metadata_callback
from langchain_core.exceptions import ModelAPIError
from langchain_core.tracers.run_collector import RunCollectorCallbackHandler
from langgraph.pregel import Pregel
from pydantic import BaseModel

from turnout_langchain import RoutingMiddleware, stage

both = pytest.mark.parametrize("mode", ["sync", "async"])


def routed(rig: Rig, **more: object) -> Pregel:
    return create_agent(rig.model("unused"), [run_tests], middleware=[RoutingMiddleware(rig.escalation(), **more)])


def test_given_only_the_gateways_url_a_deep_agent_moves_at_the_second_strike(rig: Rig) -> None:
    """The first reply follows no failure. The second earns a strike and is served; the third's strike discards it."""
    state = create_deep_agent(rig.model("auto", include_response_headers=True), [run_tests]).invoke(task())

    assert texts(state) == STUCK
    receipt = replies(state)[2].response_metadata["headers"]["x-turnout-receipt-id"]
    with urlopen(f"{rig.gateway}/receipts/{receipt}") as response:
        assert json.load(response)["decisions"][-1]["reasoning"] == "strike 2 of 2: VERDICT"


@both
def test_a_deep_agent_escalates_on_the_same_turn_as_through_the_gateway(rig: Rig, mode: str) -> None:
    complete = SimpleQueue()
    middleware = RoutingMiddleware(rig.escalation(), on_receipt=complete.put)

    state = run(create_deep_agent(rig.model("weak-model"), [run_tests], middleware=[middleware]), mode, task())

    assert texts(state) == STUCK
    turning = replies(state)[2].response_metadata
    assert [call["purpose"] for call in turning["turnout"]["calls"]] == ["discarded", "judge", "answer"]
    assert turning["turnout"]["cost_usd"] == 0.00252
    assert turning["switchyard"] == {"selected_model": "strong", "decisions": turning["turnout"]["decisions"]}
    assert sorted(len(complete.get()["calls"]) for _ in STUCK) == [1, 1, 2, 2, 3]


def test_concurrent_conversations_keep_separate_state(rig: Rig) -> None:
    """Two agents share the router, and every conversation opens with the same words."""
    middleware = [RoutingMiddleware(rig.escalation())]

    def passing() -> str:
        """Runs the tests."""
        return "4 passed"

    passing.__name__ = "run_tests"
    agents = [create_agent(rig.model("unused"), [tool], middleware=middleware) for tool in (run_tests, passing)] * 3

    async def together() -> list[dict]:
        return await asyncio.gather(*(agent.ainvoke(task()) for agent in agents))

    healthy = ["weak-model tries."] * 4 + ["weak-model is done."]
    assert [texts(state) for state in asyncio.run(together())] == [STUCK, healthy] * 3


@pytest.mark.parametrize("config", [None, {"configurable": {"thread_id": "t1"}}])
def test_a_subagents_escalation_leaves_its_parent_alone(rig: Rig, config: dict | None) -> None:
    middleware = [RoutingMiddleware(rig.escalation())]
    fixer = {"name": "fixer", "description": "Fixes", "system_prompt": "Fix", "tools": [run_tests]}
    subagents = [{**fixer, "middleware": middleware}]
    agent = create_deep_agent(rig.model("weak-model"), middleware=middleware, subagents=subagents)

    state = agent.invoke(task("Delegate this"), config)

    assert state["messages"][2].text == "strong-model is done."
    assert [receipt["selected_model"] for receipt in receipts(state)] == ["weak", "weak"]


def test_a_thread_id_keeps_the_state_when_the_history_is_rewritten(rig: Rig) -> None:
    agent, thread = routed(rig), {"configurable": {"thread_id": 7}}
    agent.invoke(task(), thread)

    assert texts(agent.invoke(task("Go on"), thread))[0] == "strong-model tries."
    assert texts(agent.invoke(task("Go on")))[0] == "weak-model tries."


@pytest.mark.parametrize("how", ["stream", "astream", "events", "protocol", "callback"])
def test_only_served_tokens_reach_the_user(rig: Rig, how: str) -> None:
    agent, tokens = routed(rig), []

    class Printer(BaseCallbackHandler):
        def on_llm_new_token(self, token: str, **_: object) -> None:
            tokens.append(token)

    async def listen() -> None:
        if how == "astream":
            stream = agent.astream(task(), stream_mode="messages")
            tokens.extend([chunk.text async for chunk, _ in stream if chunk.type != "tool"])
        else:
            events = agent.astream_events(task(), version="v2")
            tokens.extend([e["data"]["chunk"].text async for e in events if e["event"] == "on_chat_model_stream"])

    if how == "stream":
        tokens.extend(chunk.text for chunk, _ in agent.stream(task(), stream_mode="messages") if chunk.type != "tool")
    elif how == "protocol":
        tokens.extend(token for reply in agent.stream_events(task(), version="v3").messages for token in reply.text)
    elif how == "callback":
        list(agent.stream(task(), {"callbacks": [Printer()]}, stream_mode="messages"))
    else:
        asyncio.run(listen())

    assert "".join(tokens) == "".join(STUCK)
    assert len([token for token in tokens if token]) > len(STUCK)


def test_tracers_and_counters_see_every_call(rig: Rig) -> None:
    tracer = RunCollectorCallbackHandler()
    agent = create_agent(rig.model("unused"), middleware=[RoutingMiddleware(rig.escalation(confirmations=1))])

    with get_usage_metadata_callback() as counter:
        list(agent.stream(task("It FAILED"), {"callbacks": [tracer]}, stream_mode="messages"))

    def models(span: object) -> list[str]:
        own = [span.metadata["ls_model_name"]] if span.run_type in ("llm", "chat_model") else []
        return own + [name for child in span.child_runs for name in models(child)]

    assert models(tracer.traced_runs[0]) == ["weak-model", "judge-model", "strong-model"]
    assert [usage["output_tokens"] for usage in counter.usage_metadata.values()] == [100, 100, 100]


@both
def test_structured_output_comes_from_the_served_model(rig: Rig, mode: str) -> None:
    class Author(BaseModel):
        model: str

    middleware = [RoutingMiddleware(rig.escalation(confirmations=1))]
    answer = ProviderStrategy(Author)
    agent = create_agent(rig.model("unused"), [run_tests], response_format=answer, middleware=middleware)

    assert run(agent, mode, task("It FAILED; answer in JSON"))["structured_response"] == Author(model="strong-model")


@pytest.mark.parametrize("first", ["responses", "messages"])
def test_a_conversation_crosses_vendors(rig: Rig, first: str) -> None:
    def model(name: str, api: str) -> object:
        if api == "responses":
            return rig.model(name, use_responses_api=True)
        return ChatAnthropic(model=name, base_url=rig.provider.removesuffix("/v1"), api_key="dummy", max_retries=0)

    second = "messages" if first == "responses" else "responses"
    router = rig.escalation(weak=model("weak-model", first), strong=model("strong-model", second))
    agent = create_deep_agent(rig.model("unused"), [run_tests], middleware=[RoutingMiddleware(router)])

    state = agent.invoke(task("Think, and fix the build"))

    assert texts(state) == STUCK
    assert receipts(state)[-1]["changes"] == [
        "dropped the reasoning blocks that weak wrote: another model is answering"
    ]
    assert [receipt["calls"][-1]["cost_usd"] for receipt in receipts(state)[2:]] == [0.00084] * 3


@both
def test_an_outage_falls_back_on_the_receipt_or_raises_the_models_own_error(rig: Rig, mode: str) -> None:
    def agent(**settings: object) -> Pregel:
        router = stage(capable=rig.model("strong-model"), efficient=rig.model("weak-model"), settings=settings)
        return create_agent(rig.model("unused"), middleware=[RoutingMiddleware(router)])

    [receipt] = receipts(run(agent(), mode, task("An outage")))

    assert (receipt["selected_model"], receipt["fallback_activated"]) == ("capable", True)
    assert [(call["status"], call["cost_usd"]) for call in receipt["calls"]] == [(503, 0), (200, None)]
    with pytest.raises(ModelAPIError, match="overloaded"):
        run(agent(fallbacks=[]), mode, task("An outage"))


def test_the_example(rig: Rig, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]) -> None:
    monkeypatch.setenv("OPENAI_BASE_URL", rig.provider)
    monkeypatch.setenv("OPENAI_API_KEY", "dummy")

    runpy.run_path(str(Path(__file__).parents[1] / "example.py"))

    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert [words[0] for words in lines] == ["weak", "weak", "strong", "strong", "strong"]
    assert all(float(words[1]) > 0 for words in lines)
