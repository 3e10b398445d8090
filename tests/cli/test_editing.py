import json
import subprocess
import sys
from pathlib import Path

import pytest


def test_edit_commit_and_roll_back(shop, taxotui):
    first = {format: taxotui("export", "--format", format) for format in ("jsonl", "csv", "paths")}
    taxotui("edit", "rename", "Kitchen > Pans", "Pots")
    taxotui("edit", "move", "Woks", "Garden")
    taxotui("edit", "merge", "Mugs", "Cups")
    taxotui("edit", "add", "Oars", "--parent", "Boats", "--key", "007")
    taxotui("edit", "remove", "Seeds")
    assert "Remove" in taxotui("undo") and len(taxotui.json("status")["edits"]) == 4
    assert "uncommitted" in taxotui.fails("rollback", "v1", changing=True)
    assert taxotui.json("commit", "-m", "Tidy")["version"] == 2
    changes = {
        (c["kind"], c["concept_id"], c["before"], c["after"])
        for c in taxotui.json("diff", "v1", "v2")["changes"]
    }
    assert {("renamed", "Pans", "Pans", "Pots"), ("moved", "Woks", "Kitchen > Pans", "Garden")} < changes
    mugs = next(
        r for r in map(json.loads, taxotui("export", "--format", "jsonl").splitlines()) if r["id"] == "Mugs"
    )
    assert (mugs["deprecated"], mugs["replaced_by"], mugs["parents"]) == (True, ["Cups"], [])
    taxotui("rollback", "v1")
    assert {format: taxotui("export", "--format", format) for format in first} == first
    assert [(v["version"], v["origin"]) for v in taxotui.json("log")] == [
        (3, "rollback"),
        (2, "edit"),
        (1, "edit"),
    ]
    assert taxotui.json("show", "007", "v2")["path"] == "Boats > Oars"


@pytest.mark.parametrize(
    ("arguments", "kinds"),
    [
        (["reorder", "Pans", "--before", "Cups"], {"reordered"}),
        (["sort"], {"reordered"}),
        (["move", "Woks", "--top"], {"moved"}),
        (["split", "Seeds", "Herbs", "Flowers"], {"split", "added"}),
        (["insert-parent", "Drink", "Cups", "Mugs"], {"added", "moved"}),
        (["remove", "Pans", "--keep-children"], {"removed", "moved"}),
        (["deprecate", "Mugs", "--replaced-by", "Cups"], {"deprecated"}),
        (["add-parent", "Hoses", "Boats"], {"moved"}),
        (["definition", "Cups", "To drink from"], {"updated"}),
        (["scope-note", "Cups", "Not mugs"], {"updated"}),
        (["synonyms", "Cups", "kupit", "--lang", "fi"], {"updated"}),
        (["key", "Cups", "007"], {"updated"}),
        (["property", "Cups", "colour", "red", "blue"], {"updated"}),
        (["link", "Cups", "Mugs"], {"updated"}),
        (["language", "en"], {"updated"}),
        (["replace", "ses", "sepipes"], {"renamed"}),
    ],
)
def test_each_edit_shows_in_the_diff_and_is_undone(shop, taxotui, arguments, kinds):
    assert taxotui.json("edit", *arguments)["changed"]
    assert set(taxotui.json("diff")["counts"]) == kinds
    taxotui("undo")
    assert taxotui.json("diff")["changes"] == []
    taxotui("redo")
    assert set(taxotui.json("diff")["counts"]) == kinds


def test_edits_that_take_others_back(shop, taxotui):
    for arguments in (["add-parent", "Hoses", "Boats"], ["link", "Cups", "Mugs"], ["deprecate", "Mugs"]):
        taxotui("edit", *arguments)
    for arguments in (["drop-parent", "Hoses", "Boats"], ["unlink", "Mugs", "Cups"], ["reinstate", "Mugs"]):
        taxotui("edit", *arguments)
    assert "Nothing to commit" in taxotui.fails("commit", "-m", "Nothing", changing=True)
    assert "6 edits" in taxotui("undo", "--all")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["edit", "move", "Kitchen", "Woks"], "its own descendant"),
        (["edit", "rename", "Cupz", "x"], "Did you mean “Cups”"),
        (["edit", "move", "Cups"], "--top"),
        (["undo"], "Nothing to undo"),
        (["rollback", "v9"], "not a version"),
        (["diff", "v1", "nope"], "not a version"),
        (["tag", "v7"], "would be read as a version"),
        (["branch", "create", "main"], "already called"),
        (["-t", "nope", "log"], "Choose one with -t: shop"),
        (["export", "--format", "nope"], "nope"),
        (["export", "--format", "csv", "-o", "work.duckdb"], "the workspace itself"),
        (["import", "missing.csv"], "missing.csv"),
        (["taxonomy", "delete", "shop"], "--yes"),
        (["frobnicate"], "No such command"),
        ([], "needs a terminal"),
    ],
)
def test_a_fault_is_one_line_and_changes_nothing(shop, taxotui, arguments, words):
    assert words in taxotui.fails(*arguments)


