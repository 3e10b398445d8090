"""Writes a run as a bundle, and keeps it only if it answers as the trained model does."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from taxotui.models.encoder.arrays import Floats
from taxotui.models.encoder.embedding.embedder import Embedder
from taxotui.models.encoder.errors import ModelError
from taxotui.models.encoder.folders import staged
from taxotui.models.encoder.serving.bundle import CARD, GRAPHS, LABELS, TOKENIZER, Card, Parity, is_bundle
from taxotui.models.encoder.serving.classifier import Classifier
from taxotui.models.encoder.serving.predictor import Predictor
from taxotui.models.encoder.settings import Precision
from taxotui.models.encoder.training.run import Run
from taxotui.models.encoder.watch import UNWATCHED, Watch

_SAMPLE = 128
_EXACT = 2e-3
# The mean share of probability that a lower precision may move to other answers.
_MOST_DRIFT = 0.1


def export(run: Run, folder: Path, watch: Watch = UNWATCHED) -> Card:
    """Replaces an earlier export in `folder`. A lower precision that strays too far is left out."""
    folder = folder.resolve()
    _check_free(folder)
    model, result, texts = run.model(watch), run.result(), _probe_texts(run)
    embedder = Embedder(model.encoder, device="cpu")
    expected = np.concatenate(list(model.probabilities(texts, embedder, watch.silent())))
    parity: dict[Precision, Parity] = {}
    with staged(folder) as fresh:
        fresh.mkdir()
        for done, (precision, file) in enumerate(GRAPHS.items()):
            watch.report("Exporting and checking", done, len(GRAPHS))
            classifier = Classifier.of(model, precision)
            found = Predictor(classifier, device="cpu").probabilities(texts)
            if _is_faithful(found, expected, precision):
                (fresh / file).write_bytes(classifier.graph)
                parity[precision] = Parity(
                    texts=len(texts),
                    same_answer=float((found.argmax(axis=1) == expected.argmax(axis=1)).mean()),
                    largest_difference=float(np.abs(found - expected).max()),
                )
            elif precision == "fp32":
                raise ModelError("The exported graph disagrees with the trained model. Train again.")
        scores = {"validation": result.validation, "test": result.test}
        card = Card(
            **dict(run.plan),
            recipe=result.kept,
            encoder=result.encoder,
            revision=result.revision,
            scores={split: figures.headline() for split, figures in scores.items() if figures},
            parity=parity,
            prefix=classifier.prefix,
            pad_id=classifier.pad_id,
            max_tokens=classifier.max_tokens,
            runner_up=classifier.runner_up,
        )
        model.labels.save(fresh / LABELS)
        (fresh / TOKENIZER).write_text(classifier.tokenizer, encoding="utf-8")
        (fresh / CARD).write_text(card.model_dump_json(indent=2), encoding="utf-8")
    return card


def _check_free(folder: Path) -> None:
    names = {path.name for path in folder.iterdir()} if folder.is_dir() else set()
    only_a_bundle = is_bundle(folder) and names <= {CARD, LABELS, TOKENIZER, *GRAPHS.values()}
    if folder.is_file() or (names and not only_a_bundle):
        raise ModelError(f"{folder} holds something other than an exported model. Name a new folder.")
    if folder == Path.cwd():
        raise ModelError(
            "An export replaces its folder, so that cannot be the current one. Name a new folder."
        )


def _probe_texts(run: Run) -> Sequence[str]:
    """Real texts, and the empty, short and overlong ones at which exports tend to go wrong."""
    names = [label.name for label in run.labels.answers[:_SAMPLE]]
    real = run.dataset.validation.texts or run.dataset.train.texts or names
    return ["", names[0], " ".join(names * (2000 // len(names))), *real[:: -(-len(real) // _SAMPLE)]]


def _is_faithful(found: Floats, expected: Floats, precision: Precision) -> bool:
    gaps = np.abs(found - expected)
    return bool(gaps.max() < _EXACT if precision == "fp32" else gaps.sum(axis=1).mean() / 2 < _MOST_DRIFT)
