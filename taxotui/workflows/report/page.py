"""What the report says."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from taxotui.models.encoder.settings import Settings
from taxotui.models.encoder.watch import Watch
from taxotui.models.errors import NotFoundError
from taxotui.models.metrics.structure import FIGURES, Figures
from taxotui.models.quality.catalogue import CHECKS, Severity
from taxotui.models.taxonomy.change import summarise
from taxotui.models.taxonomy.diff import diff, tally
from taxotui.workflows import checking, comparing, measuring, runs
from taxotui.workflows.exporting import check_target, export_text
from taxotui.workflows.measuring import F1, TITLES, Lens, Measured, shown
from taxotui.workflows.project import Project
from taxotui.workflows.report.markup import Html, line_chart, table, tag
from taxotui.workflows.states import State

_MOST_CHANGES, _MOST_MISPLACED = 5000, 25
_HEAD = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin-top: 2.2rem } table { border-collapse: collapse; width: 100% }
th, td { text-align: left; vertical-align: top; padding: .25rem .9rem .25rem 0 }
tr { border-bottom: 1px solid #8884 }
td { font-variant-numeric: tabular-nums; overflow-wrap: break-word } small { opacity: .7; font-size: inherit }
svg { width: 29rem; max-width: 100% } svg text { fill: currentColor }
.added, .split { color: #2a8a3e } .removed, .merged { color: #d1382e } .moved, .reordered { color: #2b7bd0 }
.renamed, .updated, .deprecated { color: #b97300 }
</style>
"""


def write_report(
    project: Project, a: str | int, b: str | int, path: Path,
    lens: Lens, settings: Settings, severities: Mapping[str, Severity], watch: Watch,
) -> None:  # fmt: skip
    """It holds labels and figures, and never an example's text."""
    check_target(project.workspace, path)
    old, new = (measuring.measure(State.at(project, ref), lens, watch) for ref in (a, b))
    names, changes = (old.state.title, new.state.title), diff(old.state.taxonomy, new.state.taxonomy)
    title = f"{project.name}: {names[0]} to {names[1]}"
    parts = [tag("title", title), tag("h1", title), tag("p", f"{summarise(tally(changes))}.")]
    # Without examples to test on there is no verdict, and the rest still stands.
    if new.state.examples.own:
        verdict, *grounds = comparing.summary(comparing.compare(project, a, b, settings, watch), *names)
        parts += [tag("h2", "Did it help?"), tag("p", tag("strong", verdict), " ", " ".join(grounds))]
    parts += [
        *_figures(old, new),
        *_plots(old, new, watch),
        *_findings(old, new, severities),
        tag("h2", "Changes"),
    ]
    rows = ((tag("span", c.kind, class_=c.kind), c.path, c.detail) for c in changes[:_MOST_CHANGES])
    parts.append(table(("Change", "Concept", ""), rows))
    if len(changes) > _MOST_CHANGES:
        parts.append(tag("p", f"These are the first {_MOST_CHANGES:,} of {len(changes):,}."))
    export_text(project.workspace, _HEAD + "\n".join(parts) + "\n</html>\n", path)


def _figures(old: Measured, new: Measured) -> Iterator[Html]:
    header = "", old.state.title, new.state.title, ""
    meanings = {name: figure.meaning for name, figure in FIGURES.items()} | {F1: measuring.F1_MEANING}
    rows = [
        (title, was, now, tag("small", meaning))
        for (title, was, _), (_, now, meaning) in zip(old.shape.facts(), new.shape.facts(), strict=True)
    ]
    rows += [
        (TITLES[n], shown(old.figures[n]), shown(new.figures[n]), tag("small", meanings[n])) for n in TITLES
    ]
    yield from (tag("h2", "Figures"), tag("p", f"Measured with {new.lens.title}. {measuring.CAUTION}"))
    yield table(header, rows)


def _charts(points: Mapping[int, Figures], across: str, *groups: Sequence[str]) -> Iterator[Html]:
    for names in groups:
        series = {TITLES[n]: {x: y for x, f in points.items() if (y := f.get(n)) is not None} for n in names}
        if series := {name: values for name, values in series.items() if values}:
            yield line_chart(series, across)


def _plots(old: Measured, new: Measured, watch: Watch) -> Iterator[Html]:
    project, groups = (
        new.state.project,
        (("tpm", "top_down", "bottom_up", F1), ("cs", "pcs", "pcs2", "nearest_own")),
    )
    first, last = sorted((old.state.version, new.state.version))
    yield tag("h2", "Across versions")
    yield from _charts(measuring.trend(project, last, new.lens, watch, first), "version", *groups)
    yield tag("h2", f"By level, in {new.state.title}")
    yield from _charts(new.structure.by_level(), "depth of the parents", *groups)
    with suppress(NotFoundError):
        listed = runs.choose_run(project, new.state.version)
        if len(curves := measuring.training_curves(listed)) > 1:
            yield tag("h2", f"While run {listed.run} trained on {listed.trained_on}")
            yield from _charts(curves, "step", ("tpm", F1), ("cs", "pcs", "pcs2"))


def _findings(old: Measured, new: Measured, severities: Mapping[str, Severity]) -> Iterator[Html]:
    before, after = (checking.check(side.state, severities) for side in (old, new))
    rows = [
        (
            name,
            after.severities[name],
            *(f"{len(r.findings.get(name, ())):,}" for r in (before, after)),
            tag("small", check.meaning),
        )
        for name, check in CHECKS.items()
        if name in before.findings or name in after.findings
    ]
    yield tag("h2", "Quality checks")
    yield (
        table(("Check", "", old.state.title, new.state.title, ""), rows)
        if rows
        else tag("p", "Nothing was found.")
    )
    if new.misplaced:
        path = new.state.taxonomy.path
        yield tag("h2", f"Nearer another parent, in {new.state.title}")
        yield table(
            ("Concept", "Similarity", "Nearer to", "Similarity"),
            (
                (path(m.concept_id), f"{m.similarity:.2f}", path(m.rival_id), f"{m.rival_similarity:.2f}")
                for m in new.misplaced[:_MOST_MISPLACED]
            ),
        )
