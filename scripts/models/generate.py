"""Regenerates the table of models from the installed genai-prices and LiteLLM packages.

    pip install genai-prices && pip install --no-deps litellm
    python scripts/models/generate.py

It rewrites the table's date and sources, and each provider's match rules and models. The rest of the table is edited
by hand. Prices come from genai-prices. LiteLLM adds limits, settings, retirement dates, regional rates, and the models
and service tiers that genai-prices lacks. Disagreements between the two are printed.
"""

import json
import re
from datetime import UTC, datetime
from decimal import Decimal
from importlib.metadata import version
from pathlib import Path
from typing import Any

import from_genai_prices
import from_litellm

Json = dict[str, Any]

TODAY = datetime.now(UTC).date().isoformat()
ROOT = Path(__file__).resolve().parents[2]
TABLE = ROOT / "wire/src/main/resources/dev/turnout/wire/internal/model/models.json"
REFERENCE = (
    ROOT
    / "routing/src/test/resources/dev/turnout/routing/internal/price/genai-prices-costs.json"
)


def current_price(model: Json, key: str) -> object:
    """The base rate today, at peak hours if there are any, which is what LiteLLM lists."""
    prices = model["prices"]
    if isinstance(prices, list):
        prices = [
            p["prices"]
            for p in prices
            if p.get("constraint", {}).get("start_date", "") <= TODAY
        ][-1]
    rate = prices.get(key)
    return rate["base"] if isinstance(rate, dict) else rate


def add_facts(model: Json, listed: Json) -> None:
    """Adds to a model of genai-prices what only LiteLLM knows."""
    for key, value in listed.items():
        if key not in ("prices", "price_variants", "source"):
            model.setdefault(key, value)
    if "prices" not in listed:
        return
    for key in ("input_mtok", "output_mtok"):
        ours, theirs = current_price(model, key), current_price(listed, key)
        if ours != theirs:
            print(
                f"{model['id']}: {key} is {ours} in genai-prices and {theirs} in LiteLLM"
            )
            return
    # LiteLLM lists only today's rates, so its tiers lapse when an announced price takes effect.
    offers = model["prices"] if isinstance(model["prices"], list) else []
    changes = [
        start
        for offer in offers
        if (start := offer.get("constraint", {}).get("start_date", "")) > TODAY
    ]
    lapse = {"constraint": {"end_date": min(changes)}} if changes else {}
    variants = model.get("price_variants", [])
    known = [variant["when"] for variant in variants]
    variants += [
        variant | lapse
        for variant in listed.get("price_variants", [])
        if variant["when"] not in known
    ]
    if variants:
        model["price_variants"] = variants


def models_of(provider: Json) -> list[Json]:
    wanted = re.compile(provider.get("include", ""), re.IGNORECASE)
    listed = from_litellm.models(provider.get("litellm"))
    models = [
        model
        for model in from_genai_prices.models(provider["id"])
        if wanted.search(model["id"])
    ]
    for model in models:
        name = from_genai_prices.best_name(provider["id"], model["id"], listed)
        if name is not None:
            add_facts(model, listed[name])
        elif "new_model_regions" in provider:
            model["regions"] = provider["new_model_regions"]
    for name, model in listed.items():
        current = model.get("retires", "9999") > TODAY
        if (
            current
            and wanted.search(name)
            and from_genai_prices.resolve(provider["id"], name) is None
        ):
            models.append(model)
    return models


def inherit_output_limits(providers: list[Json]) -> None:
    """Gives a resold model, such as anthropic/claude-opus-4.8, the output limit that its maker lists."""
    limits = {
        (p["id"], m["id"]): m["output_limit"]
        for p in providers
        for m in p["models"]
        if "output_limit" in m
    }
    for model in (model for provider in providers for model in provider["models"]):
        maker, _, name = model["id"].partition("/")
        if name and (
            limit := limits.get((maker, from_genai_prices.resolve(maker, name)))
        ):
            model.setdefault("output_limit", limit)


def compact(value: object) -> str:
    """JSON on one line, with decimals written exactly."""
    if isinstance(value, Decimal):
        return f"{value.normalize():f}"
    if isinstance(value, dict):
        return (
            "{"
            + ",".join(
                f"{json.dumps(key)}:{compact(item)}" for key, item in value.items()
            )
            + "}"
        )
    if isinstance(value, list):
        return "[" + ",".join(compact(item) for item in value) + "]"
    return json.dumps(value)


def lines(value: object, indent: str = "") -> str:
    """JSON with one row of each table on a line, so that a regeneration gives a readable diff."""
    inner = indent + " "
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return (
            "[\n"
            + ",\n".join(inner + lines(item, inner) for item in value)
            + f"\n{indent}]"
        )
    if isinstance(value, dict) and (not indent or "models" in value):
        members = (
            f"{inner}{json.dumps(key)}: {lines(item, inner)}"
            for key, item in value.items()
        )
        return "{\n" + ",\n".join(members) + f"\n{indent}}}"
    return compact(value)


def main() -> None:
    table = json.loads(TABLE.read_text(encoding="utf-8"), parse_float=Decimal)
    table["generated"] = TODAY
    table["sources"] = {
        package: version(package) for package in ("genai-prices", "litellm")
    }
    for provider in table["providers"]:
        provider.pop("models", None)
        provider.update(from_genai_prices.match_rules(provider["id"]))
        provider["models"] = models_of(provider)
        print(f"{provider['id']}: {len(provider['models'])} models")
    inherit_output_limits(table["providers"])
    TABLE.write_text(lines(table) + "\n", encoding="utf-8")
    REFERENCE.write_text(
        lines(from_genai_prices.reference_costs(table)) + "\n", encoding="utf-8"
    )


if __name__ == "__main__":
    main()
