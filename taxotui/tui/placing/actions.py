"""The ranker's other uses: a file of terms, another place for a concept, and search by meaning."""

import asyncio
import threading
from functools import partial

from taxotui.models.encoder.watch import Watch
from taxotui.models.errors import EditError, TaxotuiError
from taxotui.models.llm.codetaxo.options import Options
from taxotui.models.llm.codetaxo.prompt import Question
from taxotui.models.words import count
from taxotui.tui.app import Workbench
from taxotui.tui.dialogs.files import PickFile
from taxotui.tui.dialogs.questions import Confirm, Pick
from taxotui.tui.encoding import waited_for
from taxotui.tui.job import Report
from taxotui.tui.placing.choices import Choice, choice_line
from taxotui.tui.placing.ranking import ready
from taxotui.tui.review.actions import open_review
from taxotui.tui.tree.finding import search_with
from taxotui.tui.tree.restructuring import move_under
from taxotui.tui.widgets.picker import narrowing
from taxotui.workflows import expanding
from taxotui.workflows.asking import describe_progress
from taxotui.workflows.consulting import Consultant

_OFFERED = 10


async def search_meaning(app: Workbench) -> None:
    app.frame.tree_tab.current(to_edit=False)
    if placing := await ready(app):
        await search_with(
            app, placing.current().by_meaning, "Search by meaning", "Describe what you are looking for."
        )


async def where_else(app: Workbench) -> None:
    tab = app.frame.tree_tab
    id, taxonomy, chosen = tab.current(), tab.taxonomy, {tab.current(): tab.view.parent_id}
    if (placing := await ready(app)) is None:
        return
    found = (await asyncio.to_thread(placing.current().reconsider, [id], _OFFERED))[0]
    choices = [
        Choice("parent", at, share, "Now:" * (at in taxonomy.parents(id))) for at, share in found.candidates
    ]
    if not choices:
        raise EditError("There is no other concept that it could go under.")
    find, draw = (
        narrowing(choices, lambda c: taxonomy.path(c.concept_id)),
        partial(choice_line, taxonomy, tab.language),
    )
    if choice := await app.ask(
        Pick(f"Where else could {tab.name_of([id])} go?", find, draw, "Enter moves it there.")
    ):
        await move_under(app, chosen, choice.concept_id)


async def place_file(app: Workbench) -> None:
    app.job.check_free()
    project = app.desk.project
    if (entry := await app.ask(PickFile("Place the terms of a file"))) is None:
        return
    terms = await asyncio.to_thread(expanding.read_terms, entry.path)
    await app.frame.tree_tab.browse(None)
    if (placing := await ready(app)) is None:
        return
    name = app.config.llm.offered

    def prepare(watch: Watch) -> tuple[expanding.Expansion, list[Question]]:
        expansion = expanding.Expansion.of(project, terms, placing.adapted(watch), _OFFERED, watch)
        return expansion, expansion.questions(Options(), app.config.llm.templates, watch) if name else []

    if (prepared := await waited_for(app, f"Placing {count(len(terms), 'term')}", prepare)) is None:
        return
    (expansion, questions), choice = prepared, "o"
    if name:
        consultant = Consultant.of(project, app.config.llm, name)
        notice = "\n".join(await asyncio.to_thread(consultant.notice, questions))
        choice = (
            await app.ask(Confirm("Ask the model too?", notice, {"enter": "send", "o": "offline only"})) or ""
        )
    if choice == "o":
        number = await app.desk.run(lambda _: expansion.store())
        await open_review(app, ("terms", number))
    elif choice:

        def work(report: Report, cancel: threading.Event) -> int:
            taxonomy = expansion.batch.ranker.taxonomy
            answers = consultant.ask(taxonomy, questions, lambda now: report(describe_progress(now)), cancel)
            if consultant.problem:
                raise TaxotuiError(
                    f"{consultant.problem} Placing the file again asks only for what is missing."
                )
            return expansion.store(consultant.profile.model, answers, consultant.calls)

        async def ended(number: int) -> None:
            if app.desk.is_open and app.desk.project.id == project.id:
                app.frame.review = ("terms", number)
                await app.frame.workspace_changed()
            app.announce(f"The terms are ready in Review ({app.keymap.label('app.show_review')}).")

        app.job.start("Asking…", work, ended)
