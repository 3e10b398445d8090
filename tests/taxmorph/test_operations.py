import pytest

from taxotui.models.llm.taxmorph import Options, RefinementError, count_changes
from taxotui.models.taxonomy import edits
from taxotui.models.taxonomy.concept import ROOT
from tests.taxmorph.support import SHOP, accept, brief, causes, certain, operations, read, short_ids
from tests.trees import edited, paths


def ask(*entries, taxonomy=SHOP, **options):
    return read(taxonomy, operations(taxonomy, *entries, scope=options.get("scope")), **options)


def test_every_operation_in_any_order():
    proposals = ask(
        ("move", "Dogs", "n2"),
        ("add", "n2", "Canine", "n1"),
        ("add", "n1", "Mammals", "Pets"),
        ("merge", "Skillets", "Frying Pans"),
        ("rename", "Sm. Appl.", "Appliances"),
        ("split", "Cats", ["Indoor", "Outdoor"]),
        ("rename", "Woks", "Woks"),
        ("move", "Ghost", "Pets"),
    )
    assert [(p.kind, p.path, p.before, p.after) for p in proposals if p.valid] == [
        ("moved", "Pets > Dogs", "Pets", "Pets > Mammals > Canine"),
        ("added", "Pets > Mammals > Canine", None, "Canine"),
        ("added", "Pets > Mammals", None, "Mammals"),
        ("merged", "Kitchen > Pans > Skillets", "Skillets", "Kitchen > Pans > Frying Pans"),
        ("renamed", "Kitchen > Sm. Appl.", "Sm. Appl.", "Appliances"),
        ("split", "Pets > Cats", "Cats", "Indoor; Outdoor"),
    ]
    assert {p.reason for p in proposals} == {"Because."}
    assert {"Pets > Mammals > Canine > Dogs > Leads", "Pets > Cats > Indoor"} < set(
        paths(accept(SHOP, proposals))
    )
    assert count_changes(SHOP, Options(), proposals) == (1, 1, 1, 2, 1, 9, 1, 0, 0)


@pytest.mark.parametrize(
    ("entry", "options", "cause"),
    [
        (("add", "n1", "Birds", "Pets"), {}, "adds no leaves"),
        (("add", "n1", "Birds", "n1"), {}, "cycle"),
        (("add", "Cats", "Birds", "Pets"), {}, "is taken"),
        (("move", "Pets", "Leads"), {}, "own descendant"),
        (("merge", "Pets", "Dogs"), {}, "own descendant"),
        (("merge", "Pets", ROOT), {}, "top level"),
        (("move", "Cats", "99"), {}, "has the id 99"),
        (("remove", "Cats"), {}, "not an operation"),
        (("rename", "Cats", " "), {}, "no “value”"),
        (("split", "Cats", ["One"]), {}, "two or more"),
        (("split", "Cats", "One, two"), {}, "list of labels"),
        (("split", "Dogs", ["leads", "Beds"]), {}, "already"),
        (("rename", "Cats", "Felines"), {"kinds": ("moved",)}, "not allowed"),
        (("rename", "Cats", "Felines"), {"locked": ("Cats",)}, "is locked"),
        (("merge", "Dogs", "Cats"), {"locked": ("Leads",)}, "locked concept"),
        (("rename", "Cats", "Felines"), {"locked_levels": 2}, "is locked"),
        (("move", "Leads", "Pets"), {"locked_levels": 2}, "locked levels"),
        (("move", "Cats", ROOT), {"scope": "Pets"}, "outside the scope"),
        (("merge", "Pets", "Cats"), {"scope": "Pets"}, "is the scope"),
    ],
)
def test_an_invalid_operation_is_recorded_with_its_cause(entry, options, cause):
    (proposal,) = ask(entry, **options)
    assert cause in proposal.cause


