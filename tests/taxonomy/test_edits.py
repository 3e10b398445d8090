import pytest

from taxotui.models.errors import AmbiguousError, EditError, NotFoundError
from taxotui.models.taxonomy import edits as e
from taxotui.models.taxonomy.changelog import as_markdown, as_tree
from taxotui.models.taxonomy.diff import diff
from taxotui.models.taxonomy.lookup import find_concept
from taxotui.models.taxonomy.replace import find_replacements
from taxotui.models.taxonomy.rollup import SubtreeSizes
from taxotui.models.taxonomy.search import search
from tests.projects import SHOP
from tests.trees import edited, outline, paths, tree

shop = tree(SHOP)
produce = tree("""
    Food
      Fruit
        Tomato
      Vegetables
        Tomato
""")


def kinds(old, new):
    return [(change.kind, change.concept_id) for change in diff(old, new)]


def test_a_merge_hands_over_children_links_and_labels_and_leaves_a_forwarding_address():
    start = edited(
        shop, e.Link("Pans", "Boats"), e.Rename("Pans", "Pannut", "fi"), e.SetDefinition("Pans", "To fry")
    )
    merged = edited(start, e.Merge("Pans", "Cups"))
    cups = merged["Cups"]
    assert (cups.synonyms, cups.related, cups.definition) == (("Pans",), ("Boats",), "To fry")
    assert cups.wording("fi").synonyms == ("Pannut",)
    assert merged.children("Cups") == ["Woks"] and merged["Boats"].related == ("Cups",)
    assert merged["Pans"].deprecated and not merged.in_tree("Pans")
    assert edited(merged, e.Merge("Cups", "Mugs")).successors("Pans") == ["Mugs"]


def test_children_take_the_place_of_a_removed_parent():
    after = edited(shop, e.Reorder("Pans", "Mugs"), e.Remove("Pans", keep_children=True))
    assert after.children("Kitchen") == ["Cups", "Woks", "Mugs"]


def test_removing_a_subtree_spares_what_has_another_parent():
    assert paths(edited(produce, e.Remove("Fruit"))) == [
        "Food",
        "Food > Vegetables",
        "Food > Vegetables > Tomato",
    ]
    assert edited(produce, e.Remove("Food")).size == 0


def test_a_concept_with_two_parents_shows_under_both_and_counts_once():
    after = edited(produce, e.Add("Roma", "Tomato"))
    assert outline(after).count("      Roma") == 2
    assert (after.size, SubtreeSizes(after)["Food"]) == (5, 4)


def test_split_and_insert_parent_keep_the_concepts():
    after = edited(
        shop, e.Split("Seeds", ("Herbs", "Flowers")), e.InsertParent("Drink", ("Mugs", "Cups"), id="d")
    )
    assert outline(after)[:4] == ["Kitchen", "  Drink", "    Cups", "    Mugs"]
    assert ("split", "Seeds") in kinds(shop, after)


def test_sorting_ignores_case_and_accents_and_reads_numbers():
    jumbled = tree("item 10\nÉclair\nitem 2\napple\nFig")
    assert outline(edited(jumbled, e.SortChildren())) == ["apple", "Éclair", "Fig", "item 2", "item 10"]


def test_order_survives_any_number_of_insertions_at_one_spot():
    after = edited(shop, *(e.Add(str(n), "Kitchen", "Mugs", id=str(n)) for n in range(80)))
    assert after.children("Kitchen") == ["Cups", *map(str, range(80)), "Mugs", "Pans"]
    assert {kind for kind, _ in kinds(shop, after)} == {"added"}


def test_switching_the_main_language_swaps_the_texts():
    after = edited(shop, e.SetLanguage("en"), e.Rename("Cups", "Kupit", "fi"), e.SetLanguage("fi"))
    assert (after["Cups"].label, after.label("Cups", "en")) == ("Kupit", "Cups")
    assert after.label("Mugs") == "Mugs" and not after.has_label("Mugs")


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (e.Move("Kitchen", "Woks"), "its own descendant"),
        (e.Move("Pans", "Pans"), "under itself"),
        (e.AddParent("Kitchen", "Woks"), "its own descendant"),
        (e.Merge("Kitchen", "Woks"), "its own descendant"),
        (e.DropParent("Cups", "Kitchen"), "no other parent"),
        (e.Rename("Cups", "  "), "blank"),
        (e.Rename("Cups", "\udcff"), "Unicode"),
        (e.Rename("Cups", "x", "not a tag"), "language tag"),
        (e.Add("Oars", key="7"), "belongs to “Boats”"),
        (e.InsertParent("New", ("Cups", "Hoses")), "is not under"),
        (e.Split("Cups", ("Tea",)), "two or more"),
        (e.Rename("Seeds", "Pips"), "was removed"),
    ],
)
def test_an_edit_that_would_break_the_taxonomy_says_why(edit, words):
    with pytest.raises(EditError, match=words):
        edited(shop, e.SetKey("Boats", "7"), e.Remove("Seeds"), edit)


