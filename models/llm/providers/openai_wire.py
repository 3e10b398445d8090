"""OpenAI's Chat Completions API, which compatible servers speak too, through its SDK."""

import hashlib
import re
from collections.abc import Set
from typing import Any

from openai import AsyncOpenAI, AsyncStream
from openai.types import CompletionUsage
from openai.types.chat import ChatCompletionChunk

from taxotui.models.llm.providers.keys import Key
from taxotui.models.llm.providers.profile import Profile
from taxotui.models.llm.providers.records import Request, Usage
from taxotui.models.llm.providers.transport import PLACEHOLDER_KEY, http_client
from taxotui.models.llm.providers.wire import Stop, Transcript, strict_schema

_STOPS: dict[str, Stop] = {
    "stop": "whole",
    "eos": "whole",
    "eos_token": "whole",
    "length": "length",
    "content_filter": "refusal",
}
_FEATURE_PATTERNS = {
    "schema": r"response_format|json_schema|structured output",
    "usage": r"stream_options|include_usage",
    "cache": r"prompt_cache",
    "max_tokens": r"(unsupported|not supported).*max_completion_tokens",
}


class OpenAIWire:
    def __init__(self, profile: Profile, key: Key) -> None:
        self._profile = profile
        http = http_client(profile, key)
        self.client = AsyncOpenAI(
            api_key=PLACEHOLDER_KEY,
            base_url=profile.url,
            timeout=http.timeout,
            max_retries=profile.retries,
            http_client=http,
        )

    def body(self, request: Request, output_limit: int, without: Set[str]) -> dict[str, Any]:
        is_vendor = self._profile.is_vendor
        # OpenAI rejects the old name, and Ollama ignores the new one.
        limit_name = "max_completion_tokens" if is_vendor or "max_tokens" in without else "max_tokens"
        body: dict[str, Any] = {
            "model": self._profile.model,
            limit_name: output_limit,
            "messages": [{"role": "user", "content": request.prompt}],
        }
        if is_vendor:
            body["store"] = False
        if prefix := request.prefix:
            body["messages"].insert(0, {"role": "system", "content": prefix})
            if is_vendor and "cache" not in without:
                _mark_for_cache(body, prefix)
        if request.schema is not None and "schema" not in without:
            schema = {"name": "reply", "strict": True, "schema": strict_schema(request.schema)}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        if "usage" not in without:
            body["stream_options"] = {"include_usage": True}
        return body

    def unsupported(self, complaint: str) -> set[str]:
        return {name for name, pattern in _FEATURE_PATTERNS.items() if re.search(pattern, complaint)}

    async def stream(self, body: dict[str, Any], transcript: Transcript) -> None:
        chunks: AsyncStream[ChatCompletionChunk] = await self.client.chat.completions.create(
            stream=True, **body
        )
        async with chunks:
            async for chunk in chunks:
                transcript.accepted = True
                _record(chunk, transcript)

    async def close(self) -> None:
        await self.client.close()


def _mark_for_cache(body: dict[str, Any], prefix: str) -> None:
    body["prompt_cache_key"] = hashlib.sha256(prefix.encode()).hexdigest()[:32]
    # From gpt-5.6 on, the cache is kept at breakpoints, and writing to it costs extra.
    version = re.match(r"gpt-(\d+)(?:\.(\d+))?", body["model"])
    if version and (int(version[1]), int(version[2] or 0)) >= (5, 6):
        part = {"type": "text", "text": prefix, "prompt_cache_breakpoint": {"mode": "explicit"}}
        body["messages"][0]["content"] = [part]
        body["prompt_cache_options"] = {"mode": "explicit"}


def _record(chunk: ChatCompletionChunk, transcript: Transcript) -> None:
    if chunk.usage:
        transcript.usage = _usage(chunk.usage)
    for choice in chunk.choices or ():
        if delta := choice.delta:
            reasoning = getattr(delta, "reasoning_content", None) or getattr(delta, "reasoning", None)
            transcript.add(reasoning, reasoning=True)
            transcript.add(delta.content)
            if delta.refusal:
                transcript.add(delta.refusal)
                transcript.stop = "refusal"
        # A refusal finishes with an ordinary "stop".
        if choice.finish_reason and transcript.stop is None:
            transcript.stop_reason = choice.finish_reason
            transcript.stop = _STOPS.get(choice.finish_reason, "other")


def _usage(reported: CompletionUsage) -> Usage:
    details = reported.prompt_tokens_details
    read = int(details.cached_tokens or 0) if details else 0
    written = int(details.cache_write_tokens or 0) if details else 0
    prompt_tokens = max(int(reported.prompt_tokens or 0), read + written)
    return Usage(prompt_tokens, int(reported.completion_tokens or 0), read, written)
