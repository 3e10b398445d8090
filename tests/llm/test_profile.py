import subprocess
import sys
from typing import Any

import pytest

from taxotui.models.errors import ConfigError
from taxotui.models.llm.providers.prices import has_price
from taxotui.models.llm.providers.profile import Profile, default_profiles


def test_a_key_is_enough_to_start() -> None:
    assert default_profiles({"OPENAI_API_KEY": " "}) == {}
    profiles = default_profiles({"ANTHROPIC_API_KEY": "secret-1", "OPENAI_API_KEY": "secret-2"})
    assert {name: (profile.destination, profile.key_variable) for name, profile in profiles.items()} == {
        "anthropic": ("api.anthropic.com", "ANTHROPIC_API_KEY"),
        "openai": ("api.openai.com", "OPENAI_API_KEY"),
    }
    assert all(has_price(profile) for profile in profiles.values())
    assert "secret" not in repr(profiles)


def test_a_key_set_beside_an_address_goes_there_in_plain_sight() -> None:
    environ = {"OPENAI_API_KEY": "secret", "OPENAI_BASE_URL": "https://gateway.example/v1"}
    assert default_profiles(environ)["openai"].destination == "gateway.example"
    assert default_profiles(environ | {"OPENAI_BASE_URL": "gateway"}) == {}


@pytest.mark.parametrize(
    ("url", "destination"),
    [
        ("http://127.0.0.1:11434/v1", "127.0.0.1:11434 (this machine)"),
        ("http://localhost/v1", "localhost (this machine)"),
        ("http://[::1]:8000/v1", "[::1]:8000 (this machine)"),
        ("http://localhost.example/v1", "localhost.example (unencrypted)"),
        ("https://llm.example/v1", "llm.example"),
    ],
)
def test_the_destination_is_worded_for_consent(url: str, destination: str) -> None:
    assert Profile("openai", "m", url).destination == destination


@pytest.mark.parametrize(
    "setting",
    [
        {"provider": "other"},
        {"base_url": ""},
        {"base_url": "localhost:11434"},
        {"base_url": "http://llm.example:port"},
        {"base_url": "https://me:secret@llm.example"},
        {"base_url": "https://llm.example/v1?key=secret"},
        {"api_key_env": "sk-secret"},
        {"api_key_env": "gsk_secretABCDEF0123456789abcdef"},
        {"concurrency": 0},
        {"timeout_seconds": float("nan")},
        {"retries": -1},
        {"input_price": 1.0},
    ],
)
def test_a_bad_setting_is_named_but_not_quoted(setting: dict[str, Any]) -> None:
    settings: dict[str, Any] = {"provider": "openai", "model": "m", **setting}
    with pytest.raises(ConfigError, match=next(iter(setting))) as caught:
        Profile(**settings)
    assert "secret" not in str(caught.value)


def test_heavy_libraries_are_imported_only_when_used() -> None:
    code = (
        "import sys, taxotui.models.llm.providers.batch;"
        "print({'anthropic', 'openai', 'genai_prices', 'httpx2', 'pydantic'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
