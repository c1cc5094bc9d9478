"""A Chat Completions provider whose answers are recorded and whose judges are scripted."""

import json
import random
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from gateways import HERE, Json

HANG_UP = 0
RULES = {
    "supported": "SUP-2",
    "uncertain": "UNC-1",
    "unmatched": "none",
    "unsupported": "LIM-1",
}
NONSENSE_SHARE = 0.1


def progress(dice: random.Random) -> str:
    return json.dumps({"escalate": dice.random() < 0.35, "reason": "scripted"})


def capability(dice: random.Random) -> str:
    boundary = dice.choice(sorted(RULES))
    rule = RULES[boundary] if dice.random() < 0.9 else "SUP-1"
    chance = dice.randrange(11) / 10
    return json.dumps(
        {
            "crux": "scripted",
            "primary_rule": rule,
            "capability_boundary": boundary,
            "p_solve": chance,
        }
    )


def group(dice: random.Random) -> str:
    verdict = {
        "group": dice.choice(["low", "high", "high", "any", "judge", "other"]),
        "n": dice.choice([1, 2, 3, "x"]),
    }
    return dice.choice(["%s", "```json\n%s\n```"]) % json.dumps(verdict)


def advisor(dice: random.Random) -> str:
    return dice.choice(
        ["APPROVE", "**Verdict:** approve", "REDO: check again", "redo\n- check again"]
    )


JUDGES = {
    "judge-" + judge.__name__: judge for judge in (progress, capability, group, advisor)
}


class Provider(ThreadingHTTPServer):
    """Serves one turn at a time. A verdict depends on the turn's name alone, so both gateways get the same one."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.begin("", {})
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def routes(self) -> str:
        return (HERE / "routes.toml").read_text().replace("PORT", str(self.server_port))

    def begin(
        self, name: str, recorded: Json, failing: dict[str, int] | None = None
    ) -> None:
        self.name, self.recorded, self.failing = name, recorded, failing or {}
        self.calls: list[str] = []

    def answer(self, body: str) -> tuple[int, Json]:
        model = json.loads(body)["model"]
        if model in self.failing:
            return self.failing[model], {
                "error": {"message": "scripted", "code": "scripted"}
            }
        if model not in JUDGES:
            self.calls.append(
                " ".join(
                    [model, *sorted(re.findall(r"@(?:redo|up|down|plan|go)@", body))]
                )
            )
            return 200, completion(self.recorded)
        self.calls.append(model)
        dice = random.Random(self.name)
        verdict = (
            "Hard to say." if dice.random() < NONSENSE_SHARE else JUDGES[model](dice)
        )
        return 200, completion({"role": "assistant", "content": verdict})


def completion(message: Json) -> Json:
    choice = {
        "index": 0,
        "message": message,
        "finish_reason": "tool_calls" if message.get("tool_calls") else "stop",
    }
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    return {
        "id": "1",
        "object": "chat.completion",
        "created": 1,
        "model": "m",
        "choices": [choice],
        "usage": usage,
    }


class Handler(BaseHTTPRequestHandler):
    server: Provider
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        status, reply = self.server.answer(
            self.rfile.read(int(self.headers["content-length"])).decode()
        )
        if status == HANG_UP:
            self.close_connection = True
            return
        body = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass
