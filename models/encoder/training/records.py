"""What a run says about itself."""

from typing import Any

from pydantic import BaseModel

from taxotui.models.encoder.settings import Recipe, Settings
from taxotui.models.metrics.classification import Scores


class Plan(BaseModel):
    settings: Settings
    """With the recipe's own values filled in."""
    version: dict[str, Any]
    """The caller's description of the taxonomy version. It goes on the exported card."""
    data: str
    """A digest of the texts, their labels and their splits."""
    examples: dict[str, int]
    """How many are in train, validation and test, and how many were left out as stranded."""


class Point(BaseModel):
    """A moment on the training curves."""

    step: int
    seconds: float
    values: dict[str, float]
    """`loss` since the last point, the validation scores, and whatever a probe added."""


class Result(BaseModel):
    kept: Recipe
    """`quick` if fine-tuning did not beat it on validation."""
    encoder: str
    revision: str
    max_tokens: int
    provider: str
    """What ran the encoder: an ONNX Runtime provider, or torch's device."""
    steps: int
    seconds: float
    validation: Scores | None
    quick_validation: Scores | None = None
    """What `tuned` had to beat."""
    test: Scores | None = None
