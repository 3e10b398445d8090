"""Mapping one version's keys or paths to another's: as a table, as SKOS, or applied to the user's data."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from taxotui.models.errors import NotFoundError
from taxotui.models.taxonomy import crosswalk
from taxotui.models.taxonomy.arrays import Tree
from taxotui.models.taxonomy.lookup import fold
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.models.words import count
from taxotui.storage.formats import FORMATS, ReadOptions, format_for
from taxotui.storage.formats.quoting import join_list, split_list
from taxotui.storage.formats.tables import save_table, stream_table
from taxotui.storage.workspace import Workspace
from taxotui.workflows.exporting import Output, check_target, export_text

HEADER = ("old", "new", "reason", "old_path", "new_path", "old_id", "new_id")
_SAMPLED, _NAMED = 2000, 5


class Crosswalk:
    def __init__(self, old: Taxonomy, new: Taxonomy, language: str | None = None) -> None:
        self.old, self.new = old, new
        self.crossings = list(crosswalk.crossings(old, new))
        tree_of = cache(lambda side: Tree(side, with_deprecated=True))
        self.names = cache(lambda side, by: crosswalk.names(tree_of(side), by, language))

    def usual_way(self) -> str:
        """By key if every concept concerned has one."""
        old, new = self.names(self.old, "key"), self.names(self.new, "key")
        return "key" if all(old[c.old] and (not c.new or new[c.new]) for c in self.crossings) else "path"

    def rows(self, by: str, *, changed: bool = False) -> list[tuple[str, ...]]:
        """In the order of HEADER."""
        old, new = self.names(self.old, by), self.names(self.new, by)
        old_paths, new_paths = self.names(self.old, "path"), self.names(self.new, "path")
        self._check_named([c for c in self.crossings if old[c.old]], by)
        return [
            (
                old[was],
                new.get(now or "", ""),
                reason,
                old_paths[was],
                new_paths.get(now or "", ""),
                was,
                now or "",
            )
            for was, now, reason in self.crossings
            if old[was] and not (changed and old[was] == new.get(now or ""))
        ]

    def _check_named(self, crossings: Sequence[crosswalk.Crossing], by: str) -> None:
        new = self.names(self.new, by)
        if nameless := [c.new for c in crossings if c.new and not new[c.new]]:
            raise NotFoundError(
                f"{count(len(set(nameless)), 'concept')} to map to, such as “{self.new.label(nameless[0])}”, "
                "would have no key. Give them keys, or use --by path."
            )
        if self.crossings and not crossings:
            raise NotFoundError("No concept of the old version has a key. Use --by path.")

    def as_skos(self, format: str) -> str:
        from taxotui.storage.formats.rdf.mapping import mapping_text

        return mapping_text(self.old, self.new, self.crossings, format)


def is_skos(format: str | None) -> bool:
    return format in FORMATS and FORMATS[format].module == "rdf"


def export_crosswalk(
    workspace: Workspace, found: Crosswalk, path: Path, by: str | None = None, *, changed: bool = False
) -> None:
    if is_skos(format := format_for(path)):
        export_text(workspace, found.as_skos(str(format)), path)
    else:
        save_table(
            check_target(workspace, path), HEADER, found.rows(by or found.usual_way(), changed=changed)
        )


class Relabelled(NamedTuple):
    rows: int
    changed: int
    by: str
    left: dict[str, int]
    """The values that were left as they are, each with its cause, and how often they occur."""


def relabel(
    found: Crosswalk, source: Path, column: str, output: Output,
    by: str | None = None, reading: ReadOptions | None = None, *, keep_unknown: bool = False,
) -> Relabelled:  # fmt: skip
    """Reads the file twice, so that nothing is written if a value cannot be mapped."""
    with stream_table(source, reading, [column]) as table:
        at = table.column(column)
        values = Counter(row[at] for row in table.rows)
        by = by or _way_of(found, [value for value in values if value][:_SAMPLED])
        mapper = _Mapper(found, by)
        mapped = {value: mapper.cell(value) for value in values}
        left = {f"“{value}” {cause}": values[value] for value, (_, cause) in mapped.items() if cause}
        if left and not keep_unknown:
            listed = "; ".join([*left][:_NAMED] + ["…"] * (len(left) > _NAMED))
            raise table.source.error(
                f"{count(sum(left.values()), 'row')} cannot be mapped by {by}: {listed}. "
                "Check --from and --by, or pass --keep-unknown to leave those as they are."
            )
        with stream_table(table.source.path, reading, [column]) as again:

            def rows() -> Iterator[list[str]]:
                for row in again.rows:
                    row[at] = mapped[row[at]][0]
                    yield row

            output(again.header, rows())
    changed = sum(number for value, number in values.items() if mapped[value][0] != value)
    return Relabelled(values.total(), changed, by, left)


def _way_of(found: Crosswalk, values: Sequence[str]) -> str:
    def known(by: str) -> int:
        names = set(map(_loosely, found.names(found.old, by).values()))
        return sum(_loosely(value) in names or _loosely(value.partition("|")[0]) in names for value in values)

    return max(crosswalk.WAYS, key=known)


def _loosely(name: str) -> str:
    return re.sub(r"\s*>\s*", ">", fold(name))


class _Mapper:
    def __init__(self, found: Crosswalk, by: str) -> None:
        old, new = found.names(found.old, by), found.names(found.new, by)
        self._exact: dict[str, set[str]] = defaultdict(set)
        self._loose: dict[str, set[str]] = defaultdict(set)
        for was, now, _ in found.crossings:
            self._exact[old[was]].add(new.get(now or "", ""))
            self._loose[_loosely(old[was])].add(new.get(now or "", ""))

    def cell(self, value: str) -> tuple[str, str | None]:
        """The new value, or the old one with why it stays. A cell may list several, with | between."""
        names = split_list(value) if "|" in value and not self._targets(value) else [value] * bool(value)
        targets = list(map(self._targets, names))
        if not all(targets):
            return value, "is not in the old version"
        if any(len(found) > 1 for found in targets):
            return value, "names several concepts"
        new = list(dict.fromkeys(name for found in targets for name in found))
        if not all(new):
            return value, "has nothing to map to"
        return (new[0] if len(new) == 1 else join_list(new)), None

    def _targets(self, name: str) -> set[str]:
        return self._exact.get(name) or self._loose.get(_loosely(name), set())
