"""Telling a file's format from its name and content."""

import re
from collections import Counter

from taxotui.storage.formats import paths
from taxotui.storage.formats.headers import is_known
from taxotui.storage.formats.quoting import BULLET, QUOTED
from taxotui.storage.formats.source import Source

_SAMPLE = 100_000
# What is recognised only to be refused, by extension or by how the text starts.
_UNREAD = (
    ("a spreadsheet workbook", ".xlsx .xlsm .xls .ods .numbers", None),
    ("a binary file", ".parquet .zip .gz .pdf .doc .docx .duckdb .db .sqlite", None),
    ("RDF (SKOS or OWL)", ".ttl .rdf .owl .nt .n3 .nq .trig .skos .jsonld", r"@prefix\s|@base\s|PREFIX\s+\S*:|<\w+:\S+>\s+<"),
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
    if by_extension in ("csv", "tsv", "outline"):
        return by_extension
    if options.columns or _is_table(lines):
        return "tsv" if any("\t" in line for line in lines[:20]) else "csv"
    dialect = paths.dialect_of(sample)
    return "outline" if dialect == "paths" and _is_outline(lines) else dialect


def _is_table(lines: list[str]) -> bool:
    if any(sum(map(is_known, re.split(r"[,;\t|]", line))) > 1 for line in lines[:10]):
        return True
    cut_up = sum(bool(re.search(r"\S(\t|[,;]\S)", line.strip())) and ">" not in line for line in lines)
    return len(lines) > 1 and cut_up > 0.8 * len(lines)


def _is_outline(lines: list[str]) -> bool:
    """Whether more lines are nested by indentation than by starting with another line's first label."""
    indents = [len(line) - len(line.lstrip()) for line in lines]
    margin = min(indents, default=0)
    nested = sum(
        indent > margin or bool(BULLET.match(line.lstrip()))
        for indent, line in zip(indents, lines, strict=True)
    )
    heads = [QUOTED.sub("", line).partition(">") for line in lines]
    uses = Counter(head.strip() for head, _, _ in heads)
    return nested > sum(bool(separator) and uses[head.strip()] > 1 for head, separator, _ in heads)
