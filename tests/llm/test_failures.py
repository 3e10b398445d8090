import socket
import threading

import pytest

from taxotui.models.llm.providers import errors
from taxotui.models.llm.providers.profile import Profile, Provider
from taxotui.models.llm.providers.records import Request, Usage
from tests.llm.asking import ask
from tests.llm.server import Answer, Failure, LlmServer, Raw, Reply, Silence

LONG = Request("Pet Supplies > Cat Toys\n" * 2_000)


@pytest.mark.parametrize(
    ("answer", "error", "remedy"),
    [
        (Failure(401), errors.ApiKeyError, "api_key_env"),
        (Failure(403, "Not in\nyour \x1b[31mregion"), errors.ApiKeyError, "region"),
        (Failure(429), errors.RateLimitError, "concurrency"),
        (Failure(429, "Check your plan", "insufficient_quota"), errors.NoCreditError, "credit"),
        (Failure(400, "Your credit balance is too low"), errors.NoCreditError, "credit"),
        (Failure(404, "model: test-model", "not_found_error"), errors.UnknownModelError, "test-model"),
        (Failure(403, "No access", "model_not_found"), errors.UnknownModelError, "test-model"),
        (Failure(400, "prompt is too long: 9 tokens > 8 maximum"), errors.PromptTooLongError, "less"),
        (Failure(400, "Too long", "context_length_exceeded"), errors.PromptTooLongError, "less"),
        (Failure(400, "request exceeds the available context size"), errors.PromptTooLongError, "less"),
        (Failure(413), errors.PromptTooLongError, "less"),
        (Failure(400, "Flagged", "content_filter"), errors.RefusalError, "reword"),
        (Failure(400, "max_tokens: 16000 > 8192"), errors.RejectedError, "8192"),
        (Failure(408), errors.ReplyTimeoutError, "timeout_seconds"),
        (Failure(500, "x" * 5_000), errors.ServerError, "later"),
        (Failure(529, "Overloaded", "overloaded_error"), errors.ServerError, "Overloaded"),
        (Raw("<h1>It works</h1>"), errors.UnreachableError, "base_url"),
        (Raw("event: message_start\ndata: {oops\n\n", "text/event-stream"), errors.ServerError, "base_url"),
    ],
)
def test_each_failure_has_its_own_line_and_costs_nothing(
    server: LlmServer, provider: Provider, answer: Answer, error: type[errors.LlmError], remedy: str
) -> None:
    server.script(answer)
    call = ask(server.profile(provider, retries=0, input_price=1, output_price=1))
    with pytest.raises(error, match=remedy) as caught:
        call.whole_reply()
    assert str(caught.value).isprintable() and len(str(caught.value)) < 400
    assert (call.ending, call.reply, call.cost_usd) == (error.ending, "", 0)


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (Reply("[1, 2]", end="length"), errors.CutOffError),
        (Reply("[1, 2]", end="no_reason"), errors.CutOffError),
        (Reply("[1, 2]", end="hang_up"), errors.CutOffError),
        (Reply("[1, 2]", end="odd"), errors.CutOffError),
        (Reply("[1, 2]", end="error"), errors.ServerError),
        (Reply("I will not.", end="refusal"), errors.RefusalError),
    ],
)
def test_a_reply_that_is_not_whole_is_kept_and_paid_for(
    server: LlmServer, provider: Provider, reply: Reply, error: type[errors.LlmError]
) -> None:
    server.script(reply)
    call = ask(server.profile(provider, input_price=1, output_price=1))
    assert isinstance(call.error, error)
    assert (call.ok, call.reply, len(server.requests)) == (False, reply.text, 1)
    assert call.input_tokens and call.output_tokens and call.cost_usd


def test_passing_faults_are_retried(server: LlmServer, provider: Provider) -> None:
    server.script(Failure(429), Failure(503), "At last")
    assert ask(server.profile(provider)).whole_reply() == "At last"


def test_retries_are_bounded(server: LlmServer, provider: Provider) -> None:
    server.respond = lambda _: Failure(429)
    assert ask(server.profile(provider, retries=3)).ending == "rate_limit"
    assert len(server.requests) == 4


def test_a_wait_longer_than_the_timeout_is_declined(server: LlmServer, provider: Provider) -> None:
    server.script(Failure(429, headers={"retry-after": "20"}), "Too late")
    assert ask(server.profile(provider, timeout_seconds=10)).ending == "rate_limit"


@pytest.mark.parametrize("answer", [Silence(), Reply("Under", hold=threading.Event())])
def test_silence_times_out(server: LlmServer, provider: Provider, answer: Answer) -> None:
    server.script(answer)
    assert ask(server.profile(provider, timeout_seconds=0.2, retries=0)).ending == "timeout"


def test_a_server_that_is_not_running(provider: Provider) -> None:
    with socket.socket() as bound_but_deaf:
        bound_but_deaf.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{bound_but_deaf.getsockname()[1]}"
        call = ask(Profile(provider, "m", f"http://{host}", retries=0))
    assert call.ending == "unreachable" and host in str(call.error)


def test_a_base_url_with_the_wrong_path(server: LlmServer, provider: Provider) -> None:
    call = ask(Profile(provider, "m", server.base_url("openai" if provider == "anthropic" else "anthropic")))
    assert call.ending == "unreachable" and "/v1" in str(call.error)


def test_a_prompt_that_cannot_fit_is_not_sent(server: LlmServer) -> None:
    assert ask(server.profile(context_tokens=4_096), LONG).ending == "prompt_too_long"
    assert server.requests == []


@pytest.mark.parametrize(
    ("tokens_read", "context_tokens", "ending"),
    [
        (4_096, None, "prompt_too_long"),
        (3_000, 32_768, "prompt_too_long"),
        (8_192, None, "prompt_too_long"),
        (8_192, 32_768, "complete"),
        (12_000, None, "complete"),
    ],
)
def test_a_server_that_silently_truncates_the_prompt_is_found_out(
    server: LlmServer, tokens_read: int, context_tokens: int | None, ending: str
) -> None:
    server.script(Reply("Looks fine", usage=Usage(tokens_read, 2)))
    request = Request("Pet Supplies > Cat Toys\n" * 1_500)
    assert ask(server.profile(context_tokens=context_tokens), request).ending == ending
