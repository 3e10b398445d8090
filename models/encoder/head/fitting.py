"""Fits a head over a frozen encoder: evidence from train, its blend from held-out texts, then a refit."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from taxotui.models.encoder.arrays import Floats, Ints, softmax
from taxotui.models.encoder.data.dataset import Part
from taxotui.models.encoder.data.labels import Labels
from taxotui.models.encoder.embedding.tokens import TextReader
from taxotui.models.encoder.head.blending import blend, sharpening
from taxotui.models.encoder.head.choosing import scored
from taxotui.models.encoder.head.evidence import Evidence, from_examples, targets_of, zero_shot
from taxotui.models.encoder.head.head import Head
from taxotui.models.encoder.head.lexicon import Lexicon
from taxotui.models.encoder.head.wording import Embed, Wording
from taxotui.models.encoder.watch import Watch
from taxotui.models.metrics.classification import Scores

# Macro-F1 counts a rare concept like a common one, so this much of the log prior is given back.
_FAVOUR_RARE = 0.5
_FOLDS = 5
_ENOUGH_TEXTS, _ENOUGH_CELLS, _FEWEST_TEXTS = 3000, 500_000, 300
_RUNNER_UP_CHOICES = (1.0, 0.7, 0.5, 0.35, 0.25, 0.15, 0.1, 0.05)


def one_thread() -> AbstractContextManager[object]:
    """NumPy's and SciPy's thread pools spin against each other, which makes a fit slower than one thread."""
    limit: AbstractContextManager[object] = threadpool_limits(1, user_api="blas")
    return limit


class Choices(NamedTuple):
    """What held-out texts decide."""

    trust: Sequence[float] | None = None
    runner_up: float = 1.0
    scores: Scores | None = None
    """On validation, before its texts were learnt from."""


class Fitting:
    def __init__(
        self,
        labels: Labels,
        train: Part,
        validation: Part,
        embed: Embed,
        reader: TextReader,
        watch: Watch,
        before_tuning: Choices | None = None,
    ) -> None:
        """An encoder tuned on train can be judged on validation only, so it starts from earlier choices."""
        texts = train.texts + validation.texts
        vectors, tokens = embed(texts), reader(texts)
        self.labels, self._watch, self._before_tuning = labels, watch.silent(), before_tuning
        self.wording = wording = Wording.of(labels, embed, reader)
        watch.report("Fitting")
        self._lexicon = Lexicon.of(tokens, wording.terms, wording.names.shape[1], len(labels.answers))
        self.features = self._lexicon.features(vectors, tokens)
        self._concepts = train.concepts + validation.concepts
        self.targets = targets_of(self._concepts, labels)
        self._rows, self._train_units = np.arange(len(texts)), np.array(train.units, np.int64)

    @cached_property
    def choices(self) -> Choices:
        train, validation = np.split(self._rows, [len(self._train_units)])
        several = any(len(ids) > 1 for ids in self._concepts)
        if not len(train) or not len(validation):
            return Choices(runner_up=0.5 if several else 1.0)
        evidence = self._evidence(train)
        trust = self._trust(evidence, validation)
        shares = softmax(self._head(evidence, trust).logits(self.features.rows(validation)))
        truth, ratios = self._concepts[len(train) :], _RUNNER_UP_CHOICES if several else (1.0,)
        scores = {ratio: scored(shares, ratio, self.labels, truth) for ratio in ratios}
        best = max(scores, key=lambda ratio: scores[ratio].macro_f1)
        return Choices(trust, best, scores[best])

    def head(self, choices: Choices | None = None) -> Head:
        """From all the texts. With another fit's `choices`, it takes half the time or less."""
        choices = choices or self.choices
        evidence = self._evidence(self._rows) if self._concepts else zero_shot(self.wording)
        trust = choices.trust or [piece.trust for piece in evidence]
        return self._head(evidence, trust)._replace(runner_up=choices.runner_up)

    def _trust(self, evidence: list[Evidence], validation: Ints) -> list[float]:
        tables, held_out = zip(*self._opinions(evidence, validation), strict=True)
        opinions, truth = np.concatenate(tables, axis=1), self.targets[np.concatenate(held_out)].toarray()
        favour = np.zeros(len(evidence), np.float32)
        favour[-1] = _FAVOUR_RARE
        if self._before_tuning and self._before_tuning.trust:
            defaults = np.array(self._before_tuning.trust, np.float32) + favour
        else:
            defaults = np.array([piece.trust for piece in evidence], np.float32)
        trust = blend(opinions, truth, defaults) - favour
        return list((trust * sharpening(np.tensordot(trust, opinions, 1), truth)).tolist())

    def _opinions(self, evidence: list[Evidence], validation: Ints) -> Iterator[tuple[Floats, Ints]]:
        """On validation, and while that gives too few texts, on folds of train that are held out in turn."""

        def on(pieces: list[Evidence], rows: Ints) -> tuple[Floats, Ints]:
            features = self.features.rows(rows)
            return np.stack([piece.scores(features) for piece in pieces]), rows

        wanted = min(_ENOUGH_TEXTS, max(_ENOUGH_CELLS // len(self.labels.answers), _FEWEST_TEXTS))
        yield on(evidence, validation[:: max(1, len(validation) // wanted)])
        wanted -= len(validation)
        for fold in range(0 if self._before_tuning else _FOLDS):
            rows = np.flatnonzero(self._train_units % _FOLDS == fold)
            if 0 < len(rows) <= wanted:
                wanted -= len(rows)
                yield on(self._evidence(np.delete(self._rows, rows)), rows)

    def _evidence(self, rows: Ints) -> list[Evidence]:
        with one_thread():
            return from_examples(
                self.labels, self.wording, self.features.rows(rows), self.targets[rows], self._watch
            )

    def _head(self, evidence: Sequence[Evidence], trust: Sequence[float]) -> Head:
        shape = (self.features.vectors.shape[1], len(self.labels.answers))
        return Head.of(self._lexicon, evidence, trust, shape)
