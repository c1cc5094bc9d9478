"""An agent that starts on a cheap model, and moves to a strong one when it is stuck. Needs OPENAI_API_KEY."""

from deepagents import create_deep_agent
from langchain_openai import ChatOpenAI

from turnout_langchain import RoutingMiddleware, escalation


def run_tests() -> str:
    """Runs the project's tests."""
    return "FAILED test_sum: expected 4, got 5"


weak, strong = ChatOpenAI(model="gpt-5-mini"), ChatOpenAI(model="gpt-5")
router = escalation(weak=weak, strong=strong, judge=weak, confirmations=2)
agent = create_deep_agent(model=weak, tools=[run_tests], middleware=[RoutingMiddleware(router)])

for message in agent.invoke({"messages": [{"role": "user", "content": "Make the tests pass."}]})["messages"]:
    if receipt := message.response_metadata.get("turnout"):
        print(receipt["selected_model"], receipt["cost_usd"], receipt["decisions"][-1]["reasoning"])
