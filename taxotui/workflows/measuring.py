"""TPM, coherence, shape and F1 of a version, and what is behind them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from taxotui.models.encoder.embedding.embedder import Embedder
from taxotui.models.encoder.embedding.loading import load_encoder
from taxotui.models.encoder.settings import DEFAULT_ENCODER, Device, Settings
from taxotui.models.encoder.watch import Watch
from taxotui.models.errors import WorkspaceError
from taxotui.models.metrics.shape import Shape
from taxotui.models.metrics.structure import FIGURES, Figures, Structure, analyse
from taxotui.storage import metrics as store
from taxotui.storage.rows import VersionRow
from taxotui.workflows import runs
from taxotui.workflows.bulk import collector_paused
from taxotui.workflows.project import Project
from taxotui.workflows.states import State

F1 = "macro_f1"
TITLES = {name: figure.title for name, figure in FIGURES.items()} | {F1: "F1"}
CAUTION = "Refined taxonomies that classify better often have a lower TPM. To judge a change, use compare."
F1_MEANING = "Macro-F1 on held-out texts. Merging labels raises it for free, so judge versions with compare."
TREND_VERSIONS = 12


@dataclass(frozen=True)
class Lens:
    """What a taxonomy is looked at through."""

    encoder: str | None = None
    run: int | None = None
    """A trained encoder, in place of `encoder`."""
    paths: bool = False
    language: str | None = None
    device: Device = "auto"
    threads: int | None = None

    @staticmethod
    def of(settings: Settings, run: int | None = None, paths: bool = False) -> "Lens":
        return Lens(settings.encoder, run, paths, settings.language, settings.device)

    def embedder(self, project: Project, watch: Watch) -> Embedder:
        if self.run is None:
            encoder = load_encoder(self.encoder or DEFAULT_ENCODER, watch)
        else:
            encoder = runs.choose_run(project, number=self.run).open().encoder(watch)
        return Embedder(encoder, device=self.device, threads=self.threads)

    def key(self, project: Project) -> store.Key:
        name = runs.find_run(project, self.run).encoder if self.run else self.encoder or DEFAULT_ENCODER
        texts = ("paths" if self.paths else "names") + (f"@{self.language}" if self.language else "")
        return store.Key(name, texts, self.run)

    @property
    def title(self) -> str:
        encoder = f"run {self.run}" if self.run else (self.encoder or DEFAULT_ENCODER).rpartition("/")[2]
        return f"{encoder} · {'paths' if self.paths else 'names'}"


class Misplaced(NamedTuple):
    """A child that is at least as near to another parent as to its own."""

    concept_id: str
    parent_id: str
    similarity: float
    rival_id: str
    rival_similarity: float


class Stray(NamedTuple):
    """The child that sets a boundary which takes in children of other parents."""

    concept_id: str
    parent_id: str
    similarity: float
    swallowed: int
    rival_id: str | None
    """A parent that it is nearer to, if there is one."""


@dataclass(frozen=True)
class Measured:
    state: State
    lens: Lens
    structure: Structure
    shape: Shape
    macro_f1: float | None

    @cached_property
    def figures(self) -> Figures:
        return self.structure.figures() | {F1: self.macro_f1}

    @cached_property
    def by_parent(self) -> dict[str, Figures]:
        """Those whose children are least often nearest to them come first."""
        found, fan_out = self.structure.by_parent(), self.structure.fan_out
        rows = sorted(found, key=lambda row: ((found[row]["nearest_own"] or 0) - 1) * fan_out[row])
        return {self.state.tree.ids[row]: found[row] for row in rows}

    @cached_property
    def misplaced(self) -> list[Misplaced]:
        ids, s = self.state.tree.ids, self.structure
        return [
            Misplaced(
                ids[row],
                ids[s.parents[row]],
                float(s.own[row]),
                ids[s.rival[row]],
                float(s.rival_similarity[row]),
            )
            for row in s.misplaced().tolist()
        ]

    @cached_property
    def strays(self) -> list[Stray]:
        ids, s, at_home = self.state.tree.ids, self.structure, self.structure.nearest_own
        return [
            Stray(
                ids[row],
                ids[parent],
                float(s.own[row]),
                int(s.swallowed[parent]),
                None if at_home[row] else ids[s.rival[row]],
            )
            for parent in s.overreaching().tolist()
            for row in [s.stray[parent]]
        ]


def measure(state: State, lens: Lens, watch: Watch) -> Measured:
    """A version's figures are stored the first time; the draft's never are."""
    project, tree = state.project, state.tree
    with collector_paused():
        texts = tree.paths(lens.language) if lens.paths else tree.labels(lens.language)
        vectors = lens.embedder(project, watch).embed(texts, watch)
        watch.report("Measuring")
        structure = analyse(tree.parents, tree.depths, vectors)
        f1 = None if state.uncommitted else _held_out(project).get(state.version)
        measured = Measured(state, lens, structure, Shape.of(tree, state.examples.own), f1)
        if not state.uncommitted and state.version not in _stored(project, lens):
            key, figures = lens.key(project), (structure.figures(), structure.by_level(), measured.by_parent)
            # They can be worked out again, so a locked or read-only workspace is no reason to fail.
            with suppress(WorkspaceError), project.workspace.write() as tx:
                store.write_version(tx, project.id, state.version, key, *figures)
    return measured


def trend(
    project: Project, last: int, lens: Lens, watch: Watch, first: int | None = None
) -> dict[int, Figures]:
    """By version, oldest first, along the parents of `last`. The latest few are measured if need be."""
    with project.workspace.read() as tx:
        parents = {row.version: row.parent for row in tx.rows(VersionRow, taxonomy_id=project.id)}

    def line() -> Iterator[int]:
        version: int | None = last
        while version and version >= (first or 1):
            yield version
            version = parents[version]

    versions, known, f1 = list(line()), _stored(project, lens), _held_out(project)
    missing = [version for version in versions[:TREND_VERSIONS] if version not in known]
    for done, version in enumerate(missing):
        watch.report("Measuring earlier versions", done, len(missing))
        known[version] = measure(State.at(project, version), lens, watch.silent()).figures
    return {
        version: known[version] | {F1: f1.get(version)} for version in reversed(versions) if version in known
    }


def training_curves(listed: runs.ListedRun) -> dict[int, Figures]:
    """By step. F1 is on validation."""
    return {point.step: dict(point.values) for point in listed.open().curve()}


def shown(value: float | None) -> str:
    return "–" if value is None else f"{value:.3f}"


def _stored(project: Project, lens: Lens) -> dict[int, Figures]:
    key = lens.key(project)
    with project.workspace.read() as tx:
        return store.read_overall(tx, project.id, key)


def _held_out(project: Project) -> dict[int, float]:
    """By version, from its newest run."""
    listed = reversed(runs.list_runs(project))
    return {
        run.version: run.macro_f1 for run in listed if run.macro_f1 is not None and not run.uncommitted_edits
    }
