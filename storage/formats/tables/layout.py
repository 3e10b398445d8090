"""Finding a table's delimiter and header, below any title."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

_DELIMITERS = ",;\t|"
_SAMPLE_CHARACTERS, _TITLE_ROWS = 200_000, 20
SAMPLE_ROWS = 60


class Expected(NamedTuple):
    """What the reader knows of the header."""

    knows: Callable[[str], bool]
    enough: int = 2
    """A row with this many known names is the header. Failing that, the first well-filled row is."""

    def count(self, row: Sequence[str]) -> int:
        return sum(map(self.knows, set(row)))

    def header(self, rows: Sequence[Sequence[str]]) -> int:
        """Its place among the first rows that are not blank."""
        counts = list(map(self.count, rows[:_TITLE_ROWS]))
        return counts.index(max(counts)) if max(counts) >= self.enough else _first_filled(rows)


class Layout(NamedTuple):
    delimiter: str
    header_line: int


def find_layout(text: str, expected: Expected, usual_delimiter: str) -> Layout:
    delimiters = dict.fromkeys(usual_delimiter + _DELIMITERS)
    trials = (_try(text[:_SAMPLE_CHARACTERS], delimiter, expected) for delimiter in delimiters)
    return max(trials, key=lambda trial: trial[0])[1]


def _try(sample: str, delimiter: str, expected: Expected) -> tuple[tuple[float, ...], Layout]:
    """The best layout with this delimiter, after a score of how well it fits."""
    reader = csv.reader(io.StringIO(sample), delimiter=delimiter, skipinitialspace=True)
    rows: list[list[str]] = []
    lines, line = [], 1
    for row in islice(reader, 10 * SAMPLE_ROWS):
        if len(rows) < SAMPLE_ROWS and "".join(row).strip():
            rows.append([cell.strip() for cell in row])
            lines.append(line)
        line = reader.line_num + 1
    if not rows:
        return (-1,), Layout(delimiter, 1)
    header = expected.header(rows)
    width, body = len(rows[header]), rows[header + 1 :]
    agreement = sum(len(row) == width for row in body) / len(body) if body else 0.5
    score = (expected.count(rows[header]), width > 1 and agreement >= 0.5, agreement, width)
    return score, Layout(delimiter, lines[header])


def _first_filled(rows: Sequence[Sequence[str]]) -> int:
    filled = [len(row) - row.count("") for row in rows]
    usual = max(Counter(filled).items(), key=lambda item: (item[1], item[0]))[0]
    # Remarks above the header are often comments, or pairs such as “Exported:, 2 May”.
    titles = [row[0].startswith("# ") or row[0].endswith(":") or row[0] == "sep=" for row in rows]
    return next((i for i, cells in enumerate(filled) if 2 * cells > usual and not titles[i]), 0)
