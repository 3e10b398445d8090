"""A concept's content as named fields, so that diff, merge and re-import treat them all alike."""

from typing import Any, NamedTuple

from taxotui.models.taxonomy.concept import TEXT_FIELDS, Concept, Property
from taxotui.models.taxonomy.taxonomy import Taxonomy


class Field(NamedTuple):
    name: str
    """One of TEXT_FIELDS, `key`, `related`, `split_from` or `property`."""
    qualifier: str | None = None
    """A translation's language, or a property's name."""

    def __str__(self) -> str:
        if self.qualifier is None:
            return self.name
        return f"property {self.qualifier}" if self.name == "property" else f"{self.name}@{self.qualifier}"

    def read(self, concept: Concept) -> Any:
        if self.name == "property":
            return concept.values(self.qualifier or "")
        return getattr(concept.wording(self.qualifier) if self.name in TEXT_FIELDS else concept, self.name)

    def write(self, concept: Concept, value: Any) -> Concept:
        if self.name == "property":
            return concept.with_values(self.qualifier or "", value)
        return concept.reworded(self.qualifier, **{self.name: value})

    def show(self, concept: Concept, taxonomy: Taxonomy) -> str | None:
        value = self.read(concept)
        items = value if isinstance(value, tuple) else [value] if value else []
        if self.name in ("related", "split_from"):
            items = [taxonomy.label(id) if id in taxonomy else id for id in items]
        return "; ".join(item.value if isinstance(item, Property) else item for item in items) or None


LABEL = Field("label")
_ALWAYS = tuple(map(Field, (*TEXT_FIELDS, "key", "related", "split_from")))


def differing_fields(one: Concept, other: Concept) -> list[Field]:
    fields = [field for field in _ALWAYS if getattr(one, field.name) != getattr(other, field.name)]
    qualified = []
    if one.translations != other.translations:
        languages = sorted({wording.language for wording in one.translations + other.translations})
        qualified += [Field(name, language) for language in languages for name in TEXT_FIELDS]
    if one.properties != other.properties:
        names = sorted({value.name for value in one.properties + other.properties})
        qualified += [Field("property", name) for name in names]
    return fields + [field for field in qualified if field.read(one) != field.read(other)]
