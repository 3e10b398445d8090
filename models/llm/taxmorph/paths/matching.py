"""Sorts the entries of path maps into exact ones, near misses and invalid ones."""

from collections.abc import Sequence
from typing import Any

from taxotui.models.llm.taxmorph.outline import Outline
from taxotui.models.llm.taxmorph.paths.changes import Destination
from taxotui.models.llm.taxmorph.paths.keys import Keys, NearMisses, loosely
from taxotui.models.llm.taxmorph.paths.tree import Node, tree_of
from taxotui.models.llm.taxmorph.paths.values import Values
from taxotui.models.llm.taxmorph.reply import Reply, as_text
from taxotui.models.llm.taxmorph.wish import Wish
from taxotui.models.taxonomy.lookup import fold


class Matching:
    def __init__(self, outline: Outline, replies: Sequence[Reply]) -> None:
        whole = Outline(outline.taxonomy, None, outline.language) if outline.scope else outline
        self.root = tree_of(whole)
        self.in_scope = [node for node in self.root.below() if any(id in outline for id in node.ids)]
        self.exact: dict[Node, Destination] = {}
        self.near: dict[Node, Destination] = {}
        self.invalid: list[Wish] = []
        self._values = Values(self.root)
        self._spellings: dict[tuple[str, ...], tuple[int, str]] | None = {} if len(replies) > 1 else None
        entries = [(part, *entry) for part, reply in enumerate(replies) for entry in reply.paths]
        keys, in_scope = Keys(self.root, [key for _, key, _ in entries]), set(self.in_scope)
        unknown = []
        for part, key, value in entries:
            nodes, separator = keys.exact(key)
            if not nodes:
                unknown.append((part, key, value, separator))
            elif in_scope.isdisjoint(nodes):
                self._refuse_change(key, value, "The path is outside the scope of this refinement.")
            for node in filter(in_scope.__contains__, nodes):
                self._record(self.exact, node, part, key, value, separator, 1.0)
        if unknown:
            self._guess(whole, unknown)

    def _guess(self, whole: Outline, entries: list[tuple[int, str, Any, str]]) -> None:
        deprecated = {loosely(whole.taxonomy.path(id, whole.language)) for id in whole.hidden}
        misses = NearMisses(node for node in self.in_scope if node not in self.exact)
        guesses = []
        for part, key, value, separator in entries:
            if deprecated and loosely(key) in deprecated:
                self._refuse_change(key, value, "The concept is deprecated.")
            elif found := misses.closest(key):
                guesses.append((found[0], part, key, value, separator, found[1]))
            else:
                self._refuse(key, value, "No concept has this path, and a refinement adds no leaves.")
        for guess in sorted(guesses, key=lambda guess: -guess[-1]):
            self._record(self.near, *guess)

    def _record(
        self,
        found: dict[Node, Destination],
        node: Node,
        part: int,
        key: str,
        value: Any,
        separator: str,
        match_score: float,
    ) -> None:
        labels = self._values.split(value, node, separator) if isinstance(value, str) else []
        if not labels:
            self._refuse(key, value, "The new path is blank or not text, and a refinement removes nothing.")
            return
        self._respell(labels, part)
        first = found.setdefault(node, Destination(key, value, labels, match_score))
        if first.labels != labels:
            self._refuse(key, value, f"The reply has mapped this path to “{first.value}” already.")

    def _respell(self, labels: list[str], part: int) -> None:
        """A new parent that two parts spell differently is one concept, with the first one's spelling."""
        if self._spellings is None:
            return
        for depth, label in enumerate(labels[:-1]):
            if label not in self._values.labels:
                path = (*labels[:depth], fold(label))
                first_part, spelling = self._spellings.setdefault(path, (part, label))
                labels[depth] = label if first_part == part else spelling

    def _refuse(self, key: str, value: Any, cause: str) -> None:
        self.invalid.append(Wish.refused(key, as_text(value), cause))

    def _refuse_change(self, key: str, value: Any, cause: str) -> None:
        if value != key:
            self._refuse(key, value, cause)
