"""What the test server can answer, and how each answer looks in the two wire formats."""

import json
import threading
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from taxotui.models.llm.providers.records import Usage

_ANTHROPIC_STOPS = {"whole": "end_turn", "length": "max_tokens", "refusal": "refusal", "odd": "pause_turn"}
_OPENAI_STOPS = {"whole": "stop", "length": "length", "refusal": "stop", "odd": "tool_calls"}


@dataclass(frozen=True)
class Reply:
    """A streamed reply. It may also end with no stop reason, a broken connection or an error event."""

    text: str
    end: Literal["whole", "length", "refusal", "odd", "no_reason", "hang_up", "error"] = "whole"
    usage: Usage | Literal["counted"] | None = "counted"
    """By default four characters make a token; None leaves the counts out."""
    reasoning: str = ""
    hold: threading.Event | None = None
    """After its text, the stream waits for this."""

    def pieces(self) -> list[str]:
        return [self.text[start : start + 16] for start in range(0, len(self.text), 16)]


@dataclass(frozen=True)
class Failure:
    """An HTTP error. `code` is OpenAI's error code and Anthropic's error type."""

    status: int
    message: str = "It failed"
    code: str = "api_error"
    headers: Mapping[str, str] = field(default_factory=lambda: {"retry-after-ms": "1"})

    def body(self, provider: str) -> dict[str, Any]:
        if provider == "anthropic":
            return {"type": "error", "error": {"type": self.code, "message": self.message}}
        return {"error": {"message": self.message, "type": self.code, "param": None, "code": self.code}}


@dataclass(frozen=True)
class Raw:
    """Status 200 with any body, as from something that is not a model server."""

    body: str
    content_type: str = "text/html"


@dataclass(frozen=True)
class Silence:
    """Not one byte, until the server closes."""


Answer = str | Reply | Failure | Raw | Silence


def anthropic_opening(reply: Reply, usage: Usage | None) -> Iterator[str]:
    message: dict[str, Any] = {"id": "msg_1", "type": "message", "role": "assistant", "content": []}
    if usage:
        message["usage"] = {
            "input_tokens": usage.input_tokens - usage.cached_tokens - usage.cache_write_tokens,
            "cache_read_input_tokens": usage.cached_tokens,
            "cache_creation_input_tokens": usage.cache_write_tokens,
            "output_tokens": 1,
        }
    yield _event("message_start", message=message)
    yield _event("ping")
    if reply.reasoning:
        yield _event("content_block_start", index=0, content_block={"type": "thinking", "thinking": ""})
        yield _event(
            "content_block_delta", index=0, delta={"type": "thinking_delta", "thinking": reply.reasoning}
        )
        yield _event("content_block_stop", index=0)
    index = int(bool(reply.reasoning))
    yield _event("content_block_start", index=index, content_block={"type": "text", "text": ""})
    for piece in reply.pieces():
        yield _event("content_block_delta", index=index, delta={"type": "text_delta", "text": piece})


def anthropic_closing(reply: Reply, usage: Usage | None) -> Iterator[str]:
    if reply.end == "error":
        yield _event("error", error={"type": "overloaded_error", "message": "Overloaded"})
    elif reason := _ANTHROPIC_STOPS.get(reply.end):
        yield _event("content_block_stop", index=int(bool(reply.reasoning)))
        counts = {"usage": {"output_tokens": usage.output_tokens}} if usage else {}
        yield _event("message_delta", delta={"stop_reason": reason, "stop_sequence": None}, **counts)
        yield _event("message_stop")


def openai_opening(reply: Reply, usage: Usage | None) -> Iterator[str]:
    yield _delta({"role": "assistant", "content": ""})
    if reply.reasoning:
        yield _delta({"reasoning_content": reply.reasoning})
    for piece in reply.pieces():
        yield _delta({"refusal" if reply.end == "refusal" else "content": piece})


def openai_closing(reply: Reply, usage: Usage | None) -> Iterator[str]:
    if reply.end == "error":
        yield f"data: {json.dumps(Failure(500, 'Overloaded', 'server_error').body('openai'))}\n\n"
    elif reason := _OPENAI_STOPS.get(reply.end):
        yield _delta({}, reason)
        if usage:
            details = {"cached_tokens": usage.cached_tokens, "cache_write_tokens": usage.cache_write_tokens}
            counts = {
                "prompt_tokens": usage.input_tokens,
                "completion_tokens": usage.output_tokens,
                "total_tokens": usage.input_tokens + usage.output_tokens,
                "prompt_tokens_details": details,
            }
            yield _chunk(choices=[], usage=counts)
        yield "data: [DONE]\n\n"


def _event(kind: str, **fields: object) -> str:
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n"


def _delta(delta: Mapping[str, str], finish_reason: str | None = None) -> str:
    return _chunk(choices=[{"index": 0, "delta": delta, "finish_reason": finish_reason}])


def _chunk(**fields: object) -> str:
    return f"data: {json.dumps({'id': 'chatcmpl-1', 'object': 'chat.completion.chunk', **fields})}\n\n"
