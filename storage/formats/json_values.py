"""JSON of any depth. The standard parser recurses, and stops at a few hundred levels."""

import json
from contextlib import suppress
from typing import Any

import ijson

from taxotui.storage.formats.source import DEEPEST, Source


def parse_json(source: Source) -> Any:
    top: list[Any] = []
    open_values: list[Any] = [top]
    name = ""
    try:
        for event, value in ijson.basic_parse(source.text.encode()):
            if event == "map_key":
                if (name := value) in open_values[-1]:
                    raise source.error(f"an object has “{name}” twice. Keep one, or rename it.")
            elif event in ("end_map", "end_array"):
                open_values.pop()
            else:
                value = {} if event == "start_map" else [] if event == "start_array" else value
                if isinstance(holder := open_values[-1], list):
                    holder.append(value)
                else:
                    holder[name] = value
                if isinstance(value, dict | list):
                    open_values.append(value)
                    # Each level may take a list and an object.
                    if len(open_values) > 2 * DEEPEST + 4:
                        raise source.error(f"this is nested beyond the limit of {DEEPEST:,} levels.")
    except (ijson.JSONError, UnicodeError):
        raise source.error(f"this is not valid JSON{_cause(source.text)}. Correct it.") from None
    return top[0]


def _cause(text: str) -> str:
    """Only the standard parser knows the line."""
    try:
        with suppress(RecursionError):
            json.loads(text)
    except json.JSONDecodeError as error:
        return f" (line {error.lineno}, column {error.colno}: {error.msg.lower()})"
    return ""
