from taxotui.models.llm.providers.batch import run_batch
from taxotui.models.llm.providers.profile import Profile
from taxotui.models.llm.providers.records import Call, Request

QUESTION = Request("Where do cat flaps belong?", "You keep a shop's taxonomy.")
SCHEMA = {"type": "object", "properties": {"parent": {"type": "string"}}}


def ask(profile: Profile, request: Request = QUESTION) -> Call:
    (call,) = run_batch(profile, [request]).calls
    assert call is not None
    return call


def numbered(count: int, instructions: str = "", expected_output_tokens: int = 10) -> list[Request]:
    return [Request(str(number), instructions, None, expected_output_tokens) for number in range(count)]


def whole_replies(batch):
    if batch.stopped:
        raise batch.stopped
    return [call.whole_reply() for call in batch.calls if call]
