import pytest

from taxotui.models.llm.taxmorph import Options, propose
from taxotui.models.taxonomy import edits
from tests.taxmorph.support import SHOP, accept, brief, causes, from_paths, leaf_paths, read, whole_map
from tests.trees import edited, paths, tree

APPLIANCES = {f"Kitchen/Sm. Appl./{x}": f"Kitchen/Appliances/{x}" for x in ("Kettles", "Toasters")}


def changed(taxonomy, changes):
    reply = whole_map(taxonomy, changes)
    proposals = read(taxonomy, reply)
    assert causes(proposals) == []
    assert set(leaf_paths(accept(taxonomy, proposals))) <= set(reply.values())
    return brief(proposals)


def test_an_inner_concept_follows_most_of_its_leaves():
    assert changed(SHOP, APPLIANCES) == [("renamed", "Sm. Appl.", "Appliances")]
    moves = {f"Kitchen/Pans/{x}": f"Pans/{x}" for x in ("Skillets", "Woks")}
    assert changed(SHOP, moves | {"Kitchen/Pans/Frying Pans": "Kitchen/Frying Pans"}) == [
        ("moved", "Frying Pans", "Kitchen"),
        ("moved", "Pans", None),
    ]


def test_of_rival_claims_the_best_overlap_wins():
    taxonomy = from_paths(["Ax", "By", "Bz"])
    assert changed(taxonomy, {"A/x": "C/x", "B/y": "C/y", "B/z": "C/z"}) == [
        ("merged", "A", "C"),
        ("renamed", "B", "C"),
    ]


def test_a_concept_that_keeps_half_its_leaves_keeps_its_path():
    assert changed(SHOP, {"Kitchen/Sm. Appl./Kettles": "Pets/Kettles"}) == [("moved", "Kettles", "Pets")]


def test_one_that_finds_no_path_merges_into_the_common_ancestor_of_its_leaves():
    taxonomy = from_paths(["PMa", "PMb", "Pc", "Pd", "Pe", "QXx", "QXw", "QYy", "QYz"])
    assert ("merged", "M", "Q") in changed(taxonomy, {"P/M/a": "Q/X/a", "P/M/b": "Q/Y/b"})
    assert ("merged", "M", "P") in changed(taxonomy, {"P/M/a": "Q/X/a", "P/M/b": "R/b"})


def test_a_root_whose_leaves_scatter_still_gets_a_successor():
    taxonomy = from_paths(["Ma", "Mb", "Px", "Py", "Qv", "Qw"])
    assert ("merged", "M", "P") in changed(taxonomy, {"M/a": "P/a", "M/b": "Q/b"})


def test_two_keys_with_one_value_and_a_prefix_are_merges():
    changes = {"Kitchen/Pans/Skillets": "Kitchen/Pans/Frying Pans", "Kitchen/Pans/Woks": "Kitchen/Pans"}
    assert changed(SHOP, changes) == [
        ("merged", "Skillets", "Kitchen > Pans > Frying Pans"),
        ("merged", "Woks", "Kitchen > Pans"),
    ]


def test_a_prefix_counts_only_in_whole_segments():
    assert changed(SHOP, {"Pets/Cats": "Pets/Dog"}) == [("renamed", "Cats", "Dog")]


def test_a_leaf_can_become_a_parent_and_a_parent_a_leaf():
    assert changed(SHOP, {"Kitchen/Dog Bowls": "Pets/Cats/Dog Bowls"}) == [
        ("moved", "Dog Bowls", "Pets > Cats")
    ]
    assert changed(SHOP, {"Pets/Dogs/Leads": "Pets/Dogs"}) == [("merged", "Leads", "Pets > Dogs")]


def test_keys_may_be_inner_paths_with_either_separator():
    for reply in ({"Kitchen/Pans": "Kitchen/Pots"}, {"Kitchen > Pans": "Kitchen > Pots"}):
        assert brief(read(SHOP, reply)) == [("renamed", "Pans", "Pots")]
    assert brief(read(SHOP, {"Pets/Cats": "Kitchen > Cats"})) == [("moved", "Cats", "Kitchen")]
    assert brief(read(SHOP, {"Pets": "Age > 12"})) == [("renamed", "Pets", "Age > 12")]


def test_a_list_of_changes_leaves_every_other_path_alone():
    reply = {f"Kitchen/Pans/{x}": f"Kitchen/Fryers/{x}" for x in ("Skillets", "Frying Pans")}
    result = accept(SHOP, read(SHOP, reply))
    assert leaf_paths(result) == sorted(whole_map(SHOP, reply).values())


def test_a_leaf_missing_from_a_whole_reply_stays_with_its_parent():
    reply = {key: value.replace("Kitchen", "Cooking") for key, value in whole_map(SHOP).items()}
    del reply["Kitchen/Dog Bowls"]
    assert brief(read(SHOP, reply)) == [("renamed", "Kitchen", "Cooking")]


