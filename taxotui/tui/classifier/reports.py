"""A run's scores and a comparison's verdict, as rows that lead to a concept or to texts."""

from collections.abc import Sequence

from taxotui.models.encoder.comparison.report import Comparison
from taxotui.models.encoder.training.records import Point
from taxotui.tui.changes import last_labels
from taxotui.tui.paint import spread, tail
from taxotui.tui.widgets.report import LayOut, Row, heading, paragraph
from taxotui.workflows import comparing, evaluating
from taxotui.workflows.evaluating import Evaluation
from taxotui.workflows.progress import duration
from taxotui.workflows.runs import FINISHED, INTERRUPTED, ListedRun

_SPARKS = "▁▂▃▄▅▆▇█"
_PAIRS_SHOWN = 15


def run_report(listed: ListedRun, resume_key: str) -> LayOut:
    """Reads the run's files, so it is for a thread; what it returns is not."""
    run, finished = listed.open(), listed.status == FINISHED
    curve, examples = run.curve(), run.plan.examples
    evaluation = evaluating.recorded(listed) if finished else None
    notes = evaluating.caveats(listed) if finished else []
    notes += [f"It has not finished. {resume_key} resumes it."] * (listed.status == INTERRUPTED)
    facts = [listed.encoder, f"{examples['train']:,} train", f"{examples['validation']:,} validation"]
    facts.append(f"seed {run.plan.settings.seed}")
    facts += [duration(listed.seconds or 0), run.result().provider] if finished else []

    def lay_out(width: int) -> list[Row]:
        rows = list(paragraph(evaluation.headline if evaluation else listed.status, "bold", width))
        rows += [row for note in notes for row in paragraph(note, "warn", width)]
        rows += [*paragraph(" · ".join(facts), "dim", width), *_curves(curve, width)]
        return rows + (_scores(evaluation, width) if evaluation else [])

    return lay_out


def _curves(curve: Sequence[Point], width: int) -> list[Row]:
    rows = []
    for name, title in (("loss", "loss"), ("macro_f1", "validation F1")):
        if len(values := [point.values[name] for point in curve if name in point.values]) > 1:
            values = values[::-1][:: -(-len(values) // max(1, width - 22))][::-1]
            low, span = min(values), max(values) - min(values) or 1
            spark = "".join(_SPARKS[round((v - low) / span * 7)] if v == v else " " for v in values)
            rows.append(Row([(f"{title:<14}", "dim"), (spark, "link"), (f" {values[-1]:.3f}", "")]))
    return [*heading(f"Over {curve[-1].step:,} steps"), *rows] if rows else []


def _scores(evaluation: Evaluation, width: int) -> list[Row]:
    rows, paths = heading("By level"), evaluation.paths
    for level in evaluation.scores.levels:
        figures = f"{level.level}  macro-F1 {level.macro_f1:.3f}  micro-F1 {level.micro_f1:.3f}"
        rows.append(Row([(figures, ""), (f"  {level.concepts:,} concepts", "dim")]))
    rows += heading("Most confused") * bool(evaluation.mistakes)
    for pair in evaluation.mistakes[:_PAIRS_SHOWN]:
        truth, said = (last_labels(paths[id]) or "" for id in pair[:2])
        line = [(f"{len(pair.examples):>4}  ", "warn"), (truth, ""), (" taken for ", "dim"), (said, "")]
        rows.append(Row(line, pair.truth, pair))
    rows += heading("F1 by concept, weakest first")
    for concept in evaluation.weakest:
        figures = (
            f" P {concept.precision:.2f} R {concept.recall:.2f}" * (width > 60) + f" {concept.support:>4,} "
        )
        line = [(f"{concept.f1:.2f}  ", "key"), (tail(paths[concept.id], width - len(figures) - 6), "")]
        rows.append(Row(spread(line, [(figures, "dim")], width), concept.id))
    return rows


def comparison_report(found: Comparison, a: str, b: str) -> LayOut:
    def lay_out(width: int) -> list[Row]:
        verdict, *grounds = comparing.summary(found, a, b)
        style = {"better": "good", "worse": "bad"}.get(found.verdict, "")
        rows = [*paragraph(verdict, f"{style} bold", width), *paragraph("\n".join(grounds), "", width)]
        rows += heading("Merged labels: a trade, not counted") * bool(found.trades)
        for trade in found.trades:
            rows += paragraph(comparing.trade_line(trade, a, b), "", width)
        for title, shifts, colour in (("Gained", found.gained, "good"), ("Lost", found.lost, "bad")):
            rows += heading(f"{title} ({len(shifts):,})") * bool(shifts)
            for shift in shifts:
                figures = f"{shift.before:.2f} → {shift.after:.2f}  ", colour
                line = [figures, (tail(" > ".join(shift.path), width - 20), "")]
                rows.append(Row(spread(line, [(f" {shift.texts:,} ", "dim")], width), shift.id))
        return rows

    return lay_out
