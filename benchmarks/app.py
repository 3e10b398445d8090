"""The app in a pseudo-terminal: the time from a key to what it draws."""

import random
from pathlib import Path
from statistics import median, quantiles

from benchmarks.terminal import TAXOTUI, Terminal, peak_megabytes
from benchmarks.workspaces import imported

_PAGE_DOWN, _PAGE_UP = "\x1b[6~", "\x1b[5~"
_KEYS, _EDITS = 200, 5


def opened(database: Path) -> tuple[Terminal, float]:
    app = Terminal(*TAXOTUI, "--db", database)
    return app, app.type("", "concepts")[0]


def latencies(database: Path) -> dict[str, str]:
    app, start = opened(database)
    app.press("", quiet=1 + start)
    app.press("E", 0.3)
    app.press("4\r", 1)
    rng, found = random.Random(0), {"open": f"{start:.2f} s"}
    for name, keys in (("cursor", "jjjk"), ("scroll", [_PAGE_DOWN, _PAGE_DOWN, _PAGE_UP]), ("fold", "hlj")):
        seconds = list(filter(None, (app.press(rng.choice(keys), 0.025) for _ in range(_KEYS))))
        found[f"{name}, median and p99"] = (
            f"{1000 * median(seconds):.0f}, {1000 * quantiles(seconds, n=100)[-1]:.0f} ms"
        )
    times: dict[str, list[float]] = {}
    for number in range(_EDITS):
        app.press("1jr", 0.1)
        app.press(f"Name {number}", 0.1)
        shown, saved = app.type("\r", "1 edit", "saved")
        app.press("cWhy", 0.3)
        commit = app.type("\r", "Committed")[0]
        app.press("", 0.3)
        history = app.type("2", "1 renamed")[0]
        app.press("Gr", 0.4)
        rollback = app.type("\r", "Rolled back")[0]
        app.press("", 0.3)
        now = {"edit on screen": shown, "edit on disk": saved, "commit": commit, "history and diff": history}
        for name, seconds_taken in (now | {"rollback": rollback}).items():
            times.setdefault(name, []).append(seconds_taken)
    app.press("1/", 0.3)
    searches = [app.press(letter, 0.25) for letter in "bara lem"]
    found |= {name: f"{1000 * median(seconds):.0f} ms" for name, seconds in times.items()}
    found |= {
        "search, slowest key": f"{1000 * max(searches):.0f} ms",
        "memory": f"{peak_megabytes(app.process.pid):.0f} MB",
    }
    app.kill()
    return found


def report(files: list[Path], folder: Path) -> None:
    columns = [latencies(imported(file, folder)[0]) for file in files]
    print(f"{'':24}", *(f"{file.stem:>17}" for file in files))
    for name in columns[0]:
        print(f"{name:24}", *(f"{column[name]:>17}" for column in columns), flush=True)