def test_a_renamed_or_moved_subtree_is_one_change():
    assert kinds(shop, edited(shop, e.Rename("Kitchen", "Galley"))) == [("renamed", "Kitchen")]
    assert kinds(shop, edited(shop, e.Move("Kitchen", "Boats"))) == [("moved", "Kitchen")]
    assert kinds(shop, edited(shop, e.Reorder("Pans", "Cups"))) == [("reordered", "Pans")]


def test_a_diff_reads_as_a_tree_and_as_markdown():
    after = edited(shop, e.Remove("Woks"), e.Rename("Hoses", "<b>*Hoses*</b>"))
    changes = diff(shop, after)
    rows = [
        (row.depth, row.concept_id, row.change and row.change.kind) for row in as_tree(shop, after, changes)
    ]
    assert rows[:2] == [(0, "Garden", None), (1, "Hoses", "renamed")] and rows[-1] == (2, "Woks", "removed")
    assert "- Garden > \\<b>\\*Hoses\\*\\</b>: was “Hoses”" in as_markdown("Shop", changes)


def test_a_repeated_label_is_refused_with_both_paths():
    both = edited(
        shop,
        e.Add("Other", "Kitchen", id="a"),
        e.Add("Other", "Garden", id="b"),
        e.Add("Age > 12", "b", id="c"),
    )
    with pytest.raises(AmbiguousError, match=r"Garden > Other.*Kitchen > Other"):
        find_concept(both, "Other")
    assert find_concept(both, "kitchen>other") == "a"
    assert find_concept(both, "Garden > Other > Age > 12") == find_concept(both, "Age > 12") == "c"
    with pytest.raises(NotFoundError, match="Did you mean “Garden”"):
        find_concept(both, "Gardn")


def test_search_forgives_case_accents_and_typos_and_sees_edits():
    after = edited(
        *(shop, e.Rename("Cups", "Crème Brûlée Dishes"), e.SetSynonyms("Hoses", ("garden [pipes",))),
        *(e.SetKey("Seeds", "007"), e.Rename("Boats", "Veneet", "fi"), e.Remove("Woks")),
    )

    def found(query):
        return [hit.concept_id for hit in search(after, query).hits]

    assert found("creme BRULEE") == found("dishes crme") == ["Cups"]
    assert found("kitchne") == ["Kitchen"] and search(after, "kitchne").hits[0].typo
    assert found("garden") == ["Garden", "Hoses"] and found("[") == ["Hoses"]
    assert (found("007"), found("vene"), found("woks"), found("cups")) == (["Seeds"], ["Boats"], [], [])


def test_replacing_is_literal_unless_a_regex_is_asked_for():
    assert [(r.before, r.after) for r in find_replacements(shop, "UPS", r"\1")] == [("Cups", r"C\1")]
    found = find_replacements(shop, r"^(.)(..)s$", r"\1", regex=True, scope="Pans")
    assert [r.after for r in found] == ["P", "W"]
    with pytest.raises(EditError, match="regular expression"):
        find_replacements(shop, "(", "", regex=True)


def test_restoring_a_subtree_leaves_the_rest_alone():
    later = edited(
        *(shop, e.Remove("Pans"), e.Rename("Cups", "Beakers"), e.Add("Forks", "Kitchen")),
        *(e.Move("Hoses", "Kitchen"), e.Move("Mugs", "Boats"), e.Rename("Garden", "Yard")),
    )
    restored = edited(later, e.Restore("Kitchen", shop))
    assert outline(restored)[:5] == outline(shop)[:5]
    assert sorted(outline(restored)[5:]) == ["  Hoses", "  Seeds", "Boats", "Yard"]
