"""What the classifier's benchmarks share: their arguments, a scratch cache, and a clock."""

import os
import platform
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from benchmarks.corpus_data import Corpus
from taxotui.models.encoder.embedding.loading import load_encoder
from taxotui.models.encoder.embedding.runtime import usable_cores
from taxotui.models.encoder.settings import Settings
from taxotui.models.encoder.training.run import Run
from taxotui.models.encoder.training.training import train

T = TypeVar("T")


def arguments(description: str | None) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder of public data that docs/benchmarks.md describes")
    return parser


@contextmanager
def scratch() -> Iterator[Path]:
    """A folder for runs, with a cache that holds the encoder but no embeddings."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TAXOTUI_CACHE"] = folder
        load_encoder()
        print(f"{usable_cores()} cores, {platform.machine()}, load {os.getloadavg()[0]:.1f}", flush=True)
        yield Path(folder)


def timed(work: Callable[[], T]) -> tuple[T, float]:
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def trained(folder: Path, corpus: Corpus, settings: Settings) -> Run:
    run = Run.create(folder / f"{corpus.name}-{settings.recipe}", corpus.taxonomy, corpus.examples, settings)
    train(run)
    return run
