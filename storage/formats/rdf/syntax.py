"""Turtle, RDF/XML, N-Triples and JSON-LD, to triples and back. Nothing is ever fetched."""

import hashlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

import pyoxigraph as ox

from taxotui.models.errors import FileError
from taxotui.storage.files import LARGEST_FILE, read_text
from taxotui.storage.formats.rdf.terms import STRING, XSD, Term, Triple, is_blank
from taxotui.storage.formats.source import Source

_SYNTAXES = {
    "turtle": ox.RdfFormat.TURTLE,
    "rdfxml": ox.RdfFormat.RDF_XML,
    "ntriples": ox.RdfFormat.N_TRIPLES,
    "jsonld": ox.RdfFormat.JSON_LD,
}
# For relative IRIs. The file's own path would make keys differ from one release to the next.
_BASE = "file:///"
_MARK = "zq7x"
_DISGUISED = f"urn:{_MARK}:xsd#"
_CASED_TAG = re.compile(r'"@([a-z-]*[A-Z][\w-]*)(?= \.$)', re.MULTILINE)
_DECLARED_ENCODING = re.compile(r"""(<\?xml[^>]*?)\s+encoding\s*=\s*["']([\w.:-]+)["']""")
_ENTITY = re.compile(r"""<!ENTITY\s+([^\s%]+)\s+(["'])(.*?)\2""", re.DOTALL)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_IN_LITERAL = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r"})
_NOT_IN_IRI = re.compile(r'[\x00-\x20<>"{}|^`\\]')


class Graph(NamedTuple):
    triples: list[Triple]
    """Distinct, and in the file's order."""
    prefixes: dict[str, str]
    named_graphs: bool = False


def parse(source: Source, format: str) -> Graph:
    text = _xml(source) if format == "rdfxml" else source.text
    try:
        graph = _graph(text, _SYNTAXES[format])
    except (SyntaxError, ValueError) as error:
        cause = re.sub(r"^Parser error (at|between)[^:]*: ", "", getattr(error, "msg", None) or str(error))
        if "LoadDocumentCallback" in cause:
            cause = "its @context lies in another document, which taxotui never fetches"
        line = getattr(error, "lineno", None)
        raise source.error(f"this cannot be read as {format}: {cause[:200].rstrip('.')}.", line) from None
    return graph._replace(triples=_with_lasting_names(graph.triples))


def parse_lines(lines: Iterable[str]) -> list[Triple]:
    """The reverse of `line`. Blank nodes keep their names."""
    return _graph("\n".join(lines), ox.RdfFormat.N_TRIPLES).triples


def _graph(text: str, syntax: ox.RdfFormat) -> Graph:
    """The parser would drop `^^xsd:string` and put language tags in lower case. Both are kept as written."""

    @cache
    def tag(language: str) -> str:
        spelt = re.search(rf"""["'@]({re.escape(language)})(?![\w-])""", text, re.IGNORECASE)
        return f"@{spelt[1] if spelt and '-' in language else language}"

    def plain(term: object) -> Term:
        if isinstance(term, ox.NamedNode):
            return term.value.replace(_DISGUISED, XSD)
        if isinstance(term, ox.BlankNode):
            return f"_:{term.value}"
        if not isinstance(term, ox.Literal):
            raise ValueError("statements about statements are not supported")
        mark = tag(term.language) if term.language else term.datatype.value
        return term.value.replace(_DISGUISED, XSD), "" if mark == STRING else mark.replace(_DISGUISED, XSD)

    # Published files hold the odd IRI with a space, which is no reason to refuse them.
    parser = ox.parse(text.replace(XSD, _DISGUISED), syntax, base_iri=_BASE, lenient=True)
    quads = list(parser)
    triples = dict.fromkeys((str(plain(q.subject)), q.predicate.value, plain(q.object)) for q in quads)
    named = syntax == ox.RdfFormat.JSON_LD and any(q.graph_name != ox.DefaultGraph() for q in quads)
    prefixes = {name: start.replace(_DISGUISED, XSD) for name, start in sorted(parser.prefixes.items())}
    return Graph(list(triples), prefixes, named)


