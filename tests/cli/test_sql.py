import threading
from contextlib import closing
from pathlib import Path

import pyarrow.parquet
import pytest

from taxotui.models.errors import QueryError
from taxotui.models.taxonomy import edits as e
from taxotui.storage.console import Console
from taxotui.workflows import reviewing
from taxotui.workflows.demo import prepare_demo
from taxotui.workflows.questions import QUESTIONS, question_sql
from tests.projects import committed, draft_edits


def test_the_views_tell_the_history(shop, taxotui):
    committed(shop, e.Rename("Pans", "Pots"), e.Merge("Mugs", "Cups"), message="Tidy")
    assert taxotui.sql("SELECT version, parent, branch, message FROM versions")[1] == (2, 1, "main", "Tidy")
    assert taxotui.sql("SELECT before, after FROM changes WHERE kind = 'renamed'") == [("Pans", "Pots")]
    assert taxotui.sql("SELECT path FROM changes WHERE version = 1 AND label = 'Woks'") == [
        ("Kitchen > Pans > Woks",)
    ]
    for version in ("2", "'v2'", "'main'"):
        query = (
            "SELECT label, path, depth, deprecated FROM concepts_at('shop', "
            f"{version}) WHERE id IN ('Mugs', 'Woks')"
        )
        assert sorted(taxotui.sql(query)) == [
            ("Mugs", None, None, True),
            ("Woks", "Kitchen > Pots > Woks", 3, False),
        ]
    every = (
        "SELECT v.version, count(path) FROM versions v, concepts_at(v.taxonomy, "
        "v.version) GROUP BY ALL ORDER BY 1"
    )
    assert taxotui.sql(every) == [(1, 9), (2, 8)]
    assert "no version, tag or branch 7" in taxotui.fails("sql", "FROM concepts_at('shop', 7)")
    assert "no taxonomy called x" in taxotui.fails("sql", "FROM concepts_at('x', 1)")


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM _versions",
        "CREATE TEMP TABLE t AS SELECT 1",
        "COPY (SELECT 1) TO 'out.csv'",
        "COPY (SELECT 1) TO 'work.duckdb'",
        "EXPLAIN ANALYZE COPY (SELECT 1) TO 'out.csv'",
        "EXPLAIN ANALYZE DELETE FROM _versions",
        "EXPORT DATABASE 'out'",
        "ATTACH 'out.duckdb'",
        "SET enable_external_access = true",
        "SELECT 1; SELECT 2",
        "FROM read_text('secret.csv')",
        "FROM 'secret.csv'",
        "FROM glob('*')",
        "SELEC 1",
    ],
)
def test_sql_can_neither_write_nor_touch_files(shop, taxotui, query):
    Path("secret.csv").write_text("a\n1\n")
    taxotui.fails("sql", query)
    assert not list(Path().glob("out*"))


def test_a_long_query_does_not_hold_up_a_save_and_can_be_cancelled(shop):
    with closing(Console(shop.workspace)) as console, pytest.raises(QueryError, match="cancelled"):  # noqa: SIM117
        with console.query("SELECT * FROM range(100000000000) WHERE range < 3000000") as result:
            result.read_next_batch()
            draft_edits(shop, e.Rename("Cups", "Beakers"))
            threading.Timer(0.05, console.cancel).start()
            result.read_all()
    assert shop.load().label("Cups") == "Beakers"


def test_results_are_written_as_json_csv_and_parquet(shop, taxotui):
    query = "SELECT '=1+1' AS a, 1.5 AS b, 'nan'::DOUBLE AS c, DATE '2020-01-02' AS d, sum(2) AS e, [1] AS f"
    assert taxotui.sql(query) == [("=1+1", 1.5, None, "2020-01-02", 2, [1])]
    taxotui("sql", query, "-o", "out.parquet")
    assert pyarrow.parquet.read_table("out.parquet")["a"].to_pylist() == ["=1+1"]
    assert taxotui("sql", "SELECT '=1+1' AS a, -2 AS b", "--csv") == "a,b\n'=1+1,-2\n"


def test_every_ready_question_has_an_answer(workspace, taxotui):
    project = prepare_demo(workspace, "tester")
    reviewing.accept_all(project, 1)
    reviewing.conclude(project, 1)
    assert len(QUESTIONS) >= 12
    for title in QUESTIONS:
        assert taxotui.sql(question_sql(title, "shop", 1 if "several" in title else 2, "vacs")), title
