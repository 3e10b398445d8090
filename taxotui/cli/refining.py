"""The `refine` command."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from taxotui.cli.base import FILE, Context, LazyModule, cli, command, text_of
from taxotui.cli.changes import WAITING
from taxotui.cli.consent import YES, agree
from taxotui.cli.reviewing import conclude, review_lines, review_record
from taxotui.models.errors import TaxotuiError
from taxotui.models.llm.taxmorph.options import METHODS, Options
from taxotui.models.llm.taxmorph.proposal import KINDS

if TYPE_CHECKING:
    from taxotui.workflows import evidence as _measuring
    from taxotui.workflows.asking import Run
else:
    _measuring = LazyModule("taxotui.workflows.evidence")


@command(cli, language="The language to refine in.  [default: the main one]")
@click.option("--print-prompt", is_flag=True, help="Print the prompt, to paste into any chat.")
@click.option("--reply", type=FILE, metavar="FILE", help="Read that chat's reply; - is standard input.")
@click.option("--llm", metavar="PROFILE", help="Ask this model.  [default: the configured one]")
@click.option("--resume", type=int, metavar="N", help="Finish an interrupted refinement.")
@click.option("--scope", metavar="CONCEPT", help="Refine only this subtree.")
@click.option(
    "--method", type=click.Choice(METHODS), default=METHODS[0], show_default=True, help="What to ask for."
)
@click.option("--instructions", default="", help="Anything else that the model should know.")
@click.option(
    "--allow", "kinds", multiple=True, type=click.Choice(KINDS), help="Only these kinds; may be repeated."
)
@click.option(
    "--lock", "locked", multiple=True, metavar="CONCEPT", help="Leave this as it is; may be repeated."
)
@click.option("--lock-levels", type=click.IntRange(0), default=0, metavar="N", help="Leave the top N levels.")
@click.option(
    "--samples", type=click.IntRange(1, 50), default=1, metavar="N", help="Refine N times, on N branches."
)
@click.option(
    "--accept", type=click.Choice(["all", "none"]), default="none", show_default=True,
    help="all commits every proposal but the near misses; none leaves them for review.",
)  # fmt: skip
@click.option("--evidence", is_flag=True, help="Tell the model what the checks and a classifier found.")
@click.option("--send-examples", is_flag=True, help="Let that evidence quote your labelled texts.")
@click.option(
    "--measure", is_flag=True, help="Commit each sample on its branch, and say which classifies best."
)
@YES
def refine(
    context: Context, print_prompt: bool, reply: Path | None, llm: str | None, resume: int | None,
    samples: int, accept: str, evidence: bool, send_examples: bool, measure: bool, yes: bool, **asked: Any,
) -> None:  # fmt: skip
    """Have a language model propose a better taxonomy (TaxMorph)."""
    from taxotui.cli.progress import watched
    from taxotui.workflows import refining, reviewing

    if print_prompt + bool(reply) + bool(llm or resume or samples > 1) > 1:
        raise click.UsageError(
            "Choose one of --print-prompt, --reply and --llm (with --samples or --resume)."
        )
    if measure and samples < 2 and not resume:
        raise click.UsageError("--measure needs --samples. For one version or branch, use `taxotui compare`.")
    project, options = context.project, _options(context, **asked)
    if measure:
        _measuring.require_examples(project)
    if (evidence or send_examples) and not (reply or resume):
        with watched() as watch:
            settings, options = (
                context.config.training_settings(),
                replace(options, quotes_examples=send_examples),
            )
            options = _measuring.with_evidence(project, options, settings, context.config.checks, watch)
    if print_prompt:
        text = refining.prompt(project, options, context.config.llm.templates)
        context.report(
            {"prompt": text, "refinement": None, "version": None, "proposals": []}, text.split("\n")
        )
        return
    if reply:
        text = text_of(reply)
        numbers, problem = [refining.refine_from_reply(project, options, text, f"file {reply.name}")], None
    else:
        numbers, problem = _ask(context, options, llm, resume, samples, yes)

    ranking = None
    if measure and not problem:
        with watched() as watch:
            ranking = _measuring.rank_samples(project, numbers, context.config.training_settings(), watch)
    records, lines = [], []
    for number in numbers:
        outcome: dict[str, object] = {"version": None}
        closing = [WAITING]
        if ranking:
            outcome, closing = {}, []
        elif accept == "all":
            with project.workspace.write():
                reviewing.accept_all(project, number)
                outcome, closing = conclude(context, number, None)
        review = reviewing.load_review(project, number)
        records.append(review_record(review) | outcome)
        lines += [*review_lines(review), *(closing if review.items else ["It proposes no changes."])]
    if records:
        record = records[0] | ({"samples": records} if len(records) > 1 else {})
        context.report(
            record | {"ranking": ranking.to_record()} if ranking else record,
            lines + (ranking.lines() if ranking else []),
        )
    if problem:
        raise TaxotuiError(f"{problem} The same command resumes it.")


def _options(
    context: Context, scope: str | None, method: str, instructions: str,
    kinds: tuple[str, ...], locked: tuple[str, ...], lock_levels: int,
) -> Options:  # fmt: skip
    from taxotui.models.taxonomy.lookup import find_concept

    def id(name: str) -> str:
        return find_concept(context.project.load(), name, context.language)

    ids = tuple(map(id, locked))
    return Options(
        method, scope and id(scope), instructions, kinds or KINDS, ids, lock_levels, context.language
    )


def _ask(
    context: Context, options: Options, llm: str | None, resume: int | None, samples: int, yes: bool
) -> Run:
    from taxotui.cli.progress import progress_line
    from taxotui.workflows import asking, planning

    project, config = context.project, context.config.llm
    if resume:
        plan = planning.plan_resumption(project, config, llm, resume)
    else:
        plan = planning.plan_refinement(project, config, llm, options, samples)
    agree(plan.notice(), yes)
    with progress_line() as show:
        return asking.carry_out(project, plan, lambda progress: show(asking.describe_progress(progress)))
