"""A concept: one immutable record, identified by its id alone."""

import secrets
from collections.abc import Mapping
from typing import Any, NamedTuple

ROOT = ""
"""Stands for the top level wherever a parent's id is expected."""

TEXT_FIELDS = ("label", "definition", "scope_note", "synonyms")


class Wording(NamedTuple):
    """What a concept is called, and how it is explained, in one language."""

    language: str
    label: str = ""
    definition: str = ""
    scope_note: str = ""
    synonyms: tuple[str, ...] = ()


class Property(NamedTuple):
    """Something else that a file said of a concept. A name may repeat."""

    name: str
    value: str
    datatype: str = ""
    """Empty for plain text; otherwise the file format's own mark, such as a language or an RDF type."""


class Concept(NamedTuple):
    """Texts in the taxonomy's main language are fields; other languages are in `translations`."""

    id: str
    label: str = ""
    parents: tuple[str, ...] = ()
    """The first is primary and gives the path."""
    positions: tuple[float, ...] = ()
    """Sort order under each parent. A root has one; a concept outside the hierarchy has none."""
    key: str | None = None
    definition: str = ""
    scope_note: str = ""
    synonyms: tuple[str, ...] = ()
    translations: tuple[Wording, ...] = ()
    """Sorted by language."""
    related: tuple[str, ...] = ()
    """Sorted, and mirrored on the other concept."""
    properties: tuple[Property, ...] = ()
    deprecated: bool = False
    replaced_by: tuple[str, ...] = ()
    split_from: str | None = None

    @property
    def in_tree(self) -> bool:
        return bool(self.positions)

    @property
    def places(self) -> dict[str, float]:
        """Position by parent, with ROOT as the parent of a root."""
        return dict(zip(self.parents or (ROOT,), self.positions, strict=False))

    @property
    def name(self) -> str:
        """The label, or the best stand-in for a concept that has none in the main language."""
        return self.label or next((w.label for w in self.translations if w.label), self.key or self.id)

    def placed(self, places: Mapping[str, float]) -> "Concept":
        """With exactly these places. Being a root gives way to having a parent."""
        parents = tuple(parent for parent in places if parent != ROOT)
        return self._replace(parents=parents, positions=tuple(places[p] for p in parents or places))

    def wording(self, language: str | None) -> Wording:
        """The texts in a translation's language, or in the main one for None."""
        if language is None:
            return Wording("", self.label, self.definition, self.scope_note, self.synonyms)
        return next((w for w in self.translations if w.language == language), Wording(language))

    def reworded(self, language: str | None, **texts: Any) -> "Concept":
        if language is None:
            return self._replace(**texts)
        wordings = [w for w in self.translations if w.language != language]
        wordings.append(self.wording(language)._replace(**texts))
        return self._replace(translations=tuple(sorted(w for w in wordings if any(w[1:]))))

    def values(self, name: str) -> tuple[Property, ...]:
        return tuple(p for p in self.properties if p.name == name)

    def with_values(self, name: str, values: tuple[Property, ...]) -> "Concept":
        """With one property's values replaced. Properties are kept sorted by name."""
        others = tuple(p for p in self.properties if p.name != name)
        return self._replace(properties=tuple(sorted(others + values, key=lambda p: p.name)))

    def to_record(self) -> dict[str, Any]:
        """Plain JSON values, without the fields that are at their default."""
        defaults = self._field_defaults
        record: dict[str, Any] = {
            f: v for f, v in zip(self._fields, self, strict=True) if f == "id" or v != defaults[f]
        }
        for nested in ("translations", "properties"):
            if nested in record:
                record[nested] = [item._asdict() for item in getattr(self, nested)]
        return record

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Concept":
        fields: dict[str, Any] = {f: tuple(v) if isinstance(v, list) else v for f, v in record.items()}
        if fields.get("translations"):
            fields["translations"] = tuple(
                Wording(**{**w, "synonyms": tuple(w.get("synonyms", ()))}) for w in fields["translations"]
            )
        if fields.get("properties"):
            fields["properties"] = tuple(Property(**p) for p in fields["properties"])
        return cls(**fields)


def new_ids(count: int) -> list[str]:
    """Ids that no workspace has used. They run on from a random start, which compresses well.

    The leading letter stops a spreadsheet from reading one as a number.
    """
    start = secrets.randbits(79)
    return [f"c{number:020x}" for number in range(start, start + count)]


def new_id() -> str:
    return new_ids(1)[0]
