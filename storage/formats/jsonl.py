"""JSON Lines, the lossless format: one concept a line, with the taxonomy's attributes on the first."""

import json
from collections.abc import Sequence
from typing import Annotated, Any, TextIO

from pydantic import BaseModel, ConfigDict, StringConstraints, ValidationError

from taxotui.models.taxonomy.concept import TEXT_FIELDS, Concept, Property, Wording
from taxotui.models.taxonomy.fields import Field, differing_fields
from taxotui.models.taxonomy.reimport import Coverage, stamps
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.storage.formats.builder import check_sound, index_keys, index_unique, mirror_related
from taxotui.storage.formats.document import Document
from taxotui.storage.formats.export import Listing
from taxotui.storage.formats.source import Source

_ON_EVERY_ROW = ("id", "key", "label", "parents", "deprecated", "replaced_by", "positions")


class _Row(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)

    id: Annotated[str, StringConstraints(min_length=1)]
    label: str
    parents: tuple[str, ...] = ()
    positions: tuple[float, ...] | None = None
    key: str | None = None
    definition: str = ""
    scope_note: str = ""
    synonyms: tuple[str, ...] = ()
    translations: tuple[Wording, ...] = ()
    related: tuple[str, ...] = ()
    properties: tuple[Property, ...] = ()
    deprecated: bool = False
    replaced_by: tuple[str, ...] = ()
    split_from: str | None = None
    stamp: str | None = None
    attributes: dict[str, Any] | None = None


def read(source: Source, format: str) -> Document:
    lines: list[int] = []
    concepts: list[Concept] = []
    unplaced: list[int] = []
    given: set[str] = set()
    checksums: dict[str, str] = {}
    attributes: dict[str, Any] = {}
    for number, line in enumerate(source.text.split("\n"), 1):
        if line := line.strip():
            row = _parse(source, line, number)
            if row.positions is None:
                unplaced.append(len(concepts))
            if row.stamp:
                checksums[row.id] = row.stamp
            else:
                row.label = row.label.strip()
            if not (row.label or row.stamp or row.translations):
                raise source.error("the label is blank. Fill it in.", number)
            lines.append(number)
            concepts.append(_concept(row))
            given |= row.model_fields_set
            attributes |= row.attributes or {}
    ids = index_unique(source, [c.id for c in concepts], lines.__getitem__, "id", "Give each row its own.")
    index_keys(source, [c.key for c in concepts], lines.__getitem__)
    _place_in_row_order(concepts, unplaced)
    concepts = mirror_related(concepts)
    check_sound(source, concepts, lines.__getitem__)
    coverage = Coverage(everything=True) if checksums else _coverage(concepts, given)
    return Document(format, concepts, coverage, attributes, frozenset(ids), checksums)


def _parse(source: Source, line: str, number: int) -> _Row:
    try:
        return _Row.model_validate_json(line)
    except ValidationError as error:
        fault = error.errors()[0]
    name = ".".join(map(str, fault["loc"]))
    if not name:
        message = "this is not a whole JSON object. Write each concept as one object on one line."
    elif fault["type"].startswith("missing"):
        message = f"“{name}” is missing. Add it."
    elif fault["type"] == "extra_forbidden":
        message = f"“{name}” is not a field of a concept. Use one of {', '.join(Concept._fields)}."
    else:
        message = f"“{name}” has the wrong kind of value. {fault['msg']}."
    raise source.error(message, number)


def _concept(row: _Row) -> Concept:
    concept = Concept._make([getattr(row, name) for name in Concept._fields])
    if row.translations or row.properties or row.key == "":
        return concept._replace(
            key=row.key or None,
            translations=tuple(sorted({wording.language: wording for wording in row.translations}.values())),
            properties=tuple(sorted(row.properties, key=lambda value: value.name)),
        )
    return concept


def _place_in_row_order(concepts: list[Concept], unplaced: Sequence[int]) -> None:
    """After any rows that have positions. A deprecated row without parent or child is retired."""
    if not unplaced:
        return
    start = max((position for c in concepts for position in c.positions or ()), default=-1.0) + 1
    parents = {parent for concept in concepts for parent in concept.parents}
    for row in unplaced:
        concept = concepts[row]
        places = len(concept.parents) or int(not concept.deprecated or concept.id in parents)
        concepts[row] = concept._replace(positions=(start + row,) * places)


def _coverage(concepts: Sequence[Concept], given: set[str]) -> Coverage:
    """Of a hand-written file, which speaks only of the fields that it uses."""
    fields = {Field(name) for name in (*TEXT_FIELDS, "key", "related", "split_from") if name in given}
    for concept in concepts:
        if concept.translations or concept.properties:
            fields.update(differing_fields(Concept(concept.id), concept))
    return Coverage(frozenset(fields), all_parents=True, deprecation="deprecated" in given)


def write(taxonomy: Taxonomy, format: str, out: TextIO, language: str | None) -> list[str]:
    listing = Listing(taxonomy)
    concepts = listing.living + listing.retired
    checksums = stamps(taxonomy, concepts)
    encode = json.JSONEncoder(ensure_ascii=False).encode
    for concept in concepts:
        row = {name: getattr(concept, name) for name in _ON_EVERY_ROW} | concept.to_record()
        row["stamp"] = checksums[concept.id]
        if concept is concepts[0] and taxonomy.attributes:
            row["attributes"] = json.loads(json.dumps(taxonomy.attributes, sort_keys=True))
        # JSON allows these line ends inside a string, but many readers of lines would cut the row there.
        text = (
            encode(row).replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029")
        )
        out.write(text + "\n")
    return []
