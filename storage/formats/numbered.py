"""Outlines whose hierarchy lies in numbers such as `1.2`."""

import re

from taxotui.models.taxonomy.concept import Property
from taxotui.models.taxonomy.fields import LABEL, Field
from taxotui.models.taxonomy.reimport import Coverage
from taxotui.storage.formats.builder import TOP, Tree
from taxotui.storage.formats.document import Document
from taxotui.storage.formats.source import Source

_LINE = re.compile(r"(\d+(?:\.\d+)*)[.)]?\s+(?:[-–:]\s+)?(\S.*)")
_OTHER = re.compile(r" > |\t")
"""What a path list, or a table with more columns, has after its numbers."""
_NUMBER = "number"
"""A property and not the key, since an insertion gives the later numbers to other concepts."""


def _entries(text: str) -> list[tuple[int, str, re.Match[str] | None]]:
    lines = enumerate(map(str.strip, text.split("\n")), 1)
    return [(at, line, _LINE.fullmatch(line)) for at, line in lines if line and not line.startswith("#")]


def _steps(number: str) -> tuple[str, ...]:
    """1.0 is how some lists write 1."""
    return tuple(re.sub(r"(\.0)+$", "", number).split("."))


def is_numbered(text: str) -> bool:
    """Most lines have a number, and most of those with a dot continue another. “2.5 inch” does not."""
    entries = _entries(text)
    numbers = [_steps(match[1]) for _, _, match in entries if match and not _OTHER.search(match[2])]
    known, inner = set(numbers), [steps for steps in numbers if steps[1:]]
    return 2 * len(numbers) > len(entries) and 2 * sum(steps[:-1] in known for steps in inner) > len(inner)


def read(source: Source, format: str) -> Document:
    tree, notes = Tree(), []
    concepts: dict[tuple[str, ...], int] = {(): TOP}
    properties: dict[int, tuple[Property, ...]] = {}
    for at, line, match in _entries(source.text):
        if match is None and not properties:
            notes.append(f"“{line}” was taken for a title.")
            continue
        if match is None:
            raise source.error("this line has no number. Give it one, or join it to the line above.", at)
        number, steps = match[1], _steps(match[1])
        if steps in concepts:
            raise source.error(f"the number {number} is used twice. Give each concept its own.", at)
        if steps[:-1] not in concepts:
            raise source.error(f"{number} has no {'.'.join(steps[:-1])} above it. Add that line.", at)
        concepts[steps] = tree.add(concepts[steps[:-1]], match[2])
        properties[concepts[steps]] = (Property(_NUMBER, number),)
    coverage = Coverage(frozenset({LABEL, Field("property", _NUMBER)}))
    return Document(format, tree.concepts(properties=properties), coverage, notes=notes)
