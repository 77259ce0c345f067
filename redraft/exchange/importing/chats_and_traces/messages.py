"""Reads chat messages as turns: OpenAI's, Anthropic's, Gemini's, LangChain's, ShareGPT's and the like."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from redraft.exchange.importing.columns.column_layout import decode_cell
from redraft.exchange.rows import Data, RowError, quote_cell

Kind = Literal["system", "user", "assistant", "critic", "call", "result", "document", "media"]

_CRITICS = ("critic", "judge", "reviewer", "evaluator")
_ROLES: dict[str, Kind] = {
    **dict.fromkeys(("assistant", "ai", "gpt", "chatgpt", "model", "bot", "agent", "writer"), "assistant"),
    **dict.fromkeys(("user", "human", "customer"), "user"),
    **dict.fromkeys(_CRITICS, "critic"),
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("tool", "function", "observation", "function_response", "ipython"), "result"),
    **dict.fromkeys(("function_call", "tool_call"), "call"),
}
_THOUGHTS = ("reasoning", "thinking", "redacted_thinking", "item_reference", "mcp_list_tools", "compaction")
_MEDIA = ("image", "audio", "video", "file", "blob", "uri", "inline_data", "inlineData")
_CALL_ENDINGS = ("_call", "tool_use", "tool-call")
_RESULT_ENDINGS = ("_call_output", "tool_result", "tool-result", "tool_call_response")
_LISTS = ("messages", "contents", "input", "output")
_SYSTEM = ("system", "instructions", "system_instruction", "systemInstruction")


class Turn(NamedTuple):
    kind: Kind
    text: str = ""
    name: str | None = None
    """The tool's name, or the document's title."""
    arguments: Any = None
    call_id: str | None = None
    failed: bool = False


def first_of(data: Any, *keys: str) -> Any:
    """Return the value of the first key that the object has, or None."""
    return (
        next((data[key] for key in keys if data.get(key) is not None), None)
        if isinstance(data, dict)
        else None
    )


def is_messages(value: Any) -> bool:
    """Return whether the value is a message, a list of them, or a model's whole request or response."""
    return bool(_find_messages(value))


def _find_messages(value: Any) -> list[Any]:
    if isinstance(value, list):
        if value and isinstance(value[0], list):  # LangChain wraps a prompt in a batch of one.
            return _find_messages(value[0])
        return value if any(_speaker(each) or _is_item(each) for each in value) else []
    if not isinstance(value, dict):
        return []
    if _speaker(value) or _is_item(value):
        return [value]
    if isinstance(choice := first_of(value, "choices", "candidates", "generations"), list):
        while isinstance(choice, list) and choice:
            choice = choice[0]
        reply = first_of(choice, "message", "content", "text")
        return _find_messages(reply) or (
            [{"role": "assistant", "content": reply}] if reply is not None else []
        )
    listed = next(filter(None, (_find_messages(value.get(key)) for key in _LISTS)), None)
    if listed is None and isinstance(value.get("input"), str) and "model" in value:
        listed = [{"role": "user", "content": value["input"]}]
    if listed is None:
        return (
            _find_messages(inner) if isinstance(inner := first_of(value, "message", "content"), dict) else []
        )
    system = first_of(value, *_SYSTEM) or first_of(value.get("config"), *_SYSTEM)
    # A response repeats its request's instructions.
    return [{"role": "system", "content": system}, *listed] if system and "output" not in value else listed


def _unwrap(message: Data) -> Data:
    """Return a message without the envelope that LangChain serialises it in."""
    inner, path = first_of(message, "kwargs", "data"), message.get("id")
    if not isinstance(inner, dict) or "content" not in inner:
        return message
    return {"type": path[-1] if isinstance(path, list) and path else message.get("type")} | inner


