"""Shows what Switchyard and Turnout do when one model of a route fails."""

from gateways import Gateway, both
from provider import HANG_UP, Provider

FAULTS = [
    *(("escalation", "weak", status) for status in (400, 403, 429, 500, 503, HANG_UP)),
    ("escalation", "judge-progress", 503),
    ("capability", "judge-capability", 503),
    ("custom", "judge-group", 503),
    ("stage", "judge-capability", 503),
    ("composite", "judge-capability", 503),
    ("advisor-pattern", "judge-advisor", 503),
    ("advisor", "weak", 503),
    ("plan-execute", "strong", 503),
    ("passthrough", "weak", 503),
    *(
        ("auto", "weak", status)
        for status in (400, 401, 403, 404, 408, 429, 503, HANG_UP)
    ),
]


def outcome(
    provider: Provider, gateway: Gateway, route: str, model: str, status: int
) -> str:
    name = f"{route}/{model}/{status}"
    provider.begin(name, {"role": "assistant", "content": "Success."}, {model: status})
    request = {"model": route, "messages": [{"role": "user", "content": name}]}
    got, reply = gateway.chat(request, {"x-switchyard-session-id": name})
    return (
        f"{reply['model']} answers"
        if got == 200
        else f"{got} `{reply['error']['code']}`"
    )


def main() -> None:
    provider = Provider()
    print("| Route | Fault | Switchyard | Turnout |\n|---|---|---|---|")
    routes = provider.routes()
    # Turnout rests a model that has failed, which would hide the next fault. Switchyard has no such key.
    restless = routes.replace(
        "max_retries = 0", "max_retries = 0\nfailure_cooldown_ms = 0"
    )
    with both(routes, restless) as gateways:
        for route, model, status in FAULTS:
            fault = (
                f"{model} hangs up"
                if status == HANG_UP
                else f"{model} answers {status}"
            )
            cells = [
                outcome(provider, gateway, route, model, status) for gateway in gateways
            ]
            print("|", " | ".join([route, fault, *cells]), "|")


if __name__ == "__main__":
    main()
