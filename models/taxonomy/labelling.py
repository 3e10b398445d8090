"""Finding the concepts that the label cells of a user's table name, for any number of rows."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from taxotui.models.taxonomy.concept import ROOT
from taxotui.models.taxonomy.lookup import fold
from taxotui.models.taxonomy.taxonomy import Taxonomy


class LabelIndex:
    """Every answer lists the concepts that fit best: one, none, or several if the name is ambiguous."""

    def __init__(self, taxonomy: Taxonomy, language: str | None = None) -> None:
        self.taxonomy, self._language = taxonomy, language
        self._children: dict[str, dict[str, list[str]]] = {}

    @cached_property
    def _keys(self) -> dict[str, str]:
        return self.taxonomy.ids_by_key()

    @cached_property
    def _everywhere(self) -> dict[str, list[str]]:
        return self._by_label([id for id, _ in self.taxonomy.labels()])

    def named(self, text: str) -> list[str]:
        """By id, key or label. Concepts in the hierarchy win over retired ones."""
        if text in self.taxonomy or text in self._keys:
            return [self._keys.get(text, text)]
        namesakes = self._everywhere.get(fold(text), [])
        return self._exact(list(filter(self.taxonomy.in_tree, namesakes)) or namesakes, text)

    def child(self, parent: str, text: str) -> list[str]:
        if parent not in self._children:
            self._children[parent] = self._by_label(self.taxonomy.children(parent))
        if namesakes := self._children[parent].get(fold(text)):
            return self._exact(namesakes, text)
        keyed = self._keys.get(text)
        return [keyed] if keyed and parent in self.taxonomy[keyed].places else []

    def along(self, labels: Sequence[str]) -> list[str]:
        """By a path from the top."""
        ids = [ROOT]
        for label in labels:
            ids = [child for parent in ids for child in self.child(parent, label)]
        return list(dict.fromkeys(ids))

    def _by_label(self, ids: Sequence[str]) -> dict[str, list[str]]:
        found = defaultdict(list)
        for id in ids:
            found[fold(self.taxonomy.label(id, self._language))].append(id)
        return found

    def _exact(self, ids: list[str], text: str) -> list[str]:
        return [id for id in ids if self.taxonomy.label(id, self._language) == text] or ids
