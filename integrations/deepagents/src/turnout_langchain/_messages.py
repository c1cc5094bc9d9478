"""LangChain's messages as routers read them, and back. Whoever answers gets the originals."""

import json
from collections.abc import Iterable
from typing import Any

from langchain_core.messages import AIMessage, AnyMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.tools import BaseTool

from turnout_langchain._child import Json

_ATTACHMENTS = {"image": "image", "file": "file", "audio": "file", "video": "file", "text-plain": "file"}
_STOPS = {
    "length": "LENGTH",
    "max_tokens": "LENGTH",
    "incomplete": "LENGTH",
    "content_filter": "REFUSAL",
    "refusal": "REFUSAL",
    "safety": "REFUSAL",
}


class Codec:
    """Writes one turn's messages for the pipe. Attachments stay here, and a short name stands for each."""

    def __init__(self) -> None:
        self._attachments: dict[str, Json] = {}

    def write(self, message: BaseMessage) -> list[Any]:
        parts = self._parts(message)
        if isinstance(message, ToolMessage):
            return ["USER", ["result", message.tool_call_id, message.status == "error", *parts]]
        if isinstance(message, AIMessage):
            calls = [["call", c["id"], c["name"], json.dumps(c["args"], default=str)] for c in message.tool_calls]
            broken = [["call", c["id"], c["name"], c["args"]] for c in message.invalid_tool_calls]
            return ["ASSISTANT", *parts, *calls, *broken]
        role = "system" if isinstance(message, SystemMessage) else getattr(message, "role", "user")
        return [{"system": "SYSTEM", "developer": "DEVELOPER", "assistant": "ASSISTANT"}.get(role, "USER"), *parts]

    def read(self, message: list[Any]) -> AnyMessage:
        role, *parts = message
        content: str | list[str | Json]
        if all(kind == "text" for kind, _ in parts):
            content = "\n".join(text for _, text in parts)
        else:
            content = [{"type": "text", "text": it} if kind == "text" else self._attachments[it] for kind, it in parts]
        if role == "USER":
            return HumanMessage(content)
        return AIMessage(content) if role == "ASSISTANT" else SystemMessage(content)

    def reply(self, message: AIMessage) -> Json:
        told = message.response_metadata
        reason = told.get("finish_reason") or told.get("stop_reason") or told.get("done_reason") or told.get("status")
        stop = _STOPS.get(str(reason).lower(), "TOOL_CALLS" if message.tool_calls else "END_TURN")
        return {"op": "reply", "message": self.write(message), "stop": stop, "usage": _usage(message)}

    def _parts(self, message: BaseMessage) -> list[list[str]]:
        if isinstance(message.content, str):
            return [["text", message.content]] if message.content else []
        parts = []
        for standard in message.content_blocks:
            block: Json = dict(standard)
            if block["type"] == "text":
                parts.append(["text", block["text"]])
            elif block["type"] in _ATTACHMENTS:
                source = (block.get(key) for key in ("url", "base64", "file_id", "text"))
                name = f"attachment:{hash(tuple(map(str, source))):x}"
                self._attachments[name] = block
                parts.append([_ATTACHMENTS[block["type"]], name])
        return parts


def tools(offered: Iterable[BaseTool | Json]) -> list[list[str]]:
    described = []
    for tool in offered:
        if isinstance(tool, BaseTool):
            described.append([tool.name, tool.description])
        else:
            function = tool.get("function", tool)
            described.append([str(function.get("name") or tool.get("type")), str(function.get("description", ""))])
    return described


def instructed(system: SystemMessage | None, instructions: str) -> SystemMessage:
    """The system message with these instructions at its start."""
    if system is None:
        return SystemMessage(instructions)
    if isinstance(system.content, str):
        return system.model_copy(update={"content": f"{instructions}\n\n{system.content}"})
    return system.model_copy(update={"content": [{"type": "text", "text": instructions}, *system.content]})


def handed_over(history: list[AnyMessage], model: Json) -> tuple[list[AnyMessage], list[str]]:
    """The history for this model, and what that lost.

    A reply keeps its provider's own blocks, which another API refuses, and signed reasoning, which another model does.
    """
    fitted, changes = [], set()
    for message in history:
        author = message.response_metadata.get("turnout")
        if (
            author
            and isinstance(message, AIMessage)
            and isinstance(message.content, list)
            and (author.get("provider"), author.get("model")) != (model["provider"], model["model"])
        ):
            for kind in {block["type"] for block in message.content_blocks} - {"text", "tool_call"}:
                changes.add(f"dropped the {kind} blocks that {author.get('label')} wrote: another model is answering")
            message = AIMessage(
                str(message.text),
                name=message.name,
                tool_calls=message.tool_calls,
                invalid_tool_calls=message.invalid_tool_calls,
            )
        fitted.append(message)
    return fitted, sorted(changes)


def _usage(message: AIMessage) -> Json | None:
    """LangChain counts cached tokens in the input too; a receipt counts each token once."""
    usage = message.usage_metadata
    if not usage:
        return None
    details: Json = dict(usage.get("input_token_details") or {})
    # OpenAI's service tiers put their name before the key.
    read = sum(count or 0 for key, count in details.items() if key.endswith("cache_read"))
    hour = details.get("ephemeral_1h_input_tokens") or 0
    written = details.get("ephemeral_5m_input_tokens") or max(0, (details.get("cache_creation") or 0) - hour)
    return {
        "input": max(0, usage["input_tokens"] - read - written - hour),
        "cacheRead": read,
        "cacheWrite": written,
        "cacheWrite1h": hour,
        "output": usage["output_tokens"],
        "reasoning": (usage.get("output_token_details") or {}).get("reasoning") or 0,
    }
