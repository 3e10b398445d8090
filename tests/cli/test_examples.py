import csv
import json
from collections import Counter
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest

from taxotui.workflows.demo import SAMPLE


def write(rows, header="text,label", name="texts.csv"):
    Path(name).write_text("\n".join([header, *rows]) + "\n")
    return "examples", "import", name, "--text", "text", "--labels", "label"


def labels(taxotui, *arguments):
    return {row["text"]: row["path"] for row in taxotui.json("examples", "list", *arguments)}


def test_importing_a_file_twice_adds_nothing(taxotui):
    taxotui("import", SAMPLE / "shop.csv")
    arguments = "examples", "import", SAMPLE / "products.csv", "--text", "text", "--labels", "key"
    assert (taxotui.json(*arguments)["examples"], taxotui.json(*arguments)["examples"]) == (560, 0)
    own = Counter(row["split"] for row in csv.DictReader((SAMPLE / "products.csv").open()))
    assert taxotui.json("examples")["splits"] == own


def test_labels_are_keys_paths_or_names_and_a_text_may_have_several(shop, taxotui):
    taxotui("edit", "key", "Boats", "007")
    taxotui("edit", "add", "Pots, pans; lids")
    rows = ["a,007", "b,kitchen>PANS > woks", "c, cups ", "d,Cups|Seeds", '"e","Cups, Hoses"']
    taxotui(*write([*rows, 'f,"Pots, pans; lids"']))
    assert labels(taxotui) == {
        "a": "Boats",
        "b": "Kitchen > Pans > Woks",
        "c": "Kitchen > Cups",
        "d": "Kitchen > Cups|Garden > Seeds",
        "e": "Kitchen > Cups|Garden > Hoses",
        "f": "Pots, pans; lids",
    }


@pytest.mark.parametrize("suffix", ["jsonl", "parquet"])
def test_typed_files_may_hold_lists_of_labels(shop, taxotui, suffix):
    rows = [{"text": "a", "label": ["Cups", "Seeds"]}, {"text": "b", "label": ["Woks"]}]
    Path("t.jsonl").write_text("\n".join(map(json.dumps, rows)))
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), "t.parquet")
    taxotui("examples", "import", f"t.{suffix}", "--text", "text", "--labels", "label")
    assert labels(taxotui)["a"] == "Kitchen > Cups|Garden > Seeds"


def test_unknown_labels_are_reported_together_with_near_matches(shop, taxotui):
    arguments = write(["a,Cups", "b,Mugz", "c,Kitchen > Panz", ",Cups", "e,Mugz"])
    message = taxotui.fails(*arguments)
    assert "4 rows" in message and "line 3: unknown label “Mugz” (near “Mugs”)" in message
    assert "(near “Pans”)" in message and "line 5: the text is empty" in message
    assert taxotui.json(*arguments, "--skip")["skipped"] == 4 and labels(taxotui) == {"a": "Kitchen > Cups"}


def test_an_ambiguous_label_is_refused_with_its_paths(taxotui):
    Path("t.csv").write_text("text,a,b\nfirst,Billing,Other\nsecond,Login,Other\nthird,Login,\n")
    arguments = "examples", "import", "t.csv", "--text", "text", "--labels", "a,b"
    assert "no taxonomy yet" in taxotui.fails(*arguments)
    assert taxotui.json(*arguments, "--create")["concepts_created"] == 4
    assert labels(taxotui) == {"first": "Billing > Other", "second": "Login > Other", "third": "Login"}
    assert "Billing > Other; Login > Other" in taxotui.fails(*write(["x,Other"]))


def test_the_split_is_stratified_keeps_groups_and_duplicates_together_and_stays(shop, taxotui):
    names = ("Cups", "Mugs", "Seeds")
    rows = [f"{n},text {n % 150},{names[n // 2 % 3]},g{n // 2}" for n in range(180)]
    arguments = *write(rows, "id,text,label,product"), "--id", "id", "--group", "product"
    taxotui(*arguments)
    before = taxotui.json("examples", "list")
    for column in ("text", "group"):
        assert len({(row[column], row["split"]) for row in before}) == len({row[column] for row in before})
    assert all(8 <= n <= 16 for n in Counter(r["path"] for r in before if r["split"] == "test").values())

    write(["0,reworded,Hoses,g0", *rows[1:], "new,another,Cups,g7"], "id,text,label,product")
    done, after = taxotui.json(*arguments, "--seed", 5), taxotui.json("examples", "list")
    assert (done["examples"], done["updated"], done["already_there"]) == (1, 1, 179)
    assert [row["split"] for row in after] == [row["split"] for row in [*before, before[14]]]
    assert (after[0]["text"], after[0]["path"]) == ("reworded", "Garden > Hoses")


def test_a_file_with_old_names_still_finds_its_concepts(shop, taxotui):
    taxotui("edit", "rename", "Kitchen", "Galley")
    taxotui("edit", "merge", "Mugs", "Cups")
    taxotui("commit", "-m", "Tidy")
    done = taxotui.json(*write(["a,Kitchen > Mugs", "b,Kitchen > Jugs"]), "--create")
    assert done["concepts_created"] == 1
    assert labels(taxotui) == {"a": "Galley > Cups", "b": "Galley > Jugs"}
    assert labels(taxotui, "v1")["a"] == "Kitchen > Mugs"


def test_what_a_split_or_a_removal_strands_is_queued_and_reassigning_is_versioned(shop, taxotui):
    taxotui(*write(["1,tea,Cups", "2,egg,Cups", "3,oar,Boats", "4,wok,Woks"], "id,text,label"), "--id", "id")
    taxotui("edit", "split", "Cups", "Teacups", "Eggcups")
    taxotui("edit", "remove", "Boats")
    queue = {row["id"]: row["to_reassign"] for row in taxotui.json("examples", "list", "--stranded")}
    assert queue == {"1": "“Cups” was split", "2": "“Cups” was split", "3": "“Boats” was removed"}
    taxotui("examples", "reassign", "1", "--to", "Teacups")
    taxotui("examples", "reassign", "2", "--to", "Cups")
    taxotui("examples", "reassign", "--stranded", "--to", "Garden")
    assert taxotui.json("examples")["stranded"] == 0 and taxotui.json("show", "Garden")["examples"] == 1
    taxotui("commit", "-m", "Reassign")
    assert "1 example: Cups → Teacups" in taxotui("diff", "v1", "v2")
    taxotui("edit", "merge", "Teacups", "Mugs")
    assert labels(taxotui)["tea"] == "Kitchen > Mugs"
    taxotui("commit", "-m", "Merge")

    taxotui("examples", "export", "-o", "out.xlsx")
    again = taxotui.json("examples", "import", "out.xlsx", "--text", "text", "--labels", "path", "--id", "id")
    assert again["already_there"] == 4
    taxotui("rollback", "v1")
    assert labels(taxotui) == labels(taxotui, "v1") and labels(taxotui)["oar"] == "Boats"


def test_deleting_says_how_many_and_needs_a_yes(shop, taxotui):
    taxotui(*write(["a,Cups", "b,Woks", "c,Seeds"]))
    assert "2 examples" in taxotui.fails("examples", "delete", "--under", "Kitchen")
    taxotui("examples", "delete", "--under", "Kitchen", "--yes")
    assert list(labels(taxotui)) == ["c"]
