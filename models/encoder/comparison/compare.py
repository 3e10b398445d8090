"""Fits `quick` to two versions on their common labels, with the same texts and seed, and compares the two."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING, Literal

import numpy as np

from taxotui.models.encoder.comparison.common import CommonLabels
from taxotui.models.encoder.comparison.judging import Yardstick
from taxotui.models.encoder.comparison.report import Comparison, LeftOut, Trade, verdict
from taxotui.models.encoder.comparison.trades import finer_labels, trades
from taxotui.models.encoder.data.dataset import Dataset, settled
from taxotui.models.encoder.data.examples import Example, resolve
from taxotui.models.encoder.data.labels import Labels
from taxotui.models.encoder.embedding.embedder import Embedder
from taxotui.models.encoder.embedding.loading import load_encoder
from taxotui.models.encoder.errors import ModelError
from taxotui.models.encoder.head.fitting import Choices, Fitting, one_thread
from taxotui.models.encoder.settings import DEFAULT_ENCODER, Settings
from taxotui.models.encoder.training.model import Model, lexical_reader
from taxotui.models.encoder.watch import UNWATCHED, Watch
from taxotui.models.metrics.bootstrap import paired_interval

if TYPE_CHECKING:
    from taxotui.models.taxonomy.taxonomy import Taxonomy

Homes = Sequence[Sequence[str]]
"""For each example, its concepts."""


def compare(
    a: "Taxonomy",
    b: "Taxonomy",
    examples: Sequence[Example],
    settings: Settings | None = None,
    watch: Watch = UNWATCHED,
    *,
    split: Literal["test", "validation"] = "test",
    concepts_in_a: Homes | None = None,
    concepts_in_b: Homes | None = None,
) -> Comparison:
    """`concepts_in_a` and `concepts_in_b` stand in for the examples' own, where a version reassigns some."""
    settings = (settings or Settings()).model_copy(update={"recipe": "quick", "shots": None}).filled()
    original = [example.concepts for example in examples]
    homes = [resolve(a, concepts_in_a or original), resolve(b, concepts_in_b or original)]
    common = CommonLabels((a, b), [{id for ids in side for id in ids} for side in homes], settings.language)
    agreed, left_out = _agreed(common, homes)
    dataset = _dataset(examples, agreed, settings, split)
    encoder = load_encoder(settings.encoder or DEFAULT_ENCODER, watch).limited(settings.max_tokens)
    embedder = Embedder(encoder, device=settings.device, threads=settings.threads)
    embedder.raw([text for part in dataset for text in part.texts], watch)
    fit = partial(_fit, embedder, watch.silent())

    versions, scored = common.coarsened(dataset.labelled()), dataset.test
    watch.report("Fitting both versions")
    with one_thread(), ThreadPoolExecutor(settings.threads or 2) as pool:
        fits = list(pool.map(fit, versions, (dataset, dataset)))
    traded: list[Trade] = []
    for side in (0, 1):
        if finer_labels(common, side):
            watch.report("Weighing merged labels")
            fine = Dataset(
                *(part._replace(concepts=[homes[side][i] for i in part.indexes]) for part in dataset)
            )
            said, _ = fit(Labels.of((a, b)[side], fine.labelled(), settings.language), fine, fits[side][1])
            traded += trades(common, side, fine.test.concepts, said)

    yardstick = Yardstick(*common.coarsened(dataset.labelled().union(*scored.concepts)))
    truth, (first, second) = yardstick.table(scored.concepts), (yardstick.table(said) for said, _ in fits)
    interval = paired_interval(truth, first, second, scored.units, settings.seed)
    shifts = yardstick.shifts(truth, first, second)
    before, after = np.mean([(shift.before, shift.after) for shift in shifts], axis=0).tolist()
    return Comparison(
        verdict=verdict(interval),
        difference=after - before,
        interval=interval,
        macro_f1=(before, after),
        split=split,
        texts=len(scored.texts),
        labels=len(shifts),
        gained=[shift for shift in shifts if shift.after > shift.before],
        lost=[shift for shift in reversed(shifts) if shift.after < shift.before],
        trades=traded,
        left_out=left_out,
    )


def _agreed(common: CommonLabels, homes: Sequence[Homes]) -> tuple[list[tuple[str, ...]], LeftOut]:
    """Each example's common labels, or none if it cannot take part."""
    pairs = [(common.of(first), common.of(second)) for first, second in zip(*homes, strict=True)]
    left_out = LeftOut(
        stranded_in_a=[index for index, (first, _) in enumerate(pairs) if not first],
        stranded_in_b=[index for index, (_, second) in enumerate(pairs) if not second],
        relabelled=[
            index for index, (first, second) in enumerate(pairs) if first and second and first != second
        ],
    )
    return [first if first == second else () for first, second in pairs], left_out


def _dataset(
    examples: Sequence[Example], agreed: list[tuple[str, ...]], settings: Settings, split: str
) -> Dataset:
    placed = [e._replace(concepts=ids) for e, ids in zip(settled(examples, settings), agreed, strict=True)]
    if split == "validation":
        # Validation takes the place of test, which is put aside, and the fits carve another from train.
        placed = [e._replace(concepts=()) if e.split == "test" else e for e in placed]
        placed = settled(
            [e._replace(split="test") if e.split == "validation" else e for e in placed], settings
        )
    dataset = Dataset.of(placed, settings)
    if not dataset.test.texts:
        raise ModelError(f"No {split} example has a label in both versions. Import or reassign some.")
    return dataset


def _fit(
    embedder: Embedder, watch: Watch, labels: Labels, dataset: Dataset, choices: Choices | None = None
) -> tuple[list[list[str]], Choices]:
    """The answers for the texts to be scored, and what validation chose."""
    if not labels.answers:
        raise ModelError("The versions have no leaf or training example in common. Compare closer ones.")
    embed, encoder = partial(embedder.embed, watch=watch), embedder.encoder
    fitting = Fitting(labels, dataset.train, dataset.validation, embed, lexical_reader(encoder), watch)
    model = Model(encoder, labels, fitting.head(choices))
    return model.answers(dataset.test.texts, embedder, watch), choices or fitting.choices
