"""What the speed benchmarks work on: made-up taxonomies of any size, in a scratch folder."""

import csv
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.terminal import TAXOTUI

_SYLLABLES = [first + vowel for first in "bdfgklmnprstvz" for vowel in "aeiou"]
# A child inherits its parent's peak memory, so a small process starts it.
_MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(status, time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:6.2f} s {self.megabytes:5.0f} MB"


@contextmanager
def private_folder() -> Iterator[Path]:
    """The user's own settings and workspace play no part."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update({f"XDG_{name}_HOME": folder for name in ("CONFIG", "DATA", "STATE")})
        yield Path(folder)


def made_up(folder: Path, size: int) -> Path:
    """Keys are 1 to `size`. Most parents have about ten children, and a few have hundreds."""
    rng, path = random.Random(size), folder / f"made-up-{size}.csv"
    with path.open("w", newline="", encoding="utf-8") as out:
        rows = csv.writer(out)
        rows.writerow(["id", "parent", "label"])
        for key in range(1, size + 1):
            words = ("".join(rng.choices(_SYLLABLES, k=rng.randint(2, 4))) for _ in range(2))
            parent = rng.randint(key // 12 + 1, key // 8 + 1) if rng.random() < 0.98 else rng.randint(1, 20)
            rows.writerow([key, min(parent, key - 1) if key > 10 else "", " ".join(words).capitalize()])
    return path


def cost(*command: object, rounds: int = 1) -> Cost:
    """Of a whole process; the median of the rounds."""
    found = []
    for _ in range(rounds):
        done = subprocess.run(
            [sys.executable, "-c", _MEASURE, *map(str, command)], capture_output=True, text=True
        )
        status, seconds, kilobytes = done.stdout.split()
        assert status in ("0", "3"), done.stderr
        found.append(Cost(float(seconds), int(kilobytes) / 1024))
    return Cost(*map(median, zip(*found, strict=True)))


def imported(file: Path, folder: Path) -> tuple[Path, Cost]:
    """A new workspace that holds the file."""
    database = Path(tempfile.mkdtemp(dir=folder)) / "workspace.duckdb"
    return database, cost(*TAXOTUI, "--db", database, "import", file, "--name", "bench")
