"""Edits to what a concept says. `language` None means the taxonomy's main language."""

from dataclasses import dataclass

from taxotui.models.errors import EditError
from taxotui.models.taxonomy import naming
from taxotui.models.taxonomy.concept import TEXT_FIELDS, Concept, Property, Wording
from taxotui.models.taxonomy.editing import (
    Edit,
    check_key,
    check_language,
    clean,
    clean_label,
    living,
    quoted,
)
from taxotui.models.taxonomy.edits.retirement import relate
from taxotui.models.taxonomy.taxonomy import Scratch


@dataclass(frozen=True)
class Rename(Edit):
    concept: str
    label: str
    language: str | None = None

    def apply(self, scratch: Scratch) -> str:
        concept = living(scratch, self.concept)
        language = scratch.translation(self.language)
        # A translation may be withdrawn, as long as the main label remains.
        label = clean(self.label) if language and concept.label else clean_label(self.label)
        _reword(scratch, self.concept, self.language, label=label)
        if language:
            return f"Set the {language} label of “{concept.name}” to “{label}”"
        return f"Rename “{concept.name}” to “{label}”"


@dataclass(frozen=True)
class SetDefinition(Edit):
    concept: str
    text: str
    language: str | None = None

    def apply(self, scratch: Scratch) -> str:
        _reword(scratch, self.concept, self.language, definition=clean(self.text))
        return f"Set the definition of {quoted(scratch, self.concept)}"


@dataclass(frozen=True)
class SetScopeNote(Edit):
    concept: str
    text: str
    language: str | None = None

    def apply(self, scratch: Scratch) -> str:
        _reword(scratch, self.concept, self.language, scope_note=clean(self.text))
        return f"Set the scope note of {quoted(scratch, self.concept)}"


@dataclass(frozen=True)
class SetSynonyms(Edit):
    concept: str
    synonyms: tuple[str, ...]
    language: str | None = None

    def apply(self, scratch: Scratch) -> str:
        _reword(scratch, self.concept, self.language, synonyms=_distinct(self.synonyms))
        return f"Set the synonyms of {quoted(scratch, self.concept)}"


@dataclass(frozen=True)
class SetKey(Edit):
    concept: str
    key: str | None

    def apply(self, scratch: Scratch) -> str:
        concept = living(scratch, self.concept)
        scratch.put(concept._replace(key=check_key(scratch, self.key, concept.id)))
        return f"Set the key of “{concept.name}”"


@dataclass(frozen=True)
class SetProperty(Edit):
    """No values removes the property."""

    concept: str
    name: str
    values: tuple[str, ...]

    def apply(self, scratch: Scratch) -> str:
        concept = living(scratch, self.concept)
        if not (name := clean(self.name)):
            raise EditError("A property needs a name.")
        old = {value.value: value for value in concept.values(name)}
        datatypes = {value.datatype for value in old.values()}
        datatype = datatypes.pop() if len(datatypes) == 1 else ""
        values = tuple(old.get(text, Property(name, text, datatype)) for text in _distinct(self.values))
        scratch.put(concept.with_values(name, values))
        return f"{'Set' if values else 'Clear'} the property “{name}” of “{concept.name}”"


@dataclass(frozen=True)
class Link(Edit):
    concept: str
    other: str

    def apply(self, scratch: Scratch) -> str:
        concept, other = living(scratch, self.concept), living(scratch, self.other)
        if concept.id == other.id:
            raise EditError(f"“{concept.name}” cannot be related to itself.")
        relate(scratch, concept.id, other.id, linked=True)
        return f"Relate “{concept.name}” to “{other.name}”"


@dataclass(frozen=True)
class Unlink(Edit):
    concept: str
    other: str

    def apply(self, scratch: Scratch) -> str:
        concept = living(scratch, self.concept)
        if self.other not in concept.related:
            raise EditError(f"“{concept.name}” is not related to {quoted(scratch, self.other)}.")
        relate(scratch, concept.id, self.other, linked=False)
        return f"Unlink “{concept.name}” from {quoted(scratch, self.other)}"


@dataclass(frozen=True)
class SetLanguage(Edit):
    """Names the main language. If it had a name already, its texts become a translation."""

    language: str

    def apply(self, scratch: Scratch) -> str:
        old, new = scratch.language, check_language(self.language)
        if old != new:
            concepts = [c for c in scratch if old or any(c.wording(new)[1:])]
            scratch.update({c.id: _promote_translation(c, old, new) for c in concepts})
            scratch.set_attribute("language", new)
        return f"Set the main language to {new}"


@dataclass(frozen=True)
class SetKeyPattern(Edit):
    """What concepts that are added from now on get as their key. Blank gives them none."""

    pattern: str

    def apply(self, scratch: Scratch) -> str:
        if pattern := clean(self.pattern):
            naming.check_pattern(pattern)
        scratch.set_attribute(naming.KEY_PATTERN, pattern or None)
        return f"Set the pattern for new keys to “{pattern}”" if pattern else "Give new concepts no key"


@dataclass(frozen=True)
class SetUriBase(Edit):
    """What stands before a key, or an id, to make a concept's URI."""

    base: str

    def apply(self, scratch: Scratch) -> str:
        if (base := clean(self.base)) and not naming.is_uri(base):
            raise EditError(f"“{base}” does not start a URI. Give one such as https://example.org/terms/.")
        scratch.set_attribute(naming.URI_BASE, base + "/" * (base[-1] not in "/#:_-=") if base else None)
        return f"Set the base of URIs to “{base}”" if base else "Clear the base of URIs"


def _promote_translation(concept: Concept, old: str, new: str) -> Concept:
    def texts(wording: Wording) -> dict[str, object]:
        return dict(zip(TEXT_FIELDS, wording[1:], strict=True))

    demoted = concept.reworded(old, **texts(concept.wording(None)))
    return demoted.reworded(None, **texts(concept.wording(new))).reworded(new, **texts(Wording(new)))


def _reword(scratch: Scratch, id: str, language: str | None, **texts: object) -> None:
    if translation := scratch.translation(language):
        check_language(translation)
    scratch.put(living(scratch, id).reworded(translation, **texts))


def _distinct(texts: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(clean, texts))))
