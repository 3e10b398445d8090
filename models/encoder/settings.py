"""Everything that a user may choose about a training run."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Recipe = Literal["quick", "tuned", "paper"]
Representation = Literal["name", "path", "code", "linear"]
Device = Literal["auto", "cpu", "cuda", "mps"]
Precision = Literal["fp32", "fp16", "int8"]

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
PAPER_ENCODER = "distilbert/distilbert-base-uncased"

_DEFAULTS: dict[Recipe, dict[str, object]] = {
    "quick": {"encoder": DEFAULT_ENCODER, "max_tokens": 128},
    "tuned": {
        "encoder": DEFAULT_ENCODER,
        "max_tokens": 128,
        "learning_rate": 2e-4,
        "batch_size": 64,
        "minutes": 10.0,
    },
    "paper": {"encoder": PAPER_ENCODER, "max_tokens": 512, "learning_rate": 2e-5, "batch_size": 32},
}


class Settings(BaseModel):
    """A field left at None takes the recipe's own value."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    recipe: Recipe = "quick"
    encoder: str | None = Field(default=None, min_length=1)
    """A Hugging Face name, perhaps with `@revision`, or a folder."""
    device: Device = "auto"
    threads: int | None = Field(default=None, ge=1)
    seed: int = Field(default=0, ge=0, lt=2**32)
    language: str | None = None
    """Of the labels that the encoder reads."""
    max_tokens: int | None = Field(default=None, ge=8)
    """How much of a text the encoder reads. Lexical evidence looks further."""
    validation_share: float = Field(default=0.15, gt=0, le=0.5)
    """Carved from train when no example is marked as validation."""

    minutes: float | None = Field(default=None, gt=0)
    """The most time to spend on gradient steps, summed over interruptions."""
    steps: int | None = Field(default=None, ge=1)
    epochs: int = Field(default=4, ge=1)
    """For `tuned`, unless `steps` is given."""
    learning_rate: float | None = Field(default=None, gt=0)
    batch_size: int | None = Field(default=None, ge=1)

    representation: Representation = "name"
    """For `paper`: how a label is shown to the encoder."""
    shots: int | None = Field(default=None, ge=1)
    """For `paper`: train on this many examples a leaf."""

    def filled(self) -> "Settings":
        """With the recipe's values in place of None."""
        defaults = dict(_DEFAULTS[self.recipe])
        if self.recipe == "paper":
            defaults["steps"] = 2_000 if self.shots else 10_000
        return self.model_copy(update={k: v for k, v in defaults.items() if getattr(self, k) is None})
