"""From the label cells of a file of examples to concepts, as the taxonomy is or as it once was."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain

from rapidfuzz import fuzz, process

from taxotui.models.errors import AmbiguousError, NotFoundError
from taxotui.models.taxonomy.concept import ROOT
from taxotui.models.taxonomy.edits import Add
from taxotui.models.taxonomy.labelling import LabelIndex
from taxotui.models.taxonomy.lookup import fold
from taxotui.models.taxonomy.taxonomy import PATH_SEPARATOR, Scratch, Taxonomy
from taxotui.storage.formats.quoting import IN_PATH, split_list

_LEVELS = re.compile(">")


class Labeller:
    """Files lag behind a taxonomy, so a name that `now` lacks is sought in the `earlier` versions."""

    def __init__(
        self, now: Taxonomy, earlier: Sequence[Callable[[], Taxonomy]], language: str | None, *, create: bool
    ) -> None:
        self.scratch = Scratch(now)
        self._indexes = [LabelIndex(now, language)]
        self._unopened = list(earlier)
        self._language, self._create = language, create
        self._created: dict[tuple[str, str], str] = {}

    def of_levels(self, labels: Sequence[str]) -> tuple[str, ...]:
        found = self._first(PATH_SEPARATOR.join(labels), lambda index: index.along(labels))
        return (found or self._missing(labels),)

    def of_cell(self, cell: str) -> tuple[str, ...]:
        """One name, or several between bars; between semicolons or commas only if all are known."""
        if whole := self._named(cell):
            return (whole,)
        for separator in ";,":
            names = [name.strip() for name in cell.split(separator) if name.strip()]
            if len(names) > 1 and all(ids := [self._named(name) or "" for name in names]):
                return tuple(dict.fromkeys(ids))
        found = (self._named(name) or self._missing(_path(name)) for name in split_list(cell) or [cell])
        return tuple(dict.fromkeys(found))

    def _named(self, name: str) -> str | None:
        path = _path(name)
        return self._first(name, lambda index: index.named(name) or index.along(path))

    def _first(self, name: str, find: Callable[[LabelIndex], list[str]]) -> str | None:
        for index in chain(list(self._indexes), self._open_earlier()):
            if len(ids := find(index)) > 1:
                paths = "; ".join(sorted(map(index.taxonomy.path, ids))[:4])
                raise AmbiguousError(f"“{name}” could be any of: {paths}")
            if ids and ids[0] in self.scratch:
                return ids[0]
        return None

    def _open_earlier(self) -> Iterator[LabelIndex]:
        while self._unopened:
            self._indexes.append(LabelIndex(self._unopened.pop(0)(), self._language))
            yield self._indexes[-1]

    def _missing(self, labels: Sequence[str]) -> str:
        """Adds the part of a path that is unknown, or says what is near to it."""
        known, id = len(labels) - 1, None
        while known and not (id := self._known_parent(labels[:known])):
            known -= 1
        parent = id or ROOT
        if not self._create:
            raise NotFoundError(f"“{PATH_SEPARATOR.join(labels)}”{self._near(parent, labels[known])}")
        for label in labels[known:]:
            if (parent, fold(label)) not in self._created:
                addition = Add(label, parent, language=self._language)
                addition.apply(self.scratch)
                self._created[parent, fold(label)] = addition.id
            parent = self._created[parent, fold(label)]
        return parent

    def _known_parent(self, labels: Sequence[str]) -> str | None:
        id = self._first(PATH_SEPARATOR.join(labels), lambda index: index.along(labels))
        return id and self.scratch.heir(id)

    def _near(self, parent: str, label: str) -> str:
        taxonomy = self.scratch
        ids = taxonomy.children(parent) if parent else [id for _, id in taxonomy.walk()]
        names = {id: fold(taxonomy.label(id, self._language)) for id in ids}
        near = process.extract(fold(label), names, scorer=fuzz.ratio, score_cutoff=65, limit=2)
        guesses = " or ".join(f"“{taxonomy.label(id, self._language)}”" for *_, id in near)
        return f" (near {guesses})" if near else ""


def _path(name: str) -> list[str]:
    return [label for label in IN_PATH.split(name, _LEVELS) if label] or [name]
