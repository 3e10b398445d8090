"""Finding a table's delimiter and header, below any title."""

import csv
import io
from collections import Counter
from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

_DELIMITERS = ",;\t|"
_SAMPLE_CHARACTERS, _SAMPLE_ROWS, _TITLE_ROWS = 200_000, 60, 20


class Layout(NamedTuple):
    delimiter: str
    header_line: int


def find_layout(text: str, is_expected: Callable[[str], bool], enough: int, usual_delimiter: str) -> Layout:
    """A row with `enough` expected names is the header. Failing that, the first well-filled row is."""
    delimiters = dict.fromkeys(usual_delimiter + _DELIMITERS)
    trials = (_try(text[:_SAMPLE_CHARACTERS], delimiter, is_expected, enough) for delimiter in delimiters)
    return max(trials, key=lambda trial: trial[0])[1]


def _try(
    sample: str, delimiter: str, is_expected: Callable[[str], bool], enough: int
) -> tuple[tuple[float, ...], Layout]:
    """The best layout with this delimiter, after a score of how well it fits."""
    reader = csv.reader(io.StringIO(sample), delimiter=delimiter, skipinitialspace=True)
    rows: list[list[str]] = []
    lines, line = [], 1
    for row in islice(reader, 10 * _SAMPLE_ROWS):
        if len(rows) < _SAMPLE_ROWS and "".join(row).strip():
            rows.append([cell.strip() for cell in row])
            lines.append(line)
        line = reader.line_num + 1
    if not rows:
        return (-1,), Layout(delimiter, 1)
    expected = [sum(map(is_expected, set(row))) for row in rows[:_TITLE_ROWS]]
    header = expected.index(max(expected)) if max(expected) >= enough else _first_filled(rows)
    width, body = len(rows[header]), rows[header + 1 :]
    agreement = sum(len(row) == width for row in body) / len(body) if body else 0.5
    score = (sum(map(is_expected, rows[header])), width > 1 and agreement >= 0.5, agreement, width)
    return score, Layout(delimiter, lines[header])


def _first_filled(rows: list[list[str]]) -> int:
    filled = [len(row) - row.count("") for row in rows]
    usual = max(Counter(filled).items(), key=lambda item: (item[1], item[0]))[0]
    # Remarks above the header are often comments, or pairs such as “Exported:, 2 May”.
    titles = [row[0].startswith("# ") or row[0].endswith(":") or row[0] == "sep=" for row in rows]
    return next((i for i, cells in enumerate(filled) if 2 * cells > usual and not titles[i]), 0)
