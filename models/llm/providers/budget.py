"""Keeps a batch under a spending cap by setting aside the worst case of each request before it starts."""

from bisect import bisect_right

from taxotui.models.llm.providers.errors import SpendingCapError
from taxotui.models.llm.providers.prices import cost, has_price
from taxotui.models.llm.providers.profile import Profile
from taxotui.models.llm.providers.records import Request, Usage
from taxotui.models.llm.providers.tokens import input_tokens
from taxotui.models.words import dollars

# Prompts are counted only approximately, whereas the server enforces the limit on a reply.
_INPUT_MARGIN = 1.5


class Budget:
    def __init__(self, profile: Profile, cap_usd: float | None, spent_usd: float) -> None:
        self.spent_usd = spent_usd
        self._profile = profile
        self._cap_usd = cap_usd
        self._reserved: dict[int, float] = {}

    def reserve(self, index: int, request: Request, output_limit: int) -> int | None:
        """The output limit that the request can afford, or None if it must wait for others to end."""
        if self._cap_usd is None or not self._is_metered():
            return output_limit
        prompt_tokens = round(input_tokens(request) * _INPUT_MARGIN)

        def worst_case(output_tokens: int) -> float:
            usage = Usage(prompt_tokens, output_tokens, cache_write_tokens=prompt_tokens)
            return cost(self._profile, usage) or 0.0

        left = self._cap_usd - self.spent_usd - sum(self._reserved.values())
        if worst_case(output_limit) > left:
            if self._reserved:
                return None
            needed = min(max(request.expected_output_tokens, 1), output_limit)
            output_limit = bisect_right(range(output_limit), left, key=worst_case) - 1
            if output_limit < needed:
                raise SpendingCapError(
                    f"The next request may cost {dollars(worst_case(needed))} and {self._standing()}; "
                    "raise the spending cap to go on."
                )
        self._reserved[index] = worst_case(output_limit)
        return output_limit

    def settle(self, index: int, cost_usd: float | None) -> SpendingCapError | None:
        """Replaces a reservation by what was paid, and says so if that has passed the cap."""
        self._reserved.pop(index, None)
        self.spent_usd += cost_usd or 0.0
        if self._cap_usd is None or not cost_usd or self.spent_usd <= self._cap_usd + 1e-9:
            return None
        return SpendingCapError(
            f"A request cost more than foreseen, so {self._standing()}; raise the spending cap to go on."
        )

    def _is_metered(self) -> bool:
        if has_price(self._profile):
            return True
        if self._profile.is_local:
            return False
        raise SpendingCapError(
            f"The price of {self._profile.model} is unknown, so the spending cap cannot be kept; "
            "set input_price and output_price in the profile (0 if it is free)."
        )

    def _standing(self) -> str:
        return f"{dollars(self.spent_usd)} of the {dollars(self._cap_usd or 0.0)} allowed is spent"