def _speaker(message: Any) -> str:
    if not isinstance(message, dict):
        return ""
    message = _unwrap(message)
    if isinstance(role := message.get("role") or ("value" in message and message.get("from")), str):
        return role.lower()
    kind = str(message.get("type")).lower().removesuffix("chunk").removesuffix("message")
    return kind if kind in ("human", "ai", "system", "tool") and "content" in message else ""


def _is_item(value: Any) -> bool:
    """Return whether the value is a tool's call or result with no role, as the Responses API lists them."""
    return isinstance(value, dict) and str(value.get("type")).endswith((*_CALL_ENDINGS, *_RESULT_ENDINGS))


def read_turns(value: Any, column: str = "messages") -> list[Turn]:
    """Return the turns in whatever `is_messages` accepts. A model's hidden thoughts are no turn."""
    turns: list[Turn] = []
    tools: dict[str | None, str | None] = {}
    for index, message in enumerate(_find_messages(value)):
        for turn in _read_message(message, f"{column}[{index}]"):
            if turn.kind == "call":
                # Without ids, a result can be matched to a call only while one tool is in use.
                is_clear = not turns or turns[-1].kind != "call" or tools.get(None) == turn.name
                tools |= {turn.call_id: turn.name, None: turn.name if is_clear else None}
            named = turn.kind == "result" and not turn.name
            turns.append(turn._replace(name=tools.get(turn.call_id, tools.get(None))) if named else turn)
    return turns


def _read_message(message: Any, path: str) -> Iterator[Turn]:
    speaker = _speaker(message)
    if isinstance(message, dict) and not speaker:
        if _is_item(message) or message.get("type") in _THOUGHTS:
            yield from _read_parts([message], "assistant")
            return
        speaker = "user" * ("parts" in message)  # Gemini's default.
    if speaker not in _ROLES:
        raise RowError(f"{path}.role: {quote_cell(speaker)} should be system, user, assistant or tool")
    message, kind = _unwrap(message), _ROLES[speaker]
    if kind in ("user", "assistant") and str(message.get("name")).lower() in _CRITICS:
        kind = "critic"
    content = first_of(message, "content", "parts", "contents", "value", "text", "refusal")
    parts = content if isinstance(content, list) else [content]
    if kind == "call":
        calls = decode_cell(content)
        yield from map(_read_call, calls if isinstance(calls, list) else [calls])
    elif kind == "result" and not any(_is_item(each) or _tool_part(each, "Response") for each in parts):
        yield from [_read_call(message)] if message.get("arguments") is not None else []
        yield _read_result(message, content)
    else:
        said = list(_read_parts(parts, "user" if kind == "result" else kind))
        yield from said
        if all(each.kind != "call" for each in said):  # LangChain lists them both ways.
            own = message if message.get("arguments") is not None else message.get("function_call")
            calls = decode_cell(first_of(message, "tool_calls", "toolCalls")) or own or []
            yield from map(_read_call, calls if isinstance(calls, list) else [calls])


def _tool_part(part: Any, ending: str) -> Any:
    return first_of(part, f"function{ending}", f"function_{ending.lower()}")


def _read_parts(parts: Sequence[Any], kind: Kind) -> Iterator[Turn]:
    # Anthropic cuts its text at each citation, and Gemini's reply may be cut anywhere.
    is_cut = any(
        isinstance(each, dict) and ((each.get("citations") and "text" in each) or _is_gemini_text(each, kind))
        for each in parts
    )
    texts: list[str] = []

    def flush() -> Iterator[Turn]:
        if (text := ("" if is_cut else "\n").join(filter(None, texts))).strip():
            yield Turn(kind, text)
        texts.clear()

    for read in map(_read_part, parts):
        if isinstance(read, str):
            texts.append(read)
            continue
        if read[0].kind in ("call", "result"):
            yield from flush()
        yield from read
    yield from flush()


def _is_gemini_text(part: Data, kind: Kind) -> bool:
    return kind == "assistant" and "text" in part and "type" not in part


