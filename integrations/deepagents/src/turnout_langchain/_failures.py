"""Tells the routers what kind of failure a chat model's exception is."""

import json

from langchain_core import exceptions

from turnout_langchain._child import Json

_MAX_CAUSES = 16
_MAX_TEXT = 100_000
_BROKEN_CONNECTION = (
    exceptions.ModelConnectionError,
    exceptions.ModelTimeoutError,
    exceptions.IncompleteStreamError,
    ConnectionError,
    TimeoutError,
)


def describe(error: BaseException) -> Json:
    if isinstance(error, exceptions.ContextOverflowError):
        return {"op": "http_error", "status": 400, "text": '{"error": {"code": "context_length_exceeded"}}'}
    chain = [error]
    while chain[-1].__cause__ is not None and len(chain) < _MAX_CAUSES:
        chain.append(chain[-1].__cause__)
    for cause in chain:
        if status := _status(cause):
            body = getattr(cause, "body", None)
            text = json.dumps(body, default=str) if isinstance(body, dict) else str(cause)
            return {"op": "http_error", "status": status, "text": text[:_MAX_TEXT]}
    if any(map(_disconnected, chain)):
        return {"op": "error", "kind": "TRANSPORT"}
    # What is not known to be an outage changes no model: it may be a fault in the user's code, or an interrupt.
    down = isinstance(error, exceptions.ModelError) and error.is_retryable
    return {"op": "error", "kind": "UNAVAILABLE" if down else "REJECTED"}


def _status(error: BaseException) -> int | None:
    response = getattr(error, "response", None)
    for holder, name in ((error, "status_code"), (response, "status_code"), (error, "code")):
        status = getattr(holder, name, None)
        if isinstance(status, int) and 400 <= status < 600:
            return int(status)
    return None


def _disconnected(error: BaseException) -> bool:
    # A stream that breaks raises httpx's own error, from whichever copy of httpx the provider's SDK uses.
    return isinstance(error, _BROKEN_CONNECTION) or any(k.__name__ == "TransportError" for k in type(error).__mro__)
