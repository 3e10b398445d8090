import json

import pytest

from taxotui.models.llm.taxmorph import Options, ReplyError, propose
from tests.taxmorph.support import SHOP, brief, causes, operations

MAP = json.dumps({"Pets/Cats": "Pets/Felines", "Pets/Dogs/Leads": "Pets/Dogs/Leads"}, indent=1)
OPERATIONS = json.dumps(operations(SHOP, ("rename", "Woks", "Woks"), ("rename", "Cats", "Felines")), indent=1)
LIST = json.dumps(json.loads(OPERATIONS)["operations"])
PAIRS = '{"paths": [{"old": "Pets/Cats", "new": "Pets/Felines"}]}'


@pytest.mark.parametrize("body", [MAP, OPERATIONS, LIST, PAIRS, f'{{"mapping": {MAP}}}'])
@pytest.mark.parametrize(
    "wrapping",
    [
        "\ufeff%s",
        "Sure [1], here is {the answer}:\n```json\n%s\n```\nI kept [] and {} out of it.",
        'As `{"old": "new"}` or {"old": "new", ...}: %s. Done!',
        '<think>Perhaps {"Pets": "Animals"}, or {"a": </think>%s',
    ],
)
def test_a_reply_is_read_by_its_shape_whatever_surrounds_it(body, wrapping):
    proposals = propose(SHOP, Options(method="definitions"), wrapping % body)
    assert (brief(proposals), causes(proposals)) == ([("renamed", "Cats", "Felines")], [])


@pytest.mark.parametrize("body", [MAP, OPERATIONS, LIST, PAIRS])
def test_no_beginning_of_a_reply_passes_as_whole(body):
    for length in range(len(body)):
        with pytest.raises(ReplyError, match="cut off" if length else "no JSON"):
            propose(SHOP, Options(), "```json\n" + body[:length])


@pytest.mark.parametrize("body", [MAP, OPERATIONS, LIST])
def test_an_end_of_a_reply_passes_only_with_every_entry(body):
    for start in range(1, len(body)):
        with pytest.raises(ReplyError):
            propose(SHOP, Options(), body[start:])


@pytest.mark.parametrize("text", ["{}", "[]", '{"operations": []}', "Nothing to do:\n```json\n{}\n```"])
def test_an_empty_answer_proposes_nothing(text):
    assert propose(SHOP, Options(), text) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("I cannot help with that.", "no JSON"),
        ('["Pets/Cats"]', "no JSON"),
        ('{"Pets/Cats": "Cats"\n"Pets": "Animals"}', "line 2, column 1"),
        ('{"Pets": {"Cats": {}}, "Kitchen": {}}', "another shape"),
        ('{"operations": null}', "another shape"),
        (MAP + '\nAnd more:\n{"Pets', "cut off"),
        ('{"a":' * 100_000, "too deeply"),
    ],
    ids=range(7),
)
def test_an_unreadable_reply_says_why(text, message):
    with pytest.raises(ReplyError, match=message):
        propose(SHOP, Options(), text)


def test_the_part_at_fault_is_named():
    with pytest.raises(ReplyError, match="part 2 of 2"):
        propose(SHOP, Options(), [MAP, MAP[:-1]])


def test_repeated_keys_are_not_lost():
    cats = '{"op": "rename", "id": "13", "value": "Felines"}'
    twice = '{"op": "rename", "id": "1", "id": "2", "value": "x"}'
    proposals = propose(SHOP, Options(), f'{{"operations": [{cats}], "operations": [{twice}]}}')
    assert brief(proposals) == [("renamed", "Cats", "Felines")]
    assert "twice" in causes(proposals)[0]


def test_text_that_cannot_be_stored_is_replaced():
    (proposal,) = propose(SHOP, Options(), r'{"Pets": "a\ud800\u0000"}')
    assert proposal.after == "a\ufffd\ufffd"
