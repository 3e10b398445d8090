"""A taxonomy as SKOS, in the forms and with the other statements of the file that it came from."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import TextIO

from taxotui.models.errors import FileError
from taxotui.models.taxonomy.concept import TEXT_FIELDS, Concept
from taxotui.models.taxonomy.diff import OTHER_STATEMENTS
from taxotui.models.taxonomy.naming import DEFAULT_BASE, URI_BASE, uri_of
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.models.words import count
from taxotui.storage.formats.export import DETAILS, LINKS, Listing
from taxotui.storage.formats.rdf import syntax
from taxotui.storage.formats.rdf.forms import TRUE, Form, Style, filled
from taxotui.storage.formats.rdf.terms import OWN_KEY, OWN_RETIRED, PREFIXES, SKOS, TYPE, Triple, as_statement


def uris_of(taxonomy: Taxonomy, concepts: Iterable[Concept]) -> dict[str, str]:
    """By id. A base that the user set goes before the namespace of the file."""
    style, chosen = Style.of(taxonomy) or Style(), taxonomy.attributes.get(URI_BASE)
    base, known = chosen or style.namespace, style.uris
    if chosen:
        known = {name: uri for name, uri in known.items() if not uri.startswith(DEFAULT_BASE)}
    return {c.id: known.get(c.key or c.id) or uri_of(c, base) for c in concepts}


def write(taxonomy: Taxonomy, format: str, out: TextIO, language: str | None) -> list[str]:
    listing = Listing(taxonomy)
    concepts = listing.living + listing.retired
    uris = uris_of(taxonomy, concepts)
    owners = {uri: id for id, uri in uris.items()}
    if clash := next((id for id, uri in uris.items() if owners[uri] != id), None):
        names = " and ".join(f"“{taxonomy.label(id)}”" for id in (clash, owners[uris[clash]]))
        raise FileError(f"{names} would both be {uris[clash]}. Change the key of one.")
    others = syntax.parse_lines(taxonomy.attributes.get(OTHER_STATEMENTS, ()))
    if (style := Style.of(taxonomy)) is None:
        scheme = taxonomy.attributes.get(URI_BASE, DEFAULT_BASE).rstrip("/#:_-=")
        style, others = Style.with_scheme(scheme), [(scheme, TYPE, SKOS + "ConceptScheme")]
    # Concepts come depth first, which is how reading tells that their order means something.
    by_subject: dict[str, dict[Triple, None]] = defaultdict(dict, {uri: {} for uri in uris.values()})
    memberships: dict[str, Form] = {}
    for concept in concepts:
        uri, above = uris[concept.id], memberships.get(next(iter(concept.parents), ""))
        form = style.recorded(uri, "concept", "")
        inherited = above if above and style.recorded(uris[concept.parents[0]], "concept", "") else None
        if form is None:
            form = inherited or style.form(uri, "concept", "")
        memberships[concept.id] = form
        for triple in chain(filled(form, uri, ""), _statements(concept, taxonomy.language, style, uris)):
            by_subject[triple[0]][triple] = None
    for triple in others:
        by_subject[triple[0]][triple] = None
    taken = set(style.prefixes.values())
    prefixes = {name: start for name, start in PREFIXES.items() if start not in taken} | style.prefixes
    out.write(syntax.serialise(chain.from_iterable(by_subject.values()), format, prefixes))
    notes = listing.losses(DETAILS + LINKS, len(listing.retired))
    if unnamed := sum(uri.startswith(DEFAULT_BASE) for uri in owners):
        notes.append(
            f"URIs start with {DEFAULT_BASE} ({count(unnamed, 'concept')}). "
            "Before publishing, give them your own with `taxotui edit uri-base`."
        )
    return notes


def _statements(concept: Concept, main: str, style: Style, uris: Mapping[str, str]) -> Iterator[Triple]:
    uri = uris[concept.id]
    for kind, value in _facts(concept, main, uris):
        yield from filled(style.form(uri, kind, value), uri, value)
    if concept.key and concept.key != uri:
        yield uri, SKOS + "notation", (concept.key, OWN_KEY)
    if not concept.in_tree:
        yield uri, OWN_RETIRED, TRUE
    yield from ((uri, *as_statement(value)) for value in concept.properties)


def _facts(concept: Concept, main: str, uris: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    for language, *values in (concept.wording(None)._replace(language=main), *concept.translations):
        for name, value in zip(TEXT_FIELDS, values, strict=True):
            texts = [value] if isinstance(value, str) else value
            yield from ((f"{name}@{language}", text) for text in texts if text)
    yield from (("parent", uris[id]) for id in concept.parents)
    if concept.in_tree and not concept.parents:
        yield "root", ""
    yield from sorted(("related", uris[id]) for id in concept.related)
    if concept.deprecated:
        yield "deprecated", ""
    yield from (("replaced_by", uris[id]) for id in concept.replaced_by)
