import csv
import io
from pathlib import Path

import pytest
from hypothesis import given, settings

from taxotui.storage.formats import FORMATS, ReadOptions
from taxotui.workflows.exporting import export_taxonomy
from taxotui.workflows.importing import import_source, read_source
from tests.projects import project_of
from tests.trees import assert_sound, meaning, random_taxonomy, seeds, wander

RELEASE = "1 - Kitchen\n2 - Kitchen > Cups\n3 - Kitchen > Mugs\n4 - Garden\n"


def vendor(taxotui, text, *flags):
    Path("vendor.txt").write_text(text)
    return taxotui.json("import", "vendor.txt", "--name", "shop", *flags)


def edit_sheet(change):
    rows = list(csv.DictReader(io.StringIO(Path("sheet.csv").read_text())))
    with Path("sheet.csv").open("w", newline="") as out:
        writer = csv.DictWriter(out, rows[0])
        writer.writeheader()
        writer.writerows(change(rows))


def test_local_work_survives_release_after_release(taxotui):
    vendor(taxotui, RELEASE)
    for edit in (
        ["rename", "2", "Beakers"],
        ["move", "3", "4"],
        ["definition", "1", "Ours"],
        ["add", "Boats"],
    ):
        taxotui("edit", *edit)
    assert "uncommitted" in taxotui.fails("import", "vendor.txt", "--name", "shop", changing=True)
    taxotui("commit", "-m", "Local")
    assert vendor(taxotui, RELEASE + "5 - Garden > Hoses\n")["counts"] == {"added": 1}
    assert vendor(taxotui, RELEASE.replace("Garden", "Yard") + "5 - Yard > Hoses\n")["counts"] == {
        "renamed": 1
    }
    assert sorted(taxotui.paths()) == [
        "Boats",
        "Kitchen",
        "Kitchen > Beakers",
        "Yard",
        "Yard > Hoses",
        "Yard > Mugs",
    ]
    assert taxotui.json("show", "1")["definition"] == "Ours"


def test_an_unchanged_file_makes_no_version(taxotui):
    vendor(taxotui, RELEASE)
    assert vendor(taxotui, "# another header\n" + RELEASE) == vendor(taxotui, RELEASE)
    assert len(taxotui.json("log")) == 1
    assert "--name" in (
        taxotui("import", "vendor.txt") and taxotui.fails("import", "vendor.txt", changing=True)
    )


@pytest.mark.parametrize("undo", [["rollback", "v1"], ["revert", "v2"]])
def test_a_release_that_was_undone_can_be_imported_again(taxotui, undo):
    vendor(taxotui, RELEASE)
    vendor(taxotui, RELEASE + "5 - Boats\n")
    taxotui(*undo)
    assert vendor(taxotui, RELEASE + "5 - Boats\n")["version"] == 4 and "Boats" in taxotui.paths()


def test_a_conflict_waits_for_review_while_the_rest_is_imported(taxotui):
    vendor(taxotui, RELEASE)
    taxotui("edit", "rename", "2", "Beakers")
    taxotui("commit", "-m", "Local")
    assert vendor(taxotui, RELEASE.replace("Cups", "Teacups") + "5 - Boats\n")["conflicts"] == 1
    assert {"Kitchen > Beakers", "Boats"} <= set(taxotui.paths())
    taxotui("edit", "remove", "Boats")
    taxotui("commit", "-m", "Meanwhile")
    Path("review.csv").write_text(taxotui("review", "export").replace(",pending,", ",theirs,"))
    taxotui("review", "apply", "review.csv")
    assert "Kitchen > Teacups" in taxotui.paths() and "Boats" not in taxotui.paths()
    assert taxotui.json("review", "list") == []


def test_a_colleagues_sheet_merges_against_the_version_it_came_from(shop, taxotui):
    taxotui("edit", "rename", "Cups", "Beakers")
    taxotui("edit", "add", "Oars", "--parent", "Boats")
    taxotui("commit", "-m", "Before the export")
    taxotui("export", "-o", "sheet.csv")
    taxotui("edit", "rename", "Mugs", "Tankards")
    taxotui("edit", "add", "Spades", "--parent", "Garden")
    taxotui("commit", "-m", "After it")
    back = {"Beakers": "Cups"}
    edit_sheet(
        lambda rows: [r | {"label": back.get(r["label"], r["label"])} for r in rows if r["label"] != "Oars"]
    )
    assert taxotui.json("import", "sheet.csv", "--name", "shop")["counts"] == {"renamed": 1, "removed": 1}
    assert {"Kitchen > Cups", "Kitchen > Tankards", "Garden > Spades"} <= set(taxotui.paths())


@pytest.mark.parametrize("format", ["turtle", "google", "json"])
def test_an_edited_export_without_stamps_merges_against_the_version_named(taxotui, format):
    vendor(taxotui, RELEASE)
    for edit in (["rename", "2", "Beakers"], ["rename", "3", "Tankards"], ["rename", "4", "Yard"]):
        taxotui("edit", *edit)
    taxotui("commit", "-m", "Before the export")
    copy = Path("copy" + FORMATS[format].extension)
    copy.write_text(taxotui("export", "--format", format).replace("Beakers", "Cups"))
    taxotui("edit", "rename", "3", "Mugs")
    taxotui("commit", "-m", "After it")
    done = taxotui.json("import", str(copy), "--name", "shop", "--exported-from", "v2")
    assert (done["counts"], done["conflicts"]) == ({"renamed": 1}, 0)
    vendor(taxotui, RELEASE + "5 - Boats\n")
    assert sorted(taxotui.paths()) == ["Boats", "Kitchen", "Kitchen > Cups", "Kitchen > Mugs", "Yard"]


def test_an_edited_export_needs_its_taxonomy_and_version(taxotui):
    vendor(taxotui, RELEASE)
    for flags, cause in (([], "--name"), (["--name", "other"], "--name"), (["--name", "shop"], "v9")):
        assert cause in taxotui.fails("import", "vendor.txt", "--exported-from", "v9", *flags, changing=True)


def test_a_file_in_another_language_brings_translations(taxotui):
    vendor(taxotui, RELEASE, "--lang", "en")
    vendor(taxotui, RELEASE.replace("Kitchen", "Keittiö"), "--lang", "fi")
    assert (taxotui.paths()[0], taxotui.paths("--lang", "fi")[0]) == ("Kitchen", "Keittiö")


@settings(max_examples=8)
@given(seeds)
def test_any_export_imports_back_unchanged_and_an_edited_copy_soundly(workspace, rng):
    mine = wander(rng, random_taxonomy(rng), 2)
    copy = wander(rng, mine, 8)
    for format in (
        ("jsonl", "csv", rng.choice(["paths", "levels", "outline"])) if mine.size and copy.size else ()
    ):
        project = project_of(workspace, mine, str(workspace.stamp()))
        path = Path("file" + FORMATS[format].extension)
        for taxonomy in (mine, copy):
            export_taxonomy(workspace, taxonomy, format, path)
            source = read_source(path, ReadOptions(format=format))
            done = import_source(workspace, source, project.name, "tester", prefer="theirs")
            assert_sound(project.load())
            if format in ("jsonl", "csv") and taxonomy is mine:
                assert not done.changed
        if format == "jsonl":
            assert meaning(project.load()) == meaning(copy)
