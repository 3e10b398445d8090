"""The same predictor on Ray Data. The model travels through Ray, so workers need no shared disk."""

import logging
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from taxotui.models.encoder.errors import DeviceError
from taxotui.models.encoder.serving.classifier import Classifier
from taxotui.models.encoder.serving.cluster import ray_cluster
from taxotui.models.encoder.serving.decoding import Choice, Decoder, Prediction
from taxotui.models.encoder.serving.predictor import Predictor, chunks
from taxotui.models.encoder.settings import Device
from taxotui.models.encoder.watch import UNWATCHED, Watch

if TYPE_CHECKING:
    from ray.data import Dataset

    from taxotui.models.taxonomy.taxonomy import Taxonomy

_BATCH, _WINDOW = 1024, 200_000
_CHOICES = pa.list_(pa.struct({"id": pa.string(), "path": pa.list_(pa.string()), "confidence": pa.float64()}))
_PREDICTION = pa.struct({"labels": _CHOICES, "candidates": _CHOICES, "backed_off": pa.bool_()})


class _Worker:
    def __init__(self, shipped: Any, column: str, top: int, min_confidence: float, device: Device) -> None:
        import ray

        classifier, decoder = ray.get(shipped)
        self._predictor = Predictor(classifier, device=device, threads=1)
        self._predictor.decoder = decoder
        self._column, self._top, self._min_confidence = column, top, min_confidence

    def __call__(self, batch: pa.Table) -> pa.Table:
        texts = [text or "" for text in batch[self._column].to_pylist()]
        found = self._predictor.predict(texts, top=self._top, min_confidence=self._min_confidence)
        rows = [(_plain(labels), _plain(candidates), backed_off) for labels, candidates, backed_off in found]
        return batch.append_column("prediction", pa.array(rows, _PREDICTION))


def _plain(choices: Iterable[Choice]) -> list[tuple[str, tuple[str, ...], float]]:
    return [(label.id, label.path, confidence) for label, confidence in choices]


class RayPredictor:
    """For a cluster that is already joined. A worker takes one core, or with the device `cuda` one GPU."""

    def __init__(
        self,
        classifier: Classifier,
        *,
        workers: int | None = None,
        device: Device = "cpu",
        taxonomy: "Taxonomy | None" = None,
        language: str | None = None,
    ) -> None:
        import ray

        self._on_gpu = device == "cuda"
        resource = "GPU" if self._on_gpu else "CPU"
        available = int(ray.cluster_resources().get(resource, 0))
        if not available:
            raise DeviceError(f"The Ray cluster has no {resource}. Choose another device.")
        self._workers = min(workers or available, available)
        self.decoder = Decoder(classifier.labels, classifier.runner_up, taxonomy, language)
        self._shipped = ray.put((classifier, self.decoder))

    def classify(
        self, dataset: "Dataset", column: str, top: int = 1, min_confidence: float = 0.0
    ) -> "Dataset":
        """With a `prediction` column added."""
        from ray.data import ActorPoolStrategy

        return dataset.map_batches(
            _Worker,
            fn_constructor_args=(
                self._shipped,
                column,
                top,
                min_confidence,
                "cuda" if self._on_gpu else "cpu",
            ),
            batch_format="pyarrow",
            batch_size=_BATCH,
            compute=ActorPoolStrategy(size=self._workers),
            num_cpus=int(not self._on_gpu),
            num_gpus=int(self._on_gpu),
        )

    def read(self, row: dict[str, Any]) -> Prediction:
        """From a value of that column."""
        labels, candidates = (
            tuple(Choice(self.decoder.labels.concepts[c["id"]], c["confidence"]) for c in row[field])
            for field in ("labels", "candidates")
        )
        return Prediction(labels, candidates, row["backed_off"])


def predict_on_ray(
    classifier: Classifier,
    texts: Iterable[str],
    *,
    address: str | None = None,
    workers: int | None = None,
    device: Device = "cpu",
    taxonomy: "Taxonomy | None" = None,
    language: str | None = None,
    top: int = 1,
    min_confidence: float = 0.0,
    watch: Watch = UNWATCHED,
    total: int | None = None,
) -> Iterator[Prediction]:
    """Like `Predictor.predict`: in order, and with a bounded number of texts in memory."""
    watch.report("Starting Ray")
    done = 0
    with ray_cluster(address, workers):
        predictor = RayPredictor(
            classifier, workers=workers, device=device, taxonomy=taxonomy, language=language
        )
        for window in chunks(texts, _WINDOW):
            classified = predictor.classify(_ordered_dataset(window), "text", top, min_confidence)
            batch: pa.Table
            for batch in classified.iter_batches(batch_size=None, batch_format="pyarrow"):
                yield from map(predictor.read, batch["prediction"].to_pylist())
                done += len(batch)
                watch.report("Classifying", done, total)


def _ordered_dataset(texts: list[str]) -> "Dataset":
    import ray.data

    logging.getLogger("ray.data").setLevel(logging.ERROR)
    valid = (text.encode(errors="replace").decode() for text in texts)
    dataset = ray.data.from_arrow([pa.table({"text": block}) for block in chunks(valid, _BATCH)])
    dataset.context.execution_options.preserve_order = True
    dataset.context.enable_progress_bars = False
    return dataset
