"""Concepts as lines of a prompt. Their texts are JSON strings, so none can break out of its line."""

import json
import re
from collections.abc import Sequence

from taxotui.models.llm.providers.tokens import count_tokens
from taxotui.models.llm.taxmorph.paths.tree import SEPARATORS
from taxotui.models.llm.taxmorph.rules import Rules

_LINE_BREAKS = re.compile("[\x7f-\x9f\u2028\u2029]")
_LONGEST_DEFINITION = 240
_EXAMPLES = 5
# About one concept in four gets an operation of some 60 tokens.
_OPERATION_TOKENS = 15
_DEFINITION_TOKENS = 55


def quote(text: str) -> str:
    return _LINE_BREAKS.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(text, ensure_ascii=False))


class TreeListing:
    """An indented tree on short ids, for the methods `operations` and `definitions`."""

    separator = SEPARATORS[1]

    def __init__(self, rules: Rules) -> None:
        self.rules, self.outline = rules, rules.outline
        self._defining = rules.options.method == "definitions"
        self.lines = {id: self._line(id) for id in self.outline.ids if self._is_asked_about(id)}

    def reply_tokens(self, id: str) -> int:
        return _DEFINITION_TOKENS if self._defining else _OPERATION_TOKENS

    def heading(self, id: str) -> str:
        outline = self.outline
        return f"{'  ' * outline.depths[id]}{outline.short_ids[id]} {quote(outline.labels[id])}"

    def context(self, id: str) -> str:
        """The line of an ancestor that is shown, but not asked about."""
        return f"{self.heading(id)} (context only)"

    def text(self, ids: Sequence[str]) -> str:
        lines, shown = [], set[str]()
        for id in ids:
            above, parent = [], self.outline.parents[id]
            while parent in self.outline and parent not in shown:
                above.append(parent)
                parent = self.outline.parents[parent]
            shown.update(above, [id])
            lines += [*map(self.context, reversed(above)), self.lines[id]]
        return "\n".join(lines)

    def _is_asked_about(self, id: str) -> bool:
        return not self._defining or not (self.outline.wording(id).definition or self._is_fixed(id))

    def _is_fixed(self, id: str) -> bool:
        return id in self.rules.locked or self.outline.taxonomy.is_deprecated(id)

    def _line(self, id: str) -> str:
        outline, wording = self.outline, self.outline.wording(id)
        notes = ["define"] if self._defining else ["locked"] if self._is_fixed(id) else []
        others = [outline.short_ids[p] for p in outline.taxonomy.parents(id)[1:] if p in outline]
        if others:
            notes.append(f"also under {', '.join(others)}")
        if wording.synonyms:
            notes.append(f"also called {', '.join(map(quote, wording.synonyms[:_EXAMPLES]))}")
        if self._defining and id in outline.inner:
            children = [child for child in outline.taxonomy.children(id) if child in outline][:_EXAMPLES]
            notes.append(f"includes {', '.join(quote(outline.labels[child]) for child in children)}")
        if text := wording.definition or outline.concepts[id].definition:
            shortened = text if len(text) <= _LONGEST_DEFINITION else text[:_LONGEST_DEFINITION] + "…"
            notes.append(f"means {quote(shortened)}")
        return self.heading(id) + (f" ({'; '.join(notes)})" if notes else "")


class PathListing:
    """The path of every leaf, from the top of the taxonomy even within a scope."""

    def __init__(self, rules: Rules) -> None:
        self.outline = outline = rules.outline
        self.separator = min(SEPARATORS, key=lambda mark: sum(mark in x for x in outline.labels.values()))
        self._paths: dict[str, str] = {}
        for id, parent in outline.parents.items():
            if parent in self._paths:
                self._paths[id] = self._paths[parent] + self.separator + outline.labels[id].strip()
            else:
                self._paths[id] = outline.taxonomy.path(id, outline.language, self.separator).strip()
        first_ids = {path: id for id, path in reversed(self._paths.items()) if id not in outline.inner}
        self.lines = {id: quote(path) for id, path in self._paths.items() if first_ids.get(path) == id}

    def reply_tokens(self, id: str) -> int:
        return 2 * count_tokens(self.lines[id]) + 6

    def heading(self, id: str) -> str:
        return quote(self._paths[id])

    def context(self, id: str) -> str:
        return ""

    def text(self, ids: Sequence[str]) -> str:
        return "\n".join(self.lines[id] for id in ids)


Listing = TreeListing | PathListing
