from taxotui.models.taxonomy import edits as e
from taxotui.models.taxonomy.merge import merge
from tests.projects import SHOP
from tests.trees import assert_sound, edited, paths, tree

base = tree(SHOP)


def outcomes(ours, theirs):
    """The kinds of conflict, and the result of settling them all for each side."""
    sides = base, edited(base, *ours), edited(base, *theirs)
    results = [merge(*sides, prefer=side).taxonomy for side in ("ours", "theirs")]
    for result in results:
        assert_sound(result)
    return [conflict.kind for conflict in merge(*sides).conflicts], *results


def test_different_fields_of_one_concept_merge():
    kinds, result, _ = outcomes(
        [e.Rename("Cups", "Beakers"), e.SetSynonyms("Cups", ("a",)), e.Deprecate("Woks")],
        [e.Move("Cups", "Boats"), e.SetSynonyms("Cups", ("b",)), e.Move("Woks", "Garden")],
    )
    assert not kinds
    assert (result.path("Cups"), result["Cups"].synonyms) == ("Boats > Beakers", ("a", "b"))
    assert result.path("Woks") == "Garden > Woks" and result["Woks"].deprecated


def test_both_sides_orders_survive():
    ours, theirs = [e.Reorder("Pans", "Cups")], [e.Add("Jugs", "Kitchen", "Mugs", id="Jugs")]
    assert outcomes(ours, theirs)[1].children("Kitchen") == ["Pans", "Cups", "Jugs", "Mugs"]


def test_the_same_field_conflicts():
    kinds, ours, theirs = outcomes([e.Rename("Cups", "A")], [e.Rename("Cups", "B")])
    assert (kinds, ours.label("Cups"), theirs.label("Cups")) == (["label"], "A", "B")


def test_adding_under_what_the_other_side_removed_is_a_conflict_and_never_an_orphan():
    kinds, ours, theirs = outcomes([e.Remove("Boats")], [e.Add("Canoes", "Boats")])
    assert kinds == ["orphan"]
    assert not any("Boats" in path for path in paths(ours)) and "Boats > Canoes" in paths(theirs)


def test_one_choice_brings_back_all_the_way_down_to_a_new_concept():
    kinds, _, theirs = outcomes([e.Remove("Kitchen")], [e.Add("Lids", "Woks")])
    assert kinds == ["orphan"] and "Kitchen > Pans > Woks > Lids" in paths(theirs)


def test_moves_under_each_other_are_a_conflict_and_never_a_cycle():
    kinds, ours, theirs = outcomes([e.Move("Garden", "Boats")], [e.Move("Boats", "Garden")])
    assert (kinds, ours.path("Garden"), theirs.path("Boats")) == (
        ["cycle"],
        "Boats > Garden",
        "Garden > Boats",
    )


def test_removing_what_the_other_side_edited_is_a_conflict():
    kinds, ours, theirs = outcomes([e.Rename("Woks", "Stir-fry")], [e.Remove("Woks")])
    assert (kinds, ours.label("Woks"), theirs.in_tree("Woks")) == (["removal"], "Stir-fry", False)


def test_one_key_given_to_two_concepts_is_a_conflict():
    kinds, ours, theirs = outcomes([e.SetKey("Cups", "1")], [e.SetKey("Mugs", "1")])
    assert (kinds, ours.with_key("1"), theirs.with_key("1")) == (["key"], "Cups", "Mugs")
