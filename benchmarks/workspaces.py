"""What the speed benchmarks work on: made-up taxonomies of any size, in a scratch folder."""

import csv
import os
import random
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.terminal import TAXOTUI

_SYLLABLES = [first + vowel for first in "bdfgklmnprstvz" for vowel in "aeiou"]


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
        started = time.perf_counter()
        with tempfile.TemporaryFile() as errors:
            process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=errors)
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            errors.seek(0)
            assert process.returncode in (0, 3), errors.read().decode()
        found.append(Cost(time.perf_counter() - started, usage.ru_maxrss / 1024))
    return Cost(*map(median, zip(*found, strict=True)))


def imported(file: Path, folder: Path) -> tuple[Path, Cost]:
    """A new workspace that holds the file."""
    database = Path(tempfile.mkdtemp(dir=folder)) / "workspace.duckdb"
    return database, cost(*TAXOTUI, "--db", database, "import", file, "--name", "bench")
