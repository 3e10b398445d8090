"""Which model to ask, where it lives and within which limits. A profile never holds a key."""

import ipaddress
import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple
from urllib.parse import urlsplit

from taxotui.models.errors import ConfigError

Provider = Literal["anthropic", "openai"]


class Vendor(NamedTuple):
    url: str
    key_variable: str
    url_variable: str
    model: str


VENDORS: dict[Provider, Vendor] = {
    "anthropic": Vendor(
        "https://api.anthropic.com", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", "claude-sonnet-5-6"
    ),
    "openai": Vendor("https://api.openai.com/v1", "OPENAI_API_KEY", "OPENAI_BASE_URL", "gpt-6.2-sol"),
}


@dataclass(frozen=True)
class Profile:
    """One `[llm.profiles.NAME]` table. Prices are in US dollars per million tokens."""

    __pydantic_config__: ClassVar[dict[str, str]] = {"extra": "forbid"}

    provider: Provider
    model: str
    base_url: str | None = None
    api_key_env: str | None = None
    max_output_tokens: int = 16_000
    context_tokens: int | None = None
    concurrency: int = 4
    timeout_seconds: float = 300.0
    retries: int = 2
    input_price: float | None = None
    output_price: float | None = None
    structured_output: bool = True

    def __post_init__(self) -> None:
        if fault := self._fault():
            raise ConfigError(f"The LLM profile for model {self.model!r} is invalid: {fault}.")

    @property
    def url(self) -> str:
        """The only address that is ever contacted for this profile."""
        return self.base_url or VENDORS[self.provider].url

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc

    @property
    def is_vendor(self) -> bool:
        """Whether this is Anthropic's or OpenAI's own service, not a compatible server."""
        return self.host == urlsplit(VENDORS[self.provider].url).netloc

    @property
    def is_local(self) -> bool:
        name = urlsplit(self.url).hostname or ""
        with suppress(ValueError):
            return ipaddress.ip_address(name).is_loopback
        return name == "localhost"

    @property
    def destination(self) -> str:
        """Where prompts go, worded for someone who is about to agree to it."""
        if self.is_local:
            return f"{self.host} (this machine)"
        return self.host if urlsplit(self.url).scheme == "https" else f"{self.host} (unencrypted)"

    @property
    def key_variable(self) -> str | None:
        """The one environment variable whose value is sent as the key, if any is."""
        return self.api_key_env or (None if self.base_url else VENDORS[self.provider].key_variable)

    def _fault(self) -> str | None:
        # base_url and api_key_env are never quoted: a key may have been pasted into either.
        prices = [price for price in (self.input_price, self.output_price) if price is not None]
        if self.provider not in VENDORS:
            return 'set provider to "anthropic" or "openai"'
        if not self.model.strip():
            return "name a model"
        if self.base_url is not None and not _is_plain_url(self.base_url):
            return "write base_url like http://127.0.0.1:11434/v1, with no user, password or query"
        if self.api_key_env is not None and not _is_variable_name(self.api_key_env):
            return "set api_key_env to the name of an environment variable, such as MY_KEY, not to the key"
        for name in ("max_output_tokens", "context_tokens", "concurrency", "timeout_seconds"):
            if (value := getattr(self, name)) is not None and not 0 < value < math.inf:
                return f"set {name} above 0"
        if self.retries < 0:
            return "set retries to 0 or more"
        if len(prices) == 1 or not all(0 <= price < math.inf for price in prices):
            return "set both input_price and output_price, to 0 or more"
        return None


def default_profiles(environ: Mapping[str, str]) -> dict[str, Profile]:
    """A profile for each vendor whose usual key is set, named after the vendor.

    A key set beside ANTHROPIC_BASE_URL or OPENAI_BASE_URL is meant for that server, so the
    address becomes the profile's `base_url`, where the user sees it.
    """
    profiles: dict[str, Profile] = {}
    for provider, vendor in VENDORS.items():
        url = environ.get(vendor.url_variable, "").strip() or None
        if environ.get(vendor.key_variable, "").strip() and (url is None or _is_plain_url(url)):
            profiles[provider] = Profile(
                provider, vendor.model, url, vendor.key_variable, max_output_tokens=32_000
            )
    return profiles


def _is_plain_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_address = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return has_address and url.isprintable() and not set(url) & set("?# \\") and "@" not in parts.netloc


def _is_variable_name(name: str) -> bool:
    # Some keys are valid identifiers too, but they are long and of mixed case.
    return name.isidentifier() and (name.isupper() or len(name) < 24)
