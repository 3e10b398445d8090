"""Texts into token ids, and token ids into batches that waste little on padding."""

import json
from collections.abc import Iterator, Sequence

import numpy as np
from tokenizers import Tokenizer

from taxotui.models.encoder.arrays import Ints, Tokens, flatten
from taxotui.models.encoder.errors import ModelError, first_line

# No real text needs more characters for a token, and a huge one must not cost more than its start.
_CHARACTERS_PER_TOKEN = 32


class TextReader:
    def __init__(self, definition: str, prefix: str, max_tokens: int | None = None) -> None:
        """Without `max_tokens`, texts are cut off where the definition says."""
        try:
            self.tokenizer = Tokenizer.from_str(definition)
            limit: int = max_tokens or json.loads(definition)["truncation"]["max_length"]
        except Exception as error:  # The library raises nothing more specific.
            raise ModelError(
                f"Cannot read the tokenizer: {first_line(error)}. Export or fetch it again."
            ) from error
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(limit)
        self._prefix, self._characters = prefix, limit * _CHARACTERS_PER_TOKEN

    def __call__(self, texts: Sequence[str]) -> list[list[int]]:
        return self._encode([self._prefix + text[: self._characters] for text in texts], whole=True)

    def fragments(self, phrases: Sequence[str]) -> list[list[int]]:
        """As they would stand inside a text: without prefix and special tokens."""
        return self._encode(phrases, whole=False)

    def _encode(self, texts: Sequence[str], whole: bool) -> list[list[int]]:
        valid = [text.encode(errors="replace").decode() for text in texts]
        return [found.ids for found in self.tokenizer.encode_batch_fast(valid, add_special_tokens=whole)]


def length_sorted(tokens: Tokens, batch_tokens: int, max_tokens: int) -> Iterator[Ints]:
    """Row numbers in batches, longest first. Tokens past `max_tokens` cost next to nothing."""
    order = np.argsort([-len(row) for row in tokens], kind="stable")
    start = 0
    while start < len(order):
        size = max(1, batch_tokens // max(1, min(len(tokens[order[start]]), max_tokens)))
        yield order[start : start + size]
        start += size


def padded(tokens: Tokens, pad_id: int) -> dict[str, Ints]:
    lengths = np.array([len(row) for row in tokens])
    mask = np.arange(max(1, lengths.max())) < lengths[:, None]
    ids = np.full(mask.shape, pad_id, np.int64)
    ids[mask] = flatten(tokens)[1]
    return {"input_ids": ids, "attention_mask": mask.astype(np.int64)}
