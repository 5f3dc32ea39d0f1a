"""What our SQLite files share: how they are opened, migrated, checked and removed."""

import asyncio
import errno
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

from ida_tui.config.folders import make_private_folder
from ida_tui.i18n import _
from ida_tui.model.errors import StorageError

T = TypeVar("T")

_BUSY_SECONDS = 30
_STATEMENTS = 384  # each shelf has its own
_OLDEST_SQLITE = (3, 33)
_DISK_TROUBLE = (
    *(sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN),
    *(sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED, sqlite3.SQLITE_PERM),
)


class DatabaseThread:
    """Keeps the disk off the event loop, and a connection on the thread that opened it."""

    def __init__(self, shared: "DatabaseThread | None" = None) -> None:
        """A team's files all use the `shared` one, which only its owner stops."""
        self.is_shared = shared is not None
        self._executor: ThreadPoolExecutor = shared._executor if shared else ThreadPoolExecutor(1, "sqlite")

    async def run(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._executor, work)

    def stop(self) -> None:
        if not self.is_shared:
            self._executor.shutdown()


@cache
def _require_capable_sqlite() -> None:
    """What it lacks would otherwise be taken for damage to the files."""
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(":memory:")) as db:
        db.executescript("CREATE VIRTUAL TABLE probe USING fts5 (text); SELECT json_group_array(1)")
        if sqlite3.sqlite_version_info >= _OLDEST_SQLITE:
            return
    raise StorageError(
        _(
            "ida-tui needs SQLite {oldest} or later, with FTS5 and JSON. This Python has {version}.",
            oldest=".".join(map(str, _OLDEST_SQLITE)),
            version=sqlite3.sqlite_version,
        ),
        _("Install ida-tui with a newer Python, such as one from python.org, conda or uv."),
    )


def connect(path: Path | None) -> sqlite3.Connection:
    """None is a database in memory."""
    _require_capable_sqlite()
    if path and not path.exists():
        make_private_folder(path.parent)
        path.touch(mode=0o600)  # SQLite gives its side files the same mode
    elif path and os.access(path, os.W_OK):
        for side_file in with_side_files(path)[:-1]:  # they stay read-only from a time when the file was
            with suppress(FileNotFoundError):
                if not os.access(side_file, os.W_OK):
                    side_file.chmod(0o600)
    connection = sqlite3.connect(
        path or ":memory:", timeout=_BUSY_SECONDS, isolation_level=None, cached_statements=_STATEMENTS
    )
    try:
        _use_wal(connection)
        connection.executescript(
            "PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY; PRAGMA synchronous = NORMAL;"
            "PRAGMA fullfsync = ON"  # a plain fsync on macOS does not reach the disk
        )
    except BaseException:
        connection.close()
        raise
    return connection


def _use_wal(connection: sqlite3.Connection) -> None:
    """SQLite does not wait for the lock that this needs, so two first starts can collide."""
    for attempts_left in reversed(range(100)):
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error_code(error) != sqlite3.SQLITE_BUSY or not attempts_left:
                raise
            time.sleep(0.02)


def copy_in_memory(path: Path) -> sqlite3.Connection:
    """For a disk that is full or read-only. It is empty if the file cannot even be read."""
    for mode in ("mode=ro", "immutable=1"):  # the first needs to write a side file; the second misses the log
        memory = connect(None)
        with (
            suppress(sqlite3.Error),
            closing(sqlite3.connect(f"{path.absolute().as_uri()}?{mode}", uri=True)) as file,
        ):
            file.backup(memory)
            return memory
        memory.close()
    return connect(None)


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    if connection.in_transaction:
        yield
        return
    connection.execute("BEGIN IMMEDIATE")
    with connection:
        yield


def version_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrate(connection: sqlite3.Connection, steps: Sequence[str]) -> None:
    """Step n takes a file from version n to the next. A later version is left as it is."""
    if version_of(connection) < len(steps):
        connection.create_function("crc32", 1, lambda text: zlib.crc32(text.encode()))
        with transaction(connection):
            for version in range(version_of(connection), len(steps)):
                for statement in [*steps[version].split(";"), f"PRAGMA user_version = {version + 1}"]:
                    connection.execute(statement)


def from_a_later_version(path: Path | None) -> StorageError:
    return StorageError(_("{path} was written by a later ida-tui.", path=path), _("Upgrade ida-tui."))


def is_sound(connection: sqlite3.Connection, steps: Sequence[str]) -> bool:
    """Whether SQLite finds the file whole, with the tables that it should have."""
    tables = "SELECT sql FROM sqlite_schema ORDER BY name"
    with closing(connect(None)) as model:
        migrate(model, steps)
        try:
            same_tables = connection.execute(tables).fetchall() == model.execute(tables).fetchall()
            return same_tables and connection.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]
        except (sqlite3.Error, UnicodeDecodeError):
            return False


def rewrite(connection: sqlite3.Connection) -> None:
    """With no free page, and no remnant outside the log."""
    connection.executescript("PRAGMA temp_store = FILE; VACUUM; PRAGMA temp_store = MEMORY")


def empty_the_log(connection: sqlite3.Connection) -> bool:
    return not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]


def error_code(error: BaseException) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def is_writable(path: Path) -> bool:
    return all(os.access(place, os.W_OK) for place in (path.parent, *with_side_files(path)) if place.exists())


def is_disk_trouble(error: BaseException, *paths: Path) -> bool:
    """As opposed to damage, which can also make a file claim to be read-only."""
    if error_code(error) == sqlite3.SQLITE_READONLY:
        return not all(map(is_writable, paths))
    return isinstance(error, OSError) or error_code(error) in _DISK_TROUBLE


def with_side_files(path: Path) -> list[Path]:
    return [path.with_name(path.name + suffix) for suffix in ("-wal", "-shm", "")]


def is_held(path: Path) -> bool:
    """Windows neither removes nor renames a file that a program has open."""
    try:
        os.rename(path, path)
    except OSError as error:
        return isinstance(error, PermissionError)
    return False


def is_empty(connection: sqlite3.Connection) -> bool:
    return not connection.execute("SELECT 1 FROM sqlite_schema").fetchone()


def remove(path: Path) -> None:
    """One that is held is emptied instead."""
    if is_held(path):
        _overwrite(path, None)
        return
    for file in with_side_files(path):
        file.unlink(missing_ok=True)


def replace(draft: Path, path: Path) -> None:
    if is_held(path):
        _overwrite(path, draft)
        remove(draft)
        return
    for side_file in with_side_files(path)[:-1]:
        side_file.unlink(missing_ok=True)
    os.replace(draft, path)


def _overwrite(path: Path, source: Path | None) -> None:
    """Through SQLite, so that whoever has it open sees the old content or the new. None of the old stays."""
    with suppress(sqlite3.Error), closing(connect(source)) as new, closing(connect(path)) as old:
        new.backup(old)
        if empty_the_log(old):
            return
    raise PermissionError(
        errno.EACCES, _("Another program has it open. Close that, then try again."), str(path)
    )
