"""Outlines: indented text, Markdown lists under headings, and Lightroom keywords with `{synonym}` lines."""

import re
from collections.abc import Iterator
from typing import NamedTuple, TextIO

from taxotui.models.taxonomy.fields import LABEL, Field
from taxotui.models.taxonomy.reimport import Coverage
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.storage.formats.builder import TOP, Tree
from taxotui.storage.formats.document import Document
from taxotui.storage.formats.export import Listing
from taxotui.storage.formats.quoting import AT_LINE_START, BULLET, IN_LIST
from taxotui.storage.formats.source import Source

_HEADING = re.compile(r"(#{1,6})\s+(.+)")
_INDENT = re.compile(r"[\s│├└─]+")
_DECORATION = re.compile(r"[-*_=]{3,}$|[-*+]$|```")


class _Item(NamedTuple):
    line: int
    depth: int
    text: str
    is_synonym: bool


def parse_outline(text: str) -> list[tuple[int, str]]:
    """(depth, label) of each concept. Depth starts at 0 and never rises by more than one."""
    return [(item.depth, item.text) for item in _items(text) if not item.is_synonym]


def split_indent(line: str) -> tuple[int, str]:
    """The width of the indentation, which may be drawn as the branches of a tree, and the text after it."""
    indent = _INDENT.match(line)
    end = indent.end() if indent else 0
    return len(line[:end].expandtabs(4)), line[end:].rstrip()


def _items(text: str) -> Iterator[_Item]:
    lines = re.split(r"\r\n?|\n", text)
    headings = _headings(lines)
    # Of each open ancestor. A heading outranks any indentation, and a plain line the list below it.
    open_ranks: list[tuple[int, bool]] = []
    for number, line in enumerate(lines, 1):
        indent, content = split_indent(line)
        if number in headings:
            rank, content = (len(headings[number][1]) - 7, False), headings[number][2]
        elif not content or content.startswith("#") or _DECORATION.match(content):
            continue
        else:
            bullet = BULLET.match(content)
            rank, content = (
                (indent, bool(bullet)),
                content[bullet.end() if bullet else 0 :],
            )
        if content[0] == "{" and content[-1] == "}":
            depth = sum(open_rank < rank for open_rank in open_ranks) or len(open_ranks)
            yield _Item(number, depth, IN_LIST.unquote(content[1:-1].strip()), True)
            continue
        while open_ranks and open_ranks[-1] >= rank:
            open_ranks.pop()
        yield _Item(number, len(open_ranks), AT_LINE_START.unquote(content), False)
        open_ranks.append(rank)


def _headings(lines: list[str]) -> dict[int, re.Match[str]]:
    """By line number, the Markdown headings that are concepts. In plain text, `#` starts a comment."""
    body = [line for line in map(str.strip, lines) if line and not line.startswith("#")]
    if body and not any(map(BULLET.match, body)):
        return {}
    headings = {n: match for n, line in enumerate(lines, 1) if (match := _HEADING.match(line.strip()))}
    levels = [len(match[1]) for match in headings.values()]
    if levels and levels[0] == 1 and levels.count(1) == 1:
        del headings[min(headings)]  # The document's title.
    return headings


def read(source: Source, format: str) -> Document:
    tree = Tree()
    trail = [TOP]
    synonyms: dict[int, tuple[str, ...]] = {}
    for line, depth, text, is_synonym in _items(source.text):
        if not is_synonym:
            trail[depth + 1 :] = [tree.add(trail[depth], text)]
        elif depth == 0:
            raise source.error(f"the synonym “{text}” belongs to no concept. Put it under one.", line)
        elif text and text not in (known := synonyms.get(trail[depth], ())):
            synonyms[trail[depth]] = (*known, text)
    fields = {LABEL, Field("synonyms")} if synonyms else {LABEL}
    return Document(format, tree.concepts(synonyms=synonyms), Coverage(frozenset(fields)))


def write(taxonomy: Taxonomy, format: str, out: TextIO, language: str | None) -> list[str]:
    listing = Listing(taxonomy, language)
    # Without any nesting the file would pass for a path list, in which a repeated line is one concept.
    flat = not any(concept.parents for concept in listing.living)
    bullet = "- " if format == "markdown" or (flat and listing.namesakes(listing.living)) else ""
    step = "  " if format == "markdown" else "\t"
    for depth, concept in listing.with_depths():
        indent = step * depth
        out.write(f"{indent}{bullet}{AT_LINE_START.quote(listing.label(concept))}\n")
        for synonym in concept.wording(listing.language).synonyms:
            out.write(f"{indent}{step}{bullet}{{{IN_LIST.quote(synonym)}}}\n")
    return listing.losses(["synonyms"])