def _read_part(part: Any) -> str | list[Turn]:
    """Return a part's text, or the turns that it makes of its own."""
    if not isinstance(part, dict):
        return "" if part is None else str(part)
    kind = str(part.get("type"))
    if kind in _THOUGHTS or part.get("thought"):
        return ""
    if call := _tool_part(part, "Call"):
        return [_read_call(call)]
    if result := _tool_part(part, "Response") or (kind.endswith(_RESULT_ENDINGS) and part):
        return [_read_result(result, first_of(result, "content", "output", "response", "result"))]
    if kind.endswith(_CALL_ENDINGS):
        # A tool that the provider runs has its result in the same item.
        result = first_of(part, "output", "outputs", "results", "error")
        called = _read_call({"name": kind.removesuffix("_call")} | part)
        return [called, _read_result(part, result)._replace(name=called.name)] if result else [called]
    if kind in ("document", "search_result"):
        source = part.get("source")
        is_text = isinstance(source, dict) and source.get("type") == "text"
        text = text_of(
            first_of(source, "data") if is_text else first_of(source, "content") or part.get("content")
        )
        return [Turn("document", text, _as_name(part.get("title"))) if text else Turn("media")]
    if any(word in kind or word in part for word in (*_MEDIA, "file_data", "fileData")):
        return [Turn("media")]
    return text_of(part)


def _as_name(value: Any) -> str | None:
    return None if value in (None, "") else str(value)


def _read_call(call: Any) -> Turn:
    if not isinstance(call, dict):
        return Turn("call", arguments=call or {})
    inner = call["function"] if isinstance(call.get("function"), dict) else call
    name = first_of(inner, "name", "toolName", "function")
    arguments = first_of(inner, "arguments", "args", "input", "inputParameters", "action", "queries", "code")
    call_id = _as_name(first_of(call, "call_id", "toolCallId", "id"))
    return Turn("call", "", _as_name(name), {} if arguments is None else arguments, call_id)


def _read_result(result: Any, content: Any) -> Turn:
    error = first_of(result, "is_error", "isError", "failed", "error")
    is_failed = bool(error) or first_of(result, "status") in ("error", "failed")
    text = result_text(content) or (text_of(error) if isinstance(error, dict | str) else "")
    call_id = first_of(result, "tool_call_id", "tool_use_id", "call_id", "toolCallId", "id")
    name = first_of(result, "name", "toolName", "function")
    return Turn("result", text, _as_name(name), None, _as_name(call_id), is_failed)


def result_text(value: Any) -> str:
    """Return what a tool gave: its text blocks if that is all, and else the whole of it as JSON."""
    inner = value.get("content") if isinstance(value, dict) else None
    if _speaker(value) or (isinstance(inner, list) and value.keys() <= {"content", "isError"}):
        return result_text(first_of(_unwrap(value), "content", "parts"))
    if isinstance(value, list) and all(isinstance(each, dict) and "type" in each for each in value):
        return "\n".join(filter(None, (text_of(each) or _describe_block(each) for each in value)))
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)


def _describe_block(block: Data) -> str:
    if any(word in str(block["type"]) for word in _MEDIA):
        return ""
    plain = {key: value for key, value in block.items() if not key.startswith("encrypted")}
    return json.dumps(plain, ensure_ascii=False)


def text_of(value: Any) -> str:
    """Return the text of a message, a response or a list of parts. Thoughts and tool calls have none."""
    if is_messages(value):
        said = (each.text for each in read_turns(value) if each.kind not in ("call", "media"))
        return "\n\n".join(filter(None, said))
    if isinstance(value, list):
        return "\n".join(filter(None, map(text_of, value)))
    if not isinstance(value, dict):
        return "" if value is None else str(value)
    if value.get("type") in _THOUGHTS or value.get("thought"):
        return ""
    inner = first_of(value, "message", "content", "text", "parts", "page_content", "pageContent", "refusal")
    if inner is not None or "type" in value:
        return text_of(value.get("value") if inner is None else inner)
    return json.dumps(value, ensure_ascii=False, indent=2) if value else ""
