"""Labels that would be mistaken for syntax are written as JSON strings.

Quotes are taken off only where they were needed, so other people's files, which know nothing of this,
keep their quotation marks and backslashes.
"""

import json
import re
from collections.abc import Iterable

QUOTED = re.compile(r'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u(?![dD][89a-fA-F])[0-9a-fA-F]{4})*+"')
BULLET = re.compile(r"(?:[-*+•◦▪]|\d{1,3}[.)])\s+")
DOTTED_NUMBER = re.compile(r"\d+(?:\.\d+)+\.?\s")


class Quoting:
    def __init__(self, syntax: str) -> None:
        self._needs_quotes = re.compile(rf'{syntax}|^["\s]|\s\Z|[\x00-\x1f]').search

    def quote(self, text: str) -> str:
        return json.dumps(text, ensure_ascii=False) if self._needs_quotes(text) else text

    def unquote(self, text: str) -> str:
        if QUOTED.fullmatch(text) and self._needs_quotes(inner := str(json.loads(text))) and inner.strip():
            return inner
        return text

    def split(self, text: str, separator: re.Pattern[str]) -> list[str]:
        """The parts, stripped and unquoted. A separator within a quoted part does not count."""
        if '"' not in text:
            return [part.strip() for part in separator.split(text)]
        parts, start = [], 0
        while True:
            quoted = QUOTED.match(text, len(text) - len(text[start:].lstrip()))
            cut = separator.search(text, quoted.end() if quoted else start)
            parts.append(self.unquote(text[start : cut.start() if cut else None].strip()))
            if not cut:
                return parts
            start = cut.end()


IN_PATH = Quoting(">")
# Shared by path lists and outlines, since a file without any nesting could be either.
AT_LINE_START = Quoting(
    rf""">|^(?:[#{{<@`│├└─\ufeff]|\[\s*[{{"]|{BULLET.pattern}|{DOTTED_NUMBER.pattern}"""
    r"""|\S+\s+[-–:](?:\s|\Z)|[-*+_=]+\Z|[^,;]*[,;](?!\s))"""
)
IN_LIST = Quoting(r"\|")
_BAR = re.compile(r"\|")


def split_list(cell: str) -> tuple[str, ...]:
    """The distinct values of a cell such as `a|b`."""
    return tuple(dict.fromkeys(filter(None, IN_LIST.split(cell, _BAR)))) if cell else ()


def join_list(values: Iterable[str]) -> str:
    return "|".join(map(IN_LIST.quote, values))
