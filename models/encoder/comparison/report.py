"""What a comparison found. Everything is the second version against the first."""

from typing import Literal

from pydantic import BaseModel

Side = Literal["a", "b"]
Verdict = Literal["better", "worse", "no difference"]


class Shift(BaseModel):
    id: str
    path: tuple[str, ...]
    """In the second version."""
    texts: int
    before: float
    after: float


class Trade(BaseModel):
    """Labels that one version tells apart and the other does not. The verdict counts them as one."""

    merged_in: Side
    into: tuple[str, ...]
    distinctions: list[tuple[str, ...]]
    """The paths that are given up."""
    texts: int
    """The scored texts that carry one of them."""
    errors_removed: int
    """How many of those a model of the finer version gives to another of them."""


class LeftOut(BaseModel):
    """Indexes of examples that took no part, whatever their split."""

    stranded_in_a: list[int]
    stranded_in_b: list[int]
    relabelled: list[int]
    """The versions disagree on what they are about."""


class Comparison(BaseModel):
    verdict: Verdict
    difference: float
    interval: tuple[float, float]
    """95%, by a paired bootstrap."""
    macro_f1: tuple[float, float]
    split: Literal["test", "validation"]
    texts: int
    labels: int
    """The common labels that occur in the scored texts."""
    gained: list[Shift]
    lost: list[Shift]
    """Both with the largest effect first."""
    trades: list[Trade]
    left_out: LeftOut


def verdict(interval: tuple[float, float]) -> Verdict:
    low, high = interval
    return "better" if low > 0 else "worse" if high < 0 else "no difference"
