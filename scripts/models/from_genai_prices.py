"""Reads the genai-prices package, and has it price sample calls for the test that compares Turnout with it."""

import dataclasses
import re
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta
from typing import Any

from genai_prices import Usage, calc_price
from genai_prices.data import providers
from genai_prices.types import ModelPrice

Json = dict[str, Any]

PROVIDERS = {provider.id: provider for provider in providers}
NOT_CHAT = re.compile(
    r":batch$|embed|tts|transcribe|realtime|-live|-ocr|voice|translate|gpt-image|chatgpt-image",
    re.IGNORECASE,
)
FIELDS = ("id", "match", "context_window", "deprecated", "prices", "price_variants")

# Each sample is priced on a weekday, because genai-prices cannot express DeepSeek's cheaper weekends.
SAMPLES: list[Json] = [
    {
        "hour": 12,
        "input": 1003,
        "cache_read": 20011,
        "cache_write": 3001,
        "output": 507,
    },
    {
        "hour": 12,
        "input": 250007,
        "cache_read": 300017,
        "cache_write": 5003,
        "output": 10009,
    },
    {"hour": 7, "input": 100000, "output": 10000},
    {
        "hour": 12,
        "input": 11,
        "cache_write_1h": 7001,
        "output": 13,
        "needs": "cache_write_1h_mtok",
    },
    {
        "hour": 12,
        "input": 1000,
        "output": 100,
        "web_searches": 10,
        "needs": "web_searches_kcount",
    },
]


def plain(value: object) -> object:
    """A value of the package as its published JSON has it."""
    if isinstance(value, ModelPrice):
        return {
            key: plain(rate) for key, rate in vars(value).items() if rate is not None
        }
    if dataclasses.is_dataclass(value):
        members = (
            (field.name, getattr(value, field.name))
            for field in dataclasses.fields(value)
        )
        return {
            name.rstrip("_"): plain(member)
            for name, member in members
            if member is not None
        }
    if isinstance(value, list):
        return [plain(item) for item in value]
    if isinstance(value, date | time):
        return value.isoformat().replace("+00:00", "Z")
    return value


def match_rules(provider: str) -> Json:
    rule = getattr(PROVIDERS.get(provider), "model_match", None)
    return {} if rule is None else {"model_match": plain(rule)}


def models(provider: str) -> Iterator[Json]:
    """The provider's chat models, without the prices of its batch API, which Turnout never calls."""
    for info in PROVIDERS[provider].models if provider in PROVIDERS else []:
        prices = info.get_prices(datetime.now())
        by_tokens = prices.input_mtok is not None and prices.output_mtok is not None
        # An empty table means free, but at OpenRouter it also stands for prices that are not by the token.
        free = not plain(prices) and (
            provider != "openrouter" or info.id.endswith(":free")
        )
        if NOT_CHAT.search(info.id) or not (by_tokens or free):
            continue
        model: Json = {
            key: plain(getattr(info, key))
            for key in FIELDS
            if getattr(info, key) is not None
        }
        if model["match"] in ({"equals": info.id}, {"or": [{"equals": info.id}]}):
            del model["match"]
        variants = [
            v
            for v in model.pop("price_variants", [])
            if v["prices"] and "processing" not in v["when"]
        ]
        yield model | ({"price_variants": variants} if variants else {})


def resolve(provider: str, name: str) -> str | None:
    """The id of the entry that prices a model of this name."""
    found = PROVIDERS[provider].find_model(name) if provider in PROVIDERS else None
    return None if found is None else str(found.id)


def best_name(provider: str, entry: str, names: Iterable[str]) -> str | None:
    """Of the names that an entry prices, its own, or else the shortest."""
    priced = [name for name in names if resolve(provider, name) == entry]
    return min(
        priced,
        key=lambda name: (name.lower() != entry.lower(), len(name), name),
        default=None,
    )


def matching_name(provider: str, model: Json) -> str | None:
    """A name that selects this entry. Some entries do not match their own id, and a few are hidden by earlier ones."""
    rule = model.get("match", {})
    literals = [
        text
        for clause in rule.get("or", [rule])
        for text in clause.values()
        if isinstance(text, str)
    ]
    return next(
        (
            name
            for name in [model["id"], *literals]
            if resolve(provider, name) == model["id"]
        ),
        None,
    )


def reference_cost(
    provider: str, name: str, context: dict[str, str], sample: Json, day: date
) -> object:
    """The package's own result, or None where it has no rate for part of the sample and would ignore that part."""
    written = sample.get("cache_write", 0) + sample.get("cache_write_1h", 0)
    usage = Usage(
        input_tokens=sample["input"] + sample.get("cache_read", 0) + written,
        cache_read_tokens=sample.get("cache_read", 0),
        cache_write_tokens=written,
        cache_write_1h_tokens=sample.get("cache_write_1h", 0),
        output_tokens=sample["output"],
        web_searches=sample.get("web_searches", 0),
    )
    when = datetime.fromisoformat(f"{day}T{sample['hour']:02}:00:00+00:00")
    result = calc_price(
        usage,
        name,
        provider_id=provider,
        genai_request_timestamp=when,
        price_context=context,
    )
    return (
        None
        if "needs" in sample and getattr(result.model_price, sample["needs"]) is None
        else result.total_price
    )


def reference_costs(table: Json) -> Json:
    """What the package charges for each sample, on every model and tier that the table took from it."""
    generated = date.fromisoformat(table["generated"])
    day = generated + timedelta(days=(2 - generated.weekday()) % 7)
    rows = []
    for entry in table["providers"]:
        provider, kept = entry["id"], {model["id"] for model in entry["models"]}
        for model in models(provider):
            name = matching_name(provider, model)
            if name is None or model["id"] not in kept:
                continue
            tiers = {
                tuple(v["when"].items())
                for v in model.get("price_variants", [])
                if "route" not in v["when"]
            }
            for context in [{}, *(dict(tier) for tier in sorted(tiers))]:
                costs = [
                    reference_cost(provider, name, context, sample, day)
                    for sample in SAMPLES
                ]
                rows.append(
                    {"provider": provider, "model": name, **context, "costs": costs}
                )
    return {
        "genai-prices": table["sources"]["genai-prices"],
        "day": day.isoformat(),
        "samples": SAMPLES,
        "rows": rows,
    }
