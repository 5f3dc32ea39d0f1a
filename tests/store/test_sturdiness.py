"""The archive outlasts kills, damage, other versions, our own faults and a disk that will not take more."""

import asyncio
import random
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from ida_tui.demo import session, task
from ida_tui.model.errors import StorageError
from ida_tui.model.queries.matching import Closeness
from ida_tui.model.queries.query import Query
from ida_tui.store import database
from ida_tui.store.archive import entries
from ida_tui.store.archive.frames import Key, salvage
from ida_tui.store.archive.raw_rows import raw_rows
from ida_tui.store.index import schema
from tests.history.doing import (
    arrival,
    found,
    hidden_by,
    on_disk,
    ref,
    session_ids,
    several,
    synced,
    task_ids,
    turns,
)

NOTE_THEN_SYNC = """
import asyncio, os
from ida_tui.config.account import Account
from ida_tui.config.folders import Folders
from ida_tui.history.core import History
from ida_tui.model.task import Task

async def main():
    history = History(Account(os.environ["IDA_DOMAIN"], lambda: os.environ["JWT_TOKEN"]), Folders.of_user())
    await history.storage.open(identify=True)
    await history.notes.add([Task("1", "1000")], "kept")
    async for _ in history.sync.run():
        pass

asyncio.run(main())
"""


@pytest.fixture
async def archived(serve, connect):
    """A server with ten tasks, and the files of a history that was synced with it and closed."""

    def pair(n):
        report = f"answer {n} " + random.Random(n).randbytes(1500).hex()
        return [task(n * 10, "question", report=report), task(n * 10 + 1, "why", "failed", reason="reason")]

    server = serve([session(n, f"name {n}", pair(n)) for n in range(1, 6)])
    async with connect(server) as history:
        await synced(history)
    return server, history.access.files


async def shown(history):
    """Everything that the archive and the index would put on screen."""
    things = [row for _, row in await history.sessions.stored_matches(Query(), 99, Closeness.EXACT)]
    things += await history.tasks.stored("1")
    things += [(hit.task, hit.snippet) for hit in (await history.search.hits(Query.parse("answer"))).hits]
    things += [
        (f.task, f.diagnosis) for group in await history.triage.failures(Query()) for f in group.failures
    ]
    await history.triage.stats(Query()), await history.search.coverage()
    return {*things, *await reports(history)}


async def reports(history):
    bundles = [bundle async for bundle in history.exports.of_archive(None, notes=False, gone=True)]
    return {(trace.task.id, trace.answer.markdown) for bundle in bundles for trace in bundle.traces}


async def test_a_killed_sync_resumes_and_keeps_the_notes(serve, connect, monkeypatch):
    server = serve(several(60))
    gate = server.hold("sessionHistory", lambda params: params["sessionId"] == "20")
    monkeypatch.setenv("IDA_DOMAIN", server.url)
    monkeypatch.setenv("JWT_TOKEN", server.token)
    child = await asyncio.create_subprocess_exec(sys.executable, "-c", NOTE_THEN_SYNC)
    try:
        await arrival(gate)
    finally:
        child.kill()
        await child.wait()
    gate.release()
    history = connect(server)
    assert 0 < (await synced(history)).due < 60
    assert (len(await found(history, "答案")), (await history.notes.all())[0].text) == (60, "kept")


async def test_two_copies_sync_at_once(serve, connect):
    server = serve(several(40))
    copies = connect(server), connect(server)
    await asyncio.gather(*map(synced, copies))
    for each in copies:
        assert (len(await found(each, "答案")), each.storage.trouble, each.storage.take_notices()) == (
            40,
            "",
            [],
        )


async def test_a_copy_follows_an_archive_that_another_has_cleared(serve, connect, folders):
    server = serve([turns(1, 2)])
    one, other = connect(server), connect(server)
    await synced(one)
    await other.storage.clear()
    await synced(other)
    await hidden_by(one, ref(1, 1001))
    await one.close()
    assert (await found(other), "问题1".encode() in on_disk(folders)) == ([1000], False)


