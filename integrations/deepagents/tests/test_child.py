"""The life of the routing process."""

import os
import select
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from fakes import Scripted, receipts, run, saying, task
from langchain.agents import create_agent

from turnout_langchain import RoutingError, RoutingMiddleware, _child, noop, random

linux = pytest.mark.skipif(sys.platform != "linux", reason="looks at another process the Linux way")


def end_child() -> None:
    process = _child.running().process
    process.kill()
    process.wait()


@linux
def test_it_gets_none_of_the_users_variables(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("OPENAI_API_KEY", "dummy")
    end_child()
    noop()

    assert Path(f"/proc/{_child.running().process.pid}/environ").read_bytes() == b"LC_ALL=C.UTF-8\0"


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_its_death_fails_the_turn_under_way_and_the_next_turn_starts_another(mode: str) -> None:
    ended, failed = [], threading.Event()

    def script(_: object) -> str:
        if not ended:
            ended.append(end_child())
            failed.wait(60)
        return "answered"

    class Fatal(Scripted):
        async def _agenerate(self, messages: list, *_: object, **__: object) -> object:
            failed.set()
            return self._generate(messages)

    agent = create_agent(saying("unused"), middleware=[RoutingMiddleware(random(targets={"a": Fatal(script=script)}))])

    with pytest.raises(RoutingError, match="routing process ended"):
        run(agent, mode, task())
    failed.set()

    assert "started again" in receipts(run(agent, mode, task()))[0]["changes"][0]
    assert receipts(run(agent, mode, task()))[0]["changes"] == []


@linux
def test_it_ends_with_a_killed_parent_even_when_a_fork_lives_on() -> None:
    # Only this module is loaded, since importing LangChain takes seconds.
    script = f"""
import os, runpy, sys
child = runpy.run_path({_child.__file__!r})["running"].__globals__
child["CLASSPATH"] = sys.argv[1]
process = child["running"]().process
if os.fork() == 0:
    print(process.pid, flush=True)
sys.stdin.read()
"""
    command = [sys.executable, "-c", script, _child.CLASSPATH]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        child = os.pidfd_open(int(parent.stdout.readline()))
        parent.kill()

        assert select.select([child], [], [], 60)[0] == [child]
        os.close(child)


def test_without_a_jdk_it_says_how_to_get_one(monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> None:
    monkeypatch.setenv("TURNOUT_JAVA_HOME", str(tmp_path))

    with pytest.raises(RoutingError, match="(?s)needs a JDK of version 21.*Install one"):
        _child.Child()
