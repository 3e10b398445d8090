"""Typing a term, and seeing in the tree where it would go."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from taxotui.models.llm.codetaxo.reply import Answer
from taxotui.models.placement.records import Term
from taxotui.models.taxonomy.concept import new_id
from taxotui.models.taxonomy.edits import Add, SetSynonyms, apply_edits
from taxotui.tui.app import Workbench
from taxotui.tui.placing.choices import Choice, choice_line, choices_for, with_opinion
from taxotui.tui.placing.opinion import Opinion, ask_consent
from taxotui.tui.placing.panel import Placer
from taxotui.tui.placing.ranking import Placing, ready
from taxotui.workflows import placements


async def place_term(app: Workbench) -> None:
    tab = app.frame.tree_tab
    tab.current()
    if (placing := await ready(app)) is None or not await ask_consent(app, placing):
        return
    panel = Placer(partial(choice_line, tab.taxonomy, tab.language))
    await tab.mount(panel)
    try:
        await _Placement(app, placing, panel).run()
    finally:
        await panel.remove()


class _Placement:
    def __init__(self, app: Workbench, placing: Placing, panel: Placer) -> None:
        self.app, self.placing, self.panel, self.tab = app, placing, panel, app.frame.tree_tab
        self.folds, self.trail, self.id = self.tab.view.outline.copy(), self.tab.view.trail, new_id()
        self.opinion, self.listed_for = Opinion(app, placing, self._hear), Term("")
        self.answer: Answer | None = None

    async def run(self) -> None:
        panel, view = self.panel, self.tab.view
        panel.find, panel.listed, panel.rows.moved = self._find, self._listed, self._preview
        panel.rows.chosen = lambda: panel.end("enter")
        await panel.update("")
        try:
            key = await panel.ask(panel.input)
            if key == "enter" and self.listed_for != panel.term:
                await panel.update()
        finally:
            self.opinion.cancel()
            panel.listed = lambda: None
            view.show(self.folds, self.trail)
            view.suggested = None
            await self.tab.show_taxonomy(self.app.desk.draft.taxonomy)
        if key == "enter" and (choice := panel.rows.item):
            await self._accept(choice, panel.term)

    def _find(self, _: str) -> Sequence[Choice]:
        term = self.listed_for = self.panel.term
        return choices_for(self.placing.current(), term) if term.label else ()

    def _listed(self) -> None:
        self.opinion.request(self.listed_for)
        self._preview()

    def _preview(self) -> None:
        choice, outline, view = self.panel.rows.item, self.folds.copy(), self.tab.view
        if adding := bool(choice and choice.kind == "parent" and self.listed_for.label):
            assert choice
            outline.change_to(apply_edits(outline.taxonomy, [self._addition(choice, self.listed_for)])[0])
        view.suggested = self.id
        view.show(outline, self.trail)
        if choice:
            view.reveal(self.id if adding else choice.concept_id)

    def _hear(self, line: str, answer: Answer | None) -> None:
        self.answer, rows = answer, self.panel.rows
        self.panel.opinion.show([(" " + line, "good" if answer else "dim")])
        if answer and answer.parent is not None and self.placing.consultant:
            rows.show(with_opinion(rows.items, answer.parent, self.placing.consultant.profile.model))

    def _addition(self, choice: Choice, term: Term) -> Add:
        return replace(
            Add(term.label, choice.concept_id, language=self.tab.language),
            definition=term.definition,
            id=self.id,
        )

    async def _accept(self, choice: Choice, term: Term) -> None:
        desk, taxonomy = self.app.desk, self.app.desk.draft.taxonomy
        if choice.kind == "synonym":
            known = taxonomy[choice.concept_id].wording(taxonomy.translation(self.tab.language)).synonyms
            await desk.edit(SetSynonyms(choice.concept_id, (*known, term.label), self.tab.language))
        elif choice.kind == "parent":
            await desk.edit(self._addition(choice, term))
        self.tab.view.reveal(self.id if choice.kind == "parent" else choice.concept_id)
        if choice.kind == "parent":
            offered = {c.concept_id: c.confidence for c in self.panel.rows.items if c.kind == "parent"}
            model = self.placing.consultant.profile.model if self.placing.consultant and self.answer else None
            arguments = desk.project, desk.draft.taxonomy, self.id, term, offered, model, self.answer
            await desk.save()
            await desk.record(lambda _: placements.record_accepted(*arguments))
