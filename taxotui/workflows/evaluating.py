"""A classifier's scores on the test split, with the names and texts that they are about."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from taxotui.models.encoder.settings import Device
from taxotui.models.encoder.training import evaluation
from taxotui.models.encoder.watch import Watch
from taxotui.models.metrics.classification import ConceptScore, Scores
from taxotui.models.taxonomy.taxonomy import PATH_SEPARATOR
from taxotui.models.words import count
from taxotui.workflows.examples import placed_in, stored_examples
from taxotui.workflows.project import Project
from taxotui.workflows.runs import ListedRun, choose_run
from taxotui.workflows.training import EXAMPLE_IDS


class Mistakes(NamedTuple):
    """The test texts of one concept that were given to another."""

    truth: str
    predicted: str
    examples: Mapping[str, str]
    """Texts by id."""


class Evaluation(NamedTuple):
    run: ListedRun
    scores: Scores
    paths: Mapping[str, str]
    mistakes: Sequence[Mistakes]
    """Most frequent first."""
    left_out: int = 0
    """Test texts that have no label in the version, or that the run had learnt from."""

    @property
    def headline(self) -> str:
        s = self.scores
        figures = (
            f"macro-F1 {s.macro_f1:.3f} · micro-F1 {s.micro_f1:.3f} · hierarchical F1 {s.hierarchical_f1:.3f}"
        )
        return f"{figures} · accuracy {s.accuracy:.3f} · {count(s.texts, 'test text')}"

    @property
    def weakest(self) -> list[ConceptScore]:
        return sorted(self.scores.concepts, key=lambda concept: (concept.f1, -concept.support))


def evaluate(
    project: Project, ref: str | int, number: int | None, device: Device, watch: Watch
) -> Evaluation:
    """On today's test examples, as `ref` labels them. An older model follows the merges since."""
    listed, taxonomy = choose_run(project, ref, number), project.load(ref)
    run = listed.open()
    train, validation, test = run.dataset
    # Examples that were deleted and imported again may have changed sides.
    learnt = {*train.texts, *validation.texts} - set(test.texts)
    tests = placed_in(taxonomy, (e for e in stored_examples(project) if e.split == "test"))
    unseen = [example for example in tests if example.stored.text not in learnt]
    scores = evaluation.evaluate(run, taxonomy, [example.for_training for example in unseen], watch, device)
    texts = {index: (example.stored.id, example.stored.text) for index, example in enumerate(unseen)}
    return _described(listed, scores, taxonomy.path, texts)._replace(left_out=len(tests) - scores.texts)


def recorded(listed: ListedRun) -> Evaluation | None:
    """What a finished run scored when it was trained; None if it had no test examples."""
    run = listed.open()
    if (scores := run.result().test) is None:
        return None
    ids, test = json.loads((run.folder / EXAMPLE_IDS).read_bytes()), run.dataset.test
    texts = {index: (ids[index], text) for index, text in zip(test.indexes, test.texts, strict=True)}
    return _described(listed, scores, lambda id: PATH_SEPARATOR.join(run.labels.concepts[id].path), texts)


def caveats(listed: ListedRun) -> list[str]:
    """What a user should know about a finished run, beside its scores."""
    run = listed.open()
    examples, notes = run.plan.examples, []
    if not examples["train"]:
        notes.append("With no training examples it goes by the labels' own words, and is not calibrated.")
    if not examples["test"]:
        notes.append("There are no test examples, so it has no scores.")
    if examples["stranded"]:
        notes.append(
            f"{count(examples['stranded'], 'example')} had no label in this version, and took no part."
        )
    if run.result().kept != listed.recipe:
        notes.append("Fine-tuning did not beat quick on validation, so quick was kept.")
    return notes


def _described(
    listed: ListedRun, scores: Scores, path: Callable[[str], str], texts: Mapping[int, tuple[str, str]]
) -> Evaluation:
    mistakes = [Mistakes(c.truth, c.predicted, dict(texts[i] for i in c.texts)) for c in scores.confusions]
    named = {concept.id for concept in scores.concepts}.union(*(pair[:2] for pair in mistakes))
    return Evaluation(listed, scores, {id: path(id) for id in named}, mistakes)