def test_branches_keep_their_own_drafts_and_merge(shop, taxotui):
    taxotui("edit", "remove", "Boats")
    taxotui("branch", "create", "side", "--switch")
    taxotui("edit", "add", "Canoes", "--parent", "Boats")
    taxotui("commit", "-m", "Canoes")
    taxotui("tag", "paddle")
    taxotui("branch", "switch", "main")
    taxotui("commit", "-m", "No boats")
    assert "“Boats” (orphan)" in taxotui.fails("merge", "side", changing=True)
    assert len(taxotui.json("log")) == 3 and "Boats" not in taxotui.paths()
    Path("review.csv").write_text(taxotui("review", "export").replace(",pending,", ",theirs,"))
    assert taxotui.json("review", "apply", "review.csv")["version"] == 4
    assert taxotui.paths() == taxotui.paths("paddle")
    assert "already has everything" in taxotui.fails("branch", "merge", "side", changing=True)
    taxotui("branch", "delete", "side")
    taxotui("tag", "-d", "paddle")
    assert ([b["name"] for b in taxotui.json("branch")], taxotui.json("tag")) == (["main"], [])


def test_revert_restore_blame_and_changelog(shop, taxotui):
    for edit in (["rename", "Cups", "Beakers"], ["remove", "Garden"], ["rename", "Mugs", "Tankards"]):
        taxotui("edit", *edit)
        taxotui("commit", "-m", f"Did {edit[0]}")
    taxotui("revert", "v2")
    taxotui("restore", "Garden", "v1")
    assert taxotui.paths() == [path.replace("Mugs", "Tankards") for path in taxotui.paths("v1")]
    assert [(e["version"], e["kind"]) for e in taxotui.json("blame", "Cups")] == [
        (5, "renamed"),
        (2, "renamed"),
        (1, "added"),
    ]
    assert "## Removed" in taxotui("diff", "v1", "v4", "--markdown")
    assert taxotui("diff", "v1", "v4", "--tree", "--kind", "renamed").split()[:4] == [
        "Kitchen",
        "~",
        "renamed",
        "Beakers",
    ]


def test_labels_cannot_drive_the_terminal(shop, taxotui):
    taxotui("edit", "rename", "Cups", "a\x1b[2Jb\nc")
    for arguments in (["tree"], ["diff"], ["status"], ["search", "2j"], ["show", "Kitchen"]):
        assert "a�[2Jb⏎c" in taxotui(*arguments)
    assert taxotui.json("search", "2j")[0]["label"] == "a\x1b[2Jb\nc"


def test_several_taxonomies_share_a_workspace(shop, taxotui):
    taxotui("taxonomy", "new", "notes")
    assert "notes, shop" in taxotui.fails("log")
    taxotui("-t", "notes", "edit", "add", "Tea")
    taxotui("taxonomy", "rename", "notes", "drinks")
    assert [(t["name"], t["edits"]) for t in taxotui.json("list")] == [("drinks", 1), ("shop", 0)]
    taxotui("taxonomy", "delete", "drinks", "--yes")
    assert (
        taxotui.sql("SELECT count(*) FROM _draft_steps") == [(0,)] and taxotui.json("status")["concepts"] == 9
    )


HEAVY = "torch", "transformers", "onnxruntime", "anthropic", "openai", "textual"


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], (*HEAVY, "duckdb", "pydantic", "pyarrow", "numpy", "rich")),
        (["log"], (*HEAVY, "pyarrow", "numpy")),
        (["status"], (*HEAVY, "pyarrow", "numpy")),
        (["edit", "add", "Tea"], HEAVY),
        (["refine", "--print-prompt"], HEAVY),
        (["sql", "FROM versions"], HEAVY),
    ],
)
def test_a_command_imports_only_what_it_uses(shop, arguments, unwanted):
    command = [sys.executable, "-X", "importtime", "-m", "taxotui", "--db", shop.workspace.path, *arguments]
    log = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in loaded and not loaded & set(unwanted)


def test_a_translated_concept_is_still_found_by_its_main_label(shop, taxotui):
    taxotui("edit", "language", "en")
    taxotui("edit", "rename", "Cups", "Kuppi", "--lang", "fi")
    taxotui("edit", "rename", "Cups", "Kupit", "--lang", "fi")
    assert "Kupit" in taxotui("show", "Cups")