@pytest.mark.parametrize("how", ["deleted", "of another version"])
async def test_the_index_is_built_again_with_progress_and_no_request(archived, connect, monkeypatch, how):
    server, files = archived
    async with connect(server) as history:
        right = await shown(history)
    files.index.unlink() if how == "deleted" else monkeypatch.setattr(schema, "VERSION", schema.VERSION + 1)
    server.requests.clear()
    history = connect(server)
    assert await task_ids(connect(server, offline=True), 1) == [10, 11]  # lists do not wait for it
    assert [step async for step in history.search.indexing()] == [(0, 10)]
    assert (await shown(history), server.requests) == (right, [])


async def test_the_archive_is_migrated_and_a_later_one_is_left_alone(archived, connect, monkeypatch):
    server, files = archived
    with monkeypatch.context() as later:
        later.setattr(entries, "MIGRATIONS", [*entries.MIGRATIONS, "CREATE TABLE more (x)"])
        async with connect(server) as history:
            assert len(await reports(history)) == 10
    content = files.archive.read_bytes()
    async with connect(server) as history:
        with pytest.raises(StorageError, match="later ida-tui"):
            await synced(history)
    assert files.archive.read_bytes() == content


@pytest.mark.parametrize("fault", [KeyError("ours"), sqlite3.OperationalError("no such column: ours")])
async def test_a_fault_of_ours_surfaces_and_costs_nothing(archived, connect, monkeypatch, fault):
    server, files = archived
    history, before = connect(server), files.index.stat().st_ino

    def faulty(*_given):
        raise fault

    monkeypatch.setattr("ida_tui.store.index.task_queries.stats", faulty)
    with pytest.raises(type(fault), match="ours"):
        await history.triage.stats(Query())
    assert (len(await found(history)), files.index.stat().st_ino, history.storage.take_notices()) == (
        10,
        before,
        [],
    )


async def test_a_damaged_record_alone_is_lost_and_said_to_be_and_fetched_again(archived, connect):
    server, files = archived
    good = files.archive.read_bytes()
    damaged = bytearray(good)
    damaged[good.index(b'["record", "2", "20"]') + 60] ^= 1
    files.archive.write_bytes(damaged)
    history = connect(server)
    assert await history.traces.stored(ref(2, 20)) is None
    (notice,) = history.storage.take_notices()
    assert "1 task was lost: 2/20." in notice
    assert Path(notice.rpartition(" ")[2]).read_bytes() == damaged
    assert len(await found(history)) == 9
    await synced(history)
    assert len(await found(history)) == 10


def flips(good, count):
    """One byte anywhere, and most often where SQLite keeps its own structure."""
    luck = random.Random(0)
    places = [0, 16, 18, 19, 27, 31, 47, 59, 60, 100, 103, *(luck.randrange(len(good)) for _ in range(count))]
    for place in places + [start + luck.randrange(14) for start in range(4096, len(good), 4096)][:count]:
        yield good[:place] + bytes([good[place] ^ 0x55]) + good[place + 1 :]


async def test_no_byte_of_the_archive_costs_more_than_one_record(archived, connect):
    server, files = archived
    async with connect(server) as history:
        right = await reports(history)
    good, index = files.archive.read_bytes(), files.index.read_bytes()
    for number, damaged in enumerate(flips(good, 20)):
        files.archive.write_bytes(damaged)
        files.index.write_bytes(index if number % 2 else b"")
        async with connect(server, offline=True) as history:
            left = await reports(history)
            assert left <= right and len(left) >= 9, number
            assert history.storage.take_notices() or left == right, number
            assert history.storage.trouble == "", number


async def test_what_is_left_of_an_archive_that_was_cut_short_is_read(archived, connect):
    server, files = archived
    files.archive.write_bytes(files.archive.read_bytes()[: -3 * 4096])
    history = connect(server, offline=True)
    assert 0 < len(await reports(history)) < 10
    assert "lost" in history.storage.take_notices()[0]


