"""What is asked of a model, and the record of what came back."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from taxotui.models.llm.providers.errors import LlmError


@dataclass(frozen=True)
class Request:
    """One question. Whatever several requests share belongs in `instructions`, which is cached."""

    prompt: str
    instructions: str = ""
    schema: Mapping[str, Any] | None = None
    expected_output_tokens: int = 1_000

    @property
    def prefix(self) -> str:
        """The instructions as sent. They spell out the schema, since some servers ignore it otherwise."""
        if self.schema is None:
            return self.instructions
        schema = json.dumps(self.schema, ensure_ascii=False)
        return f"{self.instructions}\n\nReply with only JSON that follows this schema:\n{schema}".lstrip()

    @property
    def text(self) -> str:
        """All that the model reads, fit for a log or for pasting into a chat."""
        prefix = self.prefix
        return f"{prefix}\n\n{self.prompt}" if prefix else self.prompt


@dataclass(frozen=True)
class Usage:
    """Token counts. Those read from or written to the prompt cache are part of `input_tokens`."""

    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    cache_write_tokens: int = 0


@dataclass(frozen=True)
class Call:
    """A request that has ended. After a failure, `reply` holds whatever had arrived."""

    model: str
    prompt: str
    reply: str
    input_tokens: int
    output_tokens: int
    cached_tokens: int
    tokens_estimated: bool
    cost_usd: float | None
    seconds: float
    error: LlmError | None = None

    @property
    def ok(self) -> bool:
        return self.error is None

    @property
    def ending(self) -> str:
        return "complete" if self.error is None else self.error.ending

    def whole_reply(self) -> str:
        """The reply if it is whole; otherwise raises the reason why it is not."""
        if self.error is not None:
            raise self.error
        return self.reply
