"""Fits a head over a frozen encoder: evidence from train, its blend from validation, then both together."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from taxotui.models.encoder.arrays import Floats, softmax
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
_FAVOUR_RARE = 0.35
_MOST_VALIDATION_CELLS, _FEWEST_VALIDATION_TEXTS = 1_000_000, 300
_RUNNER_UP_CHOICES = (1.0, 0.7, 0.5, 0.35, 0.25, 0.15, 0.1, 0.05)


class Choices(NamedTuple):
    """What validation decides."""

    trust: Sequence[float] | None = None
    runner_up: float = 1.0
    scores: Scores | None = None
    """On validation, before its texts were learnt from."""


class Fitting:
    def __init__(
        self, labels: Labels, train: Part, validation: Part, embed: Embed, reader: TextReader, watch: Watch
    ) -> None:
        texts = train.texts + validation.texts
        vectors, tokens = embed(texts), reader(texts)
        self.labels, self._watch = labels, watch.silent()
        self.wording = wording = Wording.of(labels, embed, reader)
        watch.report("Fitting")
        self._lexicon = Lexicon.of(tokens, wording.terms, wording.names.shape[1], len(labels.answers))
        self.features = self._lexicon.features(vectors, tokens)
        self._concepts = train.concepts + validation.concepts
        self.targets = targets_of(self._concepts, labels)
        self._train_size = len(train.texts)

    @cached_property
    def choices(self) -> Choices:
        size, total = self._train_size, len(self._concepts)
        several = any(len(ids) > 1 for ids in self._concepts)
        if size in (0, total):
            return Choices(runner_up=0.5 if several else 1.0)
        evidence = self._evidence(size)
        room = max(_MOST_VALIDATION_CELLS // len(self.labels.answers), _FEWEST_VALIDATION_TEXTS)
        sample = slice(size, total, -((size - total) // room))
        opinions = np.stack([piece.scores(self.features.rows(sample)) for piece in evidence])
        truth = self.targets[sample].toarray()
        trust = blend(opinions, truth, np.array([piece.trust for piece in evidence], np.float32))
        trust[-1] -= _FAVOUR_RARE
        trust *= sharpening(np.tensordot(trust, opinions, 1), truth)

        shares = self._validation_shares(self._head(evidence, trust.tolist()))
        candidates = _RUNNER_UP_CHOICES if several else (1.0,)
        scores = {ratio: scored(shares, ratio, self.labels, self._concepts[size:]) for ratio in candidates}
        best = max(scores, key=lambda ratio: scores[ratio].macro_f1)
        return Choices(trust.tolist(), best, scores[best])

    def head(self, choices: Choices | None = None) -> Head:
        """From all the texts. With another fit's `choices`, it takes half the time."""
        choices = choices or self.choices
        evidence = self._evidence(len(self._concepts)) if self._concepts else zero_shot(self.wording)
        trust = choices.trust or [piece.trust for piece in evidence]
        return self._head(evidence, trust)._replace(runner_up=choices.runner_up)

    def _validation_shares(self, head: Head) -> Floats:
        return softmax(head.logits(self.features.rows(slice(self._train_size, None))))

    def _evidence(self, texts: int) -> list[Evidence]:
        rows = slice(texts)
        return from_examples(
            self.labels, self.wording, self.features.rows(rows), self.targets[rows], self._watch
        )

    def _head(self, evidence: Sequence[Evidence], trust: Sequence[float]) -> Head:
        return Head.of(
            self._lexicon, evidence, trust, (self.features.vectors.shape[1], len(self.labels.answers))
        )
