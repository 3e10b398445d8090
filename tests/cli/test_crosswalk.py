import csv
import io
from pathlib import Path

import openpyxl
import pytest
import rdflib

from taxotui.models.taxonomy import edits as e
from tests.projects import committed


@pytest.fixture
def reshaped(shop):
    committed(shop, e.Merge("Mugs", "Cups"), e.Add("Drinkware", "Kitchen", id="Drinkware"))
    committed(
        shop,
        e.Merge("Cups", "Drinkware"),
        e.Remove("Pans"),
        e.Remove("Boats"),
        e.Rename("Garden", "Yard & Lawn"),
    )


def test_a_crosswalk_follows_merges_and_falls_back_to_ancestors(reshaped, taxotui):
    rows = {row["old"]: (row["new"], row["reason"]) for row in taxotui.json("crosswalk", "v1", "v3")}
    assert rows["Kitchen"] == ("Kitchen", "unchanged")
    assert rows["Kitchen > Mugs"] == ("Kitchen > Drinkware", "merged")
    assert rows["Kitchen > Pans > Woks"] == ("Kitchen", "removed: nearest ancestor")
    assert rows["Garden > Hoses"] == ("Yard & Lawn > Hoses", "an ancestor changed")
    assert rows["Boats"] == ("", "removed: no successor")
    assert taxotui.json("crosswalk", "v3", "v1", "--changed")[0]["new"] == "Kitchen"
    assert "Use --by path" in taxotui.fails("crosswalk", "v1", "--by", "key")


def test_redirects_and_skos(reshaped, taxotui):
    redirects = [
        row[:2] for row in csv.reader(io.StringIO(taxotui("crosswalk", "v1", "--by", "slug", "--changed")))
    ]
    assert ["/garden/hoses", "/yard-and-lawn/hoses"] in redirects and [
        "/kitchen",
        "/kitchen",
    ] not in redirects
    taxotui("crosswalk", "v1", "-o", "map.ttl")
    mugs, drinkware = (rdflib.URIRef(f"urn:taxotui:{id}") for id in ("Mugs", "Drinkware"))
    assert (mugs, rdflib.SKOS.closeMatch, drinkware) in rdflib.Graph().parse("map.ttl")


def test_relabel_changes_one_column_or_nothing(reshaped, taxotui):
    Path("in.csv").write_text(
        "sku;category\n007;kitchen>mugs\n8;\n9;Garden > Seeds|Kitchen > Cups\n10;Toys\n"
    )
    asking = "relabel", "in.csv", "--column", "category", "--from", "v1", "-o", "out.xlsx"
    assert "“Toys” is not in the old version" in taxotui.fails(*asking) and not Path("out.xlsx").exists()
    assert taxotui.json(*asking, "--keep-unknown")["changed"] == 2
    assert list(openpyxl.load_workbook("out.xlsx").active.values)[1:] == [
        ("007", "Kitchen > Drinkware"),
        ("8", None),
        ("9", "Yard & Lawn > Seeds|Kitchen > Drinkware"),
        ("10", "Toys"),
    ]
    assert "is being read" in taxotui.fails(*asking[:-1], "in.csv")


def test_new_concepts_get_keys_that_were_never_used(shop, taxotui):
    def key_of_new(label, *parent):
        taxotui("edit", "add", label, *parent)
        return taxotui.json("show", label)["key"]

    assert "not a key pattern" in taxotui.fails("edit", "key-pattern", "{name}")
    taxotui("edit", "key-pattern", "cat-{n:3}")
    assert [key_of_new("A"), key_of_new("B")] == ["cat-001", "cat-002"]
    taxotui("edit", "remove", "B")
    assert key_of_new("C") == "cat-003"
    taxotui("edit", "key-pattern", "{parent}.{n}")
    assert [key_of_new("D", "--parent", "C"), key_of_new("E")] == ["cat-003.1", "1"]
    taxotui("edit", "key-pattern", "https://example.org/{slug}")
    assert [key_of_new("Crème"), key_of_new("Creme")] == [
        "https://example.org/creme",
        "https://example.org/creme-2",
    ]


def test_a_colleagues_workbook_and_later_edits_both_survive(shop, taxotui):
    taxotui("export", "-o", "shop.xlsx")
    committed(shop, e.Rename("Hoses", "Hosepipes"), e.Add("Rakes", "Garden"))
    book = openpyxl.load_workbook("shop.xlsx")
    next(cell for cell in book.active["C"] if cell.value == "Cups").value = "Teacups"
    book.active.append([None, "Boats", "Canoes"])
    book.save("shop.xlsx")
    assert taxotui.json("import", "shop.xlsx", "--name", "shop")["counts"] == {"renamed": 1, "added": 1}
    assert {"Kitchen > Teacups", "Boats > Canoes", "Garden > Hosepipes", "Garden > Rakes"} < set(
        taxotui.paths()
    )


OLD = "Home > Sofas\nHome > Lamps\nHome > Rugs\nCS > Vision\nCS > Robots\nGarden > Hoses\n"
NEW = "Home > Sofas & Couches\nHome > Lamps\nComputing > Vision\nComputing > Robots\n"
NEW += "Garden > Hoses\nGarden > Rugs\nGarden > Tea\n"


@pytest.mark.parametrize("same", [True, False])
def test_likely_renames_keep_their_ids_until_a_person_says_otherwise(taxotui, same):
    for name, text in (("old.txt", OLD), ("new.txt", NEW)):
        Path(name).write_text(text)
        done = taxotui.json("import", name, "--name", "shop")
    assert (done["counts"], done["conflicts"]) == ({"renamed": 2, "moved": 1, "added": 1}, 3)
    assert "3 likely renames" in taxotui.notes
    tree, decided = taxotui.paths(), "theirs" if same else "ours"
    Path("review.csv").write_text(taxotui("review", "export").replace(",pending,", f",{decided},"))
    taxotui("review", "apply", "review.csv")
    kinds = {
        change["kind"]
        for change in taxotui.json("diff", "v1", "draft")["changes"]
        if change["label"] != "Tea"
    }
    assert kinds == ({"renamed", "moved"} if same else {"added", "removed", "moved"})
    assert taxotui.paths() == tree and taxotui.json("review", "list") == []
    Path("new.txt").write_text(NEW + "Computing > Graphics\n")
    done = taxotui.json("import", "new.txt", "--name", "shop")
    assert (done["counts"], done["conflicts"]) == ({"added": 1}, 0)


def test_local_work_survives_a_vendors_next_release(real_data, taxotui):
    files = real_data / "taxonomies"
    taxotui("import", files / "shopify-2024-07.txt", "--name", "shop")
    taxotui("edit", "rename", "Pet Supplies", "Pet Things")
    taxotui("edit", "move", "Bird Supplies", "Live Animals")
    taxotui("edit", "definition", "Cat Supplies", "For cats")
    taxotui("commit", "-m", "Ours")
    assert taxotui.json("import", files / "shopify-2024-10.txt", "--name", "shop")["counts"] == {"added": 84}
    changes = taxotui.json("diff", "v1", "v3")["changes"]
    assert sorted(c["kind"] for c in changes if c["kind"] != "added") == ["moved", "renamed", "updated"]
