"""The strategies, each as the keys of a route. Their logic is in the jars."""

import logging
import threading
import warnings
import weakref
from collections.abc import Mapping
from queue import SimpleQueue
from typing import Any, Literal

from langchain_core.language_models import BaseChatModel

from turnout_langchain import _child
from turnout_langchain._child import Child, Json, RoutingError

Prices = Mapping[str, Mapping[str, float]]
Settings = Mapping[str, Any]

_log = logging.getLogger("turnout_langchain")


class Router:
    """A route over named chat models, and the state of its conversations. Agents and threads may share one.

    Args:
        settings: The keys of a `[routes.NAME]` table. A bad one raises `ValueError`.
        targets: The chat models that those keys name.
        prices: US dollars per million tokens by target, as `{"weak": {"input": 1, "output": 5}}`.
            A target without one gets the built-in price of its model, or an unknown cost.
    """

    def __init__(
        self, *, settings: Settings, targets: Mapping[str, BaseChatModel], prices: Prices | None = None
    ) -> None:
        prices = prices or {}
        if unknown := prices.keys() - targets.keys():
            raise ValueError(f"prices names {sorted(unknown)}, but the targets are {sorted(targets)}")
        self._targets = dict(targets)
        self._models = {name: _describe(name, model, prices.get(name)) for name, model in targets.items()}
        self._route: Json = {"op": "route", "settings": _plain(settings), "models": list(self._models.values())}
        self._number = next(_child.numbers)
        self._reopening = threading.Lock()
        self._restarted = False
        self._child = self._open()

    def _attach(self) -> tuple[Child, list[str]]:
        """The process that knows this route, and what the next receipt must say about it."""
        self._revive()
        with self._reopening:
            restarted, self._restarted = self._restarted, False
        if not restarted:
            return self._child, []
        change = "the routing process was started again, so every conversation's routing state began anew"
        _log.warning(change)
        return self._child, [change]

    def _revive(self) -> None:
        with self._reopening:
            if not self._child.alive:
                self._child, self._restarted = self._open(), True

    def _open(self) -> Child:
        child = _child.running()
        answers: SimpleQueue[Json] = SimpleQueue()
        child.listen(self._number, answers.put)
        try:
            child.send(self._number, self._route)
            answer = answers.get()
        finally:
            child.forget(self._number)
        if answer["op"] != "ready":
            raise (ValueError if answer["op"] == "refused" else RoutingError)(answer["message"])
        for warning in answer["warnings"]:
            warnings.warn(warning, stacklevel=4)
        weakref.finalize(self, child.send, self._number, {"op": "drop"})
        return child


def escalation(
    *,
    weak: BaseChatModel,
    strong: BaseChatModel,
    judge: BaseChatModel,
    confirmations: int = 2,
    prices: Prices | None = None,
    settings: Settings | None = None,
) -> Router:
    """Serves `weak` until `judge` finds it in trouble `confirmations` turns in a row, then `strong`.

    `settings` holds any further keys of the route, here and in the other strategies.
    """
    keys = {**_CLASSIFIER, "mode": "escalation", "escalation": {"confirmations": confirmations}}
    targets = {"weak": weak, "strong": strong, "judge": judge}
    return Router(settings=_merge(keys, settings or {}), targets=targets, prices=prices)


def capability(
    *,
    weak: BaseChatModel,
    strong: BaseChatModel,
    judge: BaseChatModel,
    base_threshold: float = 0.5,
    threshold_step: float = 0,
    recent_window: int | None = None,
    prices: Prices | None = None,
    settings: Settings | None = None,
) -> Router:
    """Serves `weak` when `judge` gives it at least `base_threshold` chance of finishing the task."""
    keys = {
        **_CLASSIFIER,
        "mode": "capability",
        "base_threshold": base_threshold,
        "threshold_step": threshold_step,
        "recent_turn_window": recent_window,
    }
    targets = {"weak": weak, "strong": strong, "judge": judge}
    return Router(settings=_merge(keys, settings or {}), targets=targets, prices=prices)


def stage(
    *,
    capable: BaseChatModel,
    efficient: BaseChatModel,
    picker: Literal["efficient_first", "capable_first"] = "efficient_first",
    confidence_threshold: float = 0.5,
    recent_window: int = 3,
    prices: Prices | None = None,
    settings: Settings | None = None,
) -> Router:
    """Chooses from the latest tool calls and their results, with no judge."""
    keys = {
        "type": "stage_router",
        "capable_target": "capable",
        "efficient_target": "efficient",
        "picker": picker,
        "confidence_threshold": confidence_threshold,
        "recent_turn_window": recent_window,
    }
    targets = {"capable": capable, "efficient": efficient}
    return Router(settings=_merge(keys, settings or {}), targets=targets, prices=prices)


def random(
    *,
    targets: Mapping[str, BaseChatModel],
    weights: Mapping[str, float] | None = None,
    seed: int | None = None,
    prices: Prices | None = None,
    settings: Settings | None = None,
) -> Router:
    """Draws each turn's model, evenly or by `weights`."""
    if not isinstance(targets, Mapping):
        raise TypeError('targets needs a name for each model, as in {"small": small, "large": large}')
    if weights is not None and (not isinstance(weights, Mapping) or weights.keys() != targets.keys()):
        raise ValueError(f"weights needs one entry for each of {sorted(targets)}")
    listed = None if weights is None else [weights[name] for name in targets]
    keys = {"type": "random", "targets": list(targets), "weights": listed, "seed": seed}
    return Router(settings=_merge(keys, settings or {}), targets=targets, prices=prices)


def noop() -> Router:
    """Answers "OK" and calls no model."""
    return Router(settings={"type": "noop"}, targets={})


_CLASSIFIER = {
    "type": "llm_classifier",
    "weak_target": "weak",
    "strong_target": "strong",
    "classifier_target": "judge",
}


def _describe(name: str, model: object, price: Mapping[str, float] | None) -> Json:
    if not isinstance(model, BaseChatModel):
        raise TypeError(f"{name} must be a chat model, not {type(model).__name__}; init_chat_model makes one by name")
    known = model._get_ls_params()
    return {
        "name": name,
        "model": known.get("ls_model_name") or name,
        "provider": known.get("ls_provider") or model._llm_type,
        "price": None if price is None else _plain(price),
    }


def _plain(table: Settings) -> Json:
    """A copy without the keys that are None."""
    return _merge({}, table)


def _merge(base: Settings, more: Settings) -> Json:
    merged = dict(base)
    for key, value in more.items():
        inner = merged.get(key)
        merged[key] = (
            _merge(inner if isinstance(inner, Mapping) else {}, value) if isinstance(value, Mapping) else value
        )
    return {key: value for key, value in merged.items() if value is not None}
