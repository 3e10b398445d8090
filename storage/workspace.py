"""The DuckDB file. It is open, and so locked, only for the length of one transaction."""

import os
import re
import secrets
import shutil
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from importlib import metadata, resources
from pathlib import Path
from typing import TypeVar

import duckdb
from sqlalchemy import URL, Connection, NullPool, create_engine
from sqlalchemy.dialects import registry
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session

from taxotui.models.errors import BusyError, WorkspaceError
from taxotui.storage.rows import FormatRow
from taxotui.storage.transaction import Transaction

FORMAT = 1

SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "storage_compatibility_version": "v1.3.0",
}
# Within a process DuckDB shares one instance of a file, and closing any other handle on it drops its lock.
FILE_ACCESS = threading.RLock()

# Left to itself, SQLAlchemy would search every installed package for the dialect.
registry.register("duckdb", "duckdb_sqlalchemy", "Dialect")

Result = TypeVar("Result")
Stamp = tuple[int, ...]


class _PerThread(threading.local):
    transaction: Transaction | None = None
    read_only = True
    stamp: Stamp | None = None


class Workspace:
    def __init__(self, path: Path, patience: float = 10.0) -> None:
        """`patience` is how many seconds to wait for another program to release the file."""
        self.path = path.expanduser().resolve()
        self.log_path = self.path.with_name(self.path.name + ".wal")
        self.models_path = self.path.with_name(self.path.name + ".models")
        self.patience = patience
        self._recognised = False
        self._thread = _PerThread()
        self._engines = {
            read_only: create_engine(
                URL.create("duckdb", database=str(self.path)),
                connect_args={"read_only": read_only, "config": dict(SETTINGS)},
                poolclass=NullPool,
            )
            for read_only in (True, False)
        }

    @property
    def exists(self) -> bool:
        return os.path.lexists(self.path)

    def stamp(self) -> Stamp:
        """Differs once anything has been written. It costs no lock, so it can be polled."""
        marks: list[int] = []
        for path in (self.path, self.log_path):
            with suppress(OSError):
                status = path.stat()
                marks += status.st_ino, status.st_mtime_ns, status.st_size
        return tuple(marks)

    def stamped(self, work: Callable[[], Result], known: Stamp) -> tuple[Result, Stamp]:
        """Also gives the stamp that `known` becomes by the work's own writes, and by nobody else's."""
        self._thread.stamp = known
        try:
            return work(), self._thread.stamp
        finally:
            self._thread.stamp = None

    def create(self) -> None:
        """Makes an empty workspace unless there is a file already. It appears whole or not at all."""
        if self.exists:
            return
        partial = self.path.with_name(f".{self.path.name}.{secrets.token_hex(4)}.new")
        with FILE_ACCESS, self._explained():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            try:
                # Small blocks, as there are many small tables and each save rewrites the last block of some.
                with duckdb.connect(partial, config={**SETTINGS, "default_block_size": 65536}) as connection:
                    connection.begin()
                    connection.execute((resources.files("taxotui") / "schema.sql").read_text("utf-8"))
                    connection.execute(
                        f"INSERT INTO _format VALUES ({FORMAT}, '{metadata.version('taxotui')}')"
                    )
                    connection.commit()
                    connection.checkpoint()
                self._publish(partial)
            finally:
                partial.unlink(missing_ok=True)

    def _publish(self, partial: Path) -> None:
        try:
            # Unlike a rename, a link cannot replace a workspace that another process has just made.
            self.path.hardlink_to(partial)
        except OSError:
            if not self.exists:
                partial.rename(self.path)

    def read(self) -> AbstractContextManager[Transaction]:
        """Within the block, this thread's other reads are part of the same transaction."""
        return self._joined() or self._transaction(read_only=True)

    def write(self) -> AbstractContextManager[Transaction]:
        """Everything is on disk when the block ends, or nothing is if it raises.

        Within the block, this thread's other reads and writes are part of the same transaction.
        """
        if not self._recognised:
            # Merely opening someone else's database for writing can change it.
            with self.read():
                pass
        assert not (self._thread.transaction and self._thread.read_only), "a read cannot turn into a write"
        return self._joined() or self._transaction(read_only=False)

    def copy_to(self, target: Path) -> Stamp:
        """The file and its log, as they are between two transactions. Returns the stamp of that state."""
        copies = {self.path: target, self.log_path: target.with_name(target.name + ".wal")}
        # The reader's lock keeps writers out. Closing a source would drop it, so the sources close last.
        with FILE_ACCESS, ExitStack() as sources, self.read():
            for source, copy in copies.items():
                copy.unlink(missing_ok=True)
                if source.exists():
                    with copy.open("wb") as out:
                        shutil.copyfileobj(sources.enter_context(source.open("rb")), out, 1 << 20)
            return self.stamp()

    def _joined(self) -> AbstractContextManager[Transaction] | None:
        return nullcontext(self._thread.transaction) if self._thread.transaction else None

    @contextmanager
    def _transaction(self, *, read_only: bool) -> Iterator[Transaction]:
        with (
            FILE_ACCESS,
            self._explained(),
            self._connect(read_only) as connection,
            Session(connection, expire_on_commit=False) as session,
        ):
            driver: duckdb.DuckDBPyConnection = session.connection().connection.driver_connection  # type: ignore[assignment]
            transaction, followed = Transaction(session, driver), self._thread.stamp == self.stamp()
            self._check_format(transaction)
            self._thread.transaction, self._thread.read_only = transaction, read_only
            try:
                yield transaction
            finally:
                self._thread.transaction = None
            if not read_only:
                session.commit()
                if followed:
                    # Closing would fold the log in, but the stamp must be read while the lock is held.
                    # If this fails, the log still holds what was committed.
                    with suppress(duckdb.Error):
                        driver.checkpoint()
                    self._thread.stamp = self.stamp()

    def _connect(self, read_only: bool) -> Connection:
        self._check_signature()
        deadline = time.monotonic() + self.patience
        while True:
            try:
                return self._engines[read_only].connect()
            except DBAPIError as error:
                if not _is_lock_conflict(error) or time.monotonic() >= deadline:
                    raise
                time.sleep(0.005 + secrets.randbelow(30) / 1000)

    def _check_signature(self) -> None:
        """DuckDB would create a missing file, and read a CSV or SQLite file as a database."""
        if not self.exists:
            raise WorkspaceError(
                f"There is no workspace at {self.path}. "
                "Start one with `taxotui import FILE`, or try `taxotui demo`."
            )
        if not self._recognised:
            if not self.path.is_file():
                raise self._foreign()
            with self.path.open("rb") as file:
                if file.read(12)[8:] != b"DUCK":
                    raise self._foreign()

    def _check_format(self, transaction: Transaction) -> None:
        try:
            row = transaction.row(FormatRow)
        except DBAPIError:
            row = None
        if row is None:
            raise self._foreign()
        if row.version > FORMAT:
            raise WorkspaceError(
                f"{self.path} has format {row.version}, from taxotui {row.written_by}; "
                f"this one reads up to format {FORMAT}. Upgrade taxotui to open it."
            )
        self._recognised = True

    def _foreign(self) -> WorkspaceError:
        return WorkspaceError(
            f"{self.path} is not a taxotui workspace. Give --db a workspace or a new name; "
            "to read a taxonomy file, use `taxotui import`."
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, duckdb.Error, OSError) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            if _is_lock_conflict(error):
                holder = re.search(r"held in (?:.*[/\\])?(.+? \(PID \d+\))", str(cause))
                raise BusyError(
                    f"{self.path.name} is locked by {holder[1] if holder else 'another program'}. "
                    "Close that, then try again."
                ) from error
            if isinstance(cause, OSError | duckdb.OperationalError | duckdb.FatalException):
                reason = str(cause).splitlines()[0].removeprefix("IO Error: ")
                raise WorkspaceError(
                    f"Cannot use {self.path}: {reason}. "
                    "Check the disk's free space and the file's permissions."
                ) from error
            raise


def _is_lock_conflict(error: BaseException) -> bool:
    return any(words in str(error) for words in ("Could not set lock", "used by another process"))
