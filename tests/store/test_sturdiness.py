import asyncio
import random
import sys

import pytest

from tests.history.doing import hidden_by
from ida_tui.demo import session, task
from ida_tui.model.errors import StorageError
from ida_tui.model.queries.matching import Closeness
from ida_tui.model.queries.query import Query
from tests.history.doing import arrival, found, on_disk, ref, session_ids, several, synced, task_ids, turns

NOTE_THEN_SYNC = """
import asyncio, os
from ida_tui.config.account import Account
from ida_tui.config.folders import Folders
from ida_tui.history.core import History
from ida_tui.model.task import Task

async def main():
    history = History(Account(os.environ["IDA_DOMAIN"], lambda: os.environ["JWT_TOKEN"]), Folders.of_user())
    await history.notes.add([Task("1", "1000")], "kept", on_group=False)
    async for _ in history.sync.run():
        pass

asyncio.run(main())
"""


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
    assert [(len(await found(each, "答案")), each.cache.problem) for each in copies] == [(40, "")] * 2


async def test_a_copy_follows_a_cache_that_another_has_rebuilt(serve, connect, folders):
    server = serve([turns(1, 2)])
    one, other = connect(server), connect(server)
    await synced(one)
    await other.storage.clear()
    await synced(other)
    await hidden_by(one, ref(1, 1001))
    await one.close()
    assert (await found(other), "问题1".encode() in on_disk(folders)) == ([1000], False)


async def test_a_full_disk_stops_the_sync_and_not_the_browsing(serve, connect):
    history = connect(serve(several(60)))
    await history.cached(lambda db: db.execute("PRAGMA max_page_count = 1").fetchall())
    with pytest.raises(StorageError, match="full"):
        await synced(history)
    assert (len(await session_ids(history)), await task_ids(history, 7)) == (60, [7000])
    assert (await history.traces.get(ref(7, 7000))).answer.markdown == "答案0"


async def shown(history):
    """Everything that the cache would put on screen."""
    things = [row for _, row in await history.sessions.stored_matches(Query(), 99, Closeness.EXACT)]
    things += await history.tasks.stored("1")
    things += [(hit.task, hit.snippet) for hit in (await history.search.hits(Query.parse("answer"))).hits]
    things += [
        (f.task, f.diagnosis) for group in await history.triage.failures(Query()) for f in group.failures
    ]
    await history.triage.stats(Query()), await history.search.coverage()
    trace = await history.traces.stored(ref(1, 10))
    return {*things, *(trace.answer.reports if trace else ())}


def damages(good):
    luck, pages = random.Random(0), range(0, len(good), 4096)
    yield from (luck.randbytes(len(good)), good[: len(good) // 2], good[:50], good[:18] + b"\x09" + good[19:])
    for word in (b"name", b"question", b"answer", b"reason", b"completed"):
        yield good.replace(word, word.upper())
    for start in pages:
        yield good[:start] + luck.randbytes(4096) + good[start + 4096 :]
        flipped = bytearray(good)
        for _ in range(6):
            flipped[start + 4095 - luck.randrange(300)] ^= 1 << luck.randrange(8)
        yield bytes(flipped)


async def test_a_damaged_cache_shows_nothing_wrong_and_is_rebuilt(serve, connect):
    def pair(n):
        return [task(n * 10, "question", report="answer"), task(n * 10 + 1, "why", "failed", reason="reason")]

    server = serve([session(n, f"name {n}", pair(n)) for n in range(1, 6)])
    history = connect(server)
    await synced(history)
    right, path = await shown(history), history.cache_file
    await history.close()
    good = path.read_bytes()
    for number, damaged in enumerate(damages(good)):
        path.write_bytes(damaged)
        async with connect(server, offline=number > 3) as history:
            assert await shown(history) <= right, number
            assert history.cache.problem == ""
            if history.online:
                await synced(history)
                assert await shown(history) == right
