"""TaxMorph's own classifier: one encoder for texts and labels, dot products, and binary cross-entropy."""

from collections import Counter

import numpy as np
import torch
from torch.nn import functional

from taxotui.models.encoder.arrays import Floats, Ints
from taxotui.models.encoder.data.labels import Labels
from taxotui.models.encoder.embedding.encoder import Encoder
from taxotui.models.encoder.head.blending import sharpening
from taxotui.models.encoder.head.evidence import Evidence, targets_of
from taxotui.models.encoder.head.head import Head
from taxotui.models.encoder.head.lexicon import Lexicon
from taxotui.models.encoder.settings import Representation
from taxotui.models.encoder.training.descent import Descent
from taxotui.models.encoder.training.evaluation import score_part
from taxotui.models.encoder.training.job import Job, Outcome
from taxotui.models.encoder.training.model import Model, above_threshold
from taxotui.models.metrics.classification import incidence, on_paths, score

_CALIBRATION_TEXTS = 2000


def label_texts(labels: Labels, representation: Representation) -> list[str]:
    """For every concept: its name, its path, or a code such as 1.10.20 that tells only its place."""
    if representation != "code":
        concepts = labels.concepts.values()
        return [" → ".join(label.path) if representation == "path" else label.name for label in concepts]
    children: Counter[tuple[str, ...]] = Counter()
    numbers = {}
    for id, lineage in labels.lineages.items():
        children[lineage[:-1]] += 1
        numbers[id] = str(children[lineage[:-1]])
    return [".".join(numbers[step] for step in lineage) for lineage in labels.lineages.values()]


class Paper(Descent):
    def __init__(self, job: Job, base: Encoder) -> None:
        settings, labels = job.settings, job.run.labels
        super().__init__(job, base)
        self._tokens = self.reader(job.run.dataset.train.texts)
        carried = on_paths(job.run.dataset.train.concepts, labels.lineages)
        self._targets = incidence(carried, list(labels.concepts)).astype(np.float32)
        self._label_tokens = self.reader(label_texts(labels, settings.representation))
        self._linear = None
        if settings.representation == "linear":
            self._linear = torch.nn.Linear(base.dimension, len(labels.concepts), device=self.device)
            self.network["linear"] = self._linear
        self.optimizer = torch.optim.AdamW(self.network.parameters(), self.learning_rate, fused=True)

    def loss(self, rows: Ints) -> torch.Tensor:
        with self.autocast():
            texts = self.encoder.encode([self._tokens[row] for row in rows])
            labels = None if self._linear else self.encoder.encode(self._label_tokens)
        logits = self.network["linear"](texts) if labels is None else texts @ labels.T
        targets = torch.from_numpy(self._targets[rows].toarray()).to(self.device)
        return functional.binary_cross_entropy_with_logits(logits, targets)

    def concept_weights(self) -> Floats:
        if self._linear:
            return torch.vstack([self._linear.weight.T, self._linear.bias]).detach().cpu().numpy()
        return np.pad(self.encoder.vectors(self._label_tokens).T, ((0, 1), (0, 0)))

    def validation_values(self) -> dict[str, float]:
        run = self.job.run
        with self.autocast():
            vectors = self.encoder.vectors(self.validation_tokens)
        said = above_threshold(vectors, self.concept_weights(), run.labels)
        return score(run.dataset.validation.concepts, said, run.labels.lineages).headline()


def train(job: Job, encoder: Encoder) -> Outcome:
    paper = Paper(job, encoder)
    paper.descend()
    weights, labels, validation = paper.concept_weights(), job.run.labels, job.run.dataset.validation
    embedder = job.embedder(paper.export())

    # The threshold may yield no path at all, so prediction takes the likeliest answer instead.
    of_answers = weights[:, [column for column, id in enumerate(labels.concepts) if id in labels.columns]]
    factor = 1.0
    if validation.texts:
        sample = slice(None, None, -(-len(validation.texts) // _CALIBRATION_TEXTS))
        logits = embedder.raw(validation.texts, job.watch)[sample] @ of_answers[:-1] + of_answers[-1]
        factor = sharpening(logits, targets_of(validation.concepts[sample], labels).toarray())
    evidence = Evidence(factor, "vectors", of_answers[:-1], of_answers[-1])
    head = Head.of(Lexicon.empty(), [evidence], [factor], (encoder.dimension, len(labels.answers)))
    model = Model(embedder.encoder, labels, head._replace(cosine=False), weights)
    scores = score_part(model, validation, embedder, job.watch) if validation.texts else None
    return Outcome(model, "paper", scores, paper.device.type, paper.step, paper.earlier_seconds)
