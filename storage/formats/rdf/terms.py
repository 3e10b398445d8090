"""RDF terms as plain values, and the names under which they are kept in a concept's properties."""

from functools import cache
from urllib.parse import quote, unquote

from taxotui.models.taxonomy.concept import Property
from taxotui.models.taxonomy.naming import DEFAULT_BASE, is_uri

Literal = tuple[str, str]
"""The text, and its mark: blank, `@` and a language, or a datatype."""
Term = str | Literal
"""A string is an IRI, or a blank node if it starts with `_:`."""
Triple = tuple[str, str, Term]

PREFIXES = {
    "rdf": (RDF := "http://www.w3.org/1999/02/22-rdf-syntax-ns#"),
    "rdfs": (RDFS := "http://www.w3.org/2000/01/rdf-schema#"),
    "owl": (OWL := "http://www.w3.org/2002/07/owl#"),
    "xsd": (XSD := "http://www.w3.org/2001/XMLSchema#"),
    "skos": (SKOS := "http://www.w3.org/2004/02/skos/core#"),
    "skosxl": (XL := "http://www.w3.org/2008/05/skos-xl#"),
    "dct": (DCT := "http://purl.org/dc/terms/"),
    "dc": "http://purl.org/dc/elements/1.1/",
    "foaf": "http://xmlns.com/foaf/0.1/",
    "oboInOwl": (OBO := "http://www.geneontology.org/formats/oboInOwl#"),
}
TYPE, STRING = RDF + "type", XSD + "string"
OWN_KEY, OWN_RETIRED = DEFAULT_BASE + "key", DEFAULT_BASE + "retired"
"""The datatype of a notation that is a key, and the mark of a concept outside the hierarchy."""
_OWN_NAME = DEFAULT_BASE + "property:"
_LINK = "iri"


def is_blank(term: Term) -> bool:
    return isinstance(term, str) and term.startswith("_:")


def as_property(predicate: str, value: Term) -> Property:
    if isinstance(value, str):
        return Property(_shortened(predicate), value, _LINK)
    return Property(_shortened(predicate), value[0], _shortened(value[1]))


def as_statement(value: Property) -> tuple[str, Term]:
    name, text, datatype = value
    if datatype == _LINK:
        return _expanded(name), text if ":" in text.partition(" ")[0] else (text, "")
    return _expanded(name), (text, datatype if datatype[:1] in ("", "@") else _expanded(datatype))


@cache
def _shortened(iri: str) -> str:
    if iri.startswith(_OWN_NAME):
        return unquote(iri.removeprefix(_OWN_NAME).removeprefix("_").replace(".", "%"))
    return next(
        (f"{name}:{iri[len(start) :]}" for name, start in PREFIXES.items() if iri.startswith(start)), iri
    )


@cache
def _expanded(name: str) -> str:
    prefix, colon, rest = name.partition(":")
    iri = PREFIXES[prefix] + rest if colon and prefix in PREFIXES else name
    if is_uri(iri):
        return iri
    # RDF/XML needs a predicate to end in an XML name, which can hold a dot but no percent sign.
    local = quote(name, safe="").replace(".", "%2E").replace("~", "%7E").replace("%", ".")
    return _OWN_NAME + (local if local[0].isalpha() else f"_{local}")
