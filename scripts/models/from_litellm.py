"""Reads LiteLLM's table of models into the format of genai-prices. The package itself is never imported."""

import json
import re
from decimal import Decimal
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

Json = dict[str, Any]

MILLION = 1_000_000
NOT_CHAT = re.compile(r"lyria|tts|realtime|streaming|^container$|^genie")
RATES = {
    "input_mtok": "input_cost_per_token",
    "cache_read_mtok": "cache_read_input_token_cost",
    "cache_write_mtok": "cache_creation_input_token_cost",
    "cache_write_1h_mtok": "cache_creation_input_token_cost_above_1hr",
    "output_mtok": "output_cost_per_token",
    "output_reasoning_mtok": "output_cost_per_reasoning_token",
    "input_audio_mtok": "input_cost_per_audio_token",
    "output_audio_mtok": "output_cost_per_audio_token",
}
SERVICE_TIERS = ("flex", "priority", "ultrafast")
EFFORTS = ("none", "minimal", "low", "xhigh", "max")
SETTINGS = {
    "reasoning": "supports_reasoning",
    "adaptive_thinking": "supports_adaptive_thinking",
    "thinking_always_on": "thinking_always_on",
    "sampling": "supports_sampling_params",
    "tools": "supports_function_calling",
    "forced_tool": "supports_forced_tool_use",
    "prefill": "supports_assistant_prefill",
    "mid_conversation_system": "supports_mid_conversation_system",
    "json_schema": "supports_response_schema",
    "images": "supports_vision",
}


@cache
def table() -> dict[str, Json]:
    file = distribution("litellm").locate_file(
        "litellm/model_prices_and_context_window_backup.json"
    )
    return dict(json.loads(Path(str(file)).read_bytes(), parse_float=Decimal))


def rate(entry: Json, key: str, suffix: str) -> object:
    """One rate per million tokens, with its long-context tiers, which LiteLLM writes in either of two ways."""
    steps = {
        int(step["range"][0]): step[key]
        for step in entry.get("tiered_pricing", [])
        if key in step and not suffix
    }
    for name, value in entry.items():
        if above := re.fullmatch(rf"{key}(?:_above_(\d+)k_tokens)?{suffix}", name):
            steps.setdefault(int(above[1] or 0) * 1000, value)
    if 0 not in steps:
        return None
    tiers = [
        {"start": start, "price": steps[start] * MILLION}
        for start in sorted(steps)
        if start > 0
    ]
    return {"base": steps[0] * MILLION, "tiers": tiers} if tiers else steps[0] * MILLION


def rates(entry: Json, suffix: str = "") -> Json:
    found = {
        name: price
        for name, key in RATES.items()
        if (price := rate(entry, key, suffix)) is not None
    }
    if found.get("output_reasoning_mtok") == found.get("output_mtok"):
        found.pop("output_reasoning_mtok", None)
    # LiteLLM writes a zero where a cache write costs nothing beyond the input's price.
    if found.get("cache_write_mtok") == 0:
        del found["cache_write_mtok"]
    return found


def prices(entry: Json) -> Json:
    standard = rates(entry)
    if "input_mtok" not in standard or "output_mtok" not in standard:
        return {}
    if search := entry.get("search_context_cost_per_query", {}).get(
        "search_context_size_medium"
    ):
        standard["web_searches_kcount"] = search * 1000
    result: Json = {"prices": standard}
    if "hours_utc" in (off_peak := entry.get("off_peak_pricing", {})):
        start, end = off_peak["hours_utc"].split("-")
        hours = {"start_time": f"{start}:00Z", "end_time": f"{end}:00Z"}
        result["prices"] = [
            {"prices": standard},
            {"constraint": hours, "prices": standard | rates(off_peak)},
        ]
    variants = [
        {"when": {"service_tier": tier}, "prices": rates(entry, f"_{tier}")}
        for tier in SERVICE_TIERS
    ]
    if offered := [
        variant
        for variant in variants
        if {"input_mtok", "output_mtok"} <= variant["prices"].keys()
    ]:
        result["price_variants"] = offered
    return result


def regions(entry: Json) -> Json:
    prefix = "regional_processing_uplift_multiplier_"
    found = {
        key.removeprefix(prefix): value
        for key, value in entry.items()
        if key.startswith(prefix)
    }
    return found | {
        key: value
        for key, value in entry.get("provider_specific_entry", {}).items()
        if key == "us"
    }


def settings(entry: Json) -> Json:
    """What the model takes (true) and refuses (false). A setting that is absent is not known."""
    found = {name: entry[key] for name, key in SETTINGS.items() if key in entry}
    efforts: dict[str, bool | None]
    if "reasoning_effort_levels" in entry:
        efforts = {
            effort: effort in entry["reasoning_effort_levels"]
            for effort in (*EFFORTS, "medium", "high")
        }
    else:
        efforts = {
            effort: entry.get(f"supports_{effort}_reasoning_effort")
            for effort in EFFORTS
        }
    return found | {
        f"effort_{effort}": taken
        for effort, taken in efforts.items()
        if taken is not None
    }


def models(provider: str | None) -> dict[str, Json]:
    """The provider's chat models, by the id that its API takes."""
    found = {}
    for key, entry in table().items():
        name = key.removeprefix(f"{provider}/")
        chat = entry.get("mode") in ("chat", "responses") and not NOT_CHAT.search(name)
        if chat and provider is not None and entry.get("litellm_provider") == provider:
            facts = {
                "id": name,
                "source": "litellm",
                "context_window": entry.get("max_input_tokens"),
                "output_limit": entry.get("max_output_tokens"),
                "retires": entry.get("deprecation_date"),
                "successor": entry.get("successor_model", "").removeprefix(
                    f"{provider}/"
                ),
                **prices(entry),
                "regions": regions(entry),
                "settings": settings(entry),
            }
            found[name] = {fact: value for fact, value in facts.items() if value}
    return found
