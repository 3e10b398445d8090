"""Other programs, side by side with ours. Harlequin and Skosify are looked for on PATH."""

import asyncio
import shutil
import time
from pathlib import Path
from statistics import median

from textual.app import App, ComposeResult
from textual.widgets import Tree

from benchmarks.app import opened
from benchmarks.terminal import TAXOTUI, Terminal
from benchmarks.workspaces import cost, imported, made_up
from taxotui.models.taxonomy.taxonomy import Taxonomy
from taxotui.workflows.importing import read_source

_ROUNDS = 5


def _ratio(what: str, ours: float, peer: str, theirs: float) -> None:
    print(
        f"{what}: {ours:.3f} s against {theirs:.3f} s for {peer}; {ours / theirs:.3f} of its time", flush=True
    )


def start(folder: Path) -> None:
    if not (harlequin := shutil.which("harlequin")):
        return print("harlequin is not on PATH")
    database, ours, theirs = imported(made_up(folder, 10_000), folder)[0], [], []
    for _ in range(_ROUNDS):
        app, seconds = opened(database)
        app.kill()
        ours.append(seconds)
        peer = Terminal(harlequin, "--no-download-tzdata", folder / "empty.duckdb")
        theirs.append(peer.type("", "Query Editor")[0])
        peer.kill()
    return _ratio("Start on 10,000 concepts", median(ours), "Harlequin on an empty database", median(theirs))


def skos(file: Path, folder: Path) -> None:
    if not (skosify := shutil.which("skosify")):
        return print("skosify is not on PATH")
    ours = []
    for _ in range(3):
        database, importing = imported(file, folder)
        ours.append(importing.seconds + cost(*TAXOTUI, "--db", database, "check").seconds)
    theirs = cost(skosify, file, "-o", folder / "skosified.ttl", rounds=3).seconds
    return _ratio(f"Import and check {file.name}", median(ours), "Skosify", theirs)


def insertion(file: Path, folder: Path) -> None:
    """Both with every concept unfolded, until the new row is drawn."""
    app, _ = opened(imported(file, folder)[0])
    app.press("E", 0.3)
    app.press("99\r", 2)
    ours = []
    for number in range(1, _ROUNDS + 1):
        app.press("aNew", 0.3)
        ours.append(app.type("\r", f"+ {number} edit")[0])
        app.press("\x1b", 0.4)
    app.kill()
    theirs = asyncio.run(_stock_insertion(read_source(file).taxonomy))
    _ratio(f"An insert in {file.stem}", median(ours), "Textual's Tree", theirs)


async def _stock_insertion(taxonomy: Taxonomy) -> float:
    tree: Tree[None] = Tree("")
    trail = [tree.root]
    for depth, id in taxonomy.walk():
        trail[depth + 1 :] = [trail[depth].add(taxonomy.label(id).replace("[", "("), expand=True)]
    tree.root.expand()

    class Stock(App[None]):
        def compose(self) -> ComposeResult:
            yield tree

    async with Stock().run_test(size=(120, 40)) as pilot:
        seconds = []
        for _ in range(3):
            await pilot.pause()
            started = time.perf_counter()
            tree.root.children[0].add_leaf("New", before=0)
            tree.render_lines(tree.size.region)
            seconds.append(time.perf_counter() - started)
    return median(seconds)
