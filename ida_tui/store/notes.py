"""What the user made: marks, notes, and the ids of hidden tasks. It is never rebuilt or cleared."""

import json
import sqlite3
from collections.abc import Callable, Collection
from typing import Literal, TypeVar

from ida_tui.i18n import _
from ida_tui.model.clock import now_ms
from ida_tui.model.errors import StorageError
from ida_tui.model.task import Task, TaskRef
from ida_tui.model.triage.groups import Annotation
from ida_tui.store.database import Database, ensure_schema

T = TypeVar("T")

VERSION = 1
_SCHEMA = """
CREATE TABLE annotations (
    id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, on_group INTEGER NOT NULL, tasks TEXT NOT NULL,
    text TEXT NOT NULL, through_ms INTEGER NOT NULL, made_ms INTEGER NOT NULL
);
CREATE TABLE hidden (session_id TEXT, task_id TEXT, PRIMARY KEY (session_id, task_id)) WITHOUT ROWID
"""


class Notes(Database):
    async def annotations(self) -> list[Annotation]:
        def read(db: sqlite3.Connection) -> list[Annotation]:
            return [
                Annotation(
                    number, kind, bool(on_group), frozenset(TaskRef(*ref) for ref in json.loads(tasks)), *rest
                )
                for number, kind, on_group, tasks, *rest in db.execute(
                    "SELECT * FROM annotations ORDER BY id"
                )
            ]

        return await self._run(read, absent=[])

    async def annotate(
        self,
        kind: Literal["resolved", "reopened", "note"],
        tasks: Collection[Task],
        *,
        on_group: bool,
        text: str = "",
    ) -> Annotation:
        refs, through = frozenset(task.ref for task in tasks), max(task.created_ms or 0 for task in tasks)
        made = now_ms()
        row = kind, on_group, json.dumps(sorted(refs)), text, through, made
        sql = "INSERT INTO annotations VALUES (NULL, ?, ?, ?, ?, ?, ?)"
        number = await self._run(lambda db: db.execute(sql, row).lastrowid or 0)
        return Annotation(number, kind, on_group, refs, text, through, made)

    async def remove(self, annotation: Annotation) -> None:
        await self._run(
            lambda db: db.execute("DELETE FROM annotations WHERE id = ?", (annotation.id,)).close()
        )

    async def hidden(self) -> set[TaskRef]:
        return await self._run(
            lambda db: {TaskRef(*row) for row in db.execute("SELECT * FROM hidden")}, absent=set()
        )

    async def hide(self, ref: TaskRef) -> None:
        await self._run(lambda db: db.execute("INSERT OR IGNORE INTO hidden VALUES (?, ?)", ref).close())

    async def _run(self, work: Callable[[sqlite3.Connection], T], absent: T | None = None) -> T:
        """Reading gives `absent` rather than create the file."""

        def guarded() -> T:
            if absent is not None and self.path and not self.path.exists():
                return absent
            try:
                return work(self._connection or self._open())
            except (sqlite3.Error, OSError, ValueError) as error:
                self._disconnect()
                raise StorageError(
                    _("Your notes at {path} cannot be used: {cause}", path=self.path, cause=error),
                    _("The file was left as it is. Check the disk, or restore the file from a backup."),
                ) from None

        return await self._on_thread(guarded)

    def _open(self) -> sqlite3.Connection:
        connection = self._connect()
        connection.execute("PRAGMA synchronous = FULL")
        if ensure_schema(connection, _SCHEMA, VERSION) > VERSION:
            self._disconnect()
            raise StorageError(
                _("{path} was written by a later ida-tui.", path=self.path), _("Upgrade ida-tui.")
            )
        return connection
