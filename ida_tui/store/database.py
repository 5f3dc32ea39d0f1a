"""A private SQLite file on a thread of its own."""

import asyncio
import sqlite3
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from ida_tui.config.folders import make_private_folder

T = TypeVar("T")
_BUSY_SECONDS = 30


class Database:
    def __init__(self, path: Path | None) -> None:
        self.path = path  # None keeps it in memory
        self._connection: sqlite3.Connection | None = None
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="sqlite")

    async def close(self) -> None:
        await self._on_thread(self._disconnect)
        self._thread.shutdown()

    async def move_to(self, path: Path | None) -> None:
        def move() -> None:
            self._disconnect()
            self.path = path

        await self._on_thread(move)

    async def _on_thread(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work)

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None

    def _connect(self) -> sqlite3.Connection:
        if self.path and not self.path.exists():
            make_private_folder(self.path.parent)
            self.path.touch(mode=0o600)  # SQLite gives its side files the same mode
        self._connection = sqlite3.connect(
            self.path or ":memory:", timeout=_BUSY_SECONDS, isolation_level=None
        )
        _use_wal(self._connection)
        self._connection.executescript("PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY")
        return self._connection


def _use_wal(connection: sqlite3.Connection) -> None:
    """SQLite does not wait for the lock that this needs, so two first starts can collide."""
    for attempts_left in reversed(range(100)):
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or not attempts_left:
                raise
            time.sleep(0.02)


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield


def ensure_schema(connection: sqlite3.Connection, schema: str, version: int) -> int:
    """Create the tables in a new file. Returns the version that the file has."""

    def current() -> int:
        return int(connection.execute("PRAGMA user_version").fetchone()[0])

    if current() == 0:
        with transaction(connection):
            for statement in (
                [*schema.split(";"), f"PRAGMA user_version = {version}"] if current() == 0 else []
            ):
                connection.execute(statement)
    return current()
