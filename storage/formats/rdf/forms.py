"""How a file says things, so that an export says them in the same way.

One fact, such as a parent, has many forms: `broader`, `narrower` or both; a label may be a `prefLabel`,
an `rdfs:label` or a SKOS-XL node. Each kind of fact has a usual form, and the exceptions are listed.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.storage.formats.rdf.terms import DCT, OWL, SKOS, TYPE, XSD, Term, Triple

Form = tuple[Triple, ...]
"""Statements with SELF in place of the concept, and VALUE in place of the other concept or the text."""
SELF, VALUE = "?self", "?value"
ATTRIBUTE = "file.rdf"
TEXT_PREDICATES = {
    "label": SKOS + "prefLabel",
    "synonyms": SKOS + "altLabel",
    "definition": SKOS + "definition",
    "scope_note": SKOS + "scopeNote",
}
TRUE = ("true", XSD + "boolean")
_PLAIN: dict[str, Form] = {
    "concept": ((SELF, TYPE, SKOS + "Concept"),),
    "root": (),
    "parent": ((SELF, SKOS + "broader", VALUE), (VALUE, SKOS + "narrower", SELF)),
    "related": ((SELF, SKOS + "related", VALUE),),
    "deprecated": ((SELF, OWL + "deprecated", TRUE),),
    "replaced_by": ((SELF, DCT + "isReplacedBy", VALUE),),
}


def plain_form(kind: str) -> Form:
    """The kind of a text is its field and language, as in `label@en`."""
    name, at, language = kind.partition("@")
    return ((SELF, TEXT_PREDICATES[name], (VALUE, language and at + language)),) if at else _PLAIN[kind]


def filled(form: Form, concept: str, value: str) -> Iterator[Triple]:
    slots = {SELF: concept, VALUE: value}
    for subject, predicate, thing in form:
        said = (
            slots.get(thing, thing)
            if isinstance(thing, str)
            else (thing[0].replace(VALUE, value, 1), thing[1])
        )
        yield slots.get(subject, subject), predicate, said


@dataclass
class Style:
    prefixes: dict[str, str] = field(default_factory=dict)
    namespace: str = ""
    """Where most of the concepts' URIs lie."""
    uris: dict[str, str] = field(default_factory=dict)
    """By key or id, the URIs that do not follow from them."""
    forms: list[Form] = field(default_factory=list)
    usual: dict[str, int] = field(default_factory=dict)
    unusual: dict[str, dict[str, int]] = field(default_factory=dict)
    """By URI, then by kind, followed by the value if the fact is one of several."""

    @staticmethod
    def of(taxonomy: Taxonomy) -> "Style | None":
        if (record := taxonomy.attributes.get(ATTRIBUTE)) is None:
            return None
        forms = [tuple((s, p, _term(o)) for s, p, o in form) for form in record["forms"]]
        return Style(**{**record, "forms": forms})

    @staticmethod
    def with_scheme(scheme: str) -> "Style":
        """For a taxonomy that did not come from SKOS."""
        concept = (*_PLAIN["concept"], (SELF, SKOS + "inScheme", scheme))
        root = ((SELF, SKOS + "topConceptOf", scheme), (scheme, SKOS + "hasTopConcept", SELF))
        return Style(forms=[concept, root], usual={"concept": 0, "root": 1})

    def to_record(self) -> dict[str, Any]:
        listed = [[[s, p, o if isinstance(o, str) else list(o)] for s, p, o in form] for form in self.forms]
        return asdict(self) | {"forms": listed}

    def recorded(self, uri: str, kind: str, value: str) -> Form | None:
        unusual: Mapping[str, int] = self.unusual.get(uri, {})
        number = unusual.get(f"{kind} {value}", unusual.get(kind)) if unusual else None
        return None if number is None else self.forms[number]

    def form(self, uri: str, kind: str, value: str) -> Form:
        if (form := self.recorded(uri, kind, value)) is not None:
            return form
        return self.forms[self.usual[kind]] if kind in self.usual else plain_form(kind)

    def learn(self, facts: Iterable[tuple[str, str, str | None, Form]]) -> None:
        """From each fact's concept, kind, value and form. The value is None if it may be replaced."""
        numbers: dict[Form, int] = {}
        by_kind = defaultdict(list)
        for uri, kind, value, form in facts:
            by_kind[kind].append((uri, value, numbers.setdefault(form, len(numbers))))
        self.forms = list(numbers)
        for kind, found in by_kind.items():
            common = [n for n, _ in Counter(number for _, _, number in found).most_common()]
            if general := [number for number in common if _is_general(kind, self.forms[number])]:
                self.usual[kind] = general[0]
            # With several schemes, a concept without a record is new, and joins its parent's.
            usual = None if kind == "concept" and len(general) > 1 else self.form("", kind, "")
            for uri, value, number in found:
                if self.forms[number] != usual:
                    self.unusual.setdefault(uri, {})[kind if value is None else f"{kind} {value}"] = number


def _is_general(kind: str, form: Form) -> bool:
    """Whether it suits a new fact. A label's own node, or the stray spaces around a text, do not."""
    if "@" in kind:
        return bool(form) and all(s == SELF and o[0] == VALUE for s, _, o in form)
    return bool(form)


def _term(value: Any) -> Term:
    return value if isinstance(value, str) else (value[0], value[1])
