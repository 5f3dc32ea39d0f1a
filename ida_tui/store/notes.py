"""What the user made, such as marks, notes, ratings, drafts and hides. It is never rebuilt or cleared."""

import json
import sqlite3
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import TypeVar

from ida_tui.i18n import _
from ida_tui.model.asking import Draft, Question
from ida_tui.model.errors import StorageError
from ida_tui.model.task import TaskRef
from ida_tui.model.triage.annotations import Annotation
from ida_tui.store import asked, database

T = TypeVar("T")

# One step for each version of the format. A released step is never changed.
MIGRATIONS = [
    """
    CREATE TABLE annotations (
        id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, on_group INTEGER NOT NULL, tasks TEXT NOT NULL,
        text TEXT NOT NULL, through_ms INTEGER NOT NULL, made_ms INTEGER NOT NULL
    );
    CREATE TABLE hidden (session_id TEXT, task_id TEXT, PRIMARY KEY (session_id, task_id)) WITHOUT ROWID
    """,
    """
    CREATE TABLE drafts (begun_in TEXT PRIMARY KEY, question TEXT NOT NULL, maybe_sent INTEGER NOT NULL);
    CREATE TABLE asked (
        id INTEGER PRIMARY KEY, session_id TEXT NOT NULL, task_id TEXT NOT NULL, agent_id TEXT NOT NULL,
        original_session_id TEXT, original_task_id TEXT
    )
    """,
    # From here on, an annotation may also be a rating.
    """
    ALTER TABLE annotations ADD COLUMN cause TEXT NOT NULL DEFAULT '';
    CREATE TABLE told (alert TEXT, news TEXT, PRIMARY KEY (alert, news)) WITHOUT ROWID
    """,
]


def _annotations(db: sqlite3.Connection) -> list[Annotation]:
    sql = "SELECT id, kind, on_group, tasks, text, through_ms, made_ms, cause FROM annotations ORDER BY made_ms, id"
    return [
        Annotation(number, kind, bool(on_group), frozenset(TaskRef(*ref) for ref in json.loads(tasks)), *rest)
        for number, kind, on_group, tasks, *rest in db.execute(sql)
    ]


def _put(db: sqlite3.Connection, note: Annotation) -> Annotation:
    row = note.id or None, note.kind, note.on_group, json.dumps(sorted(note.tasks)), note.text
    sql = "INSERT OR REPLACE INTO annotations VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
    return note._replace(id=db.execute(sql, (*row, note.through_ms, note.made_ms, note.cause)).lastrowid or 0)


def _restore(db: sqlite3.Connection, notes: Iterable[Annotation]) -> int:
    def making(note: Annotation) -> Annotation:
        return note._replace(id=0, tasks=frozenset())

    with database.transaction(db):
        held, changed = {making(note): note for note in _annotations(db)}, set()
        for note in notes:
            twin = held.get(making(note), making(note))
            if not note.tasks <= twin.tasks:
                held[making(note)] = restored = _put(db, twin._replace(tasks=twin.tasks | note.tasks))
                changed.add(restored.id)
    return len(changed)


class NotesFile:
    def __init__(self, shared: database.DatabaseThread | None = None) -> None:
        self._path: Path | None = None  # None keeps it in memory
        self._connection: sqlite3.Connection | None = None
        self._thread = database.DatabaseThread(shared)

    async def move_to(self, path: Path) -> None:
        await self._thread.run(self._disconnect)
        self._path = path

    async def close(self) -> None:
        await self._thread.run(self._disconnect)
        self._thread.stop()

    async def annotations(self) -> list[Annotation]:
        """Oldest first."""
        return await self._run(_annotations, absent=[])

    async def add(self, note: Annotation) -> Annotation:
        """Returns it with its id."""
        return await self._run(lambda db: _put(db, note))

    async def restore(self, notes: Collection[Annotation]) -> int:
        """From exports, each of which has its session's share of a note on a group. Returns how many were new."""
        return await self._run(lambda db: _restore(db, notes)) if notes else 0

    async def remove(self, note: Annotation) -> None:
        await self._run(lambda db: db.execute("DELETE FROM annotations WHERE id = ?", (note.id,)).close())

    async def told(self, alert: str) -> set[str]:
        sql = "SELECT news FROM told WHERE alert = ?"
        return await self._run(lambda db: {news for (news,) in db.execute(sql, (alert,))}, absent=set())

    async def add_told(self, alert: str, news: Collection[str]) -> None:
        sql = "INSERT OR IGNORE INTO told SELECT ?, value FROM json_each(?)"
        await self._run(lambda db: db.execute(sql, (alert, json.dumps(list(news)))).close())

    async def hidden(self) -> set[TaskRef]:
        return await self._run(
            lambda db: {TaskRef(*row) for row in db.execute("SELECT * FROM hidden")}, absent=set()
        )

    async def hide(self, refs: Collection[TaskRef]) -> None:
        await self._run(lambda db: db.executemany("INSERT OR IGNORE INTO hidden VALUES (?, ?)", refs).close())

    async def drafts(self) -> dict[str, Draft]:
        return await self._run(asked.drafts, absent={})

    async def keep_draft(self, begun_in: str, draft: Draft | None) -> None:
        await self._run(lambda db: asked.keep_draft(db, begun_in, draft))

    async def note_asked(self, question: Question, task: TaskRef) -> None:
        await self._run(lambda db: asked.add(db, question, task))

    async def last_agent(self) -> str:
        return await self._run(asked.last_agent, absent="")

    async def retries(self) -> dict[TaskRef, TaskRef]:
        """Each retry's original, oldest first."""
        return await self._run(asked.retries, absent={})

    async def _run(self, work: Callable[[sqlite3.Connection], T], absent: T | None = None) -> T:
        """Reading gives `absent` rather than create the file."""

        def guarded() -> T:
            if absent is not None and self._path and not self._path.exists():
                return absent
            try:
                return work(self._connection or self._open())
            except (sqlite3.Error, OSError, ValueError) as error:
                self._disconnect()
                raise StorageError(
                    _("Your notes at {path} cannot be used: {cause}", path=self._path, cause=error),
                    _("The file was left as it is. Check the disk, or restore the file from a backup."),
                ) from None

        return await self._thread.run(guarded)

    def _open(self) -> sqlite3.Connection:
        self._connection = connection = database.connect(self._path)
        connection.execute("PRAGMA synchronous = FULL")
        if database.version_of(connection) > len(MIGRATIONS):
            self._disconnect()
            raise database.from_a_later_version(self._path)
        database.migrate(connection, MIGRATIONS)
        return connection

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None
