"""Reading a user's text file, and replacing one without ever leaving half of it."""

import math
import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from taxotui.models.errors import FileError

# In order of preference. Other code pages must be named: guessing among them misreads short Western texts.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_STANDARD_STREAMS = {"/dev/stdout": 1, "/dev/fd/1": 1, "/dev/stderr": 2, "/dev/fd/2": 2}


def file_error(path: Path, message: str, line: int | None = None) -> FileError:
    """One line, even if the message quotes a label that has several."""
    place = path.name or str(path)
    return FileError(" ".join(f"{place}{f', line {line}' if line else ''}: {message}".splitlines()))


def read_text(path: Path, encoding: str | None = None) -> str:
    """Without a byte-order mark, and with every line end as a line feed."""
    with _reporting(path, "read"):
        data = path.read_bytes()
    try:
        text = data.decode(encoding) if encoding else _decode(data)
    except LookupError:
        raise file_error(path, f"“{encoding}” is not an encoding. Try utf-8, utf-16 or cp1252.") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise file_error(path, f"this is not {encoding} text. Try another --encoding.", line) from None
    if text is None or "\0" in text:
        raise file_error(path, "this is not a text file. Save it as UTF-8 text, or name its --encoding.")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _decode(data: bytes) -> str | None:
    from charset_normalizer import from_bytes

    # With no threshold, text is never turned down for looking odd, so valid UTF-8 is always a candidate.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    return None if match is None else str(match)


@contextmanager
def atomic_write(path: Path) -> Iterator[TextIO]:
    """A UTF-8 stream whose text replaces the file if the block ends without an error."""
    with atomic_path(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as out:
        yield out


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """A name, not yet in use, whose file replaces `path` if the block ends without an error."""
    with _reporting(path, "write"):
        if path.is_dir():
            raise IsADirectoryError
        is_stream = str(path) in _STANDARD_STREAMS or (path.exists() and not path.is_file())
        with (_copied_into if is_stream else _renamed_over)(path) as temporary:
            yield temporary


@contextmanager
def _renamed_over(path: Path) -> Iterator[Path]:
    target = Path(os.path.realpath(path))  # A symbolic link stays one.
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError
    temporary = target.with_name(f".taxotui-{secrets.token_hex(6)}{target.suffix}")
    try:
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def _copied_into(path: Path) -> Iterator[Path]:
    """For a device or pipe, which a rename would replace."""
    with tempfile.TemporaryDirectory() as folder:
        temporary = Path(folder) / path.name
        yield temporary
        # Opening standard output anew would lose its place in a file that the shell redirected it to.
        descriptor = _STANDARD_STREAMS.get(str(path))
        with temporary.open("rb") as written, open(descriptor or path, "wb", closefd=not descriptor) as out:
            shutil.copyfileobj(written, out)


@contextmanager
def _reporting(path: Path, verb: str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # The reader has seen enough, as with `| head`: no fault of the file's.
    except OSError as error:
        if isinstance(error, IsADirectoryError):
            cause = "it is a folder. Name a file."
        elif isinstance(error, FileNotFoundError):
            cause = f"there is no such {'file' if verb == 'read' else 'folder'}. Check the path."
        elif isinstance(error, PermissionError):
            cause = "permission is denied. Check its permissions, and close any program that has it open."
        else:
            cause = f"{(error.strerror or str(error)).lower()}. Check the path and the disk."
        raise FileError(f"Cannot {verb} {path}: {cause}") from error
