"""Starting a refinement: through a provider, or by carrying the prompt to any chat."""

import asyncio
import threading
from collections.abc import Callable
from functools import partial

from taxotui.models.llm.taxmorph import Options
from taxotui.models.words import count
from taxotui.storage.files import read_text
from taxotui.tui.app import Workbench
from taxotui.tui.dialogs.files import PickFile, ask_target
from taxotui.tui.dialogs.form import Field, Form
from taxotui.tui.dialogs.questions import AskText, Confirm
from taxotui.tui.encoding import waited_for
from taxotui.tui.flows.drafting import committed_first
from taxotui.tui.flows.refine_settings import RefineSettings
from taxotui.tui.job import Report
from taxotui.tui.review.actions import open_review
from taxotui.workflows import asking, evidence, planning, refining
from taxotui.workflows.background import apart
from taxotui.workflows.exporting import export_text
from taxotui.workflows.progress import describe
from taxotui.workflows.project import Project

_BY_HAND = [
    Field("c", "Copy the prompt, for any chat"),
    Field("w", "Write the prompt to a file…"),
    Field("p", "Paste the chat's reply…"),
    Field("f", "Read its reply from a file…"),
]


async def refine(app: Workbench, method: str | None = None) -> None:
    tree = app.frame.tree_tab
    if not await committed_first(app, "refining"):
        return
    await tree.browse(None)
    settings = app.frame.refine_settings = RefineSettings.continuing(app, app.frame.refine_settings, method)
    about = "" if settings.profile else "No API key or profile is set up, so carry the prompt to any chat."
    while True:
        sending = (
            [Field("r", f"Run: see the cost, then send to {settings.profile}…")] if settings.profile else []
        )
        title = "Draft missing definitions" if settings.options.method == "definitions" else "Refine"
        key = await app.ask(Form(title, about, [*sending, *_BY_HAND, *settings.fields(app)]))
        options = settings.options
        if key is None:
            return
        if key in "rcw" and settings.evidence:
            if (informed := await _with_evidence(app, options)) is None:
                continue
            options = informed
        if key == "r":
            measure = settings.measure and settings.samples > 1
            if measure:
                await app.desk.run(evidence.require_examples)
            plan = partial(planning.plan_refinement, config=app.config.llm, name=settings.profile)
            if await send(app, partial(plan, options=options, samples=settings.samples), measure=measure):
                return
        elif key in "cw":
            about = await _hand_over_prompt(app, options, to_file=key == "w") or about
        elif key in "pf":
            if await _take_reply(app, options, from_file=key == "f"):
                return
        else:
            await settings.change(app, key)


async def _with_evidence(app: Workbench, options: Options) -> Options | None:
    arguments = app.desk.project, options, app.config.training_settings(), app.config.checks
    return await waited_for(app, "Gathering evidence", partial(evidence.with_evidence, *arguments))


async def draft_definitions(app: Workbench) -> None:
    await refine(app, "definitions")


async def cancel_job(app: Workbench) -> None:
    if app.job.running:
        await app.job.stop()
    else:
        app.tell("No run is in progress.")


async def _hand_over_prompt(app: Workbench, options: Options, *, to_file: bool) -> str | None:
    text = await app.desk.run(lambda project: refining.prompt(project, options, app.config.llm.templates))
    size = count(len(text), "character")
    if not to_file:
        app.copy_to_clipboard(text)
        return f"Copied {size}. If your terminal keeps the clipboard to itself, write the prompt to a file."
    if path := await ask_target(app, "Write the prompt to", "prompt.txt"):
        await asyncio.to_thread(export_text, app.desk.workspace, text + "\n", path)
        return f"Wrote {size} to {path}. Give it to a chat, then bring the reply back here."
    return None


async def _take_reply(app: Workbench, options: Options, *, from_file: bool) -> bool:
    if not from_file:
        question = AskText("The chat's reply", "Paste all of it; prose and code fences do no harm.")
        reply, source = await app.ask(question), "pasted reply"
    elif entry := await app.ask(PickFile("The chat's reply")):
        reply, source = await asyncio.to_thread(read_text, entry.path), f"file {entry.name}"
    else:
        return False
    if reply is not None:
        number = await app.desk.run(
            lambda project: refining.refine_from_reply(project, options, reply, source)
        )
        await open_review(app, ("refinement", number))
    return reply is not None


async def send(
    app: Workbench, make_plan: Callable[[Project], planning.Plan], *, measure: bool = False
) -> bool:
    """Starts the run, if the user agrees once they have seen where it goes and what it costs."""
    app.job.check_free()
    project, plan = app.desk.project, await app.desk.run(make_plan)
    notice = await asyncio.to_thread(plan.notice)
    if await app.ask(Confirm("Send?", "\n".join(notice), {"enter": "send"})) is None:
        return False

    def work(report: Report, cancel: threading.Event) -> tuple[asking.Run, evidence.Ranking | None]:
        run = asking.carry_out(project, plan, lambda now: report(asking.describe_progress(now)), cancel)
        if not measure or run.problem:
            return run, None
        rank = partial(evidence.rank_samples, numbers=run.finished, settings=app.config.training_settings())
        return run, apart(project, rank, lambda now: report(describe(now)), cancel)

    async def ended(outcome: tuple[asking.Run, evidence.Ranking | None]) -> None:
        run, ranking = outcome
        here = app.desk.is_open and app.desk.project.id == project.id
        if here:
            app.frame.ranking = ranking.lines() if ranking else app.frame.ranking
            app.frame.review = ("refinement", run.finished[0]) if run.finished else None
            await app.frame.workspace_changed()
        review = app.keymap.label("app.show_review")
        if run.problem:
            app.complain(f"{run.problem} Review ({review}) can resume it.")
        elif ranking:
            app.announce(f"{ranking.lines()[-1]} See Classifier ({app.keymap.label('app.show_classifier')}).")
        else:
            app.announce(f"The refinement of {project.name} is ready in Review ({review}).")

    app.job.start("Asking…", work, ended)
    return True
