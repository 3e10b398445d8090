"""Turning a long reply into proposals."""

import json
import random
from functools import partial
from pathlib import Path

from benchmarks.setup import timed
from benchmarks.workspaces import made_up
from taxotui.models.llm.taxmorph import Options, propose
from taxotui.workflows.importing import read_source

_PATHS, _MISTYPED, _RENAMED = 10_000, 0.05, 0.2


def report(folder: Path) -> None:
    taxonomy, rng = read_source(made_up(folder, 12_000)).taxonomy, random.Random(0)
    paths = [taxonomy.path(id) for _, id in taxonomy.walk() if not taxonomy.children(id)][:_PATHS]

    def as_typed(path: str) -> str:
        at = rng.randrange(len(path))
        return path[:at] + "x" + path[at + 1 :] if rng.random() < _MISTYPED else path

    reply = json.dumps({as_typed(path): path + " goods" * (rng.random() < _RENAMED) for path in paths})
    proposals, seconds = timed(partial(propose, taxonomy, Options("paths"), reply))
    print(f"A reply of {len(paths):,} paths gives {len(proposals):,} proposals in {seconds:.2f} s")
