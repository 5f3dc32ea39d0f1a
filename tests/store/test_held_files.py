"""Windows neither removes nor renames a file that another copy of the program has open."""

import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from ida_tui.demo import session
from ida_tui.model.errors import StorageError
from ida_tui.store import database, owners
from ida_tui.store.archive.entries import table_of
from ida_tui.store.archive.frames import Key, salvage
from ida_tui.store.index import schema
from tests.history.doing import found, hidden_by, on_disk, ref, several, synced, turns, with_token
from tests.released.test_stored_files import install


@pytest.fixture(autouse=True)
def held(monkeypatch):
    """Other systems act as Windows does, by the log that an open database has."""
    if sys.platform != "win32":
        for module in (database, owners):
            monkeypatch.setattr(module, "is_held", lambda path: Path(f"{path}-wal").exists())


def open_elsewhere(path):
    connection = sqlite3.connect(path)
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("SELECT * FROM sqlite_schema").fetchall()
    return closing(connection)


def complaints(*histories):
    return [
        words for each in histories for words in [each.storage.trouble, *each.storage.take_notices()] if words
    ]


async def test_clearing_leaves_no_text_and_the_other_copy_goes_on(serve, connect, folders):
    server = serve(several(30))
    one, other = connect(server), connect(server)
    await synced(one)
    assert len(await found(one, "答案")) == 30
    await other.storage.clear()
    assert ("问题".encode() in on_disk(folders), list(salvage([on_disk(folders)]))) == (False, [])
    assert await found(one) == []
    await synced(one)
    assert (len(await found(other, "答案")), complaints(one, other)) == (30, [])


async def test_clearing_in_the_middle_of_the_other_copys_work(serve, connect):
    one = connect(serve(several(2)))
    await synced(one)
    paths = [one.access.files.index, one.access.files.archive]

    def work(files):
        while paths:
            database.remove(paths.pop())
        return files.archive.latest_change

    assert (await (await one.access.store()).use(work), complaints(one)) == (0, [])


async def test_a_hide_is_scrubbed(serve, connect, folders):
    server = serve([turns(1, 2)])
    one, other = connect(server), connect(server)
    await synced(one)
    await found(one, "答案")
    await hidden_by(other, ref(1, 1001))
    await other.close()
    assert ("问题1".encode() in on_disk(folders), await found(one), complaints(one, other)) == (
        False,
        [1000],
        [],
    )


async def test_an_index_of_another_version_is_built_again(serve, connect, monkeypatch):
    server = serve(several(3))
    await synced(connect(server))
    monkeypatch.setattr(schema, "VERSION", schema.VERSION + 1)
    later = connect(server)
    assert (len(await found(later, "答案")), complaints(later)) == (3, [])


@pytest.mark.parametrize("header_too", [False, True])
async def test_damage_is_repaired_now_or_once_the_file_is_free(serve, connect, header_too):
    server = serve(several(3))
    async with connect(server) as history:
        await synced(history)
    archive = history.access.files.archive
    with open_elsewhere(archive) as db:
        db.executescript(
            f"""PRAGMA secure_delete = ON;
            UPDATE {table_of(Key("record", "2", "2000"))} SET frame = x'00' WHERE instr(frame, '"record", "2"');
            PRAGMA wal_checkpoint(TRUNCATE)"""
        )
        if header_too:
            with archive.open("r+b") as file:
                file.write(bytes(16))
        async with connect(server, offline=True) as history:
            assert await history.traces.stored(ref(2, 2000)) is None
            assert ("Another program has it open" if header_too else "lost: 2/2000") in complaints(history)[0]
    assert await found(connect(server, offline=True), "答案") == [1000, 3000]


async def test_the_cache_of_0_1_is_taken_over_once(serve, connect, folders):
    server = serve([session(1)])
    cache = install(folders, server)
    with open_elsewhere(cache):
        for _run in range(2):
            async with connect(server, offline=True) as history:
                assert (await found(history), complaints(history)) == ([10, 20, 21, 22], [])
        assert "哪家门店".encode() not in cache.read_bytes()
    assert (await found(connect(server, offline=True)), cache.exists()) == ([10, 20, 21, 22], False)


async def test_notes_of_0_1_that_cannot_be_moved_yet_are_not_left_behind(serve, connect, folders):
    server = serve([turns(5, 1)])
    install(folders, server, "shared")
    account = with_token(server, server.issue_token("demo", claims="shared"))
    with open_elsewhere(*folders.data.glob("*.notes.sqlite")):
        async with connect(server, account) as history:
            await history.notes.add(await history.tasks.get("5"), "new")
    assert [note.text for note in await connect(server, account).notes.all()] == ["", "已核对", "new"]


def test_an_old_sqlite_is_named_before_any_file_is_touched(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    database._require_capable_sqlite.cache_clear()
    with pytest.raises(StorageError, match=r"SQLite 3\.33 or later"):
        database.connect(tmp_path / "a.sqlite")
    assert not (tmp_path / "a.sqlite").exists()
