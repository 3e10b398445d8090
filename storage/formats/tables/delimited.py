"""CSV and its kin."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from operator import itemgetter
from typing import TextIO

from taxotui.storage.formats.source import Source
from taxotui.storage.formats.tables.cells import Records, guarded, unguarded
from taxotui.storage.formats.tables.layout import Expected, find_layout

csv.field_size_limit(2**31 - 1)


def records(source: Source, blocks: Iterator[str], expected: Expected) -> Records:
    """`blocks` are the file's text, cut at line ends."""
    first = next(blocks, "")
    delimiter, start = find_layout(first, expected, "\t" if source.suffix in (".tsv", ".tab") else ",")
    edge, has_guards = re.escape(delimiter), False
    padded = re.compile(rf'(?<![^{edge}\n]) *("(?:[^"]++|"")*+") *(?![^{edge}\n])')

    def lines(block: str) -> Iterable[str]:
        nonlocal has_guards
        has_guards = has_guards or "'" in block
        # The strict reader, which notices unclosed quotes, objects to a space after a closed one.
        return io.StringIO(padded.sub(itemgetter(1), block) if '" ' in block else block)

    text = _outside_quotes(chain([first.split("\n", start - 1)[-1]], blocks))
    reader = csv.reader(
        chain.from_iterable(map(lines, text)), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    line = start
    try:
        for record in reader:
            if any(row := [cell.strip() for cell in record]):
                yield line, list(map(unguarded, row)) if has_guards and "'" in "".join(row) else row
            line = start + reader.line_num
    except csv.Error:
        message = 'a cell opens with a quote (") but does not end with one. Close it, and double any inside.'
        raise source.error(message, line) from None


def _outside_quotes(blocks: Iterator[str]) -> Iterator[str]:
    """Moves the end of a block that would cut a quoted cell."""
    rest = ""
    for block in blocks:
        text, rest = rest + block, ""
        end, quotes = len(text), text.count('"')
        while quotes % 2 and end > 0:
            start = text.rfind("\n", 0, end - 1) + 1
            quotes, end = quotes - text.count('"', start, end), start
        # A lone quote, as in 3/4", opens no cell, and must not hold back all that follows it.
        if 2 * end > len(text):
            text, rest = text[:end], text[end:]
        yield text
    yield rest


def write_table(
    out: TextIO, header: Sequence[str], rows: Iterable[Sequence[object]], delimiter: str = ","
) -> None:
    """Text that a spreadsheet would run or change gets a leading apostrophe, which reading drops."""
    writer = csv.writer(out, delimiter=delimiter, lineterminator="\n")
    writer.writerows(map(guarded, row) for row in chain([header], rows))
