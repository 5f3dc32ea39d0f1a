"""An archive of an earlier version opens whole. The files beside this were written in those versions."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from ida_tui.store import database
from ida_tui.store.archive.entries import MIGRATIONS, Archive
from ida_tui.store.archive.frames import Key, to_frames
from tests.history.doing import found, ref

PRESENT, GONE = [1000, 1002, 2000, 2001, 2002, 3000, 3001, 3002, 5000], [4000, 4001, 4002]


@pytest.fixture
async def installed(serve, connect):
    server = serve()
    async with connect(server, offline=True) as history:
        await found(history)
    archive = history.access.files.archive
    archive.write_bytes(Path(__file__).with_name("archive-1.sqlite").read_bytes())
    return archive, lambda: connect(server, offline=True)


async def test_version_1_opens_whole(installed):
    archive, opened = installed
    async with opened() as history:
        assert (await found(history), await found(history, "status:gone")) == (PRESENT, GONE)
        assert (await history.traces.get(ref(5, 5000))).answer.markdown.count("行") == 1500
        assert history.access.archived.is_hidden(ref(1, 1001))
        assert history.storage.take_notices() == []
    with closing(sqlite3.connect(archive)) as db:
        assert database.version_of(db) == len(MIGRATIONS)


@pytest.mark.parametrize("damage", ["DELETE FROM entries WHERE task_id = '5000'", "DROP TABLE entries"])
async def test_a_damaged_version_1_loses_no_frame_by_its_upgrade(installed, damage):
    archive, opened = installed
    with closing(sqlite3.connect(archive)) as db:
        db.executescript(damage)
    history = opened()
    assert (await found(history), await found(history, "status:gone")) == (PRESENT, GONE)
    assert "repaired" in history.storage.take_notices()[0]


async def test_an_upgrade_by_another_copy_is_not_taken_for_damage(installed, monkeypatch):
    archive, opened = installed
    version_of = database.version_of

    def overtaken(connection):
        version = version_of(connection)
        monkeypatch.setattr(database, "version_of", version_of)
        with closing(database.connect(archive)) as other:
            Archive(other, archive)
        return version

    with closing(database.connect(archive)) as db:
        monkeypatch.setattr(database, "version_of", overtaken)
        assert Archive(db, archive).is_sound()
    assert await found(opened()) == PRESENT


def test_an_upgrade_needs_no_room_for_a_second_copy():
    with closing(database.connect(None)) as db:
        database.migrate(db, MIGRATIONS[:1])
        for n in range(1, 301):
            db.execute("INSERT INTO entries VALUES (?, 'record', '1', ?, 0)", (n, str(n)))
            frames = to_frames(Key("record", "1", str(n)), n, bytes(10_000))
            db.executemany("INSERT INTO frames VALUES (?, ?)", enumerate(frames, n << 20))
        pages = db.execute("PRAGMA page_count").fetchone()[0]
        db.execute(f"PRAGMA max_page_count = {pages * 5 // 4}")
        assert Archive(db, None).is_sound()
