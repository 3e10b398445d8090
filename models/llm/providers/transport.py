"""The HTTP client under both SDKs. It alone decides which headers leave the machine."""

import httpx2

from taxotui.models.llm.providers.keys import Key
from taxotui.models.llm.providers.profile import Profile

# An SDK that is given no key looks for one in the environment and on disk.
PLACEHOLDER_KEY = "placeholder"

_CONNECT_SECONDS = 10.0
_OPENAI_ACCOUNT_HEADERS = ("OpenAI-Organization", "OpenAI-Project")


def http_client(profile: Profile, key: Key) -> httpx2.AsyncClient:
    async def replace_headers(request: httpx2.Request) -> None:
        request.headers = _headers(profile, key, request)

    async def decline_long_waits(response: httpx2.Response) -> None:
        # An SDK may wait in silence for as long as it is told to, even for days.
        wait = response.headers.get("retry-after", "")
        if wait.isdecimal() and float(wait) > profile.timeout_seconds:
            response.headers["x-should-retry"] = "false"

    return httpx2.AsyncClient(
        # A redirect would take the prompt to a host that the user never saw.
        follow_redirects=False,
        # A proxy would take a local prompt off the machine.
        trust_env=not profile.is_local,
        timeout=httpx2.Timeout(
            profile.timeout_seconds, connect=min(profile.timeout_seconds, _CONNECT_SECONDS)
        ),
        limits=httpx2.Limits(max_connections=None),
        event_hooks={"request": [replace_headers], "response": [decline_long_waits]},
    )


def _headers(profile: Profile, key: Key, request: httpx2.Request) -> httpx2.Headers:
    """Built afresh, because the SDKs add credentials and any other header from environment variables."""
    headers = httpx2.Headers(
        {
            "Host": request.url.netloc.decode(),
            "User-Agent": "taxotui",
            "Accept": "application/json",
            "Content-Type": "application/json",
            "Content-Length": str(len(request.content)),
        }
    )
    if key.value:
        headers["Authorization"] = f"Bearer {key.value}"
    if profile.provider == "anthropic":
        headers["anthropic-version"] = request.headers["anthropic-version"]
        if key.value and not profile.is_vendor:
            headers["X-Api-Key"] = key.value  # Some compatible servers read only this one.
    elif profile.base_url is None and profile.key_variable == "OPENAI_API_KEY":
        headers.update(
            {name: request.headers[name] for name in _OPENAI_ACCOUNT_HEADERS if name in request.headers}
        )
    return headers
