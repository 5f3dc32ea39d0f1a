"""Which tasks each receiver has accepted. It holds ids alone, and outlives the index and the archive."""

import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from typing import NamedTuple, TypeVar

from ida_tui.config.account import Account
from ida_tui.config.folders import Folders
from ida_tui.i18n import _
from ida_tui.model.errors import NotAllowed, StorageError
from ida_tui.model.task import TaskRef
from ida_tui.store import database
from ida_tui.store.owners import digest

T = TypeVar("T")

# One step for each version of the format. A released step is never changed.
MIGRATIONS = [
    """
    CREATE TABLE pushed (
        receiver TEXT, session_id TEXT, task_id TEXT, spans INTEGER NOT NULL, whole INTEGER NOT NULL,
        PRIMARY KEY (receiver, session_id, task_id)
    ) WITHOUT ROWID
    """
]


class Sent(NamedTuple):
    spans: int
    whole: bool  # a large task takes several requests


class Pushed:
    """One file for a deployment, so that a task goes once, whether for its user or for a team."""

    def __init__(self, folders: Folders, account: Account, address: str) -> None:
        self._path = folders.data / f"{digest(account)}.pushed.sqlite"
        self._receiver = digest(account, address)

    def all(self) -> dict[TaskRef, Sent]:
        with self._opened() as db:
            return self._read(db)

    def record(
        self, news: Mapping[TaskRef, Sent], before: Mapping[TaskRef, Sent], send: Callable[[], T]
    ) -> T:
        """If `send` succeeds. The file is locked meanwhile, so that two pushes cannot both send a task."""
        with self._opened() as db, database.transaction(db):
            for ref, sent in news.items():
                sql = "SELECT spans, whole FROM pushed WHERE (receiver, session_id, task_id) = (?, ?, ?)"
                if db.execute(sql, (self._receiver, *ref)).fetchone() != before.get(ref):
                    raise NotAllowed(_("Another push to this endpoint is under way."))
                db.execute(
                    "INSERT OR REPLACE INTO pushed VALUES (?, ?, ?, ?, ?)", (self._receiver, *ref, *sent)
                )
            return send()

    def _read(self, db: sqlite3.Connection) -> dict[TaskRef, Sent]:
        sql = "SELECT session_id, task_id, spans, whole FROM pushed WHERE receiver = ?"
        return {
            TaskRef(session_id, task_id): Sent(spans, bool(whole))
            for session_id, task_id, spans, whole in db.execute(sql, (self._receiver,))
        }

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(database.connect(self._path)) as db:
                db.execute("PRAGMA synchronous = FULL")
                if database.version_of(db) > len(MIGRATIONS):
                    raise database.from_a_later_version(self._path)
                database.migrate(db, MIGRATIONS)
                yield db
        except (sqlite3.Error, OSError) as error:
            raise StorageError(
                _(
                    "The record of what was pushed, {path}, cannot be used: {cause}",
                    path=self._path,
                    cause=error,
                ),
                _("The file was left as it is. Check the disk, or restore the file from a backup."),
            ) from None