def test_a_lock_does_not_reach_down():
    entries = ("rename", "Leads", "Leashes"), ("move", "Dog Bowls", "Dogs"), ("merge", "Cats", "Dogs")
    assert causes(ask(*entries, locked=("Dogs",), locked_levels=1)) == []


def test_what_goes_under_an_invalid_parent_is_invalid():
    proposals = ask(("add", "n1", "Animals", ROOT), ("move", "Cats", "n1"), locked_levels=1)
    assert causes(proposals)[1] == "It depends on proposal 1, which cannot be applied."


def test_the_label_beside_an_id_is_checked():
    reply = operations(SHOP, ("rename", "Toasters", "Grills"), ("rename", "Cats", "Felines"))
    reply["operations"][0]["label"] = "Tosters"
    proposals = read(SHOP, reply)
    assert certain(proposals) == {2}
    assert proposals[0].near_miss
    shifted = edited(SHOP, edits.Add("First", before="Kitchen"))
    assert ["another version" in cause for cause in causes(read(shifted, reply))] == [True, True]


def test_parts_are_reconciled():
    first = operations(
        SHOP,
        ("add", "n1", "Cooking", "Kitchen"),
        ("move", "Pans", "n1"),
        ("move", "Dogs", "Cats"),
        ("rename", "Pets", "Animals"),
        ("merge", "Skillets", "Woks"),
    )
    second = operations(
        SHOP,
        ("add", "n1", "dogs", "Kitchen"),
        ("move", "Dog Bowls", "n1"),
        ("add", "n2", "cooking", "Kitchen"),
        ("move", "Kettles", "n2"),
        ("add", "n3", "Sm. Appl.", "Kitchen"),
        ("move", "Leads", "n3"),
        ("move", "Cats", "Dogs"),
        ("rename", "Pets", "Animals"),
        ("rename", "Pets", "Beasts"),
        ("merge", "Woks", "Frying Pans"),
        ("rename", "Skillets", "Griddles"),
    )
    proposals = read(SHOP, first, second)
    assert [p.label for p in proposals if p.kind == "added"] == ["Cooking", "dogs"]
    assert [(p.kind, p.label) for p in proposals if not p.valid] == [
        ("moved", "Cats"),
        ("renamed", "Pets"),
        ("renamed", "Skillets"),
    ]
    result = accept(SHOP, proposals)
    assert result.parent("Pans") == result.parent("Kettles")
    assert result.parent("Leads") == "Sm. Appl."
    assert result.successors("Skillets") == ["Frying Pans"]


def test_a_language_changes_only_its_own_texts():
    taxonomy = edited(SHOP, edits.Rename("Cats", "Kissa", "fi"))
    reply = [{"op": "rename", "id": int(short_ids(taxonomy)["Cats"]), "label": "Kissa", "value": "Kissat"}]
    for proposals in (read(taxonomy, r, language="fi") for r in (reply, {"Pets/Kissa": "Pets/Kissat"})):
        assert brief(proposals) == [("renamed", "Kissa", "Kissat")]
        result = accept(taxonomy, proposals)
        assert (result.label("Cats"), result.label("Cats", "fi")) == ("Cats", "Kissat")


def test_only_missing_definitions_are_drafted():
    taxonomy = edited(SHOP, edits.SetDefinition("Dogs", "They bark."))
    ids = short_ids(taxonomy, "Pets")
    reply = [{"id": ids[id], "label": id, "definition": "Animals."} for id in ("Cats", "Dogs")]
    proposals = read(taxonomy, {"definitions": [*reply, "Leads"]}, scope="Pets")
    assert brief(proposals) == [("updated", "Cats", "Animals.")]
    assert len(causes(proposals)) == 2
    assert accept(taxonomy, proposals)["Cats"].definition == "Animals."


@pytest.mark.parametrize(
    "options", [{"method": "x"}, {"kinds": ("x",)}, {"locked_levels": -1}, {"scope": "x"}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(RefinementError):
        read(SHOP, {}, **options)
