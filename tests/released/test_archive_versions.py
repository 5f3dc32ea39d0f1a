"""An archive of an earlier version opens whole. The files beside this were written in those versions."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from ida_tui.store import database
from ida_tui.store.archive.entries import MIGRATIONS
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
