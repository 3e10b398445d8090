"""What a graph says of its concepts, and in which form it says each thing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from taxotui.models.taxonomy.concept import Wording
from taxotui.storage.formats.rdf.forms import SELF, TEXT_PREDICATES, VALUE, Form
from taxotui.storage.formats.rdf.terms import (
    DCT,
    OBO,
    OWL,
    RDFS,
    SKOS,
    STRING,
    TYPE,
    XL,
    Literal,
    Term,
    Triple,
    is_blank,
)

_IAO = "http://purl.obolibrary.org/obo/IAO_"
_SYNONYMS = [f"{OBO}has{kind}Synonym" for kind in ("Exact", "Related", "Narrow", "Broad")]
# Where the first of these is missing in a language, the next stands in.
_SKOS_TEXTS = {
    "label": [[SKOS + "prefLabel", XL + "prefLabel"], [RDFS + "label"]],
    "synonyms": [[SKOS + "altLabel", XL + "altLabel"]],
    "definition": [[TEXT_PREDICATES["definition"]]],
    "scope_note": [[TEXT_PREDICATES["scope_note"]]],
}
_OWL_TEXTS = _SKOS_TEXTS | {
    "synonyms": [[SKOS + "altLabel", *_SYNONYMS]],
    "definition": [[TEXT_PREDICATES["definition"], _IAO + "0000115"], [RDFS + "comment"]],
}
_CLASSES = (OWL + "Class", RDFS + "Class")
_HIERARCHY = (SKOS + "broader", SKOS + "narrower")


class Facts:
    def __init__(self, triples: Sequence[Triple], language: str | None) -> None:
        self.unused = dict.fromkeys(triples)
        self.found: list[tuple[str, str, str | None, Form]] = []
        self._about: dict[str, dict[str, list[Term]]] = defaultdict(lambda: defaultdict(list))
        self._by_predicate: dict[str, list[Triple]] = defaultdict(list)
        for triple in triples:
            self._about[triple[0]][triple[1]].append(triple[2])
            self._by_predicate[triple[1]].append(triple)
        skos = self._skos_concepts()
        self.is_ontology = not skos
        self.concepts = skos or self._classes()
        self._texts = _OWL_TEXTS if self.is_ontology else _SKOS_TEXTS
        self.language = _tag(language) if language else self._main_language()
        self.parents = self._parents()
        self.inner = {parent for parents in self.parents.values() for parent in parents}
        self.related = self._related()
        self.deprecated = dict(self._deprecations())
        self._memberships()

    def objects(self, subject: str, predicate: str) -> Sequence[Term]:
        return self._about[subject].get(predicate, ())

    def use(self, *triples: Triple) -> None:
        for triple in triples:
            self.unused.pop(triple, None)

    def rest(self, uri: str) -> Iterator[tuple[str, Term]]:
        """What else is said of a concept. It is thereby used."""
        for predicate, values in self._about[uri].items():
            for value in values:
                wanted = not (self.is_ontology and is_blank(value)) and (
                    isinstance(value, str) or value[0].strip()
                )
                if wanted and (uri, predicate, value) in self.unused:
                    del self.unused[uri, predicate, value]
                    yield predicate, value

    def wordings(self, uri: str) -> dict[str, Wording]:
        texts: dict[str, dict[str, tuple[str, ...] | str]] = defaultdict(dict)
        for name, choices in self._texts.items():
            for predicates in choices:
                for language, said in self._said(uri, predicates).items():
                    if name == "synonyms":
                        texts[language][name] = tuple(said)
                        for text, parts in said.items():
                            self._note_text(uri, f"{name}@{language}", text, parts, single=False)
                    elif name not in texts[language]:
                        text = texts[language][name] = next(iter(said))
                        self._note_text(uri, f"{name}@{language}", text, said[text], single=True)
        return {language: Wording(language, **fields) for language, fields in texts.items()}  # type: ignore[arg-type]

    def _said(self, uri: str, predicates: Iterable[str]) -> dict[str, dict[str, list[Triple]]]:
        """By language and text, the statements that say it. Untagged text follows the main language's."""
        said: dict[str, dict[str, list[Triple]]] = {}
        for predicate in predicates:
            for value in self.objects(uri, predicate):
                literal, parts = self._literal(value), [(uri, predicate, value)]
                if literal and (text := literal[0].strip()):
                    if isinstance(value, str):
                        parts += [(value, p, o) for p, objects in self._about[value].items() for o in objects]
                    said.setdefault(literal[1], {}).setdefault(text, []).extend(parts)
        if self.language:
            for text, parts in said.pop("", {}).items():
                said.setdefault(self.language, {}).setdefault(text, []).extend(parts)
        return said

    def _literal(self, value: Term) -> Literal | None:
        """Its text and language, if it is text. A SKOS-XL label stands for its literal form."""
        if isinstance(value, str):
            forms = () if value in self.concepts else self.objects(value, XL + "literalForm")
            value = forms[0] if len(forms) == 1 else value
        if isinstance(value, str) or not (value[1] in ("", STRING) or value[1][0] == "@"):
            return None
        return value[0], "" if value[1] == STRING else _tag(value[1][1:])

    def _note_text(self, uri: str, kind: str, text: str, parts: Sequence[Triple], *, single: bool) -> None:
        def form(*, padded: bool) -> Form:
            return tuple(
                (SELF if s == uri else s, p, (o[0].replace(text, VALUE, 1) if padded else VALUE, o[1]))
                if not isinstance(o, str) and o[0].strip() == text
                else (SELF if s == uri else s, p, o)
                for s, p, o in parts
            )

        self.use(*parts)
        exact = form(padded=True)
        # Stray spaces come back with the text that had them, but not with a new one.
        if single:
            self.found.append((uri, kind, None, bare := form(padded=False)))
        if not single or exact != bare:
            self.found.append((uri, kind, text, exact))

    def _note(self, uri: str, kind: str, other: str | None, parts: Sequence[Triple]) -> None:
        slots: dict[Term | None, str] = {other: VALUE, uri: SELF}
        self.use(*parts)
        form = ((slots.get(s, s), p, slots.get(o, o)) for s, p, o in parts)
        self.found.append(
            (uri, kind, other, tuple(sorted(form, key=lambda t: (t[0] != SELF, t[1] != TYPE, str(t)))))
        )

    def _skos_concepts(self) -> dict[str, None]:
        """Those typed so, and untyped things with a label that stand in the hierarchy."""
        kinds: set[Term] = {SKOS + "Concept"}
        while more := {s for s, _, o in self._by_predicate[RDFS + "subClassOf"] if o in kinds} - kinds:
            kinds |= more
        linked = {end for name in _HIERARCHY for s, _, o in self._by_predicate[name] for end in (s, o)}
        return {
            uri: None
            for uri, said in self._about.items()
            if not kinds.isdisjoint(said.get(TYPE, ()))
            or (TYPE not in said and uri in linked and (SKOS + "prefLabel" in said or RDFS + "label" in said))
        }

    def _classes(self) -> dict[str, None]:
        ends = [end for s, _, o in self._by_predicate[RDFS + "subClassOf"] for end in (s, o)]
        named = [s for s, _, o in self._by_predicate[TYPE] if o in _CLASSES] + ends
        built_in = (OWL + "Thing", OWL + "Nothing", RDFS + "Resource")
        return {
            uri: None for uri in named if isinstance(uri, str) and not is_blank(uri) and uri not in built_in
        }

    def _main_language(self) -> str:
        """The commonest among the labels; English if it is nearly as common."""
        predicates = [name for choice in self._texts["label"] for name in choice]
        labels = ((s, self._literal(o)) for name in predicates for s, _, o in self._by_predicate[name])
        tagged = {(s, label[1]) for s, label in labels if label and s in self.concepts}
        counts = Counter(tag for _, tag in tagged)
        return max(sorted(counts), key=lambda tag: counts[tag] * (1.1 if tag == "en" else 1), default="")

    def _links(self, predicate: str) -> Iterator[tuple[str, str, Triple]]:
        for triple in self._by_predicate[predicate]:
            subject, _, other = triple
            if subject in self.concepts and isinstance(other, str) and other in self.concepts:
                yield subject, other, triple

    def _parents(self) -> dict[str, list[str]]:
        edges: dict[tuple[str, str], list[Triple]] = defaultdict(list)
        for child, parent, triple in self._links(RDFS + "subClassOf" if self.is_ontology else _HIERARCHY[0]):
            # Reasoners state that each class is its own subclass.
            if child != parent or not self.is_ontology:
                edges[child, parent].append(triple)
        for parent, child, triple in self._links(_HIERARCHY[1]):
            edges[child, parent].append(triple)
        parents: dict[str, list[str]] = {uri: [] for uri in self.concepts}
        for (child, parent), parts in edges.items():
            parents[child].append(parent)
            self._note(child, "parent", parent, parts)
        return parents

    def _related(self) -> dict[str, set[str]]:
        related: dict[str, set[str]] = defaultdict(set)
        stated = {
            (one, other): triple for one, other, triple in self._links(SKOS + "related") if one != other
        }
        for (one, other), triple in stated.items():
            related[one].add(other)
            related[other].add(one)
            self._note(one, "related", other, [triple])
            if (other, one) not in stated:
                self._note(other, "related", one, [])
        return related

    def _deprecations(self) -> Iterator[tuple[str, list[str]]]:
        for triple in self._by_predicate[OWL + "deprecated"]:
            uri, _, value = triple
            if uri in self.concepts and value[0].lower() in ("true", "1") and triple in self.unused:
                self._note(uri, "deprecated", None, [triple])
                links = [
                    (uri, p, o)
                    for p in (DCT + "isReplacedBy", _IAO + "0100001")
                    for o in self.objects(uri, p)
                ]
                heirs = {str(link[2]): link for link in links if link[2] in self.concepts and link[2] != uri}
                for heir, link in heirs.items():
                    self._note(uri, "replaced_by", heir, [link])
                yield uri, list(heirs)

    def _memberships(self) -> None:
        tops: dict[Term, list[Triple]] = defaultdict(list)
        for predicate, end in ((SKOS + "topConceptOf", 0), (SKOS + "hasTopConcept", 2)):
            for triple in self._by_predicate[predicate]:
                tops[triple[end]].append(triple)
        kinds = _CLASSES if self.is_ontology else (SKOS + "Concept",)
        for uri in self.concepts:
            parts: list[Triple] = [(uri, TYPE, kind) for kind in kinds if kind in self.objects(uri, TYPE)]
            parts += [
                (uri, SKOS + "inScheme", s)
                for s in self.objects(uri, SKOS + "inScheme")
                if isinstance(s, str)
            ]
            self._note(uri, "concept", None, parts)
            if not self.parents[uri]:
                self._note(uri, "root", None, tops[uri])


@cache
def _tag(language: str) -> str:
    """In the usual letter case, as in `pt-BR` and `zh-Hant`."""
    first, *rest = language.lower().split("-")
    return "-".join([first, *(p.upper() if len(p) == 2 else p.title() if len(p) == 4 else p for p in rest)])
