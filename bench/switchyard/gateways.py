"""Starts both gateways on loopback, each with an empty home and environment."""

import contextlib
import http.client
import importlib.util
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
TURNOUT = HERE.parents[1] / "turnout"
INHERITED = ("PATH", "JAVA_HOME", "TURNOUT_JAVA_HOME")

Json = dict[str, Any]


class Gateway:
    def __init__(self, port: int) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)

    def get(self, path: str) -> Json:
        self.connection.request("GET", path)
        body: Json = json.load(self.connection.getresponse())
        return body

    def chat(self, request: Json, headers: Mapping[str, str]) -> tuple[int, Json]:
        """Returns once the turn is over, which for Turnout may be after its answer."""
        body = json.dumps(request).encode()
        self.connection.request(
            "POST",
            "/v1/chat/completions",
            body,
            {"content-type": "application/json", **headers},
        )
        response = self.connection.getresponse()
        reply = json.load(response)
        receipt = reply.get("route")
        while receipt and not receipt["complete"]:
            time.sleep(0.001)
            receipt = self.get("/v1/receipts/" + receipt["id"])
        return response.status, reply


@contextlib.contextmanager
def both(
    routes: str, turnouts_routes: str | None = None
) -> Iterator[tuple[Gateway, Gateway]]:
    """Switchyard, then Turnout."""
    if importlib.util.find_spec("switchyard_rust") is None:
        sys.exit("Switchyard is missing: pip install nemo-switchyard==0.3.0")
    # A build needs the user's Maven settings, which the empty home hides.
    subprocess.run([TURNOUT, "--version"], check=True, stdout=sys.stderr)
    with (
        running([str(TURNOUT), "serve"], turnouts_routes or routes) as turnout,
        running([sys.executable, str(HERE / "serve.py")], routes) as switchyard,
    ):
        yield switchyard, turnout


@contextlib.contextmanager
def running(command: list[str], routes: str) -> Iterator[Gateway]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile("w+") as log:
        config = Path(home, "routes.toml")
        config.write_text(routes)
        environment = {
            name: os.environ[name] for name in INHERITED if name in os.environ
        }
        process = subprocess.Popen(
            [*command, "--config", config, "--port", str(port)],
            env={
                **environment,
                "HOME": home,
                "RUST_LOG": "off",
                "OTEL_SDK_DISABLED": "true",
            },
            stdout=log,
            stderr=log,
        )
        try:
            while not listening(port):
                if process.poll() is not None:
                    log.seek(0)
                    sys.exit(f"{' '.join(command)} did not start:\n{log.read()}")
                time.sleep(0.2)
            yield Gateway(port)
        finally:
            process.terminate()
            process.wait()


def listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
