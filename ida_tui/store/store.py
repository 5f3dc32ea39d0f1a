"""One user's archive and index, on a thread of their own, kept usable whatever happens to their files."""

import sqlite3
import traceback
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from ida_tui.i18n import _, plural
from ida_tui.model.errors import IdaError
from ida_tui.model.task import TaskRef
from ida_tui.store import database, deleting
from ida_tui.store.archive.entries import Archive, ArchiveDamaged, Kind
from ida_tui.store.archive.repair import Damage, damaged_copies, keep_copy, repair
from ida_tui.store.index import schema, tasks
from ida_tui.store.open_files import Inconsistent, OpenFiles
from ida_tui.store.owners import UserFiles

P = ParamSpec("P")
T = TypeVar("T")

_MOST_RECOVERIES = 3
_MOST_NAMED = 10
_SHARED_CACHE_KB = 256  # SQLite's usual 2 MB a file would come to 160 MB for 40 users


class Store:
    """Until it is told whose history this is, and where the disk fails, it works in memory."""

    def __init__(self, shared: database.DatabaseThread | None = None) -> None:
        self.hidden: set[TaskRef] = set()
        self.trouble = ""  # why the disk is not being used
        self.notices: list[str] = []  # of damage, for the user
        self.when_noticed: Callable[[], object] = lambda: None
        self.openings = 0  # so that a reader can tell that the files have changed under it
        self._paths: UserFiles | None = None
        self._files: OpenFiles | None = None
        self._stamp: list[int] = []
        self._connections = ExitStack()
        self._thread = database.DatabaseThread(shared)

    @property
    def on_disk(self) -> bool:
        return self._paths is not None and not self.trouble

    async def move_to(self, paths: UserFiles | None, hidden: set[TaskRef]) -> None:
        def move() -> None:
            self._disconnect()
            self._paths, self.trouble = paths, ""
            self.hidden.intersection_update(hidden)  # in place, since listings watch it
            self.hidden.update(hidden)

        await self._thread.run(move)

    async def close(self) -> None:
        await self._thread.run(self._disconnect)
        self._thread.stop()

    async def use(self, work: Callable[Concatenate[OpenFiles, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return await self._thread.run(
                lambda: self._recovering(lambda files: work(files, *args, **kwargs))
            )
        finally:
            if self.notices:
                self.when_noticed()

    async def use_index(
        self, work: Callable[Concatenate[sqlite3.Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return await self.use(lambda files: work(files.index, *args, **kwargs))

    async def renew_index(self) -> None:
        """The cure for damage that nothing notices. Building an index also checks the whole archive."""

        def discard() -> None:
            if self._paths and self.on_disk:
                self._disconnect()
                with suppress(OSError):
                    database.remove(self._paths.index)

        await self._thread.run(discard)

    async def erase(self, paths: UserFiles) -> None:
        def erase() -> None:
            self._disconnect()
            for path in (paths.index, *paths.old_caches, *damaged_copies(paths.archive), paths.archive):
                database.remove(path)

        await self._thread.run(erase)

    def _recovering(self, work: Callable[[OpenFiles], T]) -> T:
        recoveries = 0
        while True:
            try:
                if self._files is None or self._were_replaced():
                    self._open()  # another copy of the program may have cleared or mended the files
                assert self._files
                self._files.catch_up()
                return work(self._files)
            except IdaError:
                raise
            except Exception as error:
                if (recoveries := recoveries + 1) > _MOST_RECOVERIES or not self._recovered_from(error):
                    raise

    def _recovered_from(self, error: Exception) -> bool:
        """False for an error that neither the disk nor damage explains, which is a fault of ours."""
        if not (paths := self._paths) or self.trouble:
            return False
        with suppress(OSError, sqlite3.Error):
            if self._files and self._were_replaced():  # in the middle of the work
                return True
        traceback.clear_frames(error.__traceback__)  # a cursor in them would keep its file open
        self._disconnect()
        try:
            if database.is_disk_trouble(error, paths.archive, paths.index):
                raise error
            return self._mend(paths, error)
        except (OSError, sqlite3.Error) as cause:
            only_index = database.is_writable(paths.archive) and not database.is_writable(paths.index)
            path = paths.index if only_index else paths.archive
            self.trouble = _("{path} cannot be written: {cause}", path=path, cause=cause)
            return True

    def _mend(self, paths: UserFiles, error: Exception) -> bool:
        if isinstance(error, ArchiveDamaged) or not _archive_is_sound(paths.archive):
            self._report(repair(paths.archive, _tasks_known_to(paths)))
        elif isinstance(error, schema.IndexDamaged | Inconsistent) or not _index_is_sound(paths.index):
            self.notices.append(_("The search index was damaged, and is built again from the archive."))
        else:
            return False
        database.remove(paths.index)
        return True

    def _report(self, damage: Damage) -> None:
        words = [_("The archive was damaged, and has been repaired.")]
        if lost := damage.lost:
            named = " ".join(map(str, lost[:_MOST_NAMED])) + " …" * (len(lost) > _MOST_NAMED)
            words += [
                plural("{n} task was lost: {tasks}.", "{n} tasks were lost: {tasks}.", len(lost), tasks=named)
            ]
        words += [
            _(
                "A sync fetches again what the server still has. The damaged file is kept as {path}",
                path=damage.kept_at,
            )
        ]
        self.notices.append(" ".join(words))

    def _were_replaced(self) -> bool:
        return self._stamp != self._current_stamp()

    def _current_stamp(self) -> list[int]:
        """It changes when a file is removed or replaced, and when one that is held is overwritten."""
        if not (self._paths and self._files and self.on_disk):
            return []
        try:
            inodes = [self._paths.archive.stat().st_ino, self._paths.index.stat().st_ino]
        except FileNotFoundError:
            return []
        both = self._files.archive.db, self._files.index
        return inodes + [db.execute("PRAGMA schema_version").fetchone()[0] for db in both]

    def _disconnect(self) -> None:
        self._connections.close()
        self._files = None

    def _connect(self, path: Path | None) -> sqlite3.Connection:
        connection = database.copy_in_memory(path) if path and self.trouble else database.connect(path)
        self._connections.enter_context(closing(connection))
        if self._thread.is_shared:
            connection.execute(f"PRAGMA cache_size = -{_SHARED_CACHE_KB}")
        return connection

    def _open(self) -> None:
        self._disconnect()
        paths = self._paths
        self.openings += 1
        path = paths.archive if paths else None
        archive = Archive(self._connect(path), path)
        for old_cache in paths.old_caches if paths else ():
            self._take_over(old_cache, archive)
        files = OpenFiles(archive, self._index_of(archive))
        self.hidden |= deleting.hide(files, set(self.hidden), again=True)
        self._files = files
        self._stamp = self._current_stamp()

    def _index_of(self, archive: Archive) -> sqlite3.Connection:
        """An index of another version, or of another archive, is thrown away."""
        path, origin = self._paths.index if self._paths else None, f"{schema.VERSION} {archive.identity}"
        index = self._connect(path)
        if database.version_of(index) and (
            schema.fact(index, "origin") != origin
            or (schema.fact(index, "through") or 0) > archive.latest_change
        ):
            self._say_if_emptied(archive, index)
            index.close()
            if path and self.on_disk:
                database.remove(path)
            index = self._connect(path if self.on_disk else None)
        if not database.version_of(index):
            if self.on_disk and not archive.is_sound():
                raise ArchiveDamaged
            with database.transaction(index):
                database.migrate(index, schema.SCHEMA)
                schema.set_fact(index, "origin", origin)
        return index

    def _say_if_emptied(self, archive: Archive, old_index: sqlite3.Connection) -> None:
        """Clearing removes the index first, so this was not our doing."""
        with suppress(sqlite3.Error, UnicodeDecodeError):
            if self._paths and not archive.latest_change and (lost := tasks.with_records(old_index)):
                self.notices.append(
                    plural(
                        "The archive at {path} has been deleted or emptied. It held {n} task. A sync fetches what the server still has.",
                        "The archive at {path} has been deleted or emptied. It held {n} tasks. A sync fetches what the server still has.",
                        len(lost),
                        path=self._paths.archive,
                    )
                )

    def _take_over(self, path: Path, archive: Archive) -> None:
        if not path.exists():
            return
        from ida_tui.store.archive.old_cache import take_over  # loads the models

        old = take_over(
            database.copy_in_memory(path) if self.trouble else sqlite3.connect(path), path, archive
        )
        if self._paths and self.on_disk:
            archive.db.execute("PRAGMA wal_checkpoint(FULL)")  # on the disk, before the other copy goes
            if old.damaged:
                self._report(Damage(old.lost, keep_copy(path, self._paths.archive)))
            database.remove(path)


def _archive_is_sound(path: Path) -> bool:
    with (
        suppress(sqlite3.DatabaseError, UnicodeDecodeError, ArchiveDamaged),
        closing(database.connect(path)) as db,
    ):
        db.execute("UPDATE identity SET id = id") if database.version_of(
            db
        ) else None  # it may claim to be read-only
        return Archive(db, path).is_sound()
    return False


def _index_is_sound(path: Path) -> bool:
    with suppress(sqlite3.DatabaseError, UnicodeDecodeError), closing(database.connect(path)) as db:
        if database.is_empty(db):
            return True
        for n in schema.SHELVES:
            db.execute(f"INSERT INTO grams_{n} (grams_{n}) VALUES ('integrity-check')")
        return database.version_of(db) == len(schema.SCHEMA) and database.is_sound(db, schema.SCHEMA)
    return False


def _tasks_known_to(paths: UserFiles) -> set[TaskRef]:
    with suppress(sqlite3.Error, UnicodeDecodeError), closing(database.connect(paths.index)) as index:
        return tasks.with_records(index)
    with (
        suppress(sqlite3.Error, UnicodeDecodeError, ArchiveDamaged),
        closing(database.connect(paths.archive)) as db,
    ):
        return {TaskRef(*key[1:]) for key in Archive(db, paths.archive).keys(Kind.RECORD)}
    return set()
