"""Plays recorded runs through Switchyard and Turnout, and fails on any difference that is not an intended one."""

import argparse
import sys
import tomllib
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from differences import explain, opening
from gateways import Gateway, both
from provider import Provider
from runs import SUITES, Run, load, sample

UNEXPLAINED = "UNEXPLAINED"


class Served(NamedTuple):
    status: int
    model: str
    calls: list[str]


class Comparison(NamedTuple):
    provider: Provider
    switchyard: Gateway
    turnout: Gateway
    verbose: bool

    def play(self, gateway: Gateway, route: str, run: Run, at: int) -> Served:
        self.provider.begin(f"{route}/{run.name}/{at}", run.messages[at])
        headers = {"x-claude-code-session-id": run.name}
        # Every third turn is the parent's, and the others alternate between two children.
        if route == "subagents" and (agent := run.turns().index(at) % 3):
            headers["x-claude-code-agent-id"] = f"child-{agent}"
        status, reply = gateway.chat(
            {"model": route, "messages": run.messages[:at], "tools": run.tools}, headers
        )
        return Served(status, reply.get("model", ""), self.provider.calls)

    def row(self, route: str, runs: Iterable[Run]) -> int:
        """Prints one row of the table, and returns how many differences have no listed reason."""
        count: Counter[str] = Counter()
        reasons: Counter[str] = Counter()
        models: Counter[str] = Counter()
        openings: set[str] = set()
        for run in runs:
            for at in run.turns():
                theirs, ours = (
                    self.play(gateway, route, run, at)
                    for gateway in (self.switchyard, self.turnout)
                )
                reason = explain(route, run.messages[:at], openings)
                answered = theirs.status == ours.status == 200
                models[ours.model] += 1
                count.update(
                    turns=1,
                    strict=reason is None,
                    target=theirs.model == ours.model,
                    calls=theirs == ours,
                )
                if theirs != ours or not answered:
                    reason = reason if reason and answered else UNEXPLAINED
                    reasons[reason] += 1
                    if self.verbose or reason == UNEXPLAINED:
                        print(
                            f"{route} {run.name} {at} ({reason}): {theirs} against {ours}",
                            file=sys.stderr,
                        )
            openings.add(opening(run.messages))
        figures = [f"{count[key]:,}" for key in ("turns", "strict", "target", "calls")]
        print(
            "|",
            " | ".join([route, *figures, listed(models), listed(reasons)]),
            "|",
            flush=True,
        )
        return reasons[UNEXPLAINED]


def listed(counter: Counter[str]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in sorted(counter.items()))


def main() -> bool:
    provider = Provider()
    routes = provider.routes()
    names = list(tomllib.loads(routes)["routes"])
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", type=Path, help="the folder of recorded runs")
    parser.add_argument("--turns", type=int, default=1000, help="turns per route")
    parser.add_argument(
        "--route",
        action="append",
        choices=names,
        help="only this route; may be repeated",
    )
    parser.add_argument(
        "--verbose", action="store_true", help="print intended differences too"
    )
    options = parser.parse_args()
    if options.turns < 1:
        parser.error("--turns must be at least 1")
    try:
        suites = [load(options.runs, suite) for suite in SUITES]
    except FileNotFoundError as missing:
        parser.error(
            f"{missing.filename} is missing: name the folder that holds the recorded runs"
        )
    with both(routes) as gateways:
        comparison = Comparison(provider, *gateways, options.verbose)
        print(
            "| Route | Turns | Must match | Same target | Same calls | Turnout served | Differences |"
        )
        print("|---|--:|--:|--:|--:|---|---|")
        return (
            sum(
                comparison.row(name, sample(suites, name, options.turns))
                for name in options.route or names
            )
            > 0
        )


if __name__ == "__main__":
    sys.exit(main())
