"""Entities as Python or as plain sentences. Whatever a label holds, it stays inside a string."""

import json
import keyword
import re
import unicodedata
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from taxotui.models.placement.records import Term

_LONGEST_NAME = 60


class Entity(NamedTuple):
    name: str
    """What the model answers with."""
    term: Term
    parent: str | None = None
    """As `Writer.reference` gives it."""
    children: Sequence[str] = ()


def _quoted(text: str) -> str:
    return json.dumps(" ".join(text.split()), ensure_ascii=False)


class CodeWriter:
    template = "place-code"

    def __init__(self) -> None:
        self._taken = {"entity"}

    def name(self, label: str) -> str:
        """One that no other entity has."""
        base = self._base(label)
        name = next(
            n
            for n in (self._numbered(base, i) if i > 1 else base for i in count(1))
            if n.casefold() not in self._taken
        )
        self._taken.add(name.casefold())
        return name

    def _base(self, label: str) -> str:
        # Python normalises identifiers, so two that differ only before that would be one.
        letters = unicodedata.normalize("NFKC", label.replace("+", " plus ").replace("#", " sharp "))[
            :_LONGEST_NAME
        ]
        name = "_".join(
            "".join(c if f"a{c}".isidentifier() else " " for c in letters).replace("_", " ").split()
        )
        name = unicodedata.normalize("NFKC", name)
        return name if name.isidentifier() and not keyword.iskeyword(name) else f"e_{name}"

    def _numbered(self, base: str, number: int) -> str:
        return f"{base}_{number}"

    def reference(self, name: str | None, label: str) -> str:
        """A parent that the filter left out has no variable, so it is given by its label."""
        return name or _quoted(label)

    def line(self, entity: Entity) -> str:
        fields = [f"name={_quoted(entity.term.label)}"]
        fields += [f"description={_quoted(entity.term.definition)}"] * bool(entity.term.definition)
        fields += [f"parent={entity.parent}"] * bool(entity.parent)
        fields += [f"child=[{', '.join(map(_quoted, entity.children))}]"] * bool(entity.children)
        return f"{entity.name} = Entity({', '.join(fields)})"

    def answer(self, name: str, parent: str) -> str:
        return f"{name}.add_parent({parent})"

    def remark(self, text: str) -> str:
        return f"# {text}"

    def wanted(self, *, explain: bool) -> str:
        why = "followed by a comment that says why in one sentence" if explain else "and nothing else"
        return f"Reply with one line, new_entity.add_parent(parent), with the variables' names, {why}."


class PlainWriter(CodeWriter):
    template = "place-plain"

    def _base(self, label: str) -> str:
        return _quoted(label)

    def _numbered(self, base: str, number: int) -> str:
        return re.sub('"$', f' ({number})"', base)

    def line(self, entity: Entity) -> str:
        parts = [f"{entity.name} is an entity."]
        parts += [f"It means {_quoted(entity.term.definition)}."] * bool(entity.term.definition)
        parts += [f"Its parent is {entity.parent}."] * bool(entity.parent)
        parts += [f"Its children are {', '.join(map(_quoted, entity.children))}."] * bool(entity.children)
        return " ".join(parts)

    def answer(self, name: str, parent: str) -> str:
        return f"Parent: {parent}"

    def remark(self, text: str) -> str:
        return text

    def wanted(self, *, explain: bool) -> str:
        why = "and a second, Reason: and one sentence" if explain else "and nothing else"
        return f"Reply with one line, Parent: and the parent's name, {why}."
