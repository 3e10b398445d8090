"""From an encoder's name to a folder that is ready to run, downloading or exporting it the first time."""

import hashlib
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from taxotui.models.encoder.embedding.encoder import DESCRIPTION, Encoder
from taxotui.models.encoder.embedding.hub import HubSource, Source
from taxotui.models.encoder.errors import DownloadError, ModelError, require_extra
from taxotui.models.encoder.folders import cache_folder, staged
from taxotui.models.encoder.settings import DEFAULT_ENCODER
from taxotui.models.encoder.watch import UNWATCHED, Watch

# Repositories with the same weights as ONNX, for when the encoder's own has none.
_ONNX_TWINS = {DEFAULT_ENCODER: "Xenova/all-MiniLM-L6-v2"}
_ONNX_FILES = ("onnx/model.onnx", "model.onnx")


def load_encoder(name: str = DEFAULT_ENCODER, watch: Watch = UNWATCHED) -> Encoder:
    """By Hugging Face name, perhaps with `@revision`, or folder. Only the first use needs a network."""
    if known := fetched_encoder(name):
        return known
    folder = Path(name).expanduser()
    name, _, revision = name.partition("@")
    source = Source(folder.resolve()) if folder.is_dir() else HubSource(name, revision or None, watch)
    target = _shelf(source.name) / source.revision
    if not (target / DESCRIPTION).exists():
        with staged(target) as fresh:
            fresh.mkdir()
            _prepare(source, fresh, watch)
    if isinstance(source, HubSource):
        (target.parent / f"{_slug(revision)}.ref").write_text(source.revision, encoding="utf-8")
    return Encoder.read(target)


def fetched_encoder(name: str = DEFAULT_ENCODER) -> Encoder | None:
    """The encoder, if it can be had at once: from the cache, or from a run that trained it."""
    folder = Path(name).expanduser()
    with suppress(OSError, ValueError, TypeError):
        if folder.is_dir():
            return replace(Encoder.read(folder.resolve()), name=str(folder.resolve()))
        name, _, revision = name.partition("@")
        reference = _shelf(name) / f"{_slug(revision)}.ref"
        return Encoder.read(_shelf(name) / (reference.read_text("utf-8") if reference.exists() else revision))
    return None


def load_revision(name: str, revision: str, watch: Watch = UNWATCHED) -> Encoder:
    """Exactly the encoder that a model was trained with."""
    if (_shelf(name) / revision / DESCRIPTION).exists():
        return Encoder.read(_shelf(name) / revision)
    encoder = load_encoder(name if Path(name).is_absolute() else f"{name}@{revision}", watch)
    if encoder.revision != revision:
        raise ModelError(f"The encoder in {name} has changed since the model was trained. Train again.")
    return encoder


def _slug(name: str) -> str:
    readable = re.sub(r"[^\w-]+", "-", name)[-60:].strip("-")
    return f"{readable}-{hashlib.sha1(name.encode()).hexdigest()[:8]}" if name else "default"


def _shelf(name: str) -> Path:
    return cache_folder() / "encoders" / _slug(name)


def _prepare(source: Source, folder: Path, watch: Watch) -> None:
    from taxotui.models.encoder.embedding import ready

    if ready.can_pool(source) and (graph := _ready_graph(source, watch)):
        watch.report("Preparing the encoder")
        ready.adopt(source, graph, folder)
        return
    require_extra("train", f"{source.name} has no ONNX weights to use as they are, so it")
    from taxotui.models.encoder.embedding.torch_encoder import TorchEncoder

    weights = source.for_torch()
    watch.report("Exporting the encoder to ONNX")
    TorchEncoder(weights).export(folder, source.name, source.revision, ready.prefix(source))


def _ready_graph(source: Source, watch: Watch) -> Path | None:
    for file in _ONNX_FILES:
        # Weights beside the graph mean more than 2 GB, which one ONNX file cannot hold.
        if file in source.files and f"{file}_data" not in source.files:
            return source.path(file)
    if source.name in _ONNX_TWINS:
        with suppress(DownloadError):
            return _ready_graph(HubSource(_ONNX_TWINS[source.name], None, watch), watch)
    return None
