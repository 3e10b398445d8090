"""No key goes to a server that it was not named for, or into any text."""

import logging
import traceback
from collections.abc import Iterator

import pytest

from taxotui.models.llm.providers.anthropic_wire import AnthropicWire
from taxotui.models.llm.providers.batch import run_batch
from taxotui.models.llm.providers.errors import ApiKeyError, LlmError
from taxotui.models.llm.providers.keys import Key
from taxotui.models.llm.providers.openai_wire import OpenAIWire
from taxotui.models.llm.providers.profile import Profile, Provider, default_profiles
from tests.llm.asking import QUESTION, ask
from tests.llm.server import Answer, Failure, LlmServer, Reply

KEY = "sk-Zq81mXw04LpRt77Vb2Ne"
AMBIENT = "ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_PROFILE OPENAI_API_KEY OPENAI_ADMIN_KEY"


@pytest.fixture(autouse=True)
def bystander(monkeypatch: pytest.MonkeyPatch) -> Iterator[LlmServer]:
    """A second server, which every ambient setting points at and which must hear nothing."""
    monkeypatch.setenv("MY_KEY", KEY + "\n")
    for name in (*AMBIENT.split(), "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "ambient")
    with LlmServer(lambda _: "Overheard") as other:
        for name in ("ANTHROPIC", "OPENAI"):
            headers = (
                "X-Team: ambient\nAuthorization: Bearer ambient\nX-Api-Key: ambient\nUser-Agent: ambient"
            )
            monkeypatch.setenv(f"{name}_CUSTOM_HEADERS", headers)
        monkeypatch.setenv("ANTHROPIC_BASE_URL", other.base_url("anthropic"))
        monkeypatch.setenv("OPENAI_BASE_URL", other.base_url("openai"))
        yield other
    assert other.requests == []


@pytest.mark.parametrize("api_key_env", [None, "MY_KEY"])
def test_a_server_gets_only_the_key_named_for_it(
    server: LlmServer, provider: Provider, api_key_env: str | None
) -> None:
    server.script(Failure(503), "ok")
    assert ask(server.profile(provider, api_key_env=api_key_env)).ok
    for received in server.requests:
        assert received.headers.get("authorization") == (f"Bearer {KEY}" if api_key_env else None)
        assert "ambient" not in str(received) and "placeholder" not in str(received)


def test_a_profile_without_base_url_keeps_the_vendors_address() -> None:
    anthropic = AnthropicWire(Profile("anthropic", "m"), Key(KEY))
    openai = OpenAIWire(Profile("openai", "m"), Key(KEY))
    assert str(anthropic.client.base_url).rstrip("/") == "https://api.anthropic.com"
    assert str(openai.client.base_url).rstrip("/") == "https://api.openai.com/v1"


async def test_the_vendor_would_get_its_key_and_account_but_no_custom_header() -> None:
    wire = OpenAIWire(Profile("openai", "m"), Key(KEY))
    http = wire.client._client
    ambient = {name: value for name, value in wire.client.default_headers.items() if isinstance(value, str)}
    unsent = http.build_request("POST", wire.client.base_url, headers=ambient)
    for hook in http.event_hooks["request"]:
        await hook(unsent)
    assert unsent.headers["authorization"] == f"Bearer {KEY}"
    passed_on = {name for name, value in unsent.headers.items() if "ambient" in value}
    assert passed_on == {"openai-organization", "openai-project"}


def test_a_default_profile_sends_its_key_to_the_address_it_shows(
    server: LlmServer, provider: Provider
) -> None:
    name = provider.upper()
    profile = default_profiles({f"{name}_API_KEY": "set", f"{name}_BASE_URL": server.base_url(provider)})[
        provider
    ]
    server.script("ok")
    assert ask(profile).ok
    assert server.requests[0].headers["host"] in profile.destination
    assert server.requests[0].headers["authorization"] == "Bearer ambient"


@pytest.mark.parametrize("status", [302, 307, 308])
def test_redirects_are_not_followed(
    server: LlmServer, bystander: LlmServer, provider: Provider, status: int
) -> None:
    server.script(Failure(status, headers={"Location": f"{bystander.base_url()}/chat/completions"}))
    assert "redirects" in str(ask(server.profile(provider, api_key_env="MY_KEY")).error)


def test_a_local_prompt_bypasses_the_proxy(
    server: LlmServer, bystander: LlmServer, provider: Provider, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("http_proxy", bystander.base_url("anthropic"))
    monkeypatch.setenv("no_proxy", "")
    server.script("Direct")
    assert ask(server.profile(provider)).whole_reply() == "Direct"


@pytest.mark.parametrize("value", ["", f"{KEY}\n{KEY}", f"“{KEY}”"])
def test_a_missing_or_mangled_key_sends_nothing(
    server: LlmServer, monkeypatch: pytest.MonkeyPatch, value: str
) -> None:
    monkeypatch.setenv("MY_KEY", value)
    batch = run_batch(server.profile(api_key_env="MY_KEY"), [QUESTION])
    assert isinstance(batch.stopped, ApiKeyError) and "MY_KEY" in str(batch.stopped)
    assert (batch.calls, server.requests, KEY in repr(batch)) == ((None,), [], False)


@pytest.mark.parametrize(
    "echo",
    [
        Failure(401, f"Incorrect API key provided: {KEY}"),
        Failure(403, f"Key {KEY[:7]}****{KEY[-4:]} may not do this"),
        Failure(400, f"Bad header 'Bearer {KEY[:14]}...'"),
        Failure(500, f"{'x' * 230} {KEY}"),
        Reply(f"You sent {KEY}", end="length"),
    ],
)
def test_an_echoed_key_appears_nowhere(
    server: LlmServer, provider: Provider, echo: Answer, caplog: pytest.LogCaptureFixture
) -> None:
    caplog.set_level(logging.DEBUG)
    server.script(echo)
    call = ask(server.profile(provider, api_key_env="MY_KEY", retries=0))
    with pytest.raises(LlmError) as caught:
        call.whole_reply()
    shown = repr(call) + "".join(traceback.format_exception(caught.value)) + caplog.text + repr(Key(KEY))
    assert KEY[:7] not in shown and KEY[-4:] not in shown
    assert caught.value.__context__ is None
