"""Counts tokens approximately: the tokenizers of hosted models are not available offline."""

import re
from functools import lru_cache

from taxotui.models.llm.providers.records import Request

_LIKELY_TOKEN = re.compile(r"[A-Za-z]{1,6}|\d{1,2}|[!-/:-@\[-`{-~]{1,2}|\s{2,8}|\n|[^\x00-\x7f]")
# Tokenizers split text into pieces like these first, and never merge across them.
_AT_LEAST_A_TOKEN = re.compile(r"[^\s\w]?[^\W\d]+|\d+|[^\s\w]+")
_CHAT_TEMPLATE_TOKENS = 16
_SMALLEST_CONTEXT = 1_024
_USUAL_CONTEXTS = [2**power for power in range(11, 18)]


def count_tokens(text: str) -> int:
    return _LIKELY_TOKEN.subn("", text)[1]


# A batch repeats one long prefix in every request.
prefix_tokens = lru_cache(maxsize=8)(count_tokens)


def input_tokens(request: Request) -> int:
    return prefix_tokens(request.prefix) + count_tokens(request.prompt) + _CHAT_TEMPLATE_TOKENS


def was_truncated(request: Request, tokens_read: int, context_tokens: int | None) -> bool:
    """Whether a server that reports reading `tokens_read` must have dropped part of the prompt."""
    if not _SMALLEST_CONTEXT <= tokens_read < input_tokens(request):
        return False
    fills_a_context = any(abs(tokens_read - size) <= 4 for size in _USUAL_CONTEXTS)
    if fills_a_context and context_tokens is None:
        return True
    return tokens_read < 0.9 * _AT_LEAST_A_TOKEN.subn("", request.text)[1]
