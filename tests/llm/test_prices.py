import socket
from dataclasses import replace

import pytest

from taxotui.models.llm.providers.prices import context_window, cost, estimate
from taxotui.models.llm.providers.profile import Profile
from taxotui.models.llm.providers.records import Request, Usage
from taxotui.models.llm.providers.tokens import count_tokens
from tests.llm.asking import numbered

GPT_4O = Profile("openai", "gpt-4o-2024-08-06")
OUTLINE = "Pets > Cats > Flaps\n" * 1_000


@pytest.fixture(autouse=True)
def no_network(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("prices need no network"))
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_: pytest.fail("prices need no network"))


def test_listed_prices_charge_less_for_cached_tokens() -> None:
    assert cost(GPT_4O, Usage(100_000, 10_000)) == pytest.approx(0.25 + 0.10)
    assert cost(GPT_4O, Usage(100_000, 10_000, cached_tokens=100_000)) == pytest.approx(0.125 + 0.10)


def test_the_profiles_own_prices_come_first() -> None:
    assert cost(replace(GPT_4O, input_price=1, output_price=3), Usage(2_000_000, 1_000_000)) == 5


def test_an_unknown_price_is_not_zero() -> None:
    unpriced = estimate(Profile("openai", "my-model", "https://llm.example/v1"), numbered(2))
    assert (unpriced.destination, unpriced.requests, unpriced.cost_usd) == ("llm.example", 2, None)


def test_an_estimate_counts_a_shared_prefix_as_cached_after_its_first_use() -> None:
    one, ten = (estimate(GPT_4O, numbered(count, OUTLINE)) for count in (1, 10))
    assert (ten.input_tokens, ten.output_tokens) == (10 * one.input_tokens, 100)
    assert (one.cached_tokens, ten.cached_tokens) == (0, 9 * count_tokens(OUTLINE))
    assert one.cost_usd and ten.cost_usd
    assert 5 * one.cost_usd < ten.cost_usd < 6 * one.cost_usd


def test_an_estimate_stops_at_the_output_limit() -> None:
    request = Request("?", expected_output_tokens=10**6)
    assert estimate(GPT_4O, [request]).output_tokens == GPT_4O.max_output_tokens


def test_a_context_is_taken_from_the_list_only_for_the_vendors_own_service() -> None:
    assert context_window(GPT_4O) == 128_000
    assert context_window(replace(GPT_4O, base_url="https://llm.example/v1")) is None
    assert context_window(replace(GPT_4O, context_tokens=4_096)) == 4_096
