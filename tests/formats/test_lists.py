"""Path lists and outlines."""

import pytest

from taxotui.models.taxonomy import edits as e
from taxotui.models.taxonomy.fields import LABEL, Field
from taxotui.storage.formats.outline import parse_outline
from tests.formats.helpers import by_label, exported, load, read, reimported, taxonomy_of
from tests.trees import edited, paths

GOOGLE = """# Version: 3
1 - Kitchen
2 - Kitchen > Pans
3 - Kitchen > Pans & Lids
4 - Kitchen > Pans & Lids > Sets
5 - Kitchen > Pans > Woks
6 - Toys"""
SHOPIFY = """# Categories

gid://shop/Category/k    : Kitchen
# The pans
gid://shop/Category/k-10 : Kitchen > Pans
"""
FOOD = ["Food", "Food > Fruit", "Food > Fruit > Fig", "Food > Nuts", "Drink"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "Food > Fruit > Fig\nFood > Nuts\nFood\nDrink\nFood > Nuts\n"),
        ("a.txt", "Food>Fruit>Fig\nFood>Nuts\nDrink"),
        ("a.txt", "# Menu\n  Food  >  Fruit > Fig \n\nFood\xa0>\xa0Nuts >\n Drink\n"),
        ("a.txt", "Menu\n3 - Food > Fruit > Fig\n1 - Food\n4 - Food > Nuts\n5 - Drink\n"),
        ("a.txt", "Food\n\tFruit\n\t\tFig\n\tNuts\nDrink\n"),
        ("a", "# A comment\n  Food\n      Fruit\n         Fig\n    Nuts\n  Drink\n"),
        ("a.txt", "Food\n├── Fruit\n│   └── Fig\n└── Nuts\nDrink\n"),
        ("a.txt", "Food\n- Fruit\n  - Fig\n- Nuts\nDrink\n"),
        ("a.md", "# Menu\n\n1. Food\n   * Fruit\n     + Fig\n   * Nuts\n\n---\n2. Drink\n"),
        ("a.md", "# Menu\n## Food\n### Fruit\n- Fig\n### Nuts\n## Drink\n"),
    ],
)
def test_shapes_are_recognised(name, text):
    assert paths(load(name, text)) == FOOD


@pytest.mark.parametrize(("format", "text"), [("google", GOOGLE), ("shopify", SHOPIFY)])
def test_a_vendor_file_exports_as_it_came(format, text):
    document = read("vendor.txt", text)
    assert (document.format, document.coverage.fields) == (format, {LABEL, Field("key")})
    assert all(name.startswith("file.") for name in document.attributes)
    assert exported(taxonomy_of(document), format) == text


@pytest.mark.parametrize("edit", [e.Remove, lambda sets: e.Move(sets, "woks")])
def test_an_edited_vendor_file_loses_no_line(edit):
    taxonomy = load("vendor.txt", GOOGLE)
    taxonomy = edited(
        taxonomy, e.Add("Small", taxonomy.with_key("5"), id="woks"), edit(taxonomy.with_key("4"))
    )
    back = load("again.txt", exported(taxonomy, "google"))
    assert paths(back) == paths(taxonomy)
    assert by_label(back)["Small"].key is None


def test_keys_tell_namesakes_apart():
    taxonomy = load("a.txt", "007 - Tea\n7 - Tea\n8 - Tea > Green\n")
    assert [taxonomy[id].key for id in taxonomy.lineage(taxonomy.with_key("8"))] == ["7", "8"]
    assert taxonomy.size == 3


def test_a_label_may_repeat_under_different_parents():
    assert load("a.txt", "Billing > Other\nLogin > Other\n").size == 4


def test_other_peoples_quotes_and_backslashes_are_kept():
    assert set(by_label(load("a.txt", 'Music > "Weird Al" > C:\\new'))) == {"Music", '"Weird Al"', "C:\\new"}


def test_doubts_about_the_separator_are_voiced():
    assert "--separator '/'" in read("a.txt", "/a/b\n/a/c/\n").notes[0]
    assert paths(load("a.txt", "/a/b\n/a/c/\n", separator="/")) == ["a", "a > b", "a > c"]
    document = read("a.txt", "Weight > >50 kg\n")
    assert document.concepts[1].label == ">50 kg"
    assert "line 1" in document.notes[0]


def test_invisible_differences_make_no_second_concept_and_slight_ones_a_note():
    assert load("a.txt", "Café au lait > A\nCafe\u0301 au\xa0lait > B\n").size == 3
    assert "“Food” and “FOOD”" in read("a.txt", "Food > A\nFOOD > B\n").notes[0]


def test_lightroom_synonyms():
    document = read("a.txt", "[Birds]\n\t{Aves}\n\tOstrich\n\t\t{Struthio}\n\t{Fowl}\n")
    assert [(c.label, c.synonyms) for c in document.concepts] == [
        ("[Birds]", ("Aves", "Fowl")),
        ("Ostrich", ("Struthio",)),
    ]
    assert document.coverage.fields == {LABEL, Field("synonyms")}
    assert read("a.txt", "Birds\n\tOstrich\n").coverage.fields == {LABEL}


def test_an_outline_is_not_mistaken_for_paths():
    assert paths(load("a.txt", "People\n  Age > 12\n")) == ["People", "People > Age > 12"]
    assert load("a.txt", "1 - Food\n  11 - Fruit\n").edge_count == 1


def test_pasted_text():
    assert parse_outline("  - A\r\n\r\n        - B\r\n        {b}\r\n  - C") == [(0, "A"), (1, "B"), (0, "C")]
    assert parse_outline(" \n") == []


@pytest.mark.parametrize(
    "text",
    [
        "1 Food\n1.1 Fruit\n1.1.1 Fig\n1.2 Nuts\n2 Drink\n",
        "Our range\n\n1. Food\n  1.1. Fruit\n    1.1.1. Fig\n  1.2. Nuts\n2. Drink\n",
        "1.0\tFood\r\n1.1\tFruit\r\n1.1.1\tFig\r\n1.10\tNuts\r\n2.0\tDrink\r\n",
        "1 - Food\n1.1 - Fruit\n1.1.1 - Fig\n1.2 - Nuts\n2 - Drink\n",
    ],
)
def test_numbered_outlines(text):
    taxonomy = load("a.txt", text)
    assert paths(taxonomy) == FOOD
    assert by_label(taxonomy)["Fig"].values("number")[0].value == "1.1.1"


def test_renumbering_an_outline_renames_nothing():
    before = load("a.txt", "1 Food\n1.1 Nuts\n")
    after = reimported(before, read("a.txt", "1 Food\n1.1 Fruit\n1.2 Nuts\n"))
    assert after.label(by_label(before)["Nuts"].id) == "Nuts"


def test_labels_that_start_with_a_measure_are_not_numbering():
    assert paths(load("a.txt", "2.5 inch\n3.5 inch\n5.25 inch\n")) == ["2.5 inch", "3.5 inch", "5.25 inch"]


def test_numbers_under_a_header_or_a_declaration_are_keys():
    for text in ("code\ttitle\n1\tFood\n1.1\tNuts\n", "# Format: key - path\n1 - Food\n1.1 - Nuts\n"):
        assert by_label(load("a.txt", text))["Nuts"].key == "1.1"
