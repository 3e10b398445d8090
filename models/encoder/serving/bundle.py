"""An exported model: a folder that needs only onnxruntime, tokenizers and numpy."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from taxotui.models.encoder.data.labels import Labels
from taxotui.models.encoder.errors import ModelError, first_line
from taxotui.models.encoder.serving.classifier import Classifier
from taxotui.models.encoder.settings import Precision, Recipe, Settings

CARD, LABELS, TOKENIZER = "card.json", "labels.json", "tokenizer.json"
GRAPHS: Mapping[Precision, str] = {"fp32": "model.onnx", "int8": "model.int8.onnx", "fp16": "model.fp16.onnx"}


class Parity(BaseModel):
    """How one graph compared with the trained model."""

    texts: int
    same_answer: float
    """The share of the texts."""
    largest_difference: float
    """In any probability."""


class Card(BaseModel):
    format: Literal[1] = 1
    version: dict[str, Any]
    recipe: Recipe
    encoder: str
    revision: str
    settings: Settings
    examples: dict[str, int]
    data: str
    scores: dict[str, dict[str, float]]
    """By split, in fp32."""
    parity: dict[Precision, Parity]
    """For each graph in the folder."""
    prefix: str
    pad_id: int
    max_tokens: int
    runner_up: float


def is_bundle(folder: Path) -> bool:
    return (folder / CARD).is_file() and (folder / LABELS).is_file()


def read_card(folder: Path) -> Card:
    try:
        return Card.model_validate_json((folder / CARD).read_bytes())
    except (OSError, ValueError) as error:
        raise _damaged(folder, error) from error


def read_bundle(folder: Path, precision: Precision) -> Classifier:
    """In fp32 if the folder has no graph of that precision."""
    card = read_card(folder)
    precision = precision if (folder / GRAPHS[precision]).exists() else "fp32"
    try:
        graph, tokenizer = (folder / GRAPHS[precision]).read_bytes(), (folder / TOKENIZER).read_text("utf-8")
        labels = Labels.read(folder / LABELS)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise _damaged(folder, error) from error
    return Classifier(
        graph, precision, tokenizer, card.prefix, card.pad_id, card.max_tokens, labels, card.runner_up
    )


def _damaged(folder: Path, error: Exception) -> ModelError:
    return ModelError(f"Cannot read the model in {folder}: {first_line(error)}. Export it again.")
