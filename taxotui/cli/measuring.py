"""Commands that measure and check a version: metrics, check, report."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from taxotui.cli.base import FILE, Context, Styled, aligned, cli, command
from taxotui.cli.editing import Editing, edit_command
from taxotui.cli.training import DEVICE, ENCODER
from taxotui.models.quality.catalogue import CHECKS, SEVERITIES
from taxotui.models.words import count

if TYPE_CHECKING:
    from taxotui.models.quality.report import Report
    from taxotui.models.taxonomy.edits import Edit
    from taxotui.models.taxonomy.taxonomy import Taxonomy
    from taxotui.workflows.measuring import Lens, Measured

_LANGUAGE = "The language of the labels that are embedded."
_COLOURS = {"error": "red", "warning": "yellow", "info": "dim"}
_CHECK = click.Choice(list(CHECKS))
_SHOWN = 10


def _through_lens(function: Callable[..., Any]) -> Callable[..., Any]:
    @ENCODER
    @click.option("--run", type=int, metavar="N", help="Use the encoder of this training run.")
    @click.option("--paths", is_flag=True, help="Embed full paths, in place of names.")
    @DEVICE
    @wraps(function)
    def with_lens(
        context: Context, encoder: str | None, run: int | None, paths: bool, device: str | None, **rest: Any
    ) -> Any:
        from taxotui.workflows.measuring import Lens

        settings = context.config.training_settings(encoder=encoder, device=device, language=context.language)
        return function(context, lens=Lens.of(settings, run, paths), **rest)

    return with_lens


@command(cli, language=_LANGUAGE)
@click.argument("ref", default="draft")
@click.option("--all", "everything", is_flag=True, help="List every parent, misplaced child and stray.")
@click.option("--trend", is_flag=True, help="Give the figures of the versions that led here instead.")
@_through_lens
def metrics(context: Context, ref: str, lens: Lens, everything: bool, trend: bool) -> None:
    """Show TPM, coherence and shape, and the concepts behind them."""
    from taxotui.cli.progress import watched
    from taxotui.workflows import measuring
    from taxotui.workflows.states import State

    state = State.at(context.project, ref)
    if trend:
        with watched() as watch:
            points = measuring.trend(context.project, state.version, lens, watch)
        rows = [
            (f"v{v}", *(measuring.shown(f[name]) for name in measuring.TITLES)) for v, f in points.items()
        ]
        lines = [*aligned([("", *measuring.TITLES.values()), *rows]), measuring.CAUTION]
        context.report([{"version": version} | figures for version, figures in points.items()], lines)
        return
    with watched() as watch:
        found = measuring.measure(state, lens, watch)
    limit, path = None if everything else _SHOWN, state.taxonomy.path
    record: dict[str, Any] = {"version": None if state.uncommitted else state.version, **found.figures}
    record |= lens.key(context.project)._asdict() | {"shape": found.shape._asdict()}
    record["levels"] = [{"depth": depth} | figures for depth, figures in found.structure.by_level().items()]
    record["parents"] = [
        {"concept_id": id, "path": path(id)} | f for id, f in [*found.by_parent.items()][:limit]
    ]
    for name, items in (("misplaced", found.misplaced), ("strays", found.strays)):
        record[name] = [
            item._asdict() | {"path": path(item.concept_id), "rival": item.rival_id and path(item.rival_id)}
            for item in items[:limit]
        ]
    context.report(record, _metrics_lines(found, record))


def _metrics_lines(found: Measured, record: dict[str, Any]) -> Iterator[str]:
    from taxotui.models.metrics.structure import FIGURES
    from taxotui.workflows.measuring import CAUTION, F1_MEANING, shown

    yield from (f"{found.state.project.name} {found.state.title} · {found.lens.title}", "")
    facts = [(figure.title, shown(found.figures[name]), figure.meaning) for name, figure in FIGURES.items()]
    for title, value, meaning in (*facts, ("F1", shown(found.macro_f1), F1_MEANING), *found.shape.facts()):
        yield Styled.of(f"{title:<12}{value:>8}  ", (meaning, "dim"))
    yield from (Styled.of((CAUTION, "dim")), "")
    titles = [figure.title for figure in FIGURES.values()]
    for name, last in (("levels", "depth"), ("parents", "path")):
        rows = [(*(shown(row[figure]) for figure in FIGURES), str(row[last])) for row in record[name]]
        yield from (*aligned([(*titles, last), *rows]), "") if rows else ()
    yield f"Nearer another parent: {len(found.misplaced):,}"
    for m in record["misplaced"]:
        yield f"  {m['path']} ({m['similarity']:.2f})  is nearer  {m['rival']} ({m['rival_similarity']:.2f})"
    yield f"Strays that widen a boundary: {len(found.strays):,}"
    for s in record["strays"]:
        others = count(s["swallowed"], "child", "children")
        yield f"  {s['path']} ({s['similarity']:.2f})  lets in {others} of others"


@command(cli)
@click.argument("ref", default="draft")
@click.option("--only", multiple=True, type=_CHECK, metavar="CHECK", help="May be repeated.")
@click.option("--all", "everything", is_flag=True, help="List every finding, the waived ones too.")
@click.option(
    "--fail-on", type=click.Choice([*SEVERITIES, "never"]), default="error", show_default=True,
    help="Exit with status 3 on a finding this grave.",
)  # fmt: skip
@click.option(
    "--fix", is_flag=True, help="Make the obvious fixes of the checks named by --only, in the draft."
)
@click.option("--list", "listing", is_flag=True, help="List the checks and their severities.")
def check(
    context: Context,
    ref: str,
    only: tuple[str, ...],
    everything: bool,
    fail_on: str,
    fix: bool,
    listing: bool,
) -> int:
    """Look for flaws in labels, links and shape."""
    from taxotui.workflows import checking
    from taxotui.workflows.states import State

    severities = context.config.checks
    if listing:
        rows = [(name, severities.get(name, c.severity), c.meaning) for name, c in CHECKS.items()]
        context.report(
            [dict(zip(("check", "severity", "meaning"), row, strict=True)) for row in rows], aligned(rows)
        )
        return 0
    if fix and (ref != "draft" or not only):
        raise click.UsageError("--fix changes the draft, and needs --only.", click.get_current_context())
    state = State.at(context.project, ref)
    found = checking.check(state, severities | {name: "off" for name in CHECKS if only and name not in only})
    if fix:
        edits = checking.fixes(state.taxonomy, (f for findings in found.findings.values() for f in findings))
        Editing(context).apply(*edits, description=f"Fix {', '.join(only)}: {count(len(edits), 'edit')}")
        return 0
    counts = {severity: found.count(severity) for severity in SEVERITIES}
    record = _findings_record(found, state.taxonomy) if context.as_json else {}
    context.report(
        {"errors": counts["error"], "counts": counts} | record,
        _check_lines(found, state.taxonomy, everything),
    )
    failing = SEVERITIES[: SEVERITIES.index(fail_on) + 1] if fail_on in SEVERITIES else ()
    return 3 if any(counts[severity] for severity in failing) else 0


def _findings_record(report: Report, taxonomy: Taxonomy) -> dict[str, Any]:
    from taxotui.models.taxonomy.diff import Paths

    paths = Paths(taxonomy)
    listed = [(finding, None) for findings in report.findings.values() for finding in findings]
    records = [
        {"check": f.check, "severity": report.severities[f.check], "concept_id": f.concept_id or None}
        | {"path": paths[f.concept_id], "message": f.message, "fix": f.remedy or None}
        | ({} if reason is None else {"reason": reason})
        for f, reason in (*listed, *report.waived)
    ]
    return {"findings": records[: len(listed)], "waived": records[len(listed) :]}


def _check_lines(report: Report, taxonomy: Taxonomy, everything: bool) -> Iterator[str]:
    for name, findings in report.findings.items():
        severity = report.severities[name]
        yield Styled.of(
            (severity, _COLOURS[severity]),
            " ",
            (name, "bold"),
            f" ({len(findings):,})  ",
            (CHECKS[name].meaning, "dim"),
        )
        for finding in findings[: None if everything else _SHOWN // 2]:
            place = taxonomy.path(finding.concept_id)
            yield Styled.of(
                f"  {place}{': ' * bool(place)}{finding.message} ",
                (finding.remedy and f"Fix: {finding.remedy}", "dim"),
            )
    for finding, reason in report.waived if everything else ():
        yield Styled.of((f"waived {finding.check}  {taxonomy.path(finding.concept_id)}  {reason}", "dim"))
    tally = [
        count(report.count("error"), "error"),
        count(report.count("warning"), "warning"),
        f"{report.count('info'):,} info",
    ]
    yield ", ".join(tally) + f", {len(report.waived):,} waived" * bool(report.waived)


@edit_command
@click.argument("check", type=_CHECK, metavar="CHECK")
@click.argument("concept", required=False)
@click.option("--reason", default="")
@click.option("--undo", is_flag=True, help="Take the waiver back.")
def waive(e: Editing, check: str, concept: str | None, reason: str, undo: bool) -> Edit:
    """Accept a finding of `check`, until the concept is renamed."""
    from taxotui.models.taxonomy.waivers import Waive

    return Waive(check, e.parent(concept), None if undo else reason)


@command(cli, language=_LANGUAGE)
@click.argument("a")
@click.argument("b", default="draft")
@click.option("-o", "--output", type=FILE, default="report.html", show_default=True, metavar="FILE")
@_through_lens
def report(context: Context, a: str, b: str, output: Path, lens: Lens) -> None:
    """Write a self-contained HTML page with the diff, figures and plots of two versions."""
    from taxotui.cli.progress import watched
    from taxotui.workflows.report.page import write_report

    settings = context.config.training_settings(
        encoder=lens.encoder, device=lens.device, language=lens.language
    )
    with watched() as watch:
        write_report(context.project, a, b, output, lens, settings, context.config.checks, watch)
    context.report({"file": output}, f"Wrote {output}")
