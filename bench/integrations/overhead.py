"""Times an agent's turn on a 50 KB conversation with and without routing, over models that answer at once."""

import asyncio
import statistics
import time
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

from langchain.agents import create_agent
from langchain_core.language_models.fake_chat_models import FakeListChatModel
from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, ToolMessage
from turnout_langchain import Router, RoutingMiddleware, escalation, stage

RESULTS, BYTES = 25, 50 * 1024
WARM_UP, SAMPLES = 200, 300
MODEL = FakeListChatModel(
    responses=[f"Step {i} is done." for i in range(2 * (WARM_UP + SAMPLES))]
)
JUDGE = FakeListChatModel(responses=['{"escalate": false, "reason": "fine"}'])


def conversation() -> list[AnyMessage]:
    messages: list[AnyMessage] = [HumanMessage("Make the build pass.")]
    line = "[INFO] Compiling a module, 0 errors; exception handlers passed\n"
    for i in range(RESULTS):
        messages.append(
            AIMessage(
                "",
                tool_calls=[
                    {
                        "id": f"call_{i}",
                        "name": "bash",
                        "args": {"command": f"make {i}"},
                    }
                ],
            )
        )
        messages.append(
            ToolMessage(
                line * (BYTES // RESULTS // len(line) + 1), tool_call_id=f"call_{i}"
            )
        )
    return messages


def millis(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def compare(name: str, router: Router, runner: asyncio.Runner | None) -> None:
    """Plain and routed turns alternate, and a background judge ends before the next begins."""
    receipts: SimpleQueue[dict[str, Any]] = SimpleQueue()
    plain = create_agent(MODEL)
    routed = create_agent(
        MODEL, middleware=[RoutingMiddleware(router, on_receipt=receipts.put)]
    )
    state: Any = {"messages": conversation()}

    def turn(agent: Any) -> float:  # noqa: ANN401
        return millis(
            lambda: runner.run(agent.ainvoke(state)) if runner else agent.invoke(state)
        )

    added = []
    for _ in range(WARM_UP + SAMPLES):
        base = turn(plain)
        added.append(turn(routed) - base)
        if any(call["status"] != 200 for call in receipts.get()["calls"]):
            raise RuntimeError("a call failed")
    cuts = statistics.quantiles(added[WARM_UP:], n=100)
    print(
        f"| {name}, {'async' if runner else 'sync'} | {cuts[49]:.2f} | {cuts[98]:.2f} | {added[0]:.0f} |"
    )


def main() -> None:
    first = millis(lambda: stage(capable=MODEL, efficient=MODEL))
    second = millis(lambda: stage(capable=MODEL, efficient=MODEL))
    print(
        f"The first router takes {first:.0f} ms, which starts the JVM. The second takes {second:.0f} ms.\n"
    )
    print("| Route | Added ms, p50 | p99 | First turn |\n|---|--:|--:|--:|")
    with asyncio.Runner() as loop:
        for runner in (None, loop):
            compare("stage", stage(capable=MODEL, efficient=MODEL), runner)
            compare(
                "escalation", escalation(weak=MODEL, strong=MODEL, judge=JUDGE), runner
            )


main()
