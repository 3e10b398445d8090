"""The table of formats, and the two functions that reach them all."""

from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TextIO, cast

from taxotui.models.errors import FileError
from taxotui.storage.formats.source import WORKBOOKS, ReadOptions, Source

if TYPE_CHECKING:
    from taxotui.models.taxonomy.taxonomy import Taxonomy
    from taxotui.storage.formats.document import Document


class Codec(Protocol):
    """What a format's module defines. It is told the format's name, as one module may serve close kin."""

    def read(self, source: Source, format: str) -> "Document": ...

    def write(self, taxonomy: "Taxonomy", format: str, out: TextIO, language: str | None) -> list[str]: ...


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    extension: str
    """With its dot."""
    module: str
    other_extensions: tuple[str, ...] = ()
    writable: bool = True

    def codec(self) -> Codec:
        return cast(Codec, import_module(f"{__package__}.{self.module}"))


# An extension belongs to the first format that lists it.
FORMATS = {
    format.name: format
    for format in (
        Format("jsonl", "JSON Lines (lossless)", ".jsonl", "jsonl", (".ndjson",)),
        Format("csv", "CSV with keys and parents", ".csv", "sheet"),
        Format("tsv", "TSV with keys and parents", ".tsv", "sheet", (".tab",)),
        Format("xlsx", "Excel workbook with keys and parents", ".xlsx", "sheet", WORKBOOKS),
        Format("parquet", "Parquet with keys and parents", ".parquet", "sheet"),
        Format("levels", "CSV with level columns", ".csv", "levels"),
        Format("paths", "Path list", ".txt", "paths"),
        Format("google", "Google's path list", ".txt", "paths"),
        Format("shopify", "Shopify's path list", ".txt", "paths"),
        Format("outline", "Indented outline", ".txt", "outline"),
        Format("markdown", "Markdown list", ".md", "outline", (".markdown",)),
        Format("numbered", "Outline numbered 1, 1.1, 1.2", ".txt", "numbered", writable=False),
        Format("json", "Nested JSON", ".json", "nested"),
        Format("turtle", "SKOS in Turtle", ".ttl", "rdf", (".n3",)),
        Format("rdfxml", "SKOS in RDF/XML", ".rdf", "rdf", (".owl", ".xml", ".skos")),
        Format("ntriples", "SKOS in N-Triples", ".nt", "rdf"),
        Format("jsonld", "SKOS in JSON-LD", ".jsonld", "rdf"),
        Format("obo", "OBO ontology", ".obo", "obo", writable=False),
    )
}
_ALIASES = {
    **dict.fromkeys(("ttl", "skos"), "turtle"),
    **dict.fromkeys(("rdf", "xml", "rdf/xml", "rdf-xml"), "rdfxml"),
    **dict.fromkeys(("nt", "n-triples"), "ntriples"),
    "json-ld": "jsonld",
    "md": "markdown",
}


def format_for(path: Path) -> str | None:
    """The format that a file name's extension stands for."""
    suffix = path.suffix.lower()
    return next((f.name for f in FORMATS.values() if suffix in (f.extension, *f.other_extensions)), None)


def read_taxonomy(path: Path, options: ReadOptions = ReadOptions()) -> "Document":  # noqa: B008
    from taxotui.models.taxonomy.editing import check_language
    from taxotui.storage.formats.detect import detect_format

    language = {"language": check_language(options.language)} if options.language else {}
    source = Source(path, options)
    format = _named(options.format or detect_format(source, format_for(path)))
    document = format.codec().read(source, format.name)
    if not document.concepts:
        raise source.error("the file lists no concepts. Check that it is the right file.")
    return replace(document, attributes={**language, **document.attributes})


def write_taxonomy(taxonomy: "Taxonomy", format: str, out: TextIO, language: str | None = None) -> list[str]:
    """Returns notes on what the format cannot hold. `language` is for the formats that hold only one."""
    if not (chosen := _named(format)).writable:
        raise FileError(f"taxotui reads {chosen.name} but does not write it. Choose turtle or jsonl instead.")
    return chosen.codec().write(taxonomy, chosen.name, out, language)


def _named(name: str) -> Format:
    known = _ALIASES.get(name.lower(), name.lower())
    if known not in FORMATS:
        raise FileError(f"There is no format “{name}”. Choose one of {', '.join(FORMATS)}.")
    return FORMATS[known]
