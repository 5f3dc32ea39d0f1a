"""The state behind the screens, against the demo server and with no screen."""

import asyncio

import pytest

from ida_tui.demo import Fault, session, task
from ida_tui.model.task import TaskRef
from ida_tui.ui.state.app_state import AppState
from ida_tui.ui.state.browse import BrowseState
from ida_tui.ui.state.changes import Change, Crashed, Notice, ReadyToQuit, StoredChanged
from ida_tui.ui.state.queries import FailuresState, SearchState


@pytest.fixture
def server(serve):
    failed = [task(n, f"问{n}", "failed", reason="查询超时") for n in (11, 12)]
    return serve([session(1, "旧的", failed), session(2, "新的", [task(21, "问21", report="答")])])


@pytest.fixture
async def state(server, connect, folders):
    state = AppState(connect(server), {"undo": "u"}, folders)
    state.heard = []
    state.changed.on(Change, state.heard.append)
    await state.open()
    yield state
    await state.close()
    assert heard(state, Crashed) == []


def heard(state, kind):
    return [change for change in state.heard if isinstance(change, kind)]


async def until(state, condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.wait(state.jobs.running, timeout=0.01)


async def rest(state):
    await until(state, lambda: all(job.get_name() == "sessions" for job in state.jobs.running))


async def test_the_viewer_follows_the_cursor_and_moves_off_a_hidden_task(state):
    browse = BrowseState(state)
    browse.load()
    await until(state, lambda: browse.reading.trace)
    assert browse.reading.trace.question == "问21"
    browse.sessions.rows.move_by(1)
    await until(state, lambda: browse.reading.trace and browse.reading.trace.question == "问12")
    state.hides.hide([TaskRef("1", "12")], None)
    await rest(state)
    assert [row.id for row in browse.tasks.rows.items] == ["11"]
    assert browse.reading.trace.question == "问11"


async def test_a_query_out_of_sight_is_answered_again_when_it_comes_back(state):
    search = SearchState(state)
    search.in_sight = False
    search.ask("超时")  # which starts a sync
    await rest(state)
    assert not search.tasks.items
    search.come_into_sight()
    await rest(state)
    assert {task.id for task in search.tasks.items} == {"11", "12"}


async def test_a_mark_and_its_undoing_reach_the_failure_groups(state):
    failures = FailuresState(state)
    failures.come_into_sight()
    await rest(state)
    await state.notebook.mark(failures.tasks.items, resolved=True, cause=failures.groups.current.id)
    await rest(state)
    assert failures.open_causes == 0
    assert await state.notebook.undo()
    await rest(state)
    assert (failures.open_causes, failures.open_tasks) == (1, 2)


async def test_quitting_waits_for_a_hide_and_keeps_its_outcome(state, server):
    server.fail("hide", Fault.hide_refused())
    state.hides.hide([TaskRef("1", "11")], None)
    state.hides.quit_when_done()
    assert not heard(state, ReadyToQuit)
    await rest(state)
    assert heard(state, ReadyToQuit) and heard(state, Notice)[-1].severity == "error"
    assert [outcome.result for outcome in state.hides.parting_words] == ["failed"]


async def test_news_from_a_sync_lets_a_slow_answer_finish(state, monkeypatch):
    search, hits, begun, go_on = SearchState(state), state.history.search.hits, [], asyncio.Event()

    async def slow_hits(*asked):
        begun.append(asyncio.current_task())
        await go_on.wait()
        return await hits(*asked)

    monkeypatch.setattr(state.history.search, "hits", slow_hits)
    search.ask("问")
    await until(state, lambda: begun)
    state.changed.send(StoredChanged())
    go_on.set()
    await rest(state)
    assert (begun[0].cancelled(), len(begun) > 1, len(search.tasks.items)) == (False, True, 3)
