import json
import subprocess
import sys

import pytest

from taxotui.models.errors import EditError
from taxotui.models.llm.taxmorph import (
    Options,
    Proposal,
    RefinementError,
    agreement,
    apply_proposals,
    edit_proposal,
    under,
    with_dependents,
    with_needs,
)
from taxotui.models.taxonomy import edits
from tests.taxmorph.support import SHOP, accept, number, operations, read, whole_map
from tests.trees import edited, meaning

REPLY = operations(
    SHOP,
    ("add", "n1", "Mammals", "Pets"),
    ("move", "Cats", "n1"),
    ("move", "Dogs", "n1"),
    ("rename", "Sm. Appl.", "Appliances"),
    ("merge", "Skillets", "Frying Pans"),
    ("split", "Woks", ["Flat", "Round"]),
    ("move", "Dog Bowls", "Dogs"),
    ("rename", "Ghost", "Spirit"),
)
PROPOSALS = read(SHOP, REPLY)


def test_dependent_proposals_move_together():
    assert with_needs(PROPOSALS, [2, 8]) == {1, 2}
    assert with_needs(PROPOSALS, [1]) == {1, 2, 3}
    assert with_needs(PROPOSALS, [1], rejected=[2]) == {1, 3}
    assert with_dependents(PROPOSALS, [1]) == {1, 2, 3}
    assert with_dependents(PROPOSALS, [2]) == {2}
    assert with_dependents(PROPOSALS, [2, 3]) == {1, 2, 3}
    with pytest.raises(RefinementError, match="no proposal 99"):
        with_needs(PROPOSALS, [99])


def test_a_move_needs_what_takes_its_target_out_from_under_it():
    proposals = read(SHOP, operations(SHOP, ("move", "Dogs", "Leads"), ("move", "Leads", "Pets")))
    assert with_needs(proposals, [1]) == {1, 2}
    assert accept(SHOP, proposals).path("Dogs") == "Pets > Leads > Dogs"


def test_an_emptied_concept_stays_if_a_child_does():
    changes = {
        "Kitchen/Sm. Appl./Kettles": "Kitchen/Pans/Kettles",
        "Kitchen/Sm. Appl./Toasters": "Pets/Toasters",
    }
    proposals = read(SHOP, whole_map(SHOP, changes))
    rejected = with_dependents(proposals, [number(proposals, "moved", "Kettles")])
    assert number(proposals, "merged", "Sm. Appl.") in rejected


def test_any_subset_applies_as_far_as_it_can():
    outcome = apply_proposals(SHOP, PROPOSALS, [1, 4, 8])
    assert outcome.applied == (4,)
    assert "adds no leaves" in outcome.skipped[1]
    assert outcome.taxonomy.size == SHOP.size
    assert "not accepted" in apply_proposals(SHOP, PROPOSALS, [2]).skipped[2]


def test_proposals_under_a_subtree():
    assert under(SHOP, PROPOSALS, "Pans") == {5, 6}
    assert under(SHOP, PROPOSALS, "Pets") == {1, 2, 3, 7}
    assert under(SHOP, PROPOSALS, PROPOSALS[0].concept_id) == {1, 2, 3, 7}


@pytest.mark.parametrize(
    ("since", "stale"),
    [
        (edits.Rename("Sm. Appl.", "Gadgets"), {4}),
        (edits.Move("Cats", "Kitchen"), {2}),
        (edits.Merge("Skillets", "Kettles"), {5}),
        (edits.Remove("Frying Pans"), {5}),
        (edits.Split("Woks", ("Flat", "Deep")), {6}),
        (edits.Deprecate("Woks"), {6}),
        (edits.Remove("Pets"), {1, 2, 3, 7}),
        (edits.Rename("Cats", "Felines"), set()),
        (edits.Move("Sm. Appl.", "Pets"), set()),
        (edits.Rename("Sm. Appl.", "Appliances"), set()),
    ],
)
def test_later_work_is_not_overwritten(since, stale):
    assert apply_proposals(edited(SHOP, since), PROPOSALS, range(1, 8)).skipped.keys() == stale


def test_a_definition_written_since_is_kept():
    proposals = read(SHOP, {"definitions": [{"id": "1", "definition": "A room."}]})
    later = edited(SHOP, edits.SetDefinition("Kitchen", "Mine."))
    assert "stale" in apply_proposals(later, proposals, [1]).skipped[1]


def test_a_review_can_go_on_after_a_commit():
    once = accept(SHOP, PROPOSALS)
    assert meaning(accept(once, PROPOSALS)) == meaning(once)
    assert meaning(accept(accept(SHOP, PROPOSALS, [1, 2]), PROPOSALS, range(3, 8))) == meaning(once)


def test_a_proposal_can_be_edited():
    proposals, group = PROPOSALS, PROPOSALS[0].concept_id
    changes = {1: {"text": "Furry"}, 4: {"text": "Gadgets"}, 5: {"target": "Woks"}, 7: {"target": group}}
    for edited_number, change in (changes | {6: {"parts": ["Big", "Small"]}}).items():
        proposals = edit_proposal(SHOP, Options(), proposals, edited_number, **change)
    assert [p.after for p in proposals[:7]] == [
        "Furry",
        "Pets > Furry",
        "Pets > Furry",
        "Gadgets",
        "Kitchen > Pans > Woks",
        "Big; Small",
        "Pets > Furry",
    ]
    assert proposals[6].needs == (1,)
    assert proposals[7] == PROPOSALS[7]
    assert accept(SHOP, proposals).path("Dog Bowls") == "Pets > Furry > Dog Bowls"


@pytest.mark.parametrize(
    ("edited_number", "change", "message"),
    [
        (4, {"text": " "}, "blank"),
        (4, {"target": "Pets"}, "Only the label"),
        (3, {"target": "Leads"}, "descendant"),
        (3, {"target": "Dog Bowls"}, "clashes with proposal 7"),
        (1, {"target": "Cats"}, "clashes with proposal 2"),
        (3, {"target": "Ghost"}, "neither"),
        (3, {"target": ""}, "locked levels"),
        (6, {"parts": ["One"]}, "two or more"),
        (8, {"text": "x"}, "invalid"),
    ],
)
def test_a_bad_edit_is_refused(edited_number, change, message):
    with pytest.raises(EditError, match=message):
        edit_proposal(SHOP, Options(locked_levels=1), PROPOSALS, edited_number, **change)


def test_samples_agree_whatever_their_method_and_fresh_ids():
    by_path = read(SHOP, {"Pets/Cats": "Pets/mammals/Cats", "Kitchen/Sm. Appl.": "Kitchen/Gadgets"})
    agreed = agreement([PROPOSALS, by_path, read(SHOP, REPLY)])
    assert [agreed[p.signature] for p in PROPOSALS[:4]] == [(0, 1, 2), (0, 1, 2), (0, 2), (0, 2)]


def test_proposals_and_options_survive_json():
    for value in (*PROPOSALS, Options(locked=("Cats",), rejections=(PROPOSALS[0].summary,))):
        assert type(value).from_record(json.loads(json.dumps(value.to_record()))) == value
    assert isinstance(PROPOSALS[0], Proposal)


def test_reviewing_needs_no_heavy_library():
    code = (
        "import sys; from taxotui.models.llm.taxmorph import Options, Proposal, with_needs;"
        "assert not {'pyarrow', 'numpy'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
