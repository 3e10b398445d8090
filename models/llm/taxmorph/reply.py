"""Finds the JSON in a reply, and tells from its shape which method it answers."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from taxotui.models.llm.taxmorph.errors import ReplyError

_OPENING = re.compile(r'\{\s*(?:["}]|\Z)|\[\s*(?:[{\]]|\Z)')
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]|\\.)*+(?:"|\\?\Z)|[\[\]{}]', re.DOTALL)
_MORE_JSON = re.compile(r'\s*(?:[\]}]|,\s*["{])')
_NOTHING_TO_CHANGE = re.compile(r"(?:\A|```\w*)\s*(?:\{\s*\}|\[\s*\])\s*(?:```|\Z)")
_THOUGHTS = re.compile(r"\A\s*<think>.*?(?:</think>|\Z)", re.DOTALL)
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_SHAPES = 'a map of old paths to new ones, {"operations": […]} or {"definitions": […]}'
_CUT_OFF = "is cut off before its JSON ends. Ask again, for less at a time, or paste all of it."
_FRAGMENT = "holds only a piece of its JSON. Paste all of it, from the first bracket to the last."


class Pairs(list[tuple[str, Any]]):
    """A JSON object that keeps repeated keys."""


@dataclass
class Reply:
    paths: list[tuple[str, Any]] = field(default_factory=list)
    operations: list[Any] = field(default_factory=list)
    definitions: list[Any] = field(default_factory=list)


def read_reply(text: str, name: str = "The reply") -> Reply:
    """All of a reply's entries, or a ReplyError: a part never passes for the whole."""
    reply = Reply()
    try:
        for value in _json_values(_THOUGHTS.sub("", text.removeprefix("\ufeff"))):
            _sort_into(reply, value)
    except ReplyError as error:
        raise ReplyError(f"{name} {error}") from None
    return reply


def as_text(value: Any) -> str:
    """Any JSON value as text that can be shown and stored."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return _UNSTORABLE.sub("\ufffd", text)


def _pairs(pairs: list[tuple[str, Any]]) -> Pairs:
    return Pairs((as_text(key), as_text(value) if isinstance(value, str) else value) for key, value in pairs)


def _json_values(text: str) -> list[Any]:
    found = list(_scan(text))
    answers = [value for value, quoted in found if value and not quoted] or [v for v, _ in found if v]
    if not answers and not _NOTHING_TO_CHANGE.search(text):
        raise ReplyError(f"holds no JSON to read. It should be {_SHAPES}.")
    return answers


def _scan(text: str) -> Iterator[tuple[Any, bool]]:
    """Each outermost value, and whether the prose merely quotes it in backticks."""
    decoder = json.JSONDecoder(object_pairs_hook=_pairs, strict=False)
    end = 0
    while opening := _OPENING.search(text, end):
        start = opening.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            end = _skip_example(text, start, error)
            continue
        if value and _MORE_JSON.match(text, end):
            raise ReplyError(_FRAGMENT)
        yield value, text[start - 1 : start] == "`" and not text.endswith("```", 0, start)


def _skip_example(text: str, start: int, error: Exception) -> int:
    """Where a short sketch such as {"old": "new", ...} ends. Any other broken JSON spoils the reply."""
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text, start):
        depth += (token[0] in ("{", "[")) - (token[0] in ("}", "]"))
        if depth == 0:
            if re.fullmatch(r".{0,100}(\.\.\.|…).{0,20}", text[start : token.end()]):
                return token.end()
            break
    if not isinstance(error, json.JSONDecodeError):
        raise ReplyError("holds JSON that is nested too deeply or has an endless number. Ask again.")
    if depth and (error.msg.startswith("Unterminated") or not re.search(r"[\]}]", text[error.pos :])):
        raise ReplyError(_CUT_OFF)
    place = f"line {error.lineno}, column {error.colno}"
    raise ReplyError(f"is not valid JSON at {place} ({error.msg.lower()}). Correct it there, or ask again.")


def _sort_into(reply: Reply, value: Any) -> None:
    # Models like to wrap the answer in an object of their own naming.
    while isinstance(value, Pairs) and len(value) == 1 and isinstance(value[0][1], Pairs):
        value = value[0][1]
    if not isinstance(value, Pairs):
        _sort_list_into(reply, value)
    elif lists := [(key, items) for key, items in value if key in vars(reply) and type(items) is list]:
        for key, items in lists:
            if key == "paths":
                _sort_list_into(reply, items)
            else:
                getattr(reply, key).extend(items)
    elif _names(value) & {"op", "id"} and _names(value) & {"label", "definition", "target", "value"}:
        raise ReplyError(_FRAGMENT)
    elif any(isinstance(new, str) for _, new in value) and not any(type(v) is Pairs for _, v in value):
        reply.paths += value
    elif value:
        raise ReplyError(f"holds JSON of another shape. It should be {_SHAPES}.")


def _sort_list_into(reply: Reply, items: list[Any]) -> None:
    names = [_names(item) for item in items]
    if any("op" in fields for fields in names):
        reply.operations += items
    elif any("definition" in fields for fields in names):
        reply.definitions += items
    elif all(fields == {"old", "new"} and len(item) == 2 for fields, item in zip(names, items, strict=True)):
        reply.paths += [(as_text(entry["old"]), entry["new"]) for entry in map(dict, items)]
    elif all(len(fields) == 1 for fields in names):
        reply.paths += [pair for item in items for pair in item]
    else:
        raise ReplyError(f"holds JSON of another shape. It should be {_SHAPES}.")


def _names(value: Any) -> set[str]:
    return {key for key, _ in value} if isinstance(value, Pairs) else set()
