"""Embeddings on disk. The cache is disposable: whatever goes wrong with it only costs time."""

import hashlib
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress

import numpy as np

from taxotui.models.encoder.arrays import Floats
from taxotui.models.encoder.embedding.encoder import Encoder
from taxotui.models.encoder.folders import cache_folder
from taxotui.models.encoder.settings import Precision

_KEYS_PER_QUERY = 900


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()


class EmbeddingCache:
    """One SQLite file for each encoder, revision, precision and length, shared between processes."""

    def __init__(self, encoder: Encoder, precision: Precision) -> None:
        identity = f"{encoder.name}\n{encoder.revision}\n{encoder.prefix}\n{encoder.max_tokens}"
        self.file = cache_folder() / "embeddings" / f"{_digest(identity).hex()}-{precision}.sqlite"
        self._bytes = encoder.dimension * 4

    def get(self, texts: Sequence[str]) -> Iterator[tuple[str, Floats]]:
        with self._forgiving(), self._connection() as connection:
            for start in range(0, len(texts), _KEYS_PER_QUERY):
                wanted = {_digest(text): text for text in texts[start : start + _KEYS_PER_QUERY]}
                query = f"SELECT key, vector FROM vectors WHERE key IN ({','.join('?' * len(wanted))})"
                for key, vector in connection.execute(query, list(wanted)).fetchall():
                    if len(vector) == self._bytes:
                        yield wanted[key], np.frombuffer(vector, np.float32)

    def put(self, texts: Sequence[str], vectors: Floats) -> None:
        rows = [(_digest(text), vector.tobytes()) for text, vector in zip(texts, vectors, strict=True)]
        with self._forgiving(), self._connection() as connection, connection:
            connection.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        self.file.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.file, timeout=10)) as connection:
            connection.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
            yield connection

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.OperationalError):
            pass  # Busy, full or read-only: the file itself may be sound.
        except sqlite3.DatabaseError:
            with suppress(OSError):
                self.file.unlink()