def _with_lasting_names(triples: list[Triple]) -> list[Triple]:
    """A blank node is named after what is said of it, so that reading a graph again changes nothing."""
    about: dict[Term, list[str]] = defaultdict(list)
    for triple in triples:
        if is_blank(triple[0]) or is_blank(triple[2]):
            for end in filter(is_blank, triple[::2]):
                about[end].append(str(["_" if is_blank(term) else term for term in triple]))
    names: dict[Term, str] = {}
    uses = Counter[str]()
    for node, said in about.items():
        uses[name := hashlib.sha1("".join(sorted(said)).encode()).hexdigest()[:12]] += 1
        names[node] = f"_:b{name}n{uses[name]}"
    return [(names.get(s, s), p, names.get(o, o)) for s, p, o in triples] if names else triples


def _xml(source: Source) -> str:
    """Without its declared encoding, now that it is text."""
    text = source.text
    declared = _DECLARED_ENCODING.match(text)
    if declared and not source.options.encoding and not declared[2].lower().startswith("utf"):
        text = read_text(source.path, declared[2])
    sizes: dict[str, int] = {}
    for name, _, value in _ENTITY.findall(text):
        sizes[name] = len(value) + sum(sizes.get(inner, 0) for inner in re.findall(r"&([^;&]+);", value))
        if sizes[name] * max(1000, text.count(f"&{name};")) > LARGEST_FILE:
            raise source.error(f"the entity “{name}” expands beyond the limit on size.")
    return _DECLARED_ENCODING.sub(r"\1", text, count=1) if declared else text


def line(triple: Triple) -> str:
    """In N-Triples."""
    return f"{_spelt(triple[0])} {_spelt(triple[1])} {_spelt(triple[2])} ."


def _spelt(term: Term) -> str:
    if isinstance(term, str):
        return term if term.startswith("_:") else f"<{_NOT_IN_IRI.sub(lambda m: f'%{ord(m[0]):02X}', term)}>"
    text, mark = term
    return f'"{text.translate(_IN_LITERAL)}"' + (mark if mark[:1] in ("", "@") else f"^^{_spelt(mark)}")


def serialise(triples: Iterable[Triple], format: str, prefixes: Mapping[str, str]) -> str:
    text = "".join(f"{line(triple)}\n" for triple in triples)
    if format == "ntriples":
        return text
    if format == "rdfxml" and (found := _NOT_IN_XML.search(text)):
        raise FileError(
            f"XML cannot hold the character {found[0]!a}. `taxotui check` finds it; or write Turtle."
        )
    used = {name: start for name, start in prefixes.items() if start in text}
    # The same two spellings, in disguises that the serialiser leaves alone.
    tags = {tag: f"{tag.lower()}-x-{_MARK}{n}" for n, tag in enumerate(sorted(set(_CASED_TAG.findall(text))))}
    text = _CASED_TAG.sub(lambda m: f'"@{tags[m[1]]}', text).replace(
        f'"^^<{STRING}> .', f'"^^<{STRING}{_MARK}> .'
    )
    quads = ox.parse(text, ox.RdfFormat.N_TRIPLES, lenient=True)
    written = (ox.serialize(quads, format=_SYNTAXES[format], prefixes=used) or b"").decode()
    for tag, disguise in (*reversed(tags.items()), ("string", f"string{_MARK}")):
        written = written.replace(disguise, tag)
    if format == "jsonld":
        written = json.dumps(json.loads(written), ensure_ascii=False, indent=1)
    # An XML parser would read a bare carriage return as a line feed.
    return (written.replace("\r", "&#13;") if format == "rdfxml" else written).rstrip("\n") + "\n"
