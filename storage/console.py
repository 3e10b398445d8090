"""Users' SQL. It runs on a private copy, so it can neither harm the workspace nor hold up a save."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import duckdb

from taxotui.models.errors import QueryError
from taxotui.storage.workspace import SETTINGS, Workspace

if TYPE_CHECKING:
    import pyarrow as pa

MEMORY_LIMIT = "4GB"
_READING = (duckdb.StatementType.SELECT, duckdb.StatementType.EXPLAIN)


class Column(NamedTuple):
    name: str
    type: str
    comment: str


class Relation(NamedTuple):
    name: str
    comment: str
    columns: list[Column]


class Console:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._folder = tempfile.TemporaryDirectory(prefix="taxotui-sql-", ignore_cleanup_errors=True)
        self._copy = Path(self._folder.name) / "workspace.duckdb"
        self._copied: tuple[int, ...] | None = None
        self._running: duckdb.DuckDBPyConnection | None = None
        self._cancelled = False

    def close(self) -> None:
        self.cancel()
        self._folder.cleanup()

    def cancel(self) -> None:
        """Stops the running query, from any thread."""
        self._cancelled = True
        if connection := self._running:
            with suppress(duckdb.Error):
                connection.interrupt()

    @contextmanager
    def query(self, sql: str) -> Iterator["pa.RecordBatchReader"]:
        """The result, in batches that can be read until the block ends. One query at a time."""
        with self._connection() as connection:
            statements = connection.extract_statements(sql)
            if len(statements) != 1:
                raise QueryError(f"Give one SQL statement; this has {len(statements)}.")
            if statements[0].type not in _READING:
                raise QueryError(
                    "SQL here is read-only, so only a query can run. Edit with taxotui's commands."
                )
            yield connection.execute(statements[0]).to_arrow_reader(16384)

    def relations(self) -> list[Relation]:
        """The views and macros that are meant for users."""
        with self._connection() as connection:
            rows = connection.execute(
                "SELECT view_name, v.comment, list([column_name, data_type, c.comment] ORDER BY column_index)"
                " FROM duckdb_views() AS v JOIN duckdb_columns() AS c ON c.table_oid = v.view_oid"
                " WHERE NOT v.internal GROUP BY ALL ORDER BY ALL"
            ).fetchall()
            macro = "SELECT comment FROM duckdb_functions() WHERE function_name = 'concepts_at'"
            comment = connection.execute(macro).fetchall()[0][0]
            columns = connection.execute("DESCRIBE FROM concepts_at('', 0)").fetchall()
        concepts = Relation("concepts_at", comment, [Column(name, kind, "") for name, kind, *_ in columns])
        views = (
            Relation(name, about or "", [Column(n, t, c or "") for n, t, c in cs]) for name, about, cs in rows
        )
        return [concepts, *views]

    @contextmanager
    def _connection(self) -> Iterator[duckdb.DuckDBPyConnection]:
        self._cancelled = False
        settings = {
            **SETTINGS,
            "python_enable_replacements": False,
            "memory_limit": MEMORY_LIMIT,
            "temp_directory": "",
        }
        try:
            self._refresh_copy()
            with duckdb.connect(self._copy, read_only=True, config=settings) as connection:
                connection.execute(
                    "SET enable_progress_bar = false; SET enable_external_access = false;"
                    "SET disabled_filesystems = 'LocalFileSystem'; SET lock_configuration = true"
                )
                self._running = connection
                if self._cancelled:
                    raise duckdb.InterruptException
                yield connection
        except BrokenPipeError:
            raise
        # Arrow reports what goes wrong in the middle of a result as an OSError.
        except (duckdb.Error, OSError) as error:
            raise QueryError(self._explain(error)) from error
        finally:
            self._running = None

    def _explain(self, error: Exception) -> str:
        if self._cancelled:
            return "The query was cancelled."
        if "Permission Error" in str(error):
            return "SQL here cannot read or write files. Query the views, and export the result."
        if "Out of Memory Error" in str(error):
            return f"The query needs more than {MEMORY_LIMIT} of memory. Narrow it, or add a LIMIT."
        return " ".join(str(error).partition("\n\nLINE ")[0].split())

    def _refresh_copy(self) -> None:
        if self._workspace.stamp() != self._copied:
            self._copied = self._workspace.copy_to(self._copy)
