import asyncio
import random
import re

import pytest

from ida_tui.demo import Fault, session, step, task
from ida_tui.model.errors import IdaError, NotAllowed, NotInHistory
from tests.history.doing import arrival, found, hidden_by, on_disk, ref, synced, task_ids, turns


async def test_the_outcome_is_the_servers(serve, connect):
    server = serve([session(1, tasks=[task(1), task(2, state="working")])])
    history = connect(server)
    assert [(await hidden_by(history, ref(1, n))).task_canceled for n in (1, 2)] == [False, True]
    assert server.calls("hide")[0].params == {"sessionId": 1, "taskId": "1"}


@pytest.mark.parametrize(
    "fault", [Fault.hide_refused(), 500, 429, Fault.reset(), Fault.raw({}), Fault.html()]
)
async def test_a_hide_that_failed_keeps_the_row_and_is_not_sent_again(serve, connect, fault):
    server = serve([turns(1, 2)])
    server.fail("hide", fault)
    history = connect(server)
    with pytest.raises(IdaError):
        await hidden_by(history, ref(1, 1000))
    assert (await task_ids(history, 1), len(server.calls("hide"))) == ([1000, 1001], 1)


@pytest.mark.parametrize("fault", [Fault.lost_reply(), Fault.cut()])
async def test_an_unclear_reply_is_settled_by_history(serve, connect, fault):
    server = serve([turns(1, 2)], hidden_still_listed=True)
    server.fail("hide", fault)
    history = connect(server)
    assert (await hidden_by(history, ref(1, 1000))).result == "inferred"
    assert (await task_ids(history, 1), len(server.calls("hide"))) == ([1001], 1)


async def test_nothing_is_sent_where_changes_are_off(serve, connect):
    server = serve([turns(1, 1)])
    for options in ({"read_only": True}, {"offline": True}):
        for change in (hidden_by, lambda history, ref: history.changes.cancel(ref)):
            with pytest.raises(NotAllowed):
                await change(connect(server, **options), ref(1, 1000))
    with pytest.raises(NotAllowed):
        await hidden_by(connect(server), ref(1, "?1"))
    assert server.requests == []


@pytest.mark.parametrize("shift", [True, False])
async def test_a_hide_between_pages_skips_no_task(serve, connect, shift):
    server = serve([turns(1, 150)], list_order="oldest", offsets_shift=shift)
    history, gate = connect(server), server.hold("ListTasks", lambda params: "pageToken" in params)
    listing = asyncio.create_task(task_ids(history, 1))
    await arrival(gate)
    await hidden_by(history, ref(1, 1000))
    gate.release()
    assert await listing == [*range(1001, 1150)]
    assert (await history.traces.get(ref(1, 1120))).question == "问题120"


async def test_neither_a_late_reply_nor_a_cleared_cache_brings_a_task_back(serve, connect):
    server = serve([turns(1, 1)], hidden_still_listed=True)
    history, gate = (
        connect(server),
        server.hold("sessionHistory", lambda p: p["includeEvents"] == "true", stale=True),
    )
    reading = asyncio.create_task(history.traces.get(ref(1, 1000)))
    await arrival(gate)
    await hidden_by(history, ref(1, 1000))
    gate.release()
    with pytest.raises(NotInHistory):
        await reading
    await history.storage.clear()
    assert await task_ids(connect(server), 1) == await found(history) == []


async def test_a_hide_is_recorded_though_the_user_quits_meanwhile(serve, connect):
    server = serve([turns(1, 1)], hidden_still_listed=True)
    history, gate = connect(server), server.hold("hide")
    hiding = asyncio.create_task(hidden_by(history, ref(1, 1000)))
    await arrival(gate)
    hiding.cancel()
    gate.release()
    await history.close()
    assert await task_ids(connect(server), 1) == []


@pytest.mark.parametrize("no_cache", [False, True])
async def test_hidden_text_is_in_no_file_even_with_another_copy_open(
    serve, connect, folders, monkeypatch, no_cache
):
    monkeypatch.setattr("ida_tui.store.scrubbing._MOST_FREE", 1)  # or the whole file would be rewritten
    luck = random.Random(1)
    count = 50 if no_cache else 1500  # enough for rows to move between pages
    words = {n: chr(0x5000 + n) + chr(0x6000 + n) for n in range(1, count + 1)}

    def wordy(n):
        text = f"{words[n]} secret{n}x" + "。" * luck.randrange(150)
        return task(n, text, "failed", reason=text, events=[step(1, text=text)])

    server = serve(
        [session(s, tasks=map(wordy, range(s, count + 1, 10))) for s in range(1, 11)],
        missing_calls=["GetTask"],
    )
    other = connect(server)
    for s in range(1, 11):
        await task_ids(other, s)
    await synced(other)
    history, hidden = connect(server, no_cache=no_cache), luck.sample(sorted(words), 1 if no_cache else 400)
    for n in hidden:
        await hidden_by(history, ref(server.history.task(n).session_id, n))
    await history.close()
    files = on_disk(folders)
    kept = set(words) - set(hidden)
    assert set(map(int, re.findall(rb"secret(\d+)x", files))) == kept
    assert [n for n in hidden if words[n].encode() in files] == []
    assert await found(other, "secret") == sorted(kept)


async def test_no_token_stays_of_a_task_that_was_most_of_the_index(serve, connect, folders):
    """The earlier hides give FTS5 more levels, and then a merge keeps deleted tokens."""
    report = "🦊" + "".join(map(chr, range(0x6000, 0x6500)))
    server = serve([turns(1, 4), session(2, tasks=[task(2000, report=report)])])
    for hidden in (ref(1, 1001), ref(1, 1002), ref(1, 1003), ref(2, 2000)):
        async with connect(server) as history:
            await synced(history)
            assert await found(history, "🦊") == [2000]
            await hidden_by(history, hidden)
    assert on_disk(folders).count("🦊".encode()) == 0
    assert await found(connect(server), "答案") == [1000]
