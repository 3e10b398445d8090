"""One transaction: SQLModel for small rows and Arrow for bulk, on the same connection."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import duckdb
from sqlalchemy import inspect
from sqlmodel import Session, SQLModel, delete, select

if TYPE_CHECKING:
    import pyarrow as pa

Row = TypeVar("Row", bound=SQLModel)


class Transaction:
    """Rows that it returns are written back, if they were changed, when it ends without an error."""

    def __init__(self, session: Session, connection: duckdb.DuckDBPyConnection) -> None:
        self._session = session
        self._connection = connection

    def rows(self, table: type[Row], **equal: object) -> list[Row]:
        """In the order of their key."""
        query = select(table).filter_by(**equal).order_by(*inspect(table).primary_key)
        return list(self._session.exec(query))

    def row(self, table: type[Row], **equal: object) -> Row | None:
        return self._session.exec(select(table).filter_by(**equal)).first()

    def one(self, table: type[Row], **equal: object) -> Row:
        """A row that must exist."""
        return self._session.exec(select(table).filter_by(**equal)).one()

    def add(self, *rows: SQLModel) -> None:
        self._session.add_all(rows)

    def delete(self, table: type[Row], **equal: object) -> None:
        self._session.exec(delete(table).filter_by(**equal))

    def next_number(self, table: type[Row], taxonomy_id: int, column: str = "number") -> int:
        query = f"SELECT coalesce(max({column}), 0) + 1 FROM {table.__tablename__}"
        return int(self.sql(f"{query} WHERE taxonomy_id = {taxonomy_id:d}").fetchall()[0][0])

    def sql(self, query: str, parameters: Sequence[Any] = ()) -> duckdb.DuckDBPyConnection:
        self._session.flush()
        return self._connection.execute(query, parameters)

    def sql_over(self, incoming: "pa.Table", query: str) -> None:
        """Runs a statement in which `incoming` names an Arrow table."""
        self._connection.register("incoming", incoming)
        self.sql(query)
        self._connection.unregister("incoming")

    def append(self, table: str, rows: "pa.Table", **constants: int) -> None:
        columns = "".join(f", {value:d} AS {name}" for name, value in constants.items())
        self.sql_over(rows, f"INSERT INTO {table} BY NAME SELECT *{columns} FROM incoming")
