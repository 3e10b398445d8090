"""Classifies any number of texts in flat memory."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from taxotui.models.encoder.arrays import Floats
from taxotui.models.encoder.embedding.runtime import Session
from taxotui.models.encoder.embedding.tokens import TextReader
from taxotui.models.encoder.serving.classifier import Classifier
from taxotui.models.encoder.serving.decoding import Decoder, Prediction
from taxotui.models.encoder.settings import Device
from taxotui.models.encoder.watch import UNWATCHED, Watch

if TYPE_CHECKING:
    from taxotui.models.taxonomy.taxonomy import Taxonomy

# Enough texts at a time to find others of like length, but few if there are very many answers.
_MOST_TEXTS, _MOST_CELLS = 2048, 1 << 23


def chunks(texts: Iterable[str], size: int) -> Iterator[list[str]]:
    remaining = iter(texts)
    return iter(lambda: list(islice(remaining, size)), [])


class Predictor:
    def __init__(
        self,
        classifier: Classifier,
        *,
        device: Device = "auto",
        threads: int | None = None,
        taxonomy: "Taxonomy | None" = None,
        language: str | None = None,
    ) -> None:
        """Given a later `taxonomy`, it follows merges and gives that version's paths, in `language`."""
        self.precision = classifier.precision
        self.decoder = Decoder(classifier.labels, classifier.runner_up, taxonomy, language)
        self._reader = TextReader(classifier.tokenizer, classifier.prefix)
        self._session = Session(
            classifier.graph,
            pad_id=classifier.pad_id,
            max_tokens=classifier.max_tokens,
            device=device,
            threads=threads,
        )
        self._chunk = max(1, min(_MOST_TEXTS, _MOST_CELLS // len(classifier.labels.answers)))

    @property
    def provider(self) -> str:
        """The one really in use."""
        return self._session.provider

    def probabilities(self, texts: Sequence[str]) -> Floats:
        """Texts by the answers that the model was trained with."""
        return self._session(self._reader(texts))

    def predict(
        self,
        texts: Iterable[str],
        *,
        top: int = 1,
        min_confidence: float = 0.0,
        watch: Watch = UNWATCHED,
        total: int | None = None,
    ) -> Iterator[Prediction]:
        """In order. Below `min_confidence` a label backs off to its parent, and so on up to its root."""
        done = 0
        watch.report("Classifying", done, total)
        for chunk in chunks(texts, self._chunk):
            yield from self.decoder(self.probabilities(chunk), top, min_confidence)
            done += len(chunk)
            watch.report("Classifying", done, total)
