"""Which of two versions classifies better, on the labels that they share."""

from typing import Literal

from taxotui.models.encoder.comparison import compare as computation
from taxotui.models.encoder.comparison.report import Comparison, Shift, Trade
from taxotui.models.encoder.settings import Settings
from taxotui.models.encoder.watch import Watch
from taxotui.models.errors import NotFoundError
from taxotui.models.taxonomy.taxonomy import PATH_SEPARATOR
from taxotui.models.words import count
from taxotui.workflows.examples import placed_in, stored_examples
from taxotui.workflows.project import Project


def compare(
    project: Project, a: str | int, b: str | int, settings: Settings, watch: Watch,
    split: Literal["test", "validation"] = "test",
) -> Comparison:  # fmt: skip
    """B against A. It fits its own two models, so neither version needs a run."""
    versions, stored = (project.load(a), project.load(b)), stored_examples(project)
    if not stored:
        raise NotFoundError("Comparing needs labelled texts. `taxotui examples import` adds them.")
    first, second = (placed_in(version, stored) for version in versions)
    return computation.compare(
        *(*versions, [example.for_training for example in first], settings, watch),
        split=split,
        concepts_in_a=[example.standing.concepts for example in first],
        concepts_in_b=[example.standing.concepts for example in second],
    )


def summary(found: Comparison, a: str, b: str) -> list[str]:
    """The verdict in plain words, then what it rests on."""
    (before, after), (low, high) = found.macro_f1, found.interval
    verdict = f"{b} classifies {found.verdict} than {a}."
    lines = [
        f"No measurable difference between {a} and {b}." if found.verdict == "no difference" else verdict,
        f"Macro-F1 {before:.3f} → {after:.3f}: {found.difference:+.3f}, "
        f"with a 95% interval from {low:+.3f} to {high:+.3f}.",
        f"On {count(found.labels, 'shared label')} and {count(found.texts, f'{found.split} text')}.",
    ]
    causes = f"have no label in {a}", f"have no label in {b}", "are labelled differently"
    left_out = [
        f"{len(ids):,} {cause}" for cause, (_, ids) in zip(causes, found.left_out, strict=True) if ids
    ]
    return lines + [f"Examples left out: {'; '.join(left_out)}."] * bool(left_out)


def shift_line(shift: Shift) -> str:
    return f"{shift.before:.2f} → {shift.after:.2f}  {PATH_SEPARATOR.join(shift.path)}  ({shift.texts:,})"


def trade_line(trade: Trade, a: str, b: str) -> str:
    given_up = ", ".join(path[-1] for path in trade.distinctions)
    return (
        f"{a if trade.merged_in == 'a' else b} has {trade.into[-1]} for {given_up}: "
        f"{count(trade.errors_removed, 'error')} fewer in {count(trade.texts, 'text')}"
    )
