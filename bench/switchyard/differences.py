"""The turns on which the two gateways may differ. docs/switchyard.md gives the reasons. All others must match."""

import json
import re

from gateways import Json

READS_SIGNALS = {"auto", "stage", "stage-capable-first", "composite", "plan-execute"}

# Prose, comments, substitutions, loops, xargs and redirections: where searching a command and parsing it part ways.
NEEDS_PARSING = re.compile(r"^[A-Z][a-z]*[ ',!]|[`#>]|[$<]\(|\b(do|xargs)\b")


def explain(route: str, history: list[Json], earlier_openings: set[str]) -> str | None:
    if route == "random":
        return "another generator"
    if route in READS_SIGNALS and any(map(NEEDS_PARSING.search, commands(history))):
        return "shell commands are parsed"
    if route == "advisor-pattern" and opening(history) in earlier_openings:
        return "stalls count per session"
    return None


def opening(history: list[Json]) -> str:
    return next(
        str(message["content"]) for message in history if message["role"] == "user"
    )


def commands(history: list[Json]) -> list[str]:
    calls = [
        call["function"]
        for message in history
        for call in message.get("tool_calls") or []
    ]
    return [
        json.loads(call["arguments"])["command"]
        for call in calls
        if call["name"] == "bash"
    ]
