"""Scores a trained model on labelled texts, in full precision."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from taxotui.models.encoder.data.dataset import Part
from taxotui.models.encoder.data.examples import Example, resolve
from taxotui.models.encoder.data.labels import Labels, forwarded
from taxotui.models.encoder.embedding.embedder import Embedder
from taxotui.models.encoder.errors import ModelError
from taxotui.models.encoder.settings import Device
from taxotui.models.encoder.training.model import Model
from taxotui.models.encoder.training.run import Run
from taxotui.models.encoder.watch import UNWATCHED, Watch
from taxotui.models.metrics.classification import Scores, on_paths, score

if TYPE_CHECKING:
    from taxotui.models.taxonomy.taxonomy import Taxonomy


def score_part(model: Model, part: Part, embedder: Embedder, watch: Watch) -> Scores:
    return score(part.concepts, model.said(part.texts, embedder, watch), model.labels.lineages, part.indexes)


def evaluate(
    run: Run,
    taxonomy: "Taxonomy",
    examples: Sequence[Example],
    watch: Watch = UNWATCHED,
    device: Device = "auto",
) -> Scores:
    """On those of the examples that are marked as test, in the run's own version or a later one."""
    indexes = [index for index, example in enumerate(examples) if example.split == "test"]
    homes = dict(zip(indexes, resolve(taxonomy, (examples[i].concepts for i in indexes)), strict=True))
    indexes = [index for index in indexes if homes[index]]
    if not indexes:
        raise ModelError("There are no test examples in this version. Import some with a test split.")
    model, lineages = run.model(watch), Labels.of(taxonomy).lineages
    texts, embedder = [examples[index].text for index in indexes], Embedder(model.encoder, device=device)
    if model.concept_weights is None:
        now = {label.id: forwarded(label, taxonomy) for label in model.labels.answers}
        answers = model.answers(texts, embedder, watch)
        said = on_paths([list(filter(None, map(now.get, ids))) for ids in answers], lineages)
    else:
        now = {id: taxonomy.heir(id) for id in model.labels.concepts}
        said = [set(filter(None, map(now.get, ids))) for ids in model.said(texts, embedder, watch)]
    return score([homes[index] for index in indexes], said, lineages, indexes)
