"""An encoder's files, on the Hugging Face hub or in a folder."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from taxotui.models.encoder.errors import DownloadError, ModelError, first_line
from taxotui.models.encoder.watch import Watch

_WEIGHTS = (".safetensors", ".bin")
_DESCRIPTIONS = (".json", ".txt", ".model")


class Source:
    """A folder of a model's files."""

    def __init__(self, folder: Path) -> None:
        self.name, self.folder = str(folder), folder
        found = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
        self.files = sorted(file for file in found if not file.startswith("."))
        digest = hashlib.sha1()
        for file in self.files:
            if file.endswith((*_WEIGHTS, *_DESCRIPTIONS, ".onnx")):
                with (folder / file).open("rb") as content:
                    digest.update(hashlib.file_digest(content, "sha1").digest())
        self.revision = digest.hexdigest()

    def path(self, file: str) -> Path:
        return self.folder / file

    def read(self, file: str) -> Any:
        """A JSON file's value, or an empty object if there is no such file."""
        try:
            return json.loads(self.path(file).read_bytes()) if file in self.files else {}
        except ValueError:
            raise ModelError(f"{file} of {self.name} is not valid JSON. Fetch the encoder again.") from None

    def for_torch(self) -> Path:
        """A folder with all that sentence-transformers needs."""
        weights = next((end for end in _WEIGHTS if any(f.endswith(end) for f in self._torch_files())), None)
        if weights is None:
            raise ModelError(f"{self.name} has no weights for torch. Name the model that it was made from.")
        paths = {f: self.path(f) for f in self._torch_files() if f.endswith((weights, *_DESCRIPTIONS))}
        if "config.json" not in paths:
            raise ModelError(f"{self.name} has no config.json. Name a Hugging Face text encoder.")
        return paths["config.json"].parent

    def _torch_files(self) -> list[str]:
        return [file for file in self.files if not file.startswith(("onnx/", "openvino/", "coreml/"))]


class HubSource(Source):
    """One revision of a repository. Files are downloaded when they are first asked for."""

    def __init__(self, name: str, revision: str | None, watch: Watch) -> None:
        from huggingface_hub import HfApi

        self.name, self._watch = name, watch
        watch.report(f"Looking up {name}")
        with _explained(name):
            info = HfApi().model_info(name, revision=revision, timeout=20)
        self.revision = info.sha or "main"
        self.files = [sibling.rfilename for sibling in info.siblings or ()]

    def path(self, file: str) -> Path:
        from huggingface_hub import hf_hub_download

        bar = _progress_bar(f"Downloading {self.name}", self._watch)
        with _explained(self.name):
            return Path(hf_hub_download(self.name, file, revision=self.revision, tqdm_class=bar))


def torch_folder(name: str, revision: str, watch: Watch) -> Path:
    """The weights to fine-tune. Without a network, those that were downloaded before."""
    if Path(name).is_dir():
        return Source(Path(name)).for_torch()
    try:
        return HubSource(name, revision, watch).for_torch()
    except DownloadError:
        from huggingface_hub import try_to_load_from_cache

        weights = try_to_load_from_cache(name, "model.safetensors", revision=revision)
        if not isinstance(weights, str):
            raise
        return Path(weights).parent


def _progress_bar(stage: str, watch: Watch) -> Any:
    from huggingface_hub.utils.tqdm import tqdm

    class Bar(tqdm):
        def __init__(self, *_: Any, **options: Any) -> None:
            super().__init__(total=options.get("total"), initial=options.get("initial", 0), disable=True)  # type: ignore[no-untyped-call]

        def update(self, n: float | None = 1) -> None:
            self.n += int(n or 0)
            watch.report(stage, int(self.n), self.total and int(self.total))

    return Bar


@contextmanager
def _explained(name: str) -> Iterator[None]:
    import httpx2
    from huggingface_hub.errors import HfHubHTTPError, HFValidationError

    try:
        yield
    except HFValidationError:
        raise ModelError(
            f"“{name}” is neither a folder nor a Hugging Face name. Check the encoder."
        ) from None
    except (OSError, httpx2.HTTPError) as error:
        if isinstance(error, HfHubHTTPError) and error.response.status_code in (401, 403, 404):
            raise DownloadError(
                f"The Hugging Face hub does not give out “{name}”, and it is not a folder. "
                "Check the name, or set HF_TOKEN if the model is private."
            ) from error
        cause = "HF_HUB_OFFLINE is set" if os.environ.get("HF_HUB_OFFLINE") else first_line(error)
        raise DownloadError(
            f"Cannot download {name}: {cause}. Go online once, or run `taxotui model fetch` on a machine "
            "that is online and copy its cache folder here."
        ) from error
