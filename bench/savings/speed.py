"""Times `turnout savings`, in a 256 MB heap, and ccusage on the same gigabyte of made-up transcripts.

Usage: scripts/offline python3 bench/savings/speed.py PATH_OF_CCUSAGE
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SESSIONS = 200
SESSION_BYTES = 5_000_000
TURNOUT = Path(__file__).resolve().parents[2] / "turnout"


def exchange(session: int, step: int, result: str) -> str:
    """A reply and its tool's result, which Claude Code writes twice."""
    name = f"{session}_{step}"
    common = {
        "sessionId": f"s{session}",
        "cwd": "/shop",
        "version": "2.1.0",
        "timestamp": "2026-12-01T10:00:00.000Z",
    }
    usage = {
        "input_tokens": 3,
        "cache_read_input_tokens": 200 * step,
        "output_tokens": 90,
    }
    call = {
        "type": "tool_use",
        "id": name,
        "name": "Bash",
        "input": {"command": "make test"},
    }
    reply = {
        "id": f"msg_{name}",
        "model": "claude-opus-4-8",
        "content": [call],
        "usage": usage,
    }
    answer = {
        "content": [{"type": "tool_result", "tool_use_id": name, "content": result}]
    }
    lines = [
        {"type": "assistant", "requestId": f"req_{name}", "message": reply, **common},
        {
            "type": "user",
            "message": answer,
            "toolUseResult": {"stdout": result},
            **common,
        },
    ]
    return "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)


def write_transcripts(home: Path) -> None:
    folder = home / ".claude/projects/shop"
    folder.mkdir(parents=True)
    chance = random.Random(1)
    for session in range(SESSIONS):
        with (folder / f"s{session}.jsonl").open("w") as file:
            step = 0
            while file.tell() < SESSION_BYTES:
                file.write(
                    exchange(
                        session,
                        step,
                        'line of "output" from a tool\n' * chance.randint(1, 300),
                    )
                )
                step += 1


def measure(name: str, command: list[str], home: Path) -> None:
    environment = {
        "HOME": str(home),
        "PATH": os.environ["PATH"],
        "TURNOUT_JAVA_OPTS": "-Xmx256m",
    }
    started = time.monotonic()
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.DEVNULL
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{name} failed")
    print(
        f"| {name} | {time.monotonic() - started:.1f} s | {usage.ru_maxrss // 1024} MB |"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        write_transcripts(Path(scratch))
        print("| Reader | Time | Peak resident memory |\n|---|--:|--:|")
        measure("turnout savings", [str(TURNOUT), "savings", "--json"], Path(scratch))
        measure(
            "ccusage",
            [sys.argv[1], "claude", "daily", "--offline", "--json"],
            Path(scratch),
        )
