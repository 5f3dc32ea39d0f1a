"""What users stored with a release opens whole. The files beside this were written by that release."""

import hashlib
import json
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from ida_tui.config.folders import Folders
from ida_tui.config.settings import Profile, load_settings
from ida_tui.demo import session, task
from ida_tui.history.files import files_named, read_files
from ida_tui.model.queries.query import Query
from tests.history.doing import found, hidden_by, on_disk, ref, session_ids, synced, task_ids, with_token

FILES = Path(__file__).with_name("0.1.0")


def install(folders, server, user="demo"):
    """Where 0.1.0 would have put them. Returns the cache."""
    name = hashlib.sha256(json.dumps([server.url, "", user]).encode()).hexdigest()[:32]
    for folder in (folders.cache, folders.data):
        folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(FILES / "notes.sqlite", folders.data / f"{name}.notes.sqlite")
    return Path(shutil.copy(FILES / "cache.sqlite", folders.cache / f"{name}.sqlite"))


def test_the_settings():
    settings = load_settings(Folders(FILES, FILES, FILES))
    work = Profile("https://bi.example.com/bi", "my-client", region="cn-beijing", agent_id="430")
    assert (settings.profiles, settings.default_profile, settings.theme) == (
        {"work": work},
        "work",
        "ida-light",
    )


def test_an_export():
    (bundle,) = read_files(files_named([str(FILES / "export.json")])).bundles
    assert (bundle.session.name, bundle.session.tags) == ("门店库存", ("月报",))
    assert [trace.answer.markdown for trace in bundle.traces] == ["西湖店。", "被清理的答案"]
    assert (bundle.traces[0].steps[0].timing.duration, bundle.notes[0].text) == (900, "已核对")


@pytest.mark.parametrize("without_notes", [False, True])
async def test_the_cache_is_taken_over_whole_with_no_request(serve, connect, folders, without_notes):
    server = serve()
    cache = install(folders, server)
    if without_notes:
        next(folders.data.glob("*.notes.sqlite")).unlink()
    history = connect(server, offline=True)
    assert (await found(history), await found(history, "status:gone")) == ([10, 20, 21, 22], [11, 30])
    assert (await session_ids(history), await session_ids(history, "status:gone tag:月报")) == ([4, 2, 1], [])
    assert (await found(history, "三万元"), await found(history, "stock"), await task_ids(history, 4)) == (
        [22],
        [10],
        [40],
    )
    assert (await history.traces.get(ref(1, 10))).steps[0].timing.duration == 900
    assert (await history.traces.get(ref(3, 30))).answer.markdown == "整个会话被清理"
    assert (await history.search.coverage())[:2] == (3, 2)
    assert history.access.archived.is_hidden(ref(1, 12))
    assert (cache.exists(), server.requests, history.storage.take_notices()) == (False, [], [])


async def test_the_notes(serve, connect, folders):
    server = serve()
    install(folders, server)
    history = connect(server, offline=True)
    (group,) = await history.triage.failures(Query())
    assert (group.resolved, [note.text for note in await history.notes.all()]) == (True, ["", "已核对"])


async def test_a_sync_after_the_upgrade_repairs_an_old_mark_and_revives_no_hidden_task(
    serve, connect, folders
):
    tasks = [task(n, report="答", created_ms=1788224400000 + n * 60_000) for n in (10, 11, 12)]
    server = serve([session(1, tasks=tasks)])
    install(folders, server)
    history = connect(server)
    await synced(history)
    assert await found(history) == [10, 11]


async def test_a_hide_scrubs_the_old_cache_too(serve, connect, folders):
    server = serve([session(1, tasks=[task(10)])])
    install(folders, server)
    async with connect(server, no_cache=True) as history:
        await hidden_by(history, ref(1, 10))
    assert "哪家门店".encode() not in on_disk(folders)
    assert await found(connect(server, offline=True)) == [20, 21, 22]


async def test_a_damaged_cache_costs_one_record_and_is_kept(serve, connect, folders):
    server = serve()
    cache = install(folders, server)
    with closing(sqlite3.connect(cache)) as db:
        (packed,) = (
            blob
            for (blob,) in db.execute("SELECT packed FROM records")
            if b'"20"' in zlib.decompress(blob)[:40]
        )
    cache.write_bytes(cache.read_bytes().replace(packed[100:120], bytes(20)))
    history = connect(server, offline=True)
    assert await found(history) == [10, 21, 22]
    (notice,) = history.storage.take_notices()
    assert "1 task was lost: 2/20." in notice
    assert Path(notice.rpartition(" ")[2]).exists()


async def test_files_that_were_named_for_a_tokens_claim_go_to_their_owner_alone(serve, connect, folders):
    server = serve([session(5)])
    install(folders, server, "shared")
    bob, owner = (server.issue_token(user, claims="shared") for user in ("bob", "demo"))
    other = connect(server, with_token(server, bob))
    assert (await found(other), await other.notes.all()) == ([], [])
    history = connect(server, with_token(server, owner))
    assert (await found(history), len(await history.notes.all())) == ([10, 20, 21, 22], 2)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda content: b"\0" + content[1:],
        lambda content: content.replace(b"TABLE records", b"TABLE\0records"),
        lambda content: content[:28] + b"\0\1" + content[30:],  # as if its end had been cut off
    ],
)
async def test_a_cache_that_sqlite_cannot_read_loses_no_record(serve, connect, folders, spoil):
    server = serve()
    cache = install(folders, server)
    cache.write_bytes(spoil(cache.read_bytes()))
    history = connect(server, offline=True)
    assert sorted(await found(history) + await found(history, "status:gone")) == [10, 11, 20, 21, 22, 30]
    kept = [Path(notice.rpartition(" ")[2]) for notice in history.storage.take_notices()]
    await history.close()
    assert all(path.exists() for path in kept)
