"""Runs one task with Deep Agents, which is told nothing but OPENAI_BASE_URL and a model name.

Usage: deep_agent.py chat|responses TASK
"""

import sys
from pathlib import Path

from deepagents import create_deep_agent
from deepagents.backends import LocalShellBackend
from langchain_openai import ChatOpenAI


def main(api: str, task: str) -> None:
    agent = create_deep_agent(
        # Given a model by name, Deep Agents chooses the Responses API.
        model="openai:auto" if api == "responses" else ChatOpenAI(model="auto"),
        backend=LocalShellBackend(Path.cwd(), virtual_mode=False, inherit_env=True),
    )
    result = agent.invoke({"messages": [{"role": "user", "content": task}]})
    print(result["messages"][-1].text)


if __name__ == "__main__":
    main(*sys.argv[1:])
