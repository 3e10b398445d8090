"""Commands that find a place for a term: expand, where."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from taxotui.cli.base import FILE, Context, Styled, cli, command, note, text_of
from taxotui.cli.changes import WAITING, version_line
from taxotui.cli.consent import YES, agree
from taxotui.cli.tables import reads_table
from taxotui.cli.training import DEVICE, ENCODER
from taxotui.models.errors import TaxotuiError
from taxotui.models.llm.codetaxo.options import Options
from taxotui.models.words import count

if TYPE_CHECKING:
    from taxotui.models.llm.codetaxo.prompt import Question
    from taxotui.models.llm.codetaxo.reply import Answer
    from taxotui.models.placement.ranker import Ranker
    from taxotui.models.taxonomy.taxonomy import Taxonomy
    from taxotui.storage.formats import ReadOptions
    from taxotui.workflows.consulting import Consultant
    from taxotui.workflows.placements import Terms

_TOP = click.option(
    "--top",
    type=click.IntRange(1, 100),
    default=5,
    show_default=True,
    metavar="K",
    help="Candidates to list.",
)
_LANGUAGE = "The language of the terms.  [default: the main one]"


def ranker_for(
    context: Context,
    taxonomy: Taxonomy,
    encoder: str | None = None,
    device: str | None = None,
    *,
    adapt: bool = True,
) -> Ranker:
    from taxotui.cli.progress import watched
    from taxotui.workflows.expanding import fit_ranker
    from taxotui.workflows.measuring import Lens

    settings = context.config.training_settings(encoder=encoder, device=device, language=context.language)
    with watched() as watch:
        return fit_ranker(context.project, taxonomy, Lens.of(settings), watch, adapt=adapt)


def terms_record(terms: Terms) -> dict[str, Any]:
    fields = {
        "label",
        "definition",
        "concept_id",
        "confidence",
        "candidates",
        "reason",
        "warning",
        "decision",
        "model",
    }
    return {
        "batch": terms.number,
        "placements": [
            {"term": row.number, "parent": row.final_parent, "parent_id": row.final_parent_id or None}
            | row.model_dump(include=fields)
            for row in sorted(terms.rows, key=lambda row: row.number)
        ],
    }


@command(cli, language=_LANGUAGE)
@click.argument("file", type=FILE, required=False)
@click.option("--offline", is_flag=True, help="Use the ranker alone. This is the default.")
@click.option("--llm", metavar="PROFILE", help="Let this model choose among the ranker's candidates.")
@click.option("--print-prompt", is_flag=True, help="Print the prompts, to paste into any chat.")
@click.option("--reply", type=FILE, metavar="FILE", help="Read that chat's reply; - is standard input.")
@_TOP
@click.option(
    "--accept", type=click.Choice(["all", "none"]), default="none", show_default=True,
    help="all commits every term that has no warning; none leaves them for review.",
)  # fmt: skip
@click.option("--evaluate", is_flag=True, help="In place of FILE: hide leaves, and place them again.")
@click.option("--share", type=float, default=0.2, show_default=True, help="Of the leaves, for --evaluate.")
@click.option("--seed", type=int, default=0, help="For --evaluate.")
@click.option(
    "--method", type=click.Choice(["shortlist", "paper"]), default="shortlist", show_default=True,
    help="What the prompt shows: the ranker's candidates, or the most similar half of the taxonomy.",
)  # fmt: skip
@click.option("--style", type=click.Choice(["code", "plain"]), default="code", show_default=True)
@click.option("--shots", type=click.IntRange(0, 10), default=5, show_default=True, help="Demonstrations.")
@click.option("--explain/--no-explain", default=True, help="Ask for a reason.")
@click.option("--definitions/--no-definitions", default=True, help="Use the definitions.")
@ENCODER
@DEVICE
@YES
@reads_table
def expand(
    context: Context, file: Path | None, offline: bool, llm: str | None, print_prompt: bool,
    reply: Path | None, top: int, accept: str, evaluate: bool, share: float, seed: int,
    encoder: str | None, device: str | None, yes: bool, reading: ReadOptions, **asked: Any,
) -> None:  # fmt: skip
    """Place the new terms of a file (CodeTaxo). It has a column `label`, and perhaps `definition`."""
    from taxotui.cli.progress import watched
    from taxotui.workflows import expanding
    from taxotui.workflows.consulting import Consultant

    if offline + bool(llm) + print_prompt + bool(reply) > 1:
        raise click.UsageError("Choose one of --offline, --llm, --print-prompt and --reply.")
    if evaluate == bool(file) or (evaluate and (print_prompt or reply)):
        raise click.UsageError("Give a FILE of terms, or else --evaluate with --offline or --llm.")
    project, options = context.project, Options(**asked)
    consultant = Consultant.of(project, context.config.llm, llm) if llm else None
    if file is None:
        return _evaluate(context, consultant, options, share, seed, encoder, device, yes)
    terms = expanding.read_terms(file, reading)
    with project.workspace.read() as tx:
        taxonomy = (
            project.clean_head(tx, project.branch(tx)) if accept == "all" else project.snapshot(tx, "draft")
        )
    ranker = ranker_for(context, taxonomy, encoder, device)
    with watched() as watch:
        expansion = expanding.Expansion.of(project, terms, ranker, top, watch)
        questions = (
            expansion.questions(options, context.config.llm.templates, watch)
            if llm or print_prompt or reply
            else []
        )
    if print_prompt:
        prompts = [question.request.text for question in questions]
        record = {"prompt": "\n\n\n".join(prompts), "prompts": prompts, "placements": []}
        return context.report(record, "\n\n\n".join(prompts).split("\n"))
    if consultant:
        answers = _consult(consultant, expansion.batch.ranker.taxonomy, questions, yes)
        number = expansion.store(consultant.profile.model, answers, consultant.calls)
    elif reply:
        text = text_of(reply)
        number = expansion.store(f"file {reply.name}", expansion.answers_in(text, questions))
    else:
        number = expansion.store()
    return _conclude(context, number, accept == "all")


def _consult(
    consultant: Consultant, taxonomy: Taxonomy, questions: Sequence[Question], yes: bool
) -> list[Answer | None]:
    from taxotui.cli.progress import progress_line
    from taxotui.workflows.asking import describe_progress

    agree(consultant.notice(questions), yes)
    with progress_line() as show:
        answers = consultant.ask(taxonomy, questions, lambda now: show(describe_progress(now)))
    if consultant.problem:
        raise TaxotuiError(f"{consultant.problem} The same command asks only for what is still missing.")
    return answers


def _conclude(context: Context, number: int, accept: bool) -> None:
    from taxotui.workflows import placements

    project, version = context.project, None
    if accept:
        with project.workspace.write():
            placements.decide(project, number, placements.load_terms(project, number).safe, "accepted")
            version, _, _, undecided = placements.conclude(project, number)
        if undecided:
            note(f"Left out {count(undecided, 'term')} with a warning, for `taxotui review`.")
    terms = placements.load_terms(project, number)
    closing = version_line(version) if version else WAITING
    context.report(terms_record(terms) | {"version": version and version.version}, [*_lines(terms), closing])


def _lines(terms: Terms) -> Iterator[str]:
    for row in terms.rows:
        remark = (row.warning, "yellow") if row.warning else (row.reason, "dim")
        yield Styled.of(
            f"{row.confidence:.2f}  ",
            (row.label, "bold"),
            f" → {row.final_parent or 'the top level'}  ",
            remark,
        )


def _evaluate(
    context: Context, consultant: Consultant | None, options: Options, share: float, seed: int,
    encoder: str | None, device: str | None, yes: bool,
) -> None:  # fmt: skip
    from taxotui.cli.progress import watched
    from taxotui.models.llm.codetaxo.prompt import question
    from taxotui.models.llm.template_files import Templates
    from taxotui.models.placement import evaluation

    trial = evaluation.hide_leaves(context.project.load(), share, seed, language=context.language)
    ranker = ranker_for(context, trial.taxonomy, encoder, device)
    if consultant:
        templates = Templates.load(context.config.llm.templates)
        questions = [question(ranker, asked.term, options, templates) for asked in trial.questions]
        answers = _consult(consultant, trial.taxonomy, questions, yes)
        score = evaluation.score(trial, [[a.parent] if a and a.parent else [] for a in answers])
    else:
        with watched() as watch:
            score = evaluation.evaluate(ranker, trial, definitions=options.definitions, watch=watch)
    context.report(score._asdict(), score.summary(ranked=not consultant))


@command(cli, language="The language of the labels that are compared.")
@click.argument("concept")
@_TOP
@ENCODER
@DEVICE
def where(context: Context, concept: str, top: int, encoder: str | None, device: str | None) -> None:
    """Say where else a concept could go."""
    from taxotui.models.taxonomy.editing import living
    from taxotui.models.taxonomy.lookup import find_concept

    taxonomy = context.project.load()
    known = living(taxonomy, find_concept(taxonomy, concept, context.language))
    found = ranker_for(context, taxonomy, encoder, device).reconsider([known.id], top)[0]
    records = [
        {
            "id": id,
            "label": taxonomy.label(id),
            "path": taxonomy.path(id),
            "score": score,
            "current": id in known.parents,
        }
        for id, score in found.candidates
    ]
    context.report(
        records,
        [f"{r['score']:.2f}  {r['path']}" + "  (its parent now)" * bool(r["current"]) for r in records],
    )
