"""Commands that keep, export and use trained classifiers: model, classify."""

from pathlib import Path
from typing import Any

import click

from taxotui.cli.base import FILE, Context, aligned, cli, command, group, note
from taxotui.cli.tables import OUTPUT, output_for, reads_table
from taxotui.cli.training import DEVICE, RUN, run_record
from taxotui.models.words import count

model = group("model", "List, export and delete trained classifiers, and fetch encoders.", "list")
_REF = click.option("--ref", default="draft", show_default=True, metavar="REF", help="The version.")


@command(model, "list")
def list_(context: Context) -> None:
    """List the training runs, newest first."""
    from taxotui.workflows.runs import list_runs

    runs = list_runs(context.project)
    rows = [
        (f"run {r.run}", r.trained_on, r.recipe, r.outcome, r.encoder, f"{r.created_at:%Y-%m-%d %H:%M}")
        for r in runs
    ]
    context.report(list(map(run_record, runs)), aligned(rows) or "No run yet. `taxotui train` makes one.")


@command(model)
@click.argument("folder", type=FILE, metavar="DIR")
@RUN
@_REF
def export(context: Context, folder: Path, run: int | None, ref: str) -> None:
    """Write a classifier as a self-contained ONNX folder, checked against the trained model."""
    from taxotui.cli.progress import watched
    from taxotui.workflows.classifying import export_model

    with watched() as watch:
        card = export_model(context.project, ref, run, folder, watch)
    checks = [
        f"  {precision}: the same answer on {parity.same_answer:.1%} of {parity.texts} texts"
        for precision, parity in card.parity.items()
    ]
    lines = [f"Wrote the {card.recipe} classifier of v{card.version['version']} to {folder}", *checks]
    context.report({"folder": folder} | card.model_dump(mode="json"), lines)


@command(model)
@click.argument("run", type=int)
def delete(context: Context, run: int) -> None:
    """Delete a training run and its weights."""
    from taxotui.workflows.runs import delete_run

    delete_run(context.project, run)
    context.report({"run": run}, f"Deleted run {run}")


@command(model)
@click.argument("encoders", nargs=-1, metavar="[ENCODER]...")
def fetch(context: Context, encoders: tuple[str, ...]) -> None:
    """Download encoders, by default the configured one, to work offline."""
    from taxotui.cli.progress import watched
    from taxotui.models.encoder.embedding.loading import load_encoder
    from taxotui.models.encoder.folders import cache_folder
    from taxotui.models.encoder.settings import DEFAULT_ENCODER

    with watched() as watch:
        ready = [
            load_encoder(name, watch) for name in encoders or [context.config.encoder or DEFAULT_ENCODER]
        ]
    lines = [f"{encoder.name} is ready" for encoder in ready]
    lines.append(
        f"For a machine without a network, copy {cache_folder()} there, and set TAXOTUI_CACHE to it."
    )
    context.report([{"encoder": e.name, "revision": e.revision, "folder": e.folder} for e in ready], lines)


@command(cli, language="The language to give labels in.")
@click.argument("file", type=FILE)
@click.option("--text", default="text", show_default=True, metavar="COL", help="The column of texts.")
@click.option("--model", "folder", type=FILE, metavar="DIR", help="An exported model, in place of a run.")
@RUN
@_REF
@OUTPUT
@click.option("--top", type=click.IntRange(1, 100), default=1, metavar="K", help="List the K likeliest too.")
@click.option(
    "--min-confidence", type=click.FloatRange(0, 1), default=0.0, metavar="P",
    help="Back off to a parent until it is this sure.",
)  # fmt: skip
@DEVICE
@click.option(
    "--precision", type=click.Choice(["fp32", "fp16", "int8"]), help="[default: int8 on a CPU, fp16 on CUDA]"
)
@click.option("--engine", type=click.Choice(["local", "ray"]), default="local", show_default=True)
@click.option("--workers", type=click.IntRange(1), help="For Ray.  [default: one for each core or GPU]")
@reads_table
def classify(
    context: Context, file: Path, text: str, folder: Path | None, run: int | None, ref: str,
    output: Path | None, device: str | None, **how: Any,
) -> None:  # fmt: skip
    """Label the texts of a CSV, TSV, JSON Lines, Parquet or xlsx file of any size."""
    from taxotui.cli.progress import watched
    from taxotui.workflows import classifying

    if folder and run:
        raise click.UsageError("Choose one of --model and --run.", click.get_current_context())
    if folder:
        chosen = classifying.exported_model(context.workspace, folder, ref)
    else:
        chosen = classifying.trained_model(context.project, ref, run)

    on = context.config.training_settings(device=device).device
    options = classifying.ClassifyOptions(device=on, language=context.config.language, **how)
    target = output_for(context, file, output)
    with watched() as watch:
        done = classifying.classify(chosen, file, text, target, options, watch)
    line = (
        f"Classified {count(done.texts, 'text')} with {chosen.about}, in {done.precision} on {done.provider}"
    )
    line += f"; {done.backed_off:,} backed off" * bool(done.backed_off)
    if output:
        context.report(done._asdict() | {"file": output}, f"{line}. Wrote {output}")
    else:
        note(line)
