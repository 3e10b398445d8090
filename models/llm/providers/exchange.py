"""One request from its start to its record: judges whether the reply is whole, and what it cost."""

import time
from dataclasses import dataclass, field, replace

from taxotui.models.llm.providers import errors
from taxotui.models.llm.providers.faults import Fault, explain, not_an_api, refusal
from taxotui.models.llm.providers.keys import Key
from taxotui.models.llm.providers.prices import cost
from taxotui.models.llm.providers.profile import Profile
from taxotui.models.llm.providers.records import Call, Request, Usage
from taxotui.models.llm.providers.tokens import count_tokens, input_tokens, was_truncated
from taxotui.models.llm.providers.wire import Transcript

CHARACTERS_PER_TOKEN = 4


def room_for_reply(profile: Profile, request: Request) -> int:
    """The longest reply that the profile allows. Raises if the expected one cannot fit."""
    if profile.context_tokens is None:
        return profile.max_output_tokens
    prompt_tokens = input_tokens(request)
    needed = min(max(request.expected_output_tokens, 1), profile.max_output_tokens)
    if prompt_tokens + needed > profile.context_tokens:
        raise errors.PromptTooLongError(
            f"About {prompt_tokens:,} tokens of prompt and {needed:,} of reply do not fit in the "
            f"{profile.context_tokens:,} of context_tokens; ask about less at a time, or enlarge it."
        )
    # vLLM rejects a limit that overruns its context, and the prompt's size is only an estimate.
    room = profile.context_tokens - round(prompt_tokens * 1.25)
    return min(profile.max_output_tokens, max(room, needed))


@dataclass
class Exchange:
    profile: Profile
    request: Request
    key: Key
    output_limit: int = 0
    limited_by_cap: bool = False
    transcript: Transcript = field(default_factory=Transcript)
    fault: Fault | None = None
    started: float = field(default_factory=time.monotonic)
    ended: float | None = None

    def record(self, interruption: errors.LlmError | None = None) -> Call:
        """`interruption` is the reason if the exchange was ended from this side."""
        # Judged first: the text is complete once there is a stop reason, but may still grow before.
        error = self._stop_error() if self.transcript.stop else interruption or self._broken_error()
        reply = self.key.hide_in_reply(self.transcript.text())
        usage = self._usage(reply)
        return Call(
            model=self.profile.model,
            prompt=self.request.text,
            reply=reply,
            input_tokens=usage.input_tokens,
            output_tokens=usage.output_tokens,
            cached_tokens=usage.cached_tokens,
            tokens_estimated=usage != self.transcript.usage,
            cost_usd=cost(self.profile, usage),
            seconds=(self.ended or time.monotonic()) - self.started,
            error=error,
        )

    def _usage(self, reply: str) -> Usage:
        """What the server reported, with the gaps filled by estimates: a broken reply is paid for too."""
        usage = self.transcript.usage
        if not self.transcript.accepted:
            return usage
        reasoning = max(self.transcript.characters - len(reply), 0) // CHARACTERS_PER_TOKEN
        written = usage.output_tokens or min(count_tokens(reply) + reasoning, self.output_limit)
        return replace(
            usage, input_tokens=usage.input_tokens or input_tokens(self.request), output_tokens=written
        )

    def _broken_error(self) -> errors.LlmError:
        if self.fault is not None:
            return explain(self.fault, self.profile, accepted=self.transcript.accepted)
        if not self.transcript.accepted:
            return not_an_api(self.profile)
        return errors.CutOffError(f"The reply from {self.profile.host} ended before it was whole; try again.")

    def _stop_error(self) -> errors.LlmError | None:
        profile, stop, read = self.profile, self.transcript.stop, self.transcript.usage.input_tokens
        if not profile.is_vendor and was_truncated(self.request, read, profile.context_tokens):
            return errors.PromptTooLongError(
                f"{profile.host} read only {read:,} of the prompt's roughly {input_tokens(self.request):,} "
                "tokens; enlarge the server's context, and set context_tokens in the profile to match."
            )
        if stop == "whole":
            return None
        if stop == "refusal":
            return refusal(profile)
        if stop == "other":
            reason = self.key.hide_in_message(ascii(self.transcript.stop_reason))[:60]
            return errors.CutOffError(f"The reply stopped early with the reason {reason}; try again.")
        if stop == "length" and self.limited_by_cap:
            return errors.SpendingCapError(
                "The reply was cut off where the money ran out; raise the spending cap to go on."
            )
        if stop == "context" or self.output_limit < profile.max_output_tokens:
            return errors.CutOffError(
                f"The reply was cut off where the context of {profile.model} ends; ask about less at a time."
            )
        return errors.CutOffError(
            f"The reply was cut off at its length limit ({self.output_limit:,} tokens, or the server's own); "
            "raise max_output_tokens in the profile, or ask about less at a time."
        )
