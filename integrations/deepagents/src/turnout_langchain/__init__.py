"""Routes each turn of a LangChain agent to the cheapest of your chat models that can do it, with a receipt."""

from turnout_langchain._child import RoutingError
from turnout_langchain._middleware import RoutingMiddleware
from turnout_langchain._routers import Router, capability, escalation, noop, random, stage

__all__ = ["Router", "RoutingError", "RoutingMiddleware", "capability", "escalation", "noop", "random", "stage"]
