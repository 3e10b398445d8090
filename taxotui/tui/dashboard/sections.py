"""What the Dashboard lists, from whatever has been worked out so far."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from taxotui.models.metrics.structure import Figures
from taxotui.models.quality.catalogue import CHECKS
from taxotui.models.quality.report import Report
from taxotui.tui.dashboard import pages
from taxotui.tui.dashboard.items import Item, Parent, Waived
from taxotui.tui.dashboard.plot import Chart
from taxotui.tui.widgets.report import LayOut
from taxotui.workflows.measuring import CAUTION, F1, Measured
from taxotui.workflows.states import State

OVERVIEW, BESIDE = "Overview", "Side by side"
_SEPARATION, _COHERENCE = ("tpm", "top_down", "bottom_up", "nearest_own"), ("cs", "pcs", "pcs2")
_STYLES = {"error": "bad", "warning": "warn", "info": ""}


@dataclass(frozen=True)
class Results:
    state: State
    checks: Report | None = None
    measured: Measured | None = None
    parents: Sequence[Parent] = ()
    beside: Measured | None = None
    trend: Mapping[int, Figures] = field(default_factory=dict)
    curves: Mapping[int, Mapping[int, Figures]] = field(default_factory=dict)
    """By run, then by step."""


class Section(NamedTuple):
    title: str
    content: LayOut | Sequence[Item] = ()
    about: str = ""
    """What it shows; and why there is nothing, if there is nothing."""
    chart: Chart | None = None
    style: str = ""


def sections(results: Results) -> Iterator[Section]:
    if (measured := results.measured) is None:
        yield Section(OVERVIEW)
    else:
        yield Section(OVERVIEW, partial(pages.overview, measured))
        if results.beside:
            yield Section(BESIDE, partial(pages.side_by_side, results.beside, measured))
        yield Section(
            "Nearer another",
            measured.misplaced,
            "Children at least as near to another parent as to their own.",
        )
        yield Section(
            "Strays",
            measured.strays,
            "A parent's least similar child sets its boundary. These set the widest.",
        )
        yield Section(
            "By parent", results.parents, "Those with the most children nearer another parent come first."
        )
        yield from _charted(
            "By level", measured.structure.by_level(), _SEPARATION, "depth", (*_SEPARATION, *_COHERENCE)
        )
    yield from _charted("TPM by version", results.trend, (*_SEPARATION, F1), "version")
    yield from _charted("CS by version", results.trend, _COHERENCE, "version")
    for run, steps in results.curves.items():
        yield from _charted(f"Training run {run}", steps, ("tpm", *_COHERENCE, F1), "step")
    if report := results.checks:
        for name, findings in report.findings.items():
            severity = report.severities[name]
            yield Section(
                f"{severity[0].upper()} {name}",
                findings,
                f"{severity.capitalize()}: {CHECKS[name].meaning}",
                style=_STYLES[severity],
            )
        if report.waived:
            yield Section(
                "Waived", [Waived(f.concept_id, f, reason) for f, reason in report.waived], style="dim"
            )
        elif not report.findings:
            yield Section("Checks", (), "Every check passes.", style="good")


def _charted(
    title: str, points: Mapping[int, Figures], names: Sequence[str], across: str, columns: Sequence[str] = ()
) -> Iterator[Section]:
    if points:
        about = "F1 is on validation, from the encoder alone." if across == "step" else CAUTION
        yield Section(
            title, partial(pages.table, points, columns or names, across), about, Chart(points, names, across)
        )
