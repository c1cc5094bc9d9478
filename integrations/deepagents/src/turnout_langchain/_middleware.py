"""Where a router meets an agent."""

from collections.abc import Callable
from typing import Any

from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, ModelResponse

from turnout_langchain._call import AsyncHandler, Handler
from turnout_langchain._routers import Router
from turnout_langchain._turn import Turn


class RoutingMiddleware(AgentMiddleware[AgentState[Any], Any, Any]):
    """Lets a router choose the model for each of an agent's turns.

    Each reply has its receipt in `response_metadata["turnout"]`. A chat model's exception reaches you as it is.

    Args:
        router: What `escalation`, `stage`, `capability`, `random` or `noop` returned.
        on_receipt: Gets every turn's receipt once it is complete, a background judge's cost included, and those of
            failed turns too. It may be called from any thread, and should not block.
    """

    def __init__(self, router: Router, *, on_receipt: Callable[[dict[str, Any]], None] | None = None) -> None:
        if not isinstance(router, Router):
            raise TypeError(f"expected a router such as escalation(...), not {type(router).__name__}")
        self._router = router
        self._on_receipt = on_receipt

    def wrap_model_call(self, request: ModelRequest[Any], handler: Handler) -> ModelResponse[Any]:
        return Turn(self._router, request, self._on_receipt).run(handler)

    async def awrap_model_call(self, request: ModelRequest[Any], handler: AsyncHandler) -> ModelResponse[Any]:
        return await Turn(self._router, request, self._on_receipt).arun(handler)
