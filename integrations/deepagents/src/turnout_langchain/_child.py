"""The Java process that runs the routers, one for all of this process."""

import itertools
import json
import os
import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any, cast

Json = dict[str, Any]

CLASSPATH = str(Path(__file__).with_name("jars") / "*")
_JVM = [
    "-XX:+UseSerialGC",
    "-Xms32m",
    "-Xmn16m",
    "-XX:TieredStopAtLevel=1",
    "-XX:-UsePerfData",
    "-XX:+ExitOnOutOfMemoryError",
    # Standard output is the pipe, so the JVM's own words must go elsewhere.
    "-XX:+DisplayVMOutputToStderr",
    "-Xlog:disable",
    "-Dslf4j.internal.verbosity=ERROR",
]

numbers = itertools.count(1)
"""Names routes and turns."""


class RoutingError(RuntimeError):
    """The routers could not run. A chat model's own exception is never wrapped in this."""


def _java() -> str:
    """Asks the launcher's own script for a JDK."""
    found = subprocess.run(
        ["/bin/sh", "-c", 'jdk_tool=java; . "$0" && printf %s "$JAVA_HOME"', Path(__file__).with_name("jdk.sh")],
        env={key: os.environ[key] for key in ("PATH", "HOME", "JAVA_HOME", "TURNOUT_JAVA_HOME") if key in os.environ},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    if found.returncode != 0:
        raise RoutingError(found.stderr.strip())
    return f"{found.stdout}/bin/java"


class Child:
    """One run of the process. Nothing here blocks its caller, so an event loop or a finalizer may send."""

    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [_java(), *_JVM, "-cp", CLASSPATH, "dev.turnout.python.internal.Child"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # None of the user's variables, since keys are among them. This one lets Java read any path.
            env={"LC_ALL": "C.UTF-8"},
            # Ctrl-C is for the parent, which may well go on.
            start_new_session=True,
        )
        self._stdin = cast(IO[bytes], self.process.stdin)
        self._stdout = cast(IO[bytes], self.process.stdout)
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        self._listeners: dict[int, Callable[[Json], None]] = {}
        self._ended = False
        threading.Thread(target=self._write, name="turnout-writer", daemon=True).start()
        threading.Thread(target=self._read, name="turnout-reader", daemon=True).start()

    @property
    def alive(self) -> bool:
        return not self._ended and self.process.poll() is None

    def send(self, number: int, message: Json) -> None:
        if not self._ended:
            self._outbox.put(f"{number} {json.dumps(message, separators=(',', ':'), allow_nan=False)}\n".encode())

    def listen(self, number: int, listener: Callable[[Json], None]) -> None:
        """The listener runs on the reading thread. It hears "lost" if the process ends."""
        self._listeners[number] = listener
        if self._ended:
            self._lose(number)

    def forget(self, number: int) -> None:
        self._listeners.pop(number, None)

    def disown(self) -> None:
        """A fork must not hold the pipes open, or the process would outlive the parent that started it."""
        if not self._ended:
            self._ended = True
            with open(os.devnull, "r+b") as nothing:
                os.dup2(nothing.fileno(), self._stdin.fileno(), inheritable=False)
                os.dup2(nothing.fileno(), self._stdout.fileno(), inheritable=False)

    def _write(self) -> None:
        with suppress(BrokenPipeError), self._stdin:
            while (line := self._outbox.get()) is not None:
                self._stdin.write(line)
                self._stdin.flush()

    def _read(self) -> None:
        try:
            for line in self._stdout:
                number, _, message = line.partition(b" ")
                if line.endswith(b"\n") and number.isdigit() and (listener := self._listeners.get(int(number))):
                    listener(json.loads(message))
        finally:
            self._ended = True
            self._outbox.put(None)
            self.process.kill()
            self.process.wait()
            self._stdout.close()
            for waiting in list(self._listeners):
                self._lose(waiting)

    def _lose(self, number: int) -> None:
        if listener := self._listeners.pop(number, None):
            why = f"Turnout's routing process ended (status {self.process.returncode}); the next call starts a new one"
            listener({"op": "lost", "message": why})


_current: Child | None = None
_starting = threading.Lock()
_disowned: list[Child] = []


def running() -> Child:
    """The process, started anew if need be."""
    global _current
    with _starting:
        if _current is None or not _current.alive:
            _current = Child()
        return _current


def _after_fork() -> None:
    global _current, _starting
    if _current is not None:
        _current.disown()
        # Freeing its files would wait for locks that threads of the parent held.
        _disowned.append(_current)
    _current, _starting = None, threading.Lock()


os.register_at_fork(after_in_child=_after_fork)
