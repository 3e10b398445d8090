"""Embeds texts, remembering what it has embedded before."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from taxotui.models.encoder.arrays import Floats, unit
from taxotui.models.encoder.embedding.cache import EmbeddingCache
from taxotui.models.encoder.embedding.encoder import Encoder
from taxotui.models.encoder.embedding.runtime import Session, provider_for
from taxotui.models.encoder.embedding.tokens import TextReader
from taxotui.models.encoder.settings import Device, Precision
from taxotui.models.encoder.watch import UNWATCHED, Watch

_TEXTS_PER_SAVE = 2048


class Embedder:
    """The graph is loaded only when a text is missing from the cache."""

    def __init__(
        self,
        encoder: Encoder,
        *,
        device: Device = "auto",
        precision: Precision = "fp32",
        threads: int | None = None,
        cached: bool = True,
    ) -> None:
        provider_for(device)
        self.encoder, self.precision = encoder, precision
        self._device, self._threads = device, threads
        self._cache = EmbeddingCache(encoder, precision) if cached else None

    @property
    def provider(self) -> str:
        return self._session.provider

    def embed(self, texts: Sequence[str], watch: Watch = UNWATCHED) -> Floats:
        """One vector of length 1 for each text."""
        return unit(self.raw(texts, watch))

    def raw(self, texts: Sequence[str], watch: Watch = UNWATCHED) -> Floats:
        """The vectors at the length that the encoder gives them."""
        places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
        vectors, missing = np.empty((len(places), self.encoder.dimension), np.float32), dict(places)
        for text, vector in self._cache.get(list(places)) if self._cache else ():
            vectors[missing.pop(text)] = vector
        pending, done = list(missing), 0
        for start in range(0, len(pending), _TEXTS_PER_SAVE):
            watch.report("Embedding", done, len(pending))
            chunk = pending[start : start + _TEXTS_PER_SAVE]
            chunk_places = np.array([places[text] for text in chunk])
            for rows, found in self._session.batches(self._reader(chunk)):
                vectors[chunk_places[rows]] = found
                done += len(rows)
                watch.report("Embedding", done, len(pending))
            if self._cache:
                self._cache.put(chunk, vectors[chunk_places])
        return vectors if len(places) == len(texts) else vectors[[places[text] for text in texts]]

    @cached_property
    def _reader(self) -> TextReader:
        return self.encoder.reader()

    @cached_property
    def _session(self) -> Session:
        return Session(
            self.encoder.graph(self.precision),
            pad_id=self.encoder.pad_id,
            max_tokens=self.encoder.max_tokens,
            device=self._device,
            threads=self._threads,
        )
