"""Finds the classifier in a folder, be it a run or a bundle."""

from pathlib import Path

from taxotui.models.encoder.embedding.runtime import bulk_precision
from taxotui.models.encoder.errors import ModelError
from taxotui.models.encoder.serving.bundle import is_bundle, read_bundle
from taxotui.models.encoder.serving.classifier import Classifier
from taxotui.models.encoder.settings import Device, Precision
from taxotui.models.encoder.training.run import Run
from taxotui.models.encoder.watch import UNWATCHED, Watch


def open_classifier(
    folder: Path, *, device: Device = "auto", precision: Precision | None = None, watch: Watch = UNWATCHED
) -> Classifier:
    """Unless a precision is named, in the one that is fastest on the device: int8 or fp16."""
    precision = precision or bulk_precision(device)
    if is_bundle(folder):
        return read_bundle(folder, precision)
    if not (folder / "run.json").is_file():
        raise ModelError(f"{folder} holds no model. Name a folder that `taxotui model export` wrote.")
    return Classifier.of(Run(folder).model(watch), precision)
