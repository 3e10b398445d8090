"""Telling a file's format from its name and content."""

import re
from collections import Counter

from taxotui.storage.formats import paths
from taxotui.storage.formats.headers import is_known
from taxotui.storage.formats.outline import split_indent
from taxotui.storage.formats.quoting import BULLET, DOTTED_NUMBER, QUOTED
from taxotui.storage.formats.source import Source

_SAMPLE = 100_000
_TURTLE = r"@prefix\s|@base\s|PREFIX\s+\S*:|<\w+:\S+>\s+<"
# What is recognised only to be refused, by extension or by how the text starts.
_UNREAD = (
    ("a spreadsheet workbook", ".xlsx .xlsm .xls .ods .numbers", None),
    ("a binary file", ".parquet .zip .gz .pdf .doc .docx .duckdb .db .sqlite", None),
    ("RDF (SKOS or OWL)", ".ttl .rdf .owl .nt .n3 .nq .trig .skos .jsonld", _TURTLE),
    ("XML or HTML", ".xml .html .htm .opml .mm", r"<[?!]|<[\w:]+(\s+[\w:]+=|>\s*<)"),
    ("an OBO ontology", ".obo", r"format-version:|\[Term\]"),
    ("YAML or TOML", ".yaml .yml .toml", None),
    ("JSON", ".json", r'\{\s*"[^\n]*":|\[\s*[{"]'),
)  # fmt: skip
_JSON_ROW = re.compile(r'\{(?=[^\n]*"id"\s*:)(?![^\n]*"children"\s*:\s*\[)[^\n]*\}[ \t]*(\n|$)')


def detect_format(source: Source, by_extension: str | None) -> str:
    """`by_extension` is what the file's name suggests."""
    suffix, options = source.path.suffix.lower(), source.options
    kind = next((kind for kind, suffixes, _ in _UNREAD if suffix in suffixes.split()), None)
    if kind in (None, "JSON"):
        sample = source.text[:_SAMPLE]
        lines = [line for line in sample.split("\n") if line.strip() and not line.lstrip().startswith("#")]
        start = "\n".join(lines).lstrip()
        if by_extension == "jsonl" or _JSON_ROW.match(source.text.lstrip()):
            return "jsonl"
        kind = kind or next(
            (kind for kind, _, opening in _UNREAD if opening and re.match(opening, start)), None
        )
    if kind:
        raise source.error(
            f"this is {kind}, which taxotui does not read. Save it as CSV, a path list or an outline."
        )
    if options.separator and not options.columns:
        return paths.dialect_of(sample)
    if by_extension in ("csv", "tsv"):
        return by_extension
    if options.columns or _is_table(lines):
        return "tsv" if any("\t" in line for line in lines[:20]) else "csv"
    if _is_numbered(lines):
        raise source.error(
            "the hierarchy seems to lie in numbers such as 1.2, which taxotui does not read. "
            "Indent the lines, or give --format paths for a flat list."
        )
    return "outline" if _is_outline(lines, by_extension == "outline") else paths.dialect_of(sample)


def _is_table(lines: list[str]) -> bool:
    if any(sum(map(is_known, re.split(r"[,;\t|]", line))) > 1 for line in lines[:10]):
        return True
    bare = [
        line.strip() for line in lines if ">" not in line and not (line[0].isspace() or BULLET.match(line))
    ]
    cut_up = sum(bool(re.search(r"\S(\t|[,;]\S)", line)) for line in bare)
    return len(lines) > 1 and cut_up > 0.8 * len(lines)


def _is_numbered(lines: list[str]) -> bool:
    flush = not any(split_indent(line)[0] for line in lines)
    return (
        flush
        and 2 * sum(bool(DOTTED_NUMBER.match(line)) and ">" not in line for line in lines) >= len(lines) > 1
    )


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
