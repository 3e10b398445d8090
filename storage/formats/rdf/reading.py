"""From a graph to concepts. Each statement becomes a fact in some form, a property, or is kept as it is."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from urllib.parse import unquote

from taxotui.models.taxonomy.concept import TEXT_FIELDS, Concept, Wording, new_ids
from taxotui.models.taxonomy.diff import OTHER_STATEMENTS
from taxotui.models.taxonomy.fields import Field
from taxotui.models.taxonomy.naming import DEFAULT_BASE, uri_of
from taxotui.models.taxonomy.reimport import Coverage
from taxotui.models.words import count
from taxotui.storage.formats.builder import by_label, check_sound, in_order, index_keys
from taxotui.storage.formats.document import Document
from taxotui.storage.formats.rdf import syntax
from taxotui.storage.formats.rdf.facts import Facts
from taxotui.storage.formats.rdf.forms import ATTRIBUTE, Style
from taxotui.storage.formats.rdf.terms import OWN_KEY, OWN_RETIRED, SKOS, as_property, is_blank
from taxotui.storage.formats.source import Source

_OWN_ID = re.compile(r"(?<![^/#:_=-])c[0-9a-f]{20}$")


def read(source: Source, format: str) -> Document:
    graph = syntax.parse(source, format)
    facts = Facts(graph.triples, source.options.language)
    if not facts.concepts:
        raise source.error(
            "the file has no SKOS concepts and no OWL classes. Check that it is the right file."
        )
    keys = {uri: _own_key(facts, uri) for uri in facts.concepts}
    own = {uri: match[0] for uri in facts.concepts if (match := _OWN_ID.search(uri))}
    own = own if len(set(own.values())) == len(own) else {}
    ids = dict(zip(facts.concepts, new_ids(len(keys)), strict=True)) | own
    retired = {uri for uri in ids if _is_retired(facts, uri)}
    concepts = [_concept(facts, uri, ids, keys[uri] or (None if uri in own else uri)) for uri in ids]
    ordered = _is_depth_first(concepts)
    concepts = in_order(concepts, lambda _: 0) if ordered else by_label(concepts)
    concepts = [
        c._replace(positions=()) if uri in retired else c for uri, c in zip(ids, concepts, strict=True)
    ]
    index_keys(source, [concept.key for concept in concepts], lambda _: 0)
    check_sound(source, concepts, lambda _: 0)
    notes = ["The file's named graphs were read as one."] * graph.named_graphs
    if outside := sum(bool(concept.values("skos:broader")) for concept in concepts):
        notes.append(f"Parents outside the file were kept as properties ({count(outside, 'concept')}).")
    attributes: dict[str, object] = {"language": facts.language} if facts.language else {}
    if facts.is_ontology:
        notes.append(
            f"Only the named classes were read, and not {count(len(facts.unused), 'other statement')}."
        )
    else:
        attributes[ATTRIBUTE] = _style(facts, graph, dict(zip(ids, concepts, strict=True))).to_record()
        attributes[OTHER_STATEMENTS] = list(map(syntax.line, facts.unused))
    # A listing cannot also give a concept's rank under its further parents.
    ordered = ordered and not any(concept.parents[1:] for concept in concepts)
    coverage = Coverage(frozenset(_fields(concepts)), all_parents=True, deprecation=True, order=ordered)
    return Document(format, concepts, coverage, attributes, frozenset(own.values()), notes=notes)


def _own_key(facts: Facts, uri: str) -> str | None:
    """The key of a concept that taxotui exported under a URI that is not its key."""
    for value in facts.objects(uri, SKOS + "notation"):
        if not isinstance(value, str) and value[1] == OWN_KEY:
            facts.use((uri, SKOS + "notation", value))
            return value[0]
    return None


def _is_retired(facts: Facts, uri: str) -> bool:
    marks = facts.objects(uri, OWN_RETIRED)
    if not marks or uri not in facts.deprecated or facts.parents[uri] or uri in facts.inner:
        return False
    facts.use((uri, OWN_RETIRED, marks[0]))
    return True


def _concept(facts: Facts, uri: str, ids: dict[str, str], key: str | None) -> Concept:
    wordings = facts.wordings(uri)
    main = wordings.pop(facts.language, Wording(""))
    if facts.is_ontology and not (main.label or any(wording.label for wording in wordings.values())):
        main = main._replace(label=unquote(re.split("[/#]", uri.rstrip("/#"))[-1]) or uri)
    properties = [as_property(predicate, value) for predicate, value in facts.rest(uri)]
    return Concept(
        ids[uri],
        main.label,
        tuple([ids[parent] for parent in facts.parents[uri]]),
        key=key,
        definition=main.definition,
        scope_note=main.scope_note,
        synonyms=main.synonyms,
        translations=tuple(sorted(wordings.values())),
        related=tuple(sorted(ids[other] for other in facts.related[uri])),
        properties=tuple(sorted(properties, key=lambda value: (value.name, value.datatype))),
        deprecated=uri in facts.deprecated,
        replaced_by=tuple(ids[other] for other in facts.deprecated.get(uri, ())),
    )


def _is_depth_first(concepts: Sequence[Concept]) -> bool:
    """RDF has no order. But a file that lists its concepts as a tree was put so on purpose."""
    trail: list[str] = []
    for concept in concepts:
        while trail and trail[-1] not in concept.parents[:1]:
            trail.pop()
        if concept.parents and not trail:
            return False
        trail.append(concept.id)
    return True


def _style(facts: Facts, graph: syntax.Graph, concepts: dict[str, Concept]) -> Style:
    named = [uri for uri in concepts if not is_blank(uri)]
    spaces = Counter(re.sub(r"[^/#:]*$", "", uri) for uri in named)
    namespace = spaces.most_common(1)[0][0] if spaces else DEFAULT_BASE
    style = Style(graph.prefixes, "" if namespace == DEFAULT_BASE else namespace)
    style.uris = {c.key or c.id: uri for uri, c in concepts.items() if uri_of(c, style.namespace) != uri}
    style.learn(facts.found)
    return style


def _fields(concepts: Sequence[Concept]) -> Iterator[Field]:
    languages = {wording.language for concept in concepts for wording in concept.translations}
    yield from (Field(name, language) for name in TEXT_FIELDS for language in (None, *languages))
    yield from (Field("key"), Field("related"))
    yield from (Field("property", value.name) for concept in concepts for value in concept.properties)
