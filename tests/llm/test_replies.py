"""What each SDK sends and how its stream is read."""

from dataclasses import replace

import pytest

from taxotui.models.llm.providers.batch import run_batch
from taxotui.models.llm.providers.connection import open_wire
from taxotui.models.llm.providers.keys import Key
from taxotui.models.llm.providers.profile import Profile, Provider
from taxotui.models.llm.providers.records import Request, Usage
from taxotui.models.llm.providers.wire import strict_schema
from tests.llm.asking import QUESTION, SCHEMA, ask, whole_replies
from tests.llm.server import Failure, LlmServer, Raw, Reply

STRUCTURED = replace(QUESTION, schema=SCHEMA)
SCHEMA_FIELDS = {"anthropic": "output_config", "openai": "response_format"}
CLOSED_SCHEMA = {**SCHEMA, "required": ["parent"], "additionalProperties": False}


def test_a_reply_is_recorded_with_its_tokens_and_cost(server: LlmServer, provider: Provider) -> None:
    text = "Under Cat Supplies › Türen, with the other doors. 🐈"
    server.script(Reply(text, usage=Usage(1_000, 200, 600, 100), reasoning="Let me think."))
    call = ask(server.profile(provider, input_price=2, output_price=10))
    assert (call.model, call.ending, call.whole_reply()) == ("test-model", "complete", text)
    assert (call.input_tokens, call.output_tokens, call.cached_tokens) == (1_000, 200, 600)
    assert call.cost_usd == pytest.approx(0.004)
    assert not call.tokens_estimated
    (received,) = server.requests
    assert (received.instructions, received.prompt) == (QUESTION.instructions, QUESTION.prompt)
    assert (received.provider, received.text, received.body["max_tokens"]) == (provider, call.prompt, 16_000)


def test_cache_reads_and_writes_have_their_own_prices(server: LlmServer) -> None:
    server.script(Reply("ok", usage=Usage(3_000, 100, 1_000, 1_000)))
    call = ask(server.profile("anthropic", model="claude-haiku-4-5"))
    assert call.cost_usd == pytest.approx(0.001 + 0.0001 + 0.00125 + 0.0005)


def test_missing_usage_is_estimated(server: LlmServer, provider: Provider) -> None:
    server.script(Reply("one two three", usage=None))
    call = ask(server.profile(provider))
    assert (call.ok, call.tokens_estimated, call.output_tokens, call.cost_usd) == (True, True, 3, None)
    assert call.input_tokens > 10


def test_a_character_split_between_events_is_mended(server: LlmServer) -> None:
    chunk = 'data: {"choices": [{"delta": {"content": "%s"}, "finish_reason": %s}]}\n\n'
    server.script(Raw(chunk % (r"\ud83d", "null") + chunk % (r"\udc08", '"stop"'), "text/event-stream"))
    assert ask(server.profile()).whole_reply() == "🐈"


def test_anthropic_marks_the_prefix_for_caching(server: LlmServer) -> None:
    server.script("ok", "ok")
    ask(server.profile("anthropic"))
    ask(server.profile("anthropic"), Request("No prefix"))
    marked, bare = (received.body for received in server.requests)
    assert marked["system"][0]["cache_control"] == {"type": "ephemeral"}
    assert "system" not in bare


@pytest.mark.parametrize(
    ("model", "has_breakpoint"), [("gpt-4o", False), ("gpt-5.5", False), ("gpt-6-sol", True)]
)
def test_only_openai_itself_gets_its_newer_fields(model: str, has_breakpoint: bool) -> None:
    wire = open_wire(Profile("openai", model), Key(""))
    body = wire.body(QUESTION, 50, set())
    assert (body["max_completion_tokens"], body["store"], "max_tokens" in body) == (50, False, False)
    assert ("prompt_cache_breakpoint" in str(body["messages"][0])) == has_breakpoint
    assert body["prompt_cache_key"] == wire.body(replace(QUESTION, prompt="?"), 9, set())["prompt_cache_key"]
    compatible = open_wire(Profile("openai", model, "https://llm.example/v1"), Key(""))
    assert set(compatible.body(QUESTION, 50, set())) == {"model", "messages", "max_tokens", "stream_options"}


def test_a_schema_is_sent_closed(server: LlmServer) -> None:
    server.script("{}", "{}")
    ask(server.profile("anthropic"), STRUCTURED)
    ask(server.profile("openai"), STRUCTURED)
    anthropic, openai = (received.body for received in server.requests)
    assert anthropic["output_config"]["format"] == {"type": "json_schema", "schema": CLOSED_SCHEMA}
    assert openai["response_format"]["json_schema"] == {
        "name": "reply",
        "strict": True,
        "schema": CLOSED_SCHEMA,
    }


def test_nested_objects_are_closed_too() -> None:
    assert strict_schema({"$defs": {"row": SCHEMA}, "items": {"anyOf": [SCHEMA]}}) == {
        "$defs": {"row": CLOSED_SCHEMA},
        "items": {"anyOf": [CLOSED_SCHEMA]},
    }


def test_without_structured_output_the_model_still_reads_the_schema(
    server: LlmServer, provider: Provider
) -> None:
    server.script("{}")
    ask(server.profile(provider, structured_output=False), STRUCTURED)
    assert SCHEMA_FIELDS[provider] not in server.requests[0].body
    assert '"parent": {"type": "string"}' in server.requests[0].instructions


@pytest.mark.parametrize(
    ("provider", "field", "complaint"),
    [
        ("anthropic", "output_config", "output_config: Extra inputs are not permitted"),
        ("anthropic", "cache_control", "Unknown field cache_control"),
        ("openai", "response_format", "'response_format.type' must be 'text'"),
        ("openai", "stream_options", "Unexpected fields in the request: {'stream_options'}"),
        ("openai", "max_tokens", "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
    ],
)
def test_a_feature_that_the_server_lacks_is_dropped_for_the_whole_batch(
    server: LlmServer, provider: Provider, field: str, complaint: str
) -> None:
    server.respond = lambda received: Failure(400, complaint) if field in str(received.body) else "{}"
    assert whole_replies(run_batch(server.profile(provider), [STRUCTURED] * 3)) == ["{}"] * 3
    assert [field in str(received.body) for received in server.requests] == [True, False, False, False]
    assert all(received.body.keys() & {"max_tokens", "max_completion_tokens"} for received in server.requests)


def test_a_complaint_that_persists_is_reported(server: LlmServer) -> None:
    server.respond = lambda _: Failure(400, "Bad response_format")
    assert ask(server.profile(), STRUCTURED).ending == "rejected"
    assert len(server.requests) == 2


def test_the_reply_limit_shrinks_to_fit_the_context(server: LlmServer) -> None:
    server.script(Reply("Under", end="length"))
    call = ask(server.profile(context_tokens=2_000))
    assert 1_900 < server.requests[0].body["max_tokens"] < 2_000
    assert "context" in str(call.error)