async def test_a_damaged_index_shows_nothing_wrong_and_a_full_sync_mends_it(archived, connect):
    server, files = archived
    async with connect(server) as history:
        right = await shown(history)
    good, luck = files.index.read_bytes(), random.Random(0)
    damages = [luck.randbytes(len(good)), good[: len(good) // 2], *flips(good, 12)]
    damages += [good.replace(word, word.upper()) for word in (b"name", b"question", b"answer", b"completed")]
    for number, damaged in enumerate(damages):
        files.index.write_bytes(damaged)
        async with connect(server) as history:
            assert await shown(history) <= right, number
            if await shown(history) != right:
                await synced(history, full=True)
            assert (await shown(history), history.storage.trouble) == (right, ""), number
    assert list(files.archive.parent.glob("*damaged*")) == []


def holds_text(folders, task_id):
    """Also in compressed form."""
    frames = dict(salvage([on_disk(folders)]))
    return f"answer {task_id // 10} ".encode() in on_disk(folders) or any(
        key.kind == "record" and key.task_id == str(task_id) and packed for key, packed in frames.items()
    )


async def test_hidden_text_leaves_the_archive_and_its_damaged_copies(archived, connect, folders):
    server, files = archived
    with closing(sqlite3.connect(files.archive)) as db:
        table = entries.table_of(Key("record", "1", "10"))
        record = db.execute(
            f'SELECT frame FROM {table} WHERE instr(frame, \'"record", "1", "10"\')'
        ).fetchall()
    files.archive.write_bytes(bytes(16) + files.archive.read_bytes()[16:])
    async with connect(server) as history:
        assert holds_text(folders, 10)
        await hidden_by(history, ref(1, 10))
    assert not holds_text(folders, 10)
    assert record and not any(frame[-40:] in on_disk(folders) for (frame,) in record)


async def test_a_full_disk_stops_the_sync_and_not_the_browsing(archived, connect):
    server, _files = archived
    for each in several(60)[10:]:
        server.history.add_session(each)
    history = connect(server)
    store = await history.access.store()
    await store.use(lambda files: files.archive.db.execute("PRAGMA max_page_count = 1").fetchall())
    with pytest.raises(StorageError, match="full"):
        await synced(history)
    assert (len(await session_ids(history)), await task_ids(history, 17)) == (55, [17000])
    assert await found(history, "answer") == [10, 20, 30, 40, 50]


async def test_a_hide_that_the_disk_refuses_says_so_and_the_next_run_finishes_it(
    archived, connect, folders, monkeypatch
):
    server, _files = archived
    connect_to = database.connect

    def refusing(path):
        if path:
            raise OSError(28, "No space left on device")
        return connect_to(None)

    with monkeypatch.context() as full:
        full.setattr(database, "connect", refusing)
        async with connect(server) as history:
            assert (await hidden_by(history, ref(1, 10))).text_remains == "until_next_run"
            assert await found(history, "answer") == [20, 30, 40, 50]
    assert holds_text(folders, 10)
    async with connect(server, offline=True) as history:
        assert await found(history, "answer") == [20, 30, 40, 50]
    assert (holds_text(folders, 10), list(folders.data.glob("*hide*"))) == (False, [])


async def test_an_archive_that_was_deleted_is_said_to_be(archived, connect):
    server, files = archived
    files.archive.unlink()
    history = connect(server, offline=True)
    assert await found(history) == []
    assert "has been deleted or emptied" in "".join(history.storage.take_notices())


def test_rows_are_read_from_a_files_bytes_whatever_their_length(tmp_path):
    blobs = [random.Random(size).randbytes(size) for size in (1, 4000, 4057, 4058, 4070, 8200, 100_000)]
    with closing(sqlite3.connect(tmp_path / "rows")) as db, db:
        db.execute("CREATE TABLE rows (blob)")
        db.executemany("INSERT INTO rows VALUES (?)", zip(blobs))
    assert {row[row[0] :] for row in raw_rows((tmp_path / "rows").read_bytes())} >= set(blobs)
