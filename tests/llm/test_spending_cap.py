from dataclasses import replace

import pytest

from taxotui.models.llm.providers.batch import run_batch
from taxotui.models.llm.providers.budget import Budget
from taxotui.models.llm.providers.errors import SpendingCapError
from taxotui.models.llm.providers.profile import Profile, Provider
from taxotui.models.llm.providers.records import Usage
from tests.llm.asking import QUESTION, numbered, whole_replies
from tests.llm.server import LlmServer, Received, Reply


def cent_a_token(server: LlmServer, provider: Provider = "openai") -> Profile:
    """The longest reply costs a dollar."""
    return server.profile(provider, input_price=0, output_price=10_000, max_output_tokens=100, concurrency=8)


def as_long_as_allowed(received: Received) -> Reply:
    return Reply("On and on", end="length", usage=Usage(5, received.body["max_tokens"]))


def test_concurrent_requests_cannot_pass_the_cap(server: LlmServer, provider: Provider) -> None:
    server.respond = as_long_as_allowed
    batch = run_batch(cent_a_token(server, provider), numbered(20), cap_usd=4.505, spent_usd=1)
    assert [received.body["max_tokens"] for received in server.requests] == [100, 100, 100, 50]
    assert [call.ending for call in batch.calls if call] == ["cut_off"] * 3 + ["spending_cap"]
    assert batch.spent_usd == pytest.approx(4.5)
    assert isinstance(batch.stopped, SpendingCapError)


def test_cheap_replies_all_fit_under_a_cap_below_one_worst_case(server: LlmServer) -> None:
    server.respond = lambda _: Reply("Short", usage=Usage(5, 5))
    batch = run_batch(cent_a_token(server), numbered(6), cap_usd=0.5)
    assert whole_replies(batch) == ["Short"] * 6
    assert batch.spent_usd == pytest.approx(0.3)


@pytest.mark.parametrize("spent_usd", [4.95, 5, 6])
def test_nothing_is_sent_if_the_expected_reply_is_unaffordable(server: LlmServer, spent_usd: float) -> None:
    batch = run_batch(cent_a_token(server), numbered(2), cap_usd=5, spent_usd=spent_usd)
    assert f"${spent_usd:.2f} of the $5.00" in str(batch.stopped)
    assert (batch.calls, server.requests) == ((None, None), [])


def test_a_server_that_ignores_the_limit_is_noticed(server: LlmServer) -> None:
    server.script(Reply("Too much", usage=Usage(5, 300)))
    batch = run_batch(cent_a_token(server), numbered(1), cap_usd=2)
    assert "$3.00 of the $2.00" in str(batch.stopped)
    assert batch.calls[0] and batch.calls[0].ok


def test_a_local_model_without_a_price_is_not_capped(server: LlmServer) -> None:
    server.script("Free")
    assert whole_replies(run_batch(server.profile(), [QUESTION], cap_usd=0)) == ["Free"]


def test_a_remote_model_without_a_price_cannot_be_capped() -> None:
    remote = Profile("openai", "my-model", "https://llm.example/v1")
    with pytest.raises(SpendingCapError, match="input_price"):
        Budget(remote, 5, 0).reserve(0, QUESTION, 100)
    assert Budget(remote, None, 0).reserve(0, QUESTION, 100) == 100
    assert Budget(replace(remote, input_price=0, output_price=0), 0, 0).reserve(0, QUESTION, 100) == 100
