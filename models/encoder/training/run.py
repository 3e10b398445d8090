"""A run is a folder. It holds all that training needs, so any process can start or resume it."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zipfile import BadZipFile

import numpy as np
from pydantic import TypeAdapter

from taxotui.models.encoder.data.dataset import Dataset, settled
from taxotui.models.encoder.data.examples import Example, resolve
from taxotui.models.encoder.data.labels import Labels
from taxotui.models.encoder.embedding.encoder import Encoder
from taxotui.models.encoder.embedding.loading import load_revision
from taxotui.models.encoder.errors import ModelError, first_line, require_extra
from taxotui.models.encoder.folders import staged, sweep, write_text
from taxotui.models.encoder.head.head import Head
from taxotui.models.encoder.settings import Settings
from taxotui.models.encoder.training.model import Model
from taxotui.models.encoder.training.records import Plan, Point, Result
from taxotui.models.encoder.watch import UNWATCHED, Watch

if TYPE_CHECKING:
    from taxotui.models.taxonomy.taxonomy import Taxonomy

_CURVE = TypeAdapter(list[Point])


class Run:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.checkpoint = folder / "checkpoint.pt"
        self.encoder_folder = folder / "encoder"
        """Where a fine-tuned encoder lies."""

    @staticmethod
    def create(
        folder: Path,
        taxonomy: "Taxonomy",
        examples: Sequence[Example],
        settings: Settings,
        version: Mapping[str, Any] | None = None,
    ) -> "Run":
        if folder.exists() and (folder.is_file() or any(folder.iterdir())):
            raise ModelError(f"{folder} is in use. Name a new folder for the run.")
        settings = settings.filled()
        homes = resolve(taxonomy, (example.concepts for example in examples))
        examples = [example._replace(concepts=ids) for example, ids in zip(examples, homes, strict=True)]
        dataset = Dataset.of(settled(examples, settings), settings)
        labels = Labels.of(taxonomy, dataset.labelled(), settings.language)
        _check(settings, labels, dataset)
        counts = {split: len(part.texts) for split, part in dataset._asdict().items()}
        counts["stranded"] = homes.count(())
        with staged(folder) as fresh:
            fresh.mkdir()
            labels.save(fresh / "labels.json")
            dataset.save(fresh / "examples.json")
            digest = hashlib.sha1((fresh / "examples.json").read_bytes()).hexdigest()
            plan = Plan(settings=settings, version=dict(version or {}), data=digest, examples=counts)
            (fresh / "run.json").write_text(plan.model_dump_json(indent=2), encoding="utf-8")
        return Run(folder)

    @cached_property
    def plan(self) -> Plan:
        with self._reading("run.json") as file:
            return Plan.model_validate_json(file.read_bytes())

    @cached_property
    def labels(self) -> Labels:
        with self._reading("labels.json") as file:
            return Labels.read(file)

    @cached_property
    def dataset(self) -> Dataset:
        with self._reading("examples.json") as file:
            return Dataset.read(file)

    @property
    def finished(self) -> bool:
        return (self.folder / "result.json").exists()

    def result(self) -> Result:
        if self.plan and not self.finished:
            raise ModelError(f"The run in {self.folder} has not finished. Resume it, or choose another.")
        with self._reading("result.json") as file:
            return Result.model_validate_json(file.read_bytes())

    def curve(self) -> list[Point]:
        """So far: it may be read while another process trains."""
        with self._reading("curve.json") as file:
            return _CURVE.validate_json(file.read_bytes()) if file.exists() else []

    def encoder(self, watch: Watch = UNWATCHED) -> Encoder:
        """The one that the finished model uses, fine-tuned or not."""
        result = self.result()
        if result.kept == "quick":
            return load_revision(result.encoder, result.revision, watch).limited(result.max_tokens)
        with self._reading(self.encoder_folder.name) as folder:
            return Encoder.read(folder).limited(result.max_tokens)

    def model(self, watch: Watch = UNWATCHED) -> Model:
        encoder = self.encoder(watch)
        with self._reading("head.npz") as head, self._reading("concepts.npy") as concepts:
            return Model(
                encoder, self.labels, Head.read(head), np.load(concepts) if concepts.exists() else None
            )

    def save_curve(self, curve: list[Point]) -> None:
        write_text(self.folder / "curve.json", _CURVE.dump_json(curve).decode())

    def finish(self, model: Model, result: Result) -> None:
        with staged(self.folder / "head.npz") as fresh:
            model.head.save(fresh)
        if model.concept_weights is not None:
            with staged(self.folder / "concepts.npy") as fresh:
                np.save(fresh, model.concept_weights)
        write_text(self.folder / "result.json", result.model_dump_json())
        self.checkpoint.unlink(missing_ok=True)
        sweep(self.folder)

    @contextmanager
    def _reading(self, name: str) -> Iterator[Path]:
        try:
            yield self.folder / name
        except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
            raise ModelError(
                f"Cannot read the run in {self.folder}: {first_line(error)}. Train again."
            ) from error


def _check(settings: Settings, labels: Labels, dataset: Dataset) -> None:
    if not labels.answers:
        raise ModelError("The taxonomy has no concepts to classify into. Add some first.")
    if settings.shots and settings.recipe != "paper":
        raise ModelError("Only the paper recipe samples shots. Choose that recipe, or leave shots out.")
    if settings.recipe != "quick":
        require_extra("train", f"The {settings.recipe} recipe")
        if not dataset.train.texts or (settings.recipe == "tuned" and not dataset.validation.texts):
            raise ModelError(f"The {settings.recipe} recipe needs more examples. Import some, or use quick.")
