"""Anthropic's Messages API, through its SDK."""

from collections.abc import Set
from typing import Any

from anthropic import AsyncAnthropic, AsyncStream
from anthropic.types import MessageDeltaUsage, RawMessageStreamEvent
from anthropic.types import Usage as StartUsage

from taxotui.models.llm.providers.keys import Key
from taxotui.models.llm.providers.profile import Profile
from taxotui.models.llm.providers.records import Request, Usage
from taxotui.models.llm.providers.transport import PLACEHOLDER_KEY, http_client
from taxotui.models.llm.providers.wire import Stop, Transcript, strict_schema

_STOPS: dict[str, Stop] = {
    "end_turn": "whole",
    "stop_sequence": "whole",
    "max_tokens": "length",
    "model_context_window_exceeded": "context",
    "refusal": "refusal",
}
_FEATURE_WORDS = {
    "schema": ("output_config", "output format", "structured output"),
    "cache": ("cache_control",),
}


class AnthropicWire:
    def __init__(self, profile: Profile, key: Key) -> None:
        self._profile = profile
        http = http_client(profile, key)
        self.client = AsyncAnthropic(
            api_key=PLACEHOLDER_KEY,
            base_url=profile.url,
            timeout=http.timeout,
            max_retries=profile.retries,
            open_telemetry=False,
            http_client=http,
        )

    def body(self, request: Request, output_limit: int, without: Set[str]) -> dict[str, Any]:
        body: dict[str, Any] = {
            "model": self._profile.model,
            "max_tokens": output_limit,
            "messages": [{"role": "user", "content": request.prompt}],
        }
        if prefix := request.prefix:
            marker = {} if "cache" in without else {"cache_control": {"type": "ephemeral"}}
            body["system"] = [{"type": "text", "text": prefix, **marker}]
        if request.schema is not None and "schema" not in without:
            body["output_config"] = {
                "format": {"type": "json_schema", "schema": strict_schema(request.schema)}
            }
        return body

    def unsupported(self, complaint: str) -> set[str]:
        return {name for name, words in _FEATURE_WORDS.items() if any(word in complaint for word in words)}

    async def stream(self, body: dict[str, Any], transcript: Transcript) -> None:
        events: AsyncStream[RawMessageStreamEvent] = await self.client.messages.create(stream=True, **body)
        async with events:
            async for event in events:
                transcript.accepted = True
                _record(event, transcript)

    async def close(self) -> None:
        await self.client.close()


def _record(event: RawMessageStreamEvent, transcript: Transcript) -> None:
    if event.type == "message_start" and event.message.usage:
        # The output count at this point is a placeholder.
        transcript.usage = _usage(event.message.usage, transcript.usage, output_tokens=0)
    elif event.type == "content_block_start":
        transcript.generating = True
    elif event.type == "content_block_delta":
        if event.delta.type == "text_delta":
            transcript.add(event.delta.text)
        elif event.delta.type == "thinking_delta":
            transcript.add(event.delta.thinking, reasoning=True)
    elif event.type == "message_delta":
        if event.usage:
            transcript.usage = _usage(event.usage, transcript.usage, event.usage.output_tokens or 0)
        if reason := event.delta.stop_reason:
            transcript.stop_reason = reason
            transcript.stop = _STOPS.get(reason, "other")


def _usage(reported: StartUsage | MessageDeltaUsage, earlier: Usage, output_tokens: int) -> Usage:
    """Counts are cumulative, and a later event may leave any of them out."""
    read = reported.cache_read_input_tokens or earlier.cached_tokens
    written = reported.cache_creation_input_tokens or earlier.cache_write_tokens
    uncached = reported.input_tokens or (
        earlier.input_tokens - earlier.cached_tokens - earlier.cache_write_tokens
    )
    return Usage(int(uncached + read + written), int(output_tokens), int(read), int(written))
