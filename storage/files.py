"""Reading a user's file, and replacing one without ever leaving half of it."""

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
LARGEST_FILE = 1 << 30
"""In bytes, of a file that is read whole."""
_BLOCK = 1 << 20
_NOT_TEXT = "this is not a text file. Save it as UTF-8 text, or name its --encoding."
_STANDARD_STREAMS = {"/dev/stdout": 1, "/dev/fd/1": 1, "/dev/stderr": 2, "/dev/fd/2": 2}


def file_error(path: Path, message: str, line: int | None = None, unit: str = "line") -> FileError:
    """One line, even if the message quotes a label that has several."""
    place = path.name or str(path)
    return FileError(" ".join(f"{place}{f', {unit} {line}' if line else ''}: {message}".splitlines()))


def read_bytes(path: Path) -> bytes:
    with _reporting(path, "read"), path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        # A pipe has no size until it has been read.
        if (
            size > LARGEST_FILE
            or len(data := file.read(size + 1 if size else LARGEST_FILE + 1)) > LARGEST_FILE
        ):
            raise file_error(path, f"the file is over the limit of {LARGEST_FILE >> 30} GB. Split it.")
        return data


def read_text(path: Path, encoding: str | None = None) -> str:
    return decoded(read_bytes(path), path, encoding)


def decoded(data: bytes, path: Path, encoding: str | None = None) -> str:
    """Without a byte-order mark, and with every line end as a line feed."""
    with _decoding(path, encoding, data):
        text = _checked(path, data.decode(encoding or _encoding_of(path, data)))
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def text_blocks(path: Path, encoding: str | None = None) -> Iterator[str]:
    """The text of `read_text`, some whole lines at a time, from a regular file of any size."""
    with (
        _reporting(path, "read"),
        _decoding(path, encoding),
        path.open(encoding=encoding or _encoding_of(path, _telling_bytes(path))) as file,
    ):
        block = (file.read(_BLOCK) + file.readline()).lstrip("\ufeff")
        while block:
            yield _checked(path, block)
            block = file.read(_BLOCK) + file.readline()


@contextmanager
def rereadable(path: Path) -> Iterator[Path]:
    """The file, or a copy of what a pipe holds."""
    with tempfile.TemporaryDirectory() as folder:
        if not path.is_file():
            with (
                _reporting(path, "read"),
                path.open("rb") as pipe,
                (Path(folder) / path.name).open("wb") as copy,
            ):
                shutil.copyfileobj(pipe, copy)
            path = Path(folder) / path.name
        yield path


def _telling_bytes(path: Path) -> bytes:
    """The first whole lines that are not all ASCII. UTF-16 and UTF-32 are told by their mark."""
    with path.open("rb") as file:
        if b"\0" in (start := file.read(8)):
            return start
        file.seek(0)
        blocks = iter(lambda: file.read(_BLOCK) + file.readline(_BLOCK), b"")
        return next((block for block in blocks if not block.isascii()), b" ")


def _encoding_of(path: Path, data: bytes) -> str:
    from charset_normalizer import from_bytes

    # With no threshold, text is never turned down for looking odd, so valid UTF-8 is always a candidate.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    if not matches:
        raise file_error(path, _NOT_TEXT)
    return min((match.encoding for match in matches), key=_ENCODINGS.index)


def _checked(path: Path, text: str) -> str:
    if "\0" in text:
        raise file_error(path, _NOT_TEXT)
    return text


@contextmanager
def _decoding(path: Path, encoding: str | None, data: bytes | None = None) -> Iterator[None]:
    try:
        yield
    except LookupError:
        raise file_error(path, f"“{encoding}” is not an encoding. Try utf-8, utf-16 or cp1252.") from None
    except UnicodeError as error:
        line = data and data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        message = f"this is not {encoding or 'all the same kind of'} text. Try another --encoding."
        raise file_error(path, message, line or None) from None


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
