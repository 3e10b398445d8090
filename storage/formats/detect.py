"""Telling a file's format from its name and content."""

import re
from collections import Counter

from taxotui.storage.formats import paths
from taxotui.storage.formats.headers import is_known
from taxotui.storage.formats.numbered import is_numbered
from taxotui.storage.formats.outline import split_indent
from taxotui.storage.formats.quoting import BULLET, QUOTED
from taxotui.storage.formats.source import Source

_SAMPLE = 100_000
_TURTLE = re.compile(r"@prefix\s|@base\s|(?i:PREFIX\s+\S*:\s*<|BASE\s+<)|(<[\w+.-]+:\S*>|_:\w+)\s+(<|a\s)")
_XML = re.compile(r"<[?!]|<[\w:]+(\s+[\w:]+=|>\s*<)")
_OBO = re.compile(r"format-version:|\[Term\]\s*\nid:")
_JSON = re.compile(r'\{\s*"[^\n]*"\s*:|\[\s*[{"]')
_JSON_ROW = re.compile(
    r'\{(?=[^\n]*"id"\s*:)(?![^\n]*:\s*\[\{[^\n]*"id")(?![^\n]*"children")[^\n]*\}[ \t]*(\n|$)'
)
_JSON_LD = re.compile(r'(?<!\\)"@(context|graph|id)"\s*:')
_UNREAD = {
    "an archive or a document": ".zip .gz .pdf .doc .docx .numbers",
    "a database": ".duckdb .db .sqlite",
    "RDF with named graphs": ".nq .trig",
    "OWL in a syntax that is not RDF": ".ofn .omn .owx",
    "YAML or TOML": ".yaml .yml .toml",
}


def detect_format(source: Source, by_extension: str | None) -> str:
    """`by_extension` is what the file's name suggests."""
    options = source.options
    if by_extension in ("xlsx", "parquet", "obo", "jsonl", "jsonld", "ntriples"):
        return by_extension
    if kind := next((kind for kind, suffixes in _UNREAD.items() if source.suffix in suffixes.split()), None):
        raise source.error(f"this is {kind}, which taxotui does not read. Save it as CSV or Turtle.")
    sample = source.text[:_SAMPLE]
    lines = [line for line in sample.split("\n") if line.strip() and not line.lstrip().startswith("#")]
    if found := _by_syntax(source, "\n".join(lines).lstrip(), by_extension):
        return found
    if options.separator and not options.columns:
        return paths.dialect_of(sample)
    if by_extension in ("csv", "tsv"):
        return by_extension
    has_header = options.columns or any(sum(map(is_known, re.split(r"[,;\t|]", x))) > 1 for x in lines[:10])
    if not has_header and is_numbered(sample) and not paths.declared_dialect(sample):
        return "numbered"
    if has_header or _is_cut_up(lines):
        return "tsv" if any("\t" in line for line in lines[:20]) else "csv"
    return "outline" if _is_outline(lines, by_extension == "markdown") else paths.dialect_of(sample)


def _by_syntax(source: Source, start: str, by_extension: str | None) -> str | None:
    if _TURTLE.match(start):
        return "turtle"
    if _XML.match(start):
        if "22-rdf-syntax-ns" not in start or re.search(r"<Ontology\s", start):
            raise source.error("this is XML or HTML, but not RDF/XML. Save it as CSV, Turtle or RDF/XML.")
        return "rdfxml"
    if _OBO.match(start):
        return "obo"
    if _JSON.match(start) or by_extension == "json":
        return "jsonld" if _JSON_LD.search(start) else "jsonl" if _JSON_ROW.match(start) else "json"
    return by_extension if by_extension in ("turtle", "rdfxml") else None


def _is_cut_up(lines: list[str]) -> bool:
    bare = [
        line.strip() for line in lines if ">" not in line and not (line[0].isspace() or BULLET.match(line))
    ]
    cut_up = sum(bool(re.search(r"\S(\t|[,;]\S)", line)) for line in bare)
    return len(lines) > 1 and cut_up > 0.8 * len(lines)


def _is_outline(lines: list[str], is_markdown: bool) -> bool:
    """Weighs indentation against paths, since labels may hold a “>” and path lists have stray spaces."""
    parts = [split_indent(line) for line in lines]
    margin = min((indent for indent, _ in parts), default=0)
    nested = sum(indent > margin or bool(BULLET.match(text)) for indent, text in parts)
    heads = [QUOTED.sub("", text).partition(">") for _, text in parts if not text.startswith("{")]
    uses = Counter(head.strip() for head, _, _ in heads)
    continuing = sum(bool(separator) and uses[head.strip()] > 1 for head, separator, _ in heads)
    mostly_paths = 2 * sum(bool(separator) for _, separator, _ in heads) > len(lines)
    return not mostly_paths and (is_markdown or nested > continuing)
