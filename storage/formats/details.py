"""The columns that say what a concept is, rather than where it stands. Every shape of table has them."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any

from taxotui.models.taxonomy.concept import TEXT_FIELDS, Concept, Property, Wording
from taxotui.models.taxonomy.fields import Field
from taxotui.storage.formats import headers
from taxotui.storage.formats.quoting import join_list, split_list
from taxotui.storage.formats.source import Source
from taxotui.storage.formats.tables import Table, parse_table
from taxotui.storage.formats.tables.layout import Expected

_DATATYPE_MARK = "^^"
NO_PARENT = "none"
"""Given as the parent column, it says that the table is a flat list."""
BY_PREFIX = "prefix"
"""Given as the parent column, it says that a code's parent is the longest code that it starts with."""


def concept_table(source: Source) -> Table:
    named = set(map(headers.squash, source.options.columns))

    def knows(name: str) -> bool:
        hinted = headers.hints_at("key", name) or headers.hints_at("label", name)
        return hinted or headers.is_known(name) or headers.squash(name) in named

    return parse_table(source, Expected(knows))


class Roles:
    """Which column of a table plays which role. Those left over are properties."""

    def __init__(self, table: Table, skipped: Collection[int] = (), unused: Collection[str] = ()) -> None:
        """`skipped` columns mean something else to the caller, and `unused` roles nothing."""
        self.table = table
        self.columns: dict[tuple[str, str | None], int] = {}
        options, header = table.source.options, table.header
        flat = options.parent_column in (NO_PARENT, BY_PREFIX) and options.parent_column not in header
        named = {"key": options.key_column, "parents": options.parent_column, "label": options.label_column}
        unused = [*unused, "parents"] if flat else unused
        for role, name in named.items():
            if name and role not in unused:
                self.columns[role, None] = table.column(name)
        free = [c for c in range(len(header)) if c not in skipped and c not in self.columns.values()]
        # Beside `parent_code`, the key is in `code` even if there is an `id` too.
        hints = {headers.squash(name).removeprefix("parent") for name in header if "parent" in name.lower()}
        for column in sorted(
            free, key=lambda c: (headers.squash(header[c]) not in hints, headers.rank_of(header[c]))
        ):
            meaning = headers.role_of(header[column])
            if meaning and not (meaning[0] in unused and meaning[1] is None):
                self.columns.setdefault(meaning, table.column(header[column]))
        self.properties = [column for column in free if column not in self.columns.values()]
        for role in {"key", "label"} - {role for role, _ in self.columns} - set(unused):
            hinted = [column for column in self.properties if headers.hints_at(role, header[column])]
            if len(hinted) == 1 and not self.has(headers.OWN_ID) and "label" not in unused:
                self.columns[role, None] = hinted[0]
                self.properties.remove(hinted[0])
        self.language = self._settle_language(needs_label="label" not in unused)

    def _settle_language(self, *, needs_label: bool) -> str | None:
        """Untags the main language's columns. Without a plain label column, the first tag is main."""
        language = self.table.source.options.language
        tagged = [tag for role, tag in sorted(self.columns, key=self.columns.__getitem__) if role == "label"]
        if needs_label and tagged and None not in tagged and language not in tagged:
            language = tagged[0]
        for role in TEXT_FIELDS if language else ():
            if (role, language) in self.columns:
                if self.has(role) or (role == "label" and not needs_label):
                    raise self.table.source.error(
                        f"the untagged {role} cannot be in {language}, which has a column of its own. "
                        "Give its real language with --lang, or tag it.",
                        self.table.header_line,
                    )
                self.columns[role, None] = self.columns.pop((role, language))
        return language

    def has(self, role: str) -> bool:
        return (role, None) in self.columns

    def cells(self, role: str, language: str | None = None) -> list[str]:
        column = self.columns.get((role, language))
        return [""] * len(self.table.rows) if column is None else self.table.cells(column)

    def mapping(self) -> dict[str, str]:
        """By role, the name of its column."""
        return {str(Field(*meaning)): self.table.header[column] for meaning, column in self.columns.items()}

    def fields(self) -> frozenset[Field]:
        """What the table speaks of."""
        own = (Field(*meaning) for meaning in self.columns if meaning[0] in (*TEXT_FIELDS, "key", "related"))
        return frozenset({*own, *(Field("property", self._property(c)[0]) for c in self.properties)})

    def details(self) -> dict[str, Sequence[Any]]:
        """Row by row, the values of those fields of a concept that need no other row."""
        values: dict[str, Sequence[Any]] = {role: self._texts(role) for role in TEXT_FIELDS if self.has(role)}
        if self.has("key"):
            values["key"] = [cell or None for cell in self.cells("key")]
        if languages := sorted({language for _, language in self.columns if language}):
            wordings = [
                map(partial(Wording, tag), *(self._texts(role, tag) for role in TEXT_FIELDS))
                for tag in languages
            ]
            values["translations"] = [
                tuple(w for w in row if any(w[1:])) for row in zip(*wordings, strict=True)
            ]
        if self.properties:
            columns = sorted((*self._property(column), column) for column in self.properties)
            values["properties"] = [
                tuple(
                    Property(name, value, datatype)
                    for name, datatype, c in columns
                    for value in _values(row[c])
                )
                for row in self.table.rows
            ]
        return values

    def _texts(self, role: str, language: str | None = None) -> list[Any]:
        cells = self.cells(role, language)
        return list(map(split_list, cells)) if role == "synonyms" else cells

    def _property(self, column: int) -> tuple[str, str]:
        """The name and datatype."""
        title = self.table.header[column]
        if not title.startswith(headers.PROPERTY_PREFIX):
            return title, ""
        name, mark, datatype = title.removeprefix(headers.PROPERTY_PREFIX).rpartition(_DATATYPE_MARK)
        return (name, datatype) if mark else (datatype, "")


def _values(cell: str) -> Sequence[str]:
    """A property's cell is a list only if it would be written back the same: its bars may mean anything."""
    if "|" not in cell and '"' not in cell:
        return (cell,) if cell else ()
    values = split_list(cell)
    return values if join_list(values) == cell else (cell,)


def detail_columns(
    concepts: Sequence[Concept], always: Collection[str]
) -> dict[str, Callable[[Concept], str]]:
    """By title, how to write each column of texts and properties that is in use or `always` wanted."""
    columns: dict[str, Callable[[Concept], str]] = {}
    for language in (None, *sorted({w.language for concept in concepts for w in concept.translations})):
        for role in TEXT_FIELDS:
            field = Field(role, language)
            if str(field) in always or any(map(partial(_text_cell, field), concepts)):
                columns[str(field)] = partial(_text_cell, field)
    for name, datatype in sorted({(p.name, p.datatype) for concept in concepts for p in concept.properties}):
        columns[_property_title(name, datatype)] = partial(_property_cell, name, datatype)
    return columns


def _text_cell(field: Field, concept: Concept) -> str:
    value = field.read(concept) if field.qualifier else getattr(concept, field.name)
    return value if isinstance(value, str) else join_list(value)


def _property_cell(name: str, datatype: str, concept: Concept) -> str:
    return join_list(p.value for p in concept.properties if (p.name, p.datatype) == (name, datatype))


def _property_title(name: str, datatype: str) -> str:
    if datatype or _DATATYPE_MARK in name:
        return f"{headers.PROPERTY_PREFIX}{name}{_DATATYPE_MARK}{datatype}"
    taken = (
        headers.is_known(name) or headers.is_about_a_text(name) or name.startswith(headers.PROPERTY_PREFIX)
    )
    return headers.PROPERTY_PREFIX + name if taken else name
