"""Closing the loop: telling the model what was measured, and measuring what it proposed."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from taxotui.models.encoder.comparison.report import Comparison
from taxotui.models.encoder.settings import Settings
from taxotui.models.encoder.watch import Watch
from taxotui.models.errors import NotFoundError
from taxotui.models.llm.taxmorph import Options
from taxotui.models.quality.catalogue import Severity
from taxotui.workflows import checking, comparing, examples, reviewing, runs, training
from taxotui.workflows.measuring import Lens, measure
from taxotui.workflows.project import Project
from taxotui.workflows.states import State

_CURABLE = (
    "repeated-sibling",
    "similar-sibling",
    "catch-all",
    "single-child",
    "wide-fan-out",
    "repeated-name",
)
_OF_EACH_CHECK, _PAIRS, _MISPLACED, _LONGEST_TEXT = 8, 20, 20, 200


def with_evidence(
    project: Project, options: Options, settings: Settings, severities: Mapping[str, Severity], watch: Watch
) -> Options:
    """Example texts are among it only if the options ask for that."""
    with project.workspace.read() as tx:
        branch = project.branch(tx)
        state = State(project, project.clean_head(tx, branch), branch.head)
    taxonomy = state.taxonomy
    scope = {options.scope, *taxonomy.descendants(options.scope)} if options.scope else None

    def inside(*ids: str) -> bool:
        return all(taxonomy.in_tree(id) and (scope is None or id in scope) for id in ids)

    def name(id: str) -> str:
        return f"“{taxonomy.path(id, options.language)}”"

    lines = list(islice(_confusions(state, options, settings, inside, name, watch), _PAIRS))
    lens = Lens(settings.encoder, language=options.language, device=settings.device)
    misplaced = (m for m in measure(state, lens, watch).misplaced if inside(m.concept_id, m.rival_id))
    lines += [
        f"{name(m.concept_id)} is nearer in meaning to {name(m.rival_id)}."
        for m in islice(misplaced, _MISPLACED)
    ]
    findings = checking.check(state, severities).findings
    for check in _CURABLE:
        found = (finding for finding in findings.get(check, ()) if inside(finding.concept_id))
        lines += [f"{name(f.concept_id)}: {f.message}" for f in islice(found, _OF_EACH_CHECK)]
    return replace(options, evidence=tuple(lines))


def _confusions(
    state: State,
    options: Options,
    settings: Settings,
    inside: Callable[..., bool],
    name: Callable[[str], str],
    watch: Watch,
) -> Iterator[str]:
    """On validation, since test texts may steer nothing."""
    if not state.examples.own:
        return
    own = (r for r in runs.list_runs(state.project) if (r.version, r.uncommitted_edits) == (state.version, 0))
    listed = next((r for r in own if r.status == runs.FINISHED and r.recipe != "paper"), None)
    run = (listed or training.train(state.project, state.version, settings, watch)).open()
    scores, texts = run.result().validation, run.dataset.validation.texts
    for pair in scores.confusions if scores else ():
        if inside(pair.truth, pair.predicted):
            truth, said = name(pair.truth), name(pair.predicted)
            line = f"A classifier took {len(pair.texts)} of the texts about {truth} for {said}."
            yield line + f" One is: {texts[pair.texts[0]][:_LONGEST_TEXT]}" * options.quotes_examples


class Ranking(NamedTuple):
    base: str
    candidates: list[tuple[str, Comparison]]
    """On validation, the best first."""
    final: Comparison | None
    """The best one's, on test; None if it did not even gain on validation."""

    @property
    def winner(self) -> str | None:
        return self.candidates[0][0] if self.final and self.final.verdict == "better" else None

    def lines(self) -> list[str]:
        lines = [f"Macro-F1 against {self.base}, on validation:"]
        lines += [
            f"  {c.difference:+.3f}  ({c.interval[0]:+.3f} to {c.interval[1]:+.3f})  {ref}"
            for ref, c in self.candidates
        ]
        if self.final:
            lines += [
                "The best of them, on test:",
                *(f"  {line}" for line in comparing.summary(self.final, self.base, self.candidates[0][0])),
            ]
        return [
            *lines,
            f"{self.winner} wins." if self.winner else f"None is measurably better than {self.base}.",
        ]

    def to_record(self) -> dict[str, object]:
        figures = {"verdict", "difference", "interval"}
        return {
            "base": self.base,
            "winner": self.winner,
            "candidates": [
                {"ref": ref} | found.model_dump(include=figures) for ref, found in self.candidates
            ],
            "test": self.final and self.final.model_dump(include=figures),
        }


def require_examples(project: Project) -> None:
    if not examples.labelling(project):
        raise NotFoundError("Measuring needs labelled texts. `taxotui examples import` adds them.")


def rank(project: Project, base: str, refs: Sequence[str], settings: Settings, watch: Watch) -> Ranking:
    """Only one candidate ever sees the test split, so choosing among many does not flatter it."""
    found = [(ref, comparing.compare(project, base, ref, settings, watch, "validation")) for ref in refs]
    found.sort(key=lambda candidate: -candidate[1].difference)
    gains = found[0][1].difference > 0
    return Ranking(
        base, found, comparing.compare(project, base, found[0][0], settings, watch) if gains else None
    )


def rank_samples(project: Project, numbers: Sequence[int], settings: Settings, watch: Watch) -> Ranking:
    """Commits each sample's proposals on its own branch, and ranks the branches."""
    about = []
    for number in numbers:
        with project.workspace.write():
            about.append(reviewing.accept_all(project, number).about)
            reviewing.conclude(project, number)
    return rank(project, f"v{about[0].base_version}", [listed.branch for listed in about], settings, watch)
