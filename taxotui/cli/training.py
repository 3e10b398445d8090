"""Commands that train and judge a classifier: train, evaluate, compare."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from taxotui.cli.base import Context, Styled, aligned, cli, command, note
from taxotui.models.words import count

if TYPE_CHECKING:
    from taxotui.workflows.evaluating import Evaluation
    from taxotui.workflows.runs import ListedRun

DEVICE = click.option("--device", type=click.Choice(["auto", "cpu", "cuda", "mps"]), help="[default: auto]")
ENCODER = click.option("--encoder", metavar="NAME", help="A Hugging Face name, or a folder.")
RUN = click.option("--run", type=int, metavar="N", help="[default: the version's newest]")
_SEED = click.option("--seed", type=int, help="[default: 0]")
_LANGUAGE = "The language of the labels that the encoder reads."
_SHOWN = 10


def run_record(listed: ListedRun) -> dict[str, Any]:
    return listed._asdict() | {"created_at": listed.created_at.isoformat()}


@command(cli, language=_LANGUAGE)
@click.argument("ref", default="draft")
@click.option(
    "--recipe", type=click.Choice(["quick", "tuned", "paper"]), default="quick", show_default=True,
    help="quick fits label vectors; tuned fine-tunes the encoder too; paper is TaxMorph's own.",
)  # fmt: skip
@click.option("--resume", type=int, metavar="N", help="Finish an interrupted run.")
@ENCODER
@DEVICE
@_SEED
@click.option("--minutes", type=float, help="The most time to spend on gradient steps.")
@click.option("--steps", type=int, help="How many gradient steps.")
@click.option("--epochs", type=int, help="For tuned, in place of --steps.")
@click.option("--learning-rate", type=float)
@click.option("--batch-size", type=int)
@click.option("--max-tokens", type=int, help="How much of a text the encoder reads.")
@click.option("--threads", type=int)
@click.option(
    "--representation", type=click.Choice(["name", "path", "code", "linear"]),
    help="For paper: how a label is shown to the encoder.",
)  # fmt: skip
@click.option("--shots", type=int, metavar="K", help="For paper: train on K examples a leaf.")
def train(context: Context, ref: str, resume: int | None, **chosen: Any) -> None:
    """Train a classifier on a version and its examples."""
    from taxotui.cli.progress import watched
    from taxotui.models.llm.providers.interrupt import deferred_interrupt
    from taxotui.workflows import evaluating, training

    settings = context.config.training_settings(language=context.language, **chosen)
    with deferred_interrupt() as interrupted, watched(interrupted) as watch:
        if resume:
            listed = training.resume(context.project, resume, watch)
        else:
            listed = training.train(context.project, ref, settings, watch)
    for line in evaluating.caveats(listed):
        note(line)
    run, evaluation = listed.open(), evaluating.recorded(listed)
    result = run.result()
    scores = result.test.headline() if result.test else dict.fromkeys(("micro_f1", "accuracy"))
    record = run_record(listed) | result.model_dump(include={"kept", "provider", "steps"}) | scores
    record |= {
        "examples": run.plan.examples,
        "validation": result.validation and result.validation.headline(),
    }
    lines = [
        f"Run {listed.run}: {listed.recipe} on {listed.trained_on}, {result.seconds:.0f} s, {result.provider}"
    ]
    context.report(record, lines + ([evaluation.headline] if evaluation else []))


@command(cli)
@click.argument("ref", default="draft")
@RUN
@DEVICE
@click.option("--all", "everything", is_flag=True, help="List every concept and confused pair.")
def evaluate(context: Context, ref: str, run: int | None, device: str | None, everything: bool) -> None:
    """Score a trained classifier on the test split."""
    from taxotui.cli.progress import watched
    from taxotui.workflows import evaluating

    with watched() as watch:
        on = context.config.training_settings(device=device).device
        found = evaluating.evaluate(context.project, ref, run, on, watch)
    if found.left_out:
        note(f"Left out {count(found.left_out, 'test text')} with no label here, or seen in training.")
    scores, paths = found.scores, found.paths
    record = run_record(found.run) | scores.model_dump() | {"left_out": found.left_out}
    record["concepts"] = [concept.model_dump() | {"path": paths[concept.id]} for concept in scores.concepts]
    record["confusions"] = [
        {"truth": paths[truth], "predicted": paths[predicted], "count": len(texts), "texts": texts}
        for truth, predicted, texts in found.mistakes
    ]
    context.report(record, _evaluation_lines(found, None if everything else _SHOWN))


def _evaluation_lines(found: Evaluation, limit: int | None) -> Iterator[str]:
    scores, paths = found.scores, found.paths
    yield f"Run {found.run.run}: {found.run.recipe}, trained on {found.run.trained_on}"
    yield from (found.headline, "")
    levels = [
        (str(x.level), f"{x.concepts:,}", f"{x.macro_f1:.3f}", f"{x.micro_f1:.3f}") for x in scores.levels
    ]
    yield from aligned([("level", "concepts", "macro-F1", "micro-F1"), *levels])
    yield ""
    weakest = [
        (f"{c.f1:.3f}", f"{c.precision:.3f}", f"{c.recall:.3f}", f"{c.support:,}", paths[c.id])
        for c in found.weakest[:limit]
    ]
    yield from aligned([("F1", "precision", "recall", "texts", "weakest concepts"), *weakest])
    yield from ("", "Most confused") if found.mistakes else ()
    for truth, predicted, texts in found.mistakes[:limit]:
        yield f"{len(texts):>4}  {paths[truth]}  taken for  {paths[predicted]}"
        yield from (Styled.of((f"      {text[:110]}", "dim")) for text in list(texts.values())[:2])


@command(cli, language=_LANGUAGE)
@click.argument("a")
@click.argument("b", default="draft")
@click.option(
    "--fail-if", type=click.Choice(["worse", "not-better"]), help="Exit with status 3 on this verdict."
)
@click.option(
    "--split", type=click.Choice(["test", "validation"]), default="test", show_default=True,
    help="Choose among candidates on validation, and keep test for the winner.",
)  # fmt: skip
@ENCODER
@DEVICE
@_SEED
def compare(context: Context, a: str, b: str, fail_if: str | None, split: Any, **chosen: Any) -> int:
    """Say whether B classifies better than A, on the labels that they share."""
    from taxotui.cli.progress import watched
    from taxotui.workflows import comparing

    settings = context.config.training_settings(language=context.language, **chosen)
    with watched() as watch:
        found = comparing.compare(context.project, a, b, settings, watch, split)
    lines = comparing.summary(found, a, b)
    for title, shifts in (("Gained", found.gained), ("Lost", found.lost)):
        lines += ["", f"{title} ({len(shifts):,})"] * bool(shifts)
        lines += ["  " + comparing.shift_line(shift) for shift in shifts[:_SHOWN]]
    lines += ["", "Merged labels: a trade, which the verdict does not count"] * bool(found.trades)
    lines += ["  " + comparing.trade_line(trade, a, b) for trade in found.trades[:_SHOWN]]
    left_out = {cause: len(indexes) for cause, indexes in found.left_out}
    context.report({"a": a, "b": b} | found.model_dump() | {"left_out": left_out}, lines)
    failing = {"worse": ["worse"], "not-better": ["worse", "no difference"]}.get(fail_if or "", [])
    return 3 if found.verdict in failing else 0


@command(cli, language=_LANGUAGE)
@click.argument("base")
@click.argument("candidates", nargs=-1, required=True)
@ENCODER
@DEVICE
@_SEED
def rank(context: Context, base: str, candidates: tuple[str, ...], **chosen: Any) -> None:
    """Rank versions or branches against a base on validation, and try only the best on test."""
    from taxotui.cli.progress import watched
    from taxotui.workflows import evidence

    settings = context.config.training_settings(language=context.language, **chosen)
    with watched() as watch:
        ranking = evidence.rank(context.project, base, candidates, settings, watch)
    context.report(ranking.to_record(), ranking.lines())
