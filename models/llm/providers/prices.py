"""What tokens cost, from the profile or from the table bundled with genai-prices. Nothing is sent."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from taxotui.models.llm.providers.profile import Profile
from taxotui.models.llm.providers.records import Request, Usage
from taxotui.models.llm.providers.tokens import input_tokens, prefix_tokens

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, Provider

# The vendors do not cache shorter prefixes.
_SHORTEST_CACHED_PREFIX = 1_024


@dataclass(frozen=True)
class Estimate:
    """What to show before asking for consent. `cost_usd` is None if the price is unknown."""

    destination: str
    model: str
    requests: int
    input_tokens: int
    output_tokens: int
    cached_tokens: int
    cost_usd: float | None


def estimate(profile: Profile, requests: Iterable[Request]) -> Estimate:
    usages: list[Usage] = []
    cached_prefixes: set[str] = set()
    for request in requests:
        prefix = request.prefix
        size = prefix_tokens(prefix)
        cacheable = size if size >= _SHORTEST_CACHED_PREFIX else 0
        read, written = (cacheable, 0) if prefix in cached_prefixes else (0, cacheable)
        cached_prefixes.add(prefix)
        output = min(request.expected_output_tokens, profile.max_output_tokens)
        usages.append(Usage(input_tokens(request), output, read, written))
    return Estimate(
        destination=profile.destination,
        model=profile.model,
        requests=len(usages),
        input_tokens=sum(usage.input_tokens for usage in usages),
        output_tokens=sum(usage.output_tokens for usage in usages),
        cached_tokens=sum(usage.cached_tokens for usage in usages),
        cost_usd=sum(cost(profile, usage) or 0.0 for usage in usages) if has_price(profile) else None,
    )


def cost(profile: Profile, usage: Usage) -> float | None:
    """US dollars for one call, or None if the price is unknown."""
    if profile.input_price is not None and profile.output_price is not None:
        return (usage.input_tokens * profile.input_price + usage.output_tokens * profile.output_price) / 1e6
    if (listing := _listing(profile)) is None:
        return None

    import genai_prices

    provider, model = listing
    counts = asdict(usage)
    counts["cache_read_tokens"] = counts.pop("cached_tokens")
    return float(model.calc_price(genai_prices.Usage(**counts), provider).total_price)


def has_price(profile: Profile) -> bool:
    return cost(profile, Usage()) is not None


def context_window(profile: Profile) -> int | None:
    """How many tokens a prompt and its reply may have together, if that is known."""
    if profile.context_tokens is not None or not profile.is_vendor:
        return profile.context_tokens
    listing = _listing(profile)
    return listing[1].context_window if listing else None


@lru_cache(maxsize=32)
def _listing(profile: Profile) -> "tuple[Provider, ModelInfo] | None":
    from genai_prices.data_snapshot import get_snapshot

    # An unlisted server that offers a vendor's model is taken for a gateway to that vendor.
    for vendor, url in ((None, profile.url), (profile.provider, None)):
        with suppress(LookupError):
            return get_snapshot().find_provider_model(profile.model, None, vendor, url)
    return None
