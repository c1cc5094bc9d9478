"""The recorded runs, and the turns that are taken from them."""

import gzip
import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from gateways import Json

SUITES = ["tau2-retail", "tau2-airline", "agentdojo", "intercode-bash"]


class Run(NamedTuple):
    name: str
    tools: list[Json]
    messages: list[Json]

    def turns(self) -> list[int]:
        """Where a model was called: each assistant message after the first user message."""
        roles = [message["role"] for message in self.messages]
        return [
            at
            for at, role in enumerate(roles)
            if role == "assistant" and "user" in roles[:at]
        ]


def load(folder: Path, suite: str) -> list[Run]:
    with gzip.open(folder / f"{suite}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [
            Run(
                f"{suite}/{task['id']}/{run['model']}",
                task["tools"],
                list(map(without_usage, run["messages"])),
            )
            for task in map(json.loads, lines)
            for run in task["runs"]
        ]


def without_usage(message: Json) -> Json:
    return {key: value for key, value in message.items() if key != "usage"}


def sample(suites: list[list[Run]], route: str, wanted: int) -> Iterator[Run]:
    """Whole runs, evenly from each suite and different for each route, until there are enough turns."""
    for runs in suites:
        count = 0
        for run in random.Random(route).sample(runs, len(runs)):
            if count >= wanted / len(suites):
                break
            count += len(run.turns())
            yield run
