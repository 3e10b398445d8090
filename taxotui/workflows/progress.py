"""Progress in words, for the command line and the app alike."""

from taxotui.models.encoder.watch import Progress


def describe(progress: Progress) -> str:
    stage, done, total, left = progress
    if not total:
        return f"{stage}… {done:,}" if done else f"{stage}…"
    share = min(done / total, 1)
    bar = "█" * round(10 * share)
    return f"{stage} {bar:░<10} {share:.0%}" + (f" · {duration(left)} left" if left and left >= 1 else "")


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
