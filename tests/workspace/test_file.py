import shutil
import sqlite3
from contextlib import closing

import duckdb
import pytest
from duckdb_sqlalchemy import Dialect
from sqlmodel import SQLModel

from taxotui.models.errors import BusyError, WorkspaceError
from taxotui.models.taxonomy import edits as e
from taxotui.models.taxonomy.columns import SCHEMA
from taxotui.storage.workspace import Workspace
from taxotui.workflows.editor import Editor
from tests.projects import committed, held_by_a_shell, reopened


def test_the_sqlmodel_classes_match_schema_sql(workspace):
    with closing(duckdb.connect(workspace.path, read_only=True)) as connection:
        assert len(SQLModel.metadata.tables) > 8
        for name, table in SQLModel.metadata.tables.items():
            declared = [
                (c[0], c[1], c[2] == "YES") for c in connection.execute(f"DESCRIBE {name}").fetchall()
            ]
            casts = ", ".join(f"NULL::{column.type.compile(Dialect())}" for column in table.columns)
            types = [row[1] for row in connection.execute(f"DESCRIBE SELECT {casts}").fetchall()]
            modelled = [
                (column.name, kind, column.nullable)
                for column, kind in zip(table.columns, types, strict=True)
            ]
            assert modelled == declared, name
        concepts = connection.execute("SELECT * EXCLUDE (taxonomy_id, version, absent) FROM _concepts")
        assert concepts.to_arrow_table().schema.equals(SCHEMA)


def test_the_views_work_in_a_plain_client_and_have_comments(shop):
    committed(shop, e.Rename("Pans", "Pots"))
    with closing(duckdb.connect(shutil.copy(shop.workspace.path, "renamed copy.duckdb"))) as connection:
        rows = connection.execute(
            "SELECT path, depth FROM concepts_at('shop', 2) WHERE id = 'Woks'"
        ).fetchall()
        assert rows == [("Kitchen > Pots > Woks", 3)]
        bare = "FROM duckdb_columns() WHERE NOT internal AND table_name[1] != '_' AND comment IS NULL"
        assert connection.execute(bare).fetchall() == []
        for (view,) in connection.execute(
            "SELECT view_name FROM duckdb_views() WHERE NOT internal"
        ).fetchall():
            connection.execute(f"FROM {view}").fetchall()


@pytest.mark.parametrize("kind", ["empty", "text", "csv", "sqlite", "duckdb", "folder"])
def test_a_file_that_is_no_workspace_is_refused_and_left_alone(kind, tmp_path, taxotui):
    path = tmp_path / f"other.{kind}"
    if kind in ("sqlite", "duckdb"):
        with closing((sqlite3 if kind == "sqlite" else duckdb).connect(str(path))) as connection:
            connection.execute("CREATE TABLE theirs (x INTEGER)")
    elif kind == "folder":
        path.mkdir()
    else:
        path.write_text("" if kind == "empty" else "id,label\n1,Tea\n")
    (tmp_path / "a.txt").write_text("A > B\n")
    taxotui.workspace = Workspace(path)
    for arguments in (["log"], ["import", "a.txt"], ["sql", "SELECT 1"]):
        assert "is not a taxotui workspace" in taxotui.fails(*arguments)


def test_a_newer_format_is_refused(shop, taxotui):
    with closing(duckdb.connect(shop.workspace.path)) as connection:
        connection.execute("UPDATE _format SET version = 99, written_by = '9.0'")
    assert "format 99, from taxotui 9.0" in taxotui.fails("edit", "add", "Tea")


def test_reading_or_a_failed_import_creates_no_workspace(tmp_path, taxotui):
    taxotui.workspace = Workspace(tmp_path / "new" / "w?x#1.duckdb")
    assert "There is no workspace" in taxotui.fails("log")
    (tmp_path / "a.csv").write_text("")
    assert "empty" in taxotui.fails("import", "a.csv")
    (tmp_path / "a.txt").write_text("A > B\n")
    assert taxotui.json("import", "a.txt", "--dry-run")["concepts"] == 2
    assert not (tmp_path / "new").exists()
    taxotui("import", "a.txt")
    assert [path.name for path in (tmp_path / "new").iterdir()] == ["w?x#1.duckdb"]


def test_a_failed_transaction_leaves_nothing_even_in_the_cache(shop):
    with pytest.raises(WorkspaceError), shop.workspace.write():
        committed(shop, e.Rename("Cups", "Lost"))
        raise WorkspaceError
    committed(reopened(shop), e.Rename("Mugs", "Kept"))
    assert (shop.load(2).label("Cups"), shop.load(2).label("Mugs")) == ("Cups", "Kept")


def test_edits_wait_in_memory_while_a_shell_holds_the_file(shop):
    shop.workspace.patience = 0.05
    editor = Editor(shop)
    editor.edit(e.Rename("Cups", "Beakers"))
    with held_by_a_shell(shop.workspace.path), pytest.raises(BusyError, match=r"locked by .*PID"):
        editor.save()
    assert editor.unsaved == 1
    editor.save()
    assert reopened(shop).load().label("Cups") == "Beakers"


@pytest.mark.parametrize("order", ["mine", "mine mine", "theirs mine", "mine theirs", "mine theirs mine"])
def test_a_stamp_follows_only_its_own_writes(shop, order):
    def work():
        for number, writer in enumerate(order.split()):
            committed(shop if writer == "mine" else reopened(shop), e.Rename("Pans", f"Pots {number}"))

    _, stamp = shop.workspace.stamped(work, shop.workspace.stamp())
    assert (stamp == shop.workspace.stamp()) == ("theirs" not in order)
