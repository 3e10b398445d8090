"""Where disposable files lie, and how a file or folder appears whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from taxotui.models.errors import FileError


def cache_folder() -> Path:
    """Encoders and embeddings. It may be deleted at any time."""
    return Path(os.environ.get("TAXOTUI_CACHE") or user_cache_path("taxotui", appauthor=False))


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """An unused name, whose file or folder replaces `target` if the block ends without an error."""
    scratch = target.with_name(f".staged-{secrets.token_hex(6)}")
    fresh = scratch / target.name
    try:
        scratch.mkdir(parents=True)
        yield fresh
        _flush(fresh)
        if target.is_dir():
            target.rename(scratch / f"{target.name}.old")
        fresh.replace(target)
    except OSError as error:
        cause = (error.strerror or str(error)).lower()
        raise FileError(f"Cannot write {target}: {cause}. Check the path and the disk.") from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def sweep(folder: Path) -> None:
    """Removes what killed processes left half written. Nobody else may be writing there."""
    for leftover in folder.glob(".staged-*"):
        shutil.rmtree(leftover, ignore_errors=True)


def write_text(target: Path, text: str) -> None:
    with staged(target) as fresh:
        fresh.write_text(text, encoding="utf-8")


def _flush(path: Path) -> None:
    for file in filter(Path.is_file, [path, *path.rglob("*")]):
        with file.open("rb+") as written:
            os.fsync(written.fileno())