@pytest.mark.parametrize(
    ("value", "path"),
    [
        ("Medicine/Infections/HIV/AIDS", "Medicine > Infections > HIV/AIDS"),
        ("Medical/HIV/AIDS Research", "Medical > HIV/AIDS Research"),
        ("Medical/Hiv/Aids", "Medical > Hiv/Aids"),
        ("TCP/IP/HIV", "TCP/IP > HIV"),
        ("/Medical / Viral/", "Medical > Viral"),
    ],
)
def test_labels_that_hold_a_slash_are_not_cut(value, path):
    taxonomy = from_paths([("Medical", "HIV/AIDS"), ("Medical", "Flu"), ("TCP/IP", "Ports")])
    proposals = read(taxonomy, whole_map(taxonomy, {"Medical/HIV/AIDS": value}))
    assert accept(taxonomy, proposals).path("Medical|HIV/AIDS") == path


def test_a_concept_keeps_its_other_parents():
    taxonomy = tree("A\n  x\n  y\n  z\nB\n  x\n  u\nC\n  v")
    assert accept(taxonomy, read(taxonomy, whole_map(taxonomy, {"A/x": "C/x"}))).parents("x") == ("C", "B")
    assert "several parents" in causes(read(taxonomy, {"A/x": "x"}))[0]


def test_siblings_with_one_label_change_together_and_are_not_merged():
    taxonomy = edited(SHOP, edits.Add("Cats", "Pets", id="twin"), edits.Add("Dogs", "Pets", id="inner twin"))
    assert read(taxonomy, whole_map(taxonomy)) == []
    assert brief(read(taxonomy, {"Pets/Cats": "Pets/Felines"})) == [("renamed", "Cats", "Felines")] * 2


def test_deprecated_concepts_are_left_alone():
    taxonomy = edited(SHOP, edits.Deprecate("Woks"))
    assert read(taxonomy, whole_map(taxonomy)) == []
    assert causes(read(taxonomy, {"Kitchen/Pans/Woks": "Kitchen/Woks"})) == ["The concept is deprecated."]


def test_entries_that_make_no_sense_are_recorded():
    proposals = propose(
        SHOP,
        Options(),
        """{"Pets/Cats": "Pets/Felines", "Pets/Cats": "Pets/Felines", "Pets/Cats": "Cats",
        "Pets/Hamsters": "Pets/Hamsters", "Pets/Dogs/Leads": null, "Kitchen/Dog Bowls": " / "}""",
    )
    assert brief(proposals) == [("renamed", "Cats", "Felines")]
    assert [(p.before, p.after) for p in proposals if not p.valid] == [
        ("Pets/Cats", "Cats"),
        ("Pets/Dogs/Leads", "null"),
        ("Kitchen/Dog Bowls", " / "),
        ("Pets/Hamsters", "Pets/Hamsters"),
    ]


def test_parts_that_generate_the_same_parent_share_it():
    first, second = {"Pets/Cats": "Pets/Small ones/Cats"}, {"Kitchen/Dog Bowls": "Pets/Small Ones/Dog Bowls"}
    assert [p.path for p in read(SHOP, first, second) if p.kind == "added"] == ["Pets > Small ones"]


def test_depth_is_no_obstacle():
    labels = [f"n{depth}" for depth in range(1100)]
    taxonomy = from_paths([labels])
    proposals = read(taxonomy, {"/".join(labels): "/".join(["top", *labels[1:-1], "end"])})
    assert brief(proposals) == [("renamed", "n0", "top"), ("renamed", "n1099", "end")]


def test_parent_and_child_can_swap():
    taxonomy = from_paths(["ABx", "Ay"])
    result = accept(taxonomy, read(taxonomy, {"A": "B/A", "A/B": "B"}))
    assert paths(result) == ["B", "B > x", "B > A", "B > A > y"]


def test_a_scope_bounds_both_ends_of_a_change():
    changes = APPLIANCES | {"Pets/Cats": "Pets/Felines", "Kitchen/Dog Bowls": "Pets/Dogs/Bowls"}
    proposals = read(SHOP, whole_map(SHOP, changes), scope="Kitchen")
    assert brief(proposals) == [("renamed", "Dog Bowls", "Bowls"), ("renamed", "Sm. Appl.", "Appliances")]
    assert ["outside the scope" in cause for cause in causes(proposals)] == [True, True]
    assert brief(read(SHOP, APPLIANCES, scope="Sm. Appl.")) == [("renamed", "Sm. Appl.", "Appliances")]


def test_leaves_move_one_by_one_where_their_parent_may_not_be_merged():
    reply = whole_map(SHOP, {"Pets/Dogs/Leads": "Pets/Leads"})
    assert brief(read(SHOP, reply)) == [("merged", "Dogs", "Pets")]
    assert brief(read(SHOP, reply, locked=("Dogs",))) == [("moved", "Leads", "Pets")]
