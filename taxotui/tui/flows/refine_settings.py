"""What the user asks of a refinement, as rows of a form."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from taxotui.models.errors import TaxotuiError
from taxotui.models.llm.taxmorph.options import METHOD_KINDS, Options
from taxotui.models.words import count
from taxotui.tui.dialogs.form import Field
from taxotui.tui.dialogs.questions import AskLine, AskText, Pick
from taxotui.tui.tree.picking import pick_concept

if TYPE_CHECKING:
    from taxotui.tui.app import Workbench

_METHODS = {
    "operations": "operations: a list of changes, each with its reason",
    "paths": "paths: the paper's map from old paths to new",
    "definitions": "definitions: draft the missing ones",
}
_EVIDENCE = {
    "findings": "what the checks and a classifier found",
    "texts": "that, and some of my example texts",
    "none": "nothing more",
}
_MOST_SAMPLES = 50


@dataclass
class RefineSettings:
    options: Options
    profile: str | None
    samples: int = 1
    evidence: bool = False
    measure: bool = False

    @staticmethod
    def continuing(app: Workbench, earlier: RefineSettings | None, method: str | None) -> RefineSettings:
        """As last time, since a reply is often pasted in later; marked concepts start out locked."""
        first, tree = app.config.llm.offered, app.frame.tree_tab
        settings = earlier or RefineSettings(Options(scope=tree.view.outline.top or None), first)
        old, living = settings.options, tree.taxonomy.in_tree
        settings.options = replace(
            old,
            method=method or (old.method if old.method != "definitions" else Options().method),
            scope=old.scope if old.scope and living(old.scope) else None,
            locked=tuple(filter(living, tree.view.marked or old.locked)),
            language=tree.taxonomy.translation(tree.language),
        )
        return settings

    def fields(self, app: Workbench) -> list[Field]:
        tree, options = app.frame.tree_tab, self.options
        kinds = [kind for kind in METHOD_KINDS[options.method] if kind in options.kinds]
        fields = [
            Field("s", "Scope", tree.taxonomy.path(options.scope) if options.scope else "the whole taxonomy"),
            Field("m", "Method", _METHODS[options.method]),
            Field("i", "Instructions", options.instructions or "none"),
            Field("a", "Allowed", ", ".join(kinds) or "nothing"),
            Field("o", "Locked", tree.name_of(options.locked) if options.locked else "no concept"),
            Field(
                "t",
                "Locked levels",
                f"the top {count(options.locked_levels, 'level')}" if options.locked_levels else "none",
            ),
        ]
        quoting = "with" if options.quotes_examples else "without"
        fields.append(
            Field(
                "e",
                "Evidence",
                f"checks and classifier, {quoting} example texts" if self.evidence else "none",
            )
        )
        if self.profile:
            profile = app.config.llm.profiles[self.profile]
            fields.append(Field("d", "Model", f"{profile.model} at {profile.destination}"))
            fields.append(
                Field("n", "Samples", f"{self.samples}" + ", each on a branch" * (self.samples > 1))
            )
        if self.profile and self.samples > 1:
            fields.append(
                Field("u", "Measure", "commit each, and rank them" if self.measure else "no: review each")
            )
        return fields

    async def change(self, app: Workbench, key: str) -> None:
        tree, options = app.frame.tree_tab, self.options
        if key == "s":
            tree.recent_targets = [*reversed(tree.view.trail), *tree.recent_targets]
            scope = await pick_concept(app, "Refine", lambda id: True, none="The whole taxonomy")
            self.options = options if scope is None else replace(options, scope=scope or None)
        elif key == "m" and (method := await app.ask(Pick.among("Method", _METHODS))):
            self.options = replace(options, method=method)
        elif key == "i":
            text = await app.ask(
                AskText("Instructions", "Anything that the model should know.", options.instructions)
            )
            self.options = options if text is None else replace(options, instructions=text)
        elif key == "a":
            boxes = {k: f"[{'x' if k in options.kinds else ' '}] {k}" for k in METHOD_KINDS[options.method]}
            if kind := await app.ask(Pick.among("Allow or forbid", boxes)):
                self.options = replace(options, kinds=tuple(sorted(set(options.kinds) ^ {kind})))
        elif key == "o":
            tree.recent_targets = [*options.locked, *tree.recent_targets]
            about = "A locked concept keeps its label and place. Marked concepts start out locked."
            id = await pick_concept(app, "Lock or unlock", lambda id: True, none="Unlock all", about=about)
            if id is not None:
                self.options = replace(
                    options, locked=tuple(sorted(set(options.locked) ^ {id})) if id else ()
                )
        elif key == "t":
            levels = await _ask_number(app, "Lock the top levels", options.locked_levels, 0, 1000)
            self.options = replace(options, locked_levels=levels)
        elif key == "e" and (choice := await app.ask(Pick.among("Tell the model", _EVIDENCE))):
            self.evidence, self.options = (
                choice != "none",
                replace(options, quotes_examples=choice == "texts"),
            )
        elif key == "u":
            self.measure = not self.measure
        elif key == "n":
            self.samples = await _ask_number(app, "Independent samples", self.samples, 1, _MOST_SAMPLES)
        elif key == "d":
            models = {
                name: f"{name}: {p.model} at {p.destination}" for name, p in app.config.llm.profiles.items()
            }
            self.profile = await app.ask(Pick.among("Model", models)) or self.profile


async def _ask_number(app: Workbench, title: str, current: int, least: int, most: int) -> int:
    answer = await app.ask(AskLine(title, "How many?", str(current))) or str(current)
    if not (answer.isdecimal() and len(answer) < 9 and least <= int(answer) <= most):
        raise TaxotuiError(f"“{answer}” is not a number from {least} to {most}.")
    return int(answer)
