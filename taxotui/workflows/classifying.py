"""Using a trained classifier: exporting it, and running it over a file of any size."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import tee
from pathlib import Path
from typing import Any, NamedTuple

from taxotui.models.encoder.errors import require_extra
from taxotui.models.encoder.serving.bundle import Card, is_bundle, read_card
from taxotui.models.encoder.serving.decoding import Choice, Prediction
from taxotui.models.encoder.serving.opening import open_classifier
from taxotui.models.encoder.serving.predictor import Predictor
from taxotui.models.encoder.settings import Device, Precision
from taxotui.models.encoder.watch import UNWATCHED, Watch
from taxotui.models.taxonomy.taxonomy import PATH_SEPARATOR, Taxonomy
from taxotui.storage.formats import ReadOptions
from taxotui.storage.formats.quoting import join_list
from taxotui.storage.formats.tables import stream_table
from taxotui.storage.rows import TaxonomyRow
from taxotui.storage.workspace import Workspace
from taxotui.workflows.exporting import Output, to_file
from taxotui.workflows.project import Project
from taxotui.workflows.runs import ListedRun, choose_run

Row = Sequence[Any]


@dataclass(frozen=True)
class ClassifyOptions:
    top: int = 1
    min_confidence: float = 0.0
    device: Device = "auto"
    precision: Precision | None = None
    engine: str = "local"
    workers: int | None = None
    language: str | None = None
    reading: ReadOptions | None = None


class Chosen(NamedTuple):
    folder: Path
    taxonomy: Taxonomy | None
    """Whose merges and paths the predictions follow."""
    about: str


class Classified(NamedTuple):
    texts: int
    backed_off: int
    provider: str
    precision: str


def export_model(project: Project, ref: str | int, number: int | None, folder: Path, watch: Watch) -> Card:
    from taxotui.models.encoder.serving.export import export

    return export(choose_run(project, ref, number).open(), folder, watch)


def trained_model(project: Project, ref: str | int, number: int | None) -> Chosen:
    listed = choose_run(project, ref, number)
    return Chosen(
        listed.open().folder, project.load(ref), f"run {listed.run}, trained on {listed.trained_on}"
    )


def exported_model(workspace: Workspace, folder: Path, ref: str | int) -> Chosen:
    """It follows its own taxonomy if the workspace holds that, and needs no workspace otherwise."""
    row = None
    if is_bundle(folder) and workspace.exists:
        with workspace.read() as tx:
            row = tx.row(TaxonomyRow, id=read_card(folder).version.get("taxonomy_id", 0))
    if row is None:
        return Chosen(folder, None, str(folder))
    return Chosen(folder, Project(workspace, row, "").load(ref), f"{folder}, with the labels of {row.name}")


def open_predictor(model: Chosen, options: ClassifyOptions, watch: Watch) -> Predictor:
    classifier = open_classifier(
        model.folder, device=options.device, precision=options.precision, watch=watch
    )
    return Predictor(classifier, device=options.device, taxonomy=model.taxonomy, language=options.language)


def exact_predictor(listed: ListedRun, taxonomy: Taxonomy, options: ClassifyOptions) -> Predictor:
    """In fp32, for texts that come one at a time."""
    model = Chosen(listed.open().folder, taxonomy, "")
    return open_predictor(model, replace(options, precision="fp32"), UNWATCHED)


def columns_of(source: Path) -> list[str]:
    with stream_table(source) as table:
        return table.header


def classify_to_file(
    project: Project, number: int, source: Path, column: str, target: Path, options: ClassifyOptions,
    watch: Watch,
) -> Classified:  # fmt: skip
    output = to_file(project.workspace, source, target)
    return classify(trained_model(project, "draft", number), source, column, output, options, watch)


def classify(
    model: Chosen, source: Path, column: str, output: Output, options: ClassifyOptions, watch: Watch
) -> Classified:
    """Writes each row as it came, with the prediction after it. A row without a text gets none."""
    texts = backed_off = 0
    with stream_table(source, options.reading, [column]) as table:
        at, added = table.column(column), _added_columns(table.header, options)
        rows, ahead = tee(table.rows)
        predictions, provider, precision = _predict(
            model, (row[at] for row in ahead), table.total, options, watch
        )

        def labelled() -> Iterator[Row]:
            nonlocal texts, backed_off
            for row, prediction in zip(rows, predictions, strict=True):
                if row[at]:
                    texts, backed_off = texts + 1, backed_off + prediction.backed_off
                cells = _cells(prediction, options) if row[at] else []
                yield [*row, *cells, *[None] * (len(added) - len(cells))]

        output([*table.header, *added], labelled())
    return Classified(texts, backed_off, provider, precision)


def _predict(
    model: Chosen, texts: Iterable[str], total: int | None, options: ClassifyOptions, watch: Watch
) -> tuple[Iterator[Prediction], str, str]:
    how: dict[str, Any] = {"top": options.top, "min_confidence": options.min_confidence}
    how |= {"watch": watch, "total": total}
    if options.engine == "local":
        predictor = open_predictor(model, options, watch)
        return predictor.predict(texts, **how), predictor.provider, predictor.precision
    require_extra("ray", "--engine ray")
    from taxotui.models.encoder.serving.ray_engine import predict_on_ray

    # This machine's devices say nothing of the cluster's.
    device: Device = "cuda" if options.device == "cuda" else "cpu"
    precision = options.precision or ("fp16" if device == "cuda" else "int8")
    classifier = open_classifier(model.folder, precision=precision, watch=watch)
    how |= {"taxonomy": model.taxonomy, "language": options.language, "workers": options.workers}
    return predict_on_ray(classifier, texts, device=device, **how), f"Ray ({device})", classifier.precision


def _added_columns(header: Sequence[str], options: ClassifyOptions) -> list[str]:
    names = ["predicted_label", "predicted_path", "predicted_key", "predicted_id", "confidence"]
    names += ["backed_off"] * bool(options.min_confidence)
    for rank in range(1, options.top + 1) if options.top > 1 else ():
        names += [f"path_{rank}", f"confidence_{rank}"]
    taken = {name.casefold() for name in header}
    while not taken.isdisjoint(names):
        names = [f"new_{name}" for name in names]
    return names


def _cells(prediction: Prediction, options: ClassifyOptions) -> list[Any]:
    labels = [choice.label for choice in prediction.labels]
    fields = [(label.name, PATH_SEPARATOR.join(label.path), label.key or "", label.id) for label in labels]
    cells: list[Any] = list(fields[0] if len(fields) == 1 else map(join_list, zip(*fields, strict=True)))
    cells += [round(prediction.best.confidence, 4), *[prediction.backed_off] * bool(options.min_confidence)]
    candidates: Sequence[Choice] = prediction.candidates if options.top > 1 else ()
    for label, confidence in candidates:
        cells += [PATH_SEPARATOR.join(label.path), round(confidence, 4)]
    return cells
