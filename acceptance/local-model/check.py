"""Starts each local server, points Turnout at it as a user would, and prints what works."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
TURNOUT, CACHE = sys.argv[1], Path(sys.argv[2])
BIN, MODEL = CACHE / "env/bin", CACHE / "model.gguf"
SERVER, GATEWAY = "http://127.0.0.1:18080", "http://127.0.0.1:14000"
SCHEMA = {
    "type": "object",
    "properties": {"city": {"type": "string"}},
    "required": ["city"],
}
TOOL = {"name": "get_weather", "description": "Gets the weather in a city."}
QUESTION = {"role": "user", "content": "Call get_weather for Paris."}
JUDGED = """
[routes.judged]
id = "judged"
type = "llm_classifier"
weak_target = "weak"
strong_target = "weak"
classifier_target = "weak"
max_output_tokens = 200
escalation = { confirmations = 1 }
"""


@contextmanager
def running(
    command: list[str | Path], origin: str, env: dict[str, str]
) -> Iterator[None]:
    with (CACHE / f"{Path(command[0]).name}.log").open("w") as log:
        process = subprocess.Popen(command, env=env, stdout=log, stderr=log)
        try:
            while process.poll() is None and not answers(origin):
                time.sleep(0.2)
            yield
        finally:
            process.terminate()
            process.wait()


def answers(origin: str) -> bool:
    try:
        return bool(urllib.request.urlopen(origin + "/v1/models").status == 200)
    except OSError:
        return False


def post(path: str, **body: object) -> dict[str, Any]:
    data = json.dumps({"model": "auto", "temperature": 0, **body}).encode()
    request = urllib.request.Request(
        GATEWAY + path, data, {"content-type": "application/json"}
    )
    try:
        return dict(json.load(urllib.request.urlopen(request)))
    except urllib.error.HTTPError as error:
        return dict(json.load(error))


def chat_loop() -> None:
    tools = [{"type": "function", "function": {**TOOL, "parameters": SCHEMA}}]
    ask = partial(post, "/v1/chat/completions", tools=tools, max_tokens=80)
    reply = ask(messages=[QUESTION])["choices"][0]["message"]
    result = {
        "role": "tool",
        "tool_call_id": reply["tool_calls"][0]["id"],
        "content": "21 degrees",
    }
    assert ask(messages=[QUESTION, reply, result])["choices"]


def responses_loop() -> None:
    ask = partial(
        post,
        "/v1/responses",
        tools=[{"type": "function", **TOOL, "parameters": SCHEMA}],
        max_output_tokens=80,
    )
    call = ask(input=[QUESTION])["output"][-1]
    result = {
        "type": "function_call_output",
        "call_id": call["call_id"],
        "output": "21 degrees",
    }
    assert ask(input=[QUESTION, call, result])["output"]


def messages_loop() -> None:
    tools = [{**TOOL, "input_schema": SCHEMA}]
    ask = partial(
        post, "/v1/messages", tools=tools, max_tokens=80, thinking={"type": "adaptive"}
    )
    blocks = ask(messages=[QUESTION])["content"]
    result = {
        "type": "tool_result",
        "tool_use_id": blocks[-1]["id"],
        "content": "21 degrees",
    }
    history = [
        QUESTION,
        {"role": "assistant", "content": blocks},
        {"role": "user", "content": [result]},
    ]
    assert ask(messages=history)["content"]


def verdict() -> None:
    reply = post(
        "/v1/chat/completions",
        model="judged",
        max_tokens=20,
        messages=[{"role": "user", "content": "Say hi."}],
    )
    decision = reply["route"]["decisions"][-1]
    assert decision["source"] in ("cleared", "escalated"), decision


def overflow() -> None:
    reply = post(
        "/v1/chat/completions",
        messages=[{"role": "user", "content": "many words " * 4000}],
    )
    assert reply["error"]["code"] == "context_length_exceeded", reply


def checked_run(env: dict[str, str]) -> None:
    """So small a model may fail the task. The result must then say so, and leave the files alone."""
    project = Path(tempfile.mkdtemp(dir=env["HOME"]))
    (project / "README").write_text("A project.\n")
    goal = "Call write_file to write hello to the path hello.txt"
    command = [
        TURNOUT,
        "run",
        goal,
        "--check",
        "grep -qi hello hello.txt",
        "--json",
        "-C",
        str(project),
    ]
    result = json.loads(
        subprocess.run(command, env=env, capture_output=True, check=False).stdout
    )["results"][0]
    print(f"    {result['verification']} after {result['api_calls']} turns")
    assert result["attempts"][0]["passed"] is not None, result
    assert (result["verification"] == "verified") == (project / "hello.txt").exists(), (
        result
    )


def create(name: str, modelfile: str, env: dict[str, str]) -> None:
    file = Path(env["HOME"], "Modelfile")
    file.write_text(modelfile)
    subprocess.run(
        [BIN / "ollama", "create", name, "-f", file],
        env=env,
        check=True,
        capture_output=True,
    )


def convert(env: dict[str, str]) -> None:
    """Ollama turns the weights into GGUF, and llama.cpp makes that small."""
    with running([BIN / "ollama", "serve"], SERVER, env):
        create("whole", f"FROM {CACHE / 'weights'}", env)
        blobs = Path(env["HOME"], ".ollama/models/blobs").iterdir()
        whole = next(blob for blob in blobs if blob.open("rb").read(4) == b"GGUF")
        subprocess.run(
            [BIN / "llama-quantize", whole, MODEL, "Q4_0"],
            env=env,
            check=True,
            capture_output=True,
        )
    shutil.rmtree(CACHE / "weights")


def passes(name: str, check: Callable[[], None]) -> bool:
    started = time.monotonic()
    try:
        check()
    except (AssertionError, LookupError) as problem:
        print(f"  FAILED {name}: {problem!r}", flush=True)
        return False
    print(f"  ok     {name} ({time.monotonic() - started:.0f} s)", flush=True)
    return True


def try_server(name: str, env: dict[str, str]) -> bool:
    print(name)
    llama: list[str | Path] = [
        BIN / "llama-server",
        "-m",
        MODEL,
        "--port",
        "18080",
        "-c",
        "4096",
        "-np",
        "1",
    ]
    llama += [
        "--jinja",
        "--chat-template-file",
        HERE / "tools.jinja",
        "--temp",
        "0",
        "-n",
        "200",
    ]
    with running([BIN / "ollama", "serve"] if name == "ollama" else llama, SERVER, env):
        if name == "ollama":
            template = (HERE / "tools.gotmpl").read_text()
            limits = "PARAMETER temperature 0\nPARAMETER num_predict 200"
            create("smollm2", f'FROM {MODEL}\n{limits}\nTEMPLATE """{template}"""', env)
        subprocess.run(
            [TURNOUT, "init", "--local", SERVER],
            env=env,
            check=True,
            stdout=subprocess.DEVNULL,
        )
        home = Path(env["HOME"], ".turnout")
        (home / "config.yaml").write_text(
            "delegation: {max_iterations: 2, check_retries: 0, default_toolsets: [file]}\n"
        )
        (home / "routes.toml").write_text((home / "routes.toml").read_text() + JUDGED)
        with running([TURNOUT, "serve", "--port", "14000"], GATEWAY, env):
            results = [
                passes(check.__name__, check)
                for check in (
                    chat_loop,
                    responses_loop,
                    messages_loop,
                    verdict,
                    overflow,
                )
            ]
        return passes("checked_run", partial(checked_run, env)) and all(results)


@contextmanager
def empty_home() -> Iterator[dict[str, str]]:
    with tempfile.TemporaryDirectory(dir=CACHE) as home:
        yield {
            "PATH": os.environ["PATH"],
            "HOME": home,
            "OLLAMA_HOST": SERVER,
            "OLLAMA_NO_CLOUD": "1",
        }


def main() -> int:
    if not MODEL.exists():
        with empty_home() as env:
            convert(env)
    results = []
    for name in sys.argv[3:] or ["llama.cpp", "ollama"]:
        with empty_home() as env:
            results.append(try_server(name, env))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
