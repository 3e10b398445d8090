"""Path lists: plain `A > B`, Google's `1 - A > B` and Shopify's `gid://… : A > B`."""

import re
from collections.abc import Iterator
from typing import NamedTuple, TextIO

from taxotui.models.taxonomy.fields import LABEL, Field
from taxotui.models.taxonomy.reimport import Coverage
from taxotui.models.taxonomy.taxonomy import PATH_SEPARATOR, Taxonomy
from taxotui.storage.formats.arrangement import Arrangement
from taxotui.storage.formats.builder import Tree, index_keys
from taxotui.storage.formats.document import Document
from taxotui.storage.formats.export import Listing
from taxotui.storage.formats.quoting import AT_LINE_START, IN_PATH, QUOTED, Quoting
from taxotui.storage.formats.source import Source

_IN_KEY = Quoting(r"\s|^[#{<@\[]")
_OTHER_SEPARATORS = ("::", "›", "»", "→", "|", "/", "\\")


class _Keyed(NamedTuple):
    mark: str
    """Between the key and the path."""
    usual_line: re.Pattern[str]

    @property
    def declaration(self) -> str:
        """Heads a file whose keys do not look like the vendor's, and lets a line go without one."""
        return f"# Format: key {self.mark} path"


_KEYED = {
    "google": _Keyed("-", re.compile(r"\d+\s+[-–]\s")),
    "shopify": _Keyed(":", re.compile(r"\w+://\S+\s+:\s")),
}


class _Entry(NamedTuple):
    line: int
    key: str | None
    path: str


def declared_dialect(text: str) -> str | None:
    lines = set(map(str.strip, text.split("\n")))
    return next((name for name, keyed in _KEYED.items() if keyed.declaration in lines), None)


def dialect_of(text: str) -> str:
    entries = [line for line in map(str.strip, text.split("\n")) if line and not line.startswith("#")]
    matches = {name: sum(map(bool, map(keyed.usual_line.match, entries))) for name, keyed in _KEYED.items()}
    usual = (name for name, number in matches.items() if 2 * number > len(entries))
    return declared_dialect(text) or next(usual, "paths")


def read(source: Source, format: str) -> Document:
    entries, arrangement = _entries(source, _KEYED.get(format))
    index_keys(source, [entry.key for entry in entries], lambda row: entries[row].line)
    # A file that puts spaces around its separator may have labels such as “>50 kg”.
    spaced = any(PATH_SEPARATOR in entry.path for entry in entries)
    given = source.options.separator
    separator = re.compile(re.escape(given) if given else r"(?<!\S)>(?!\S)" if spaced else ">")
    tree = Tree()
    keys: dict[int, str] = {}
    for line, key, path in entries:
        labels = AT_LINE_START.split(path, separator)
        if not all(labels):
            labels = labels[not labels[0] : None if labels[-1] else -1]  # As in `/a/b/`.
        if not (labels and all(labels)):
            raise source.error("this path has a blank label. Fill it in, or remove the separator.", line)
        number = tree.reach(labels)
        if key:
            keys[tree.add(tree.parents[number], labels[-1]) if number in keys else number] = key
    if keys:
        arrangement.note_delays(tree, keys)
        arrangement.ends_in_newline = source.text.endswith("\n")
    coverage = Coverage(frozenset({LABEL, Field("key")} if keys else {LABEL}))
    notes = [*tree.notes(), *(() if given else _separator_doubts(entries, separator))]
    return Document(format, tree.concepts(key=keys), coverage, arrangement.attributes(format), notes=notes)


def _entries(source: Source, keyed: _Keyed | None) -> tuple[list[_Entry], Arrangement]:
    entries: list[_Entry] = []
    arrangement = Arrangement()
    marks = keyed.mark.replace("-", "-–") if keyed else "-"
    split_key = re.compile(rf'({QUOTED.pattern}|[^"\s]\S*)\s+[{marks}](?:\s+|$)(.*)').match
    declared = False
    for number, line in enumerate(map(str.strip, source.text.rstrip().split("\n")), 1):
        if keyed and line == keyed.declaration:
            declared = True
        elif not line or line.startswith("#"):
            arrangement.add_comment(len(entries), line)
        elif keyed and (match := split_key(line)):
            entries.append(_Entry(number, _IN_KEY.unquote(match[1]), match[2]))
        elif declared or not keyed:
            entries.append(_Entry(number, None, line))
        elif entries or ">" in line:
            raise source.error(f"this line has no key. Write it as “key {keyed.mark} path”.", number)
        else:
            arrangement.add_comment(0, f"# {line}")  # A title.
    return entries, arrangement


def _separator_doubts(entries: list[_Entry], separator: re.Pattern[str]) -> Iterator[str]:
    paths = [QUOTED.sub("", entry.path) for entry in entries]
    if not any(map(separator.search, paths)):
        for other in _OTHER_SEPARATORS:
            if 2 * sum(other in path for path in paths) >= len(paths) > 1:
                yield f"Each line was read as one label. If they are paths, give --separator '{other}'."
                return
    for entry, path in zip(entries, paths, strict=True):
        if path.count(">") > path.count(PATH_SEPARATOR) and ">" in separator.sub("", path):
            yield (
                f"A “>” without spaces around it, as on line {entry.line}, was read as part of a label. "
                "To split there too, give --separator '>'."
            )
            return


def write(taxonomy: Taxonomy, format: str, out: TextIO, language: str | None) -> list[str]:
    listing, keyed = Listing(taxonomy, language), _KEYED.get(format)
    keys = {c.id: _IN_KEY.quote(c.key) for c in listing.living if keyed and c.key}
    width = max(map(len, keys.values()), default=0) if format == "shopify" else 0
    keyless = [concept for concept in listing.living if concept.id not in keys]
    notes = listing.losses(["keys"] if keyed else []) + listing.namesakes(keyless)
    if keyed and (
        keyless or not all(keyed.usual_line.match(f"{key} {keyed.mark} ") for key in keys.values())
    ):
        out.write(keyed.declaration + "\n")
    if keyed and keyless:
        notes.append(f"Concepts without a key, such as “{keyless[0].name}”, are written as bare paths.")
    lines = {}
    for labels, concept in listing.with_paths(IN_PATH.quote):
        if keyed and concept.id in keys:
            start = f"{keys[concept.id]:{width}} {keyed.mark} {labels[0]}"
        else:
            start = AT_LINE_START.quote(IN_PATH.unquote(labels[0]))
        lines[concept.id] = PATH_SEPARATOR.join((start, *labels[1:]))
    Arrangement.of(taxonomy, format).write(taxonomy, lines, out)
    return notes
