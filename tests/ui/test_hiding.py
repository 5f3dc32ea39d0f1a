"""Hide and cancel."""

import asyncio

import pytest

from ida_tui.demo import Fault, session, task
from ida_tui.model.errors import Refused
from ida_tui.model.task import TaskRef
from tests.history.doing import hidden_by
from tests.ui.driver import browsing


@pytest.fixture
def server(serve):
    return serve(
        [session(1, "会话", [task(n, f"第{n}问", report=f"第{n}答") for n in (1, 2, 3)])],
        hidden_still_listed=True,
    )


async def at_the_tasks(ui):
    await ui.sees("第1问", "第2问", "第3答")
    await ui.press("enter")


def hidden(server):
    return [str(call.params["taskId"]) for call in server.calls("hide")]


async def test_enter_alone_hides_nothing(server, connect):
    async with browsing(connect(server)) as ui:
        await at_the_tasks(ui)
        await ui.press("x")
        await ui.sees("1/3", "第3问", "cannot be undone", "running is cancelled", "demo @ 127.0.0.1")
        await ui.press("enter")
        await ui.loses("cannot be undone")
        await ui.rest()
    assert hidden(server) == []


async def test_a_hidden_task_stays_gone_though_it_is_still_listed(server, connect):
    async with browsing(connect(server)) as ui:
        await at_the_tasks(ui)
        await ui.press("delete")
        await ui.click("Hide  ")
        await ui.sees("taskCanceled: false", "第2答")
        await ui.press("r")
        await ui.rest()
        assert "第3" not in ui.text and "Tasks 2 " in ui.text
    assert hidden(server) == ["3"]


async def test_the_task_named_in_the_dialog_is_the_one_hidden(server, connect):
    async with browsing(connect(server)) as ui:
        await at_the_tasks(ui)
        browse = ui.screen
        await ui.press("x")
        server.history.add_task(1, task(4, "第4问"))
        browse.refresh_data()
        await ui.until(lambda: len(browse.tasks.rows.items) == 4)
        browse.tasks.view.go_to_end()
        await ui.press("y")
        await ui.sees("is hidden")
    assert hidden(server) == ["3"]


@pytest.mark.parametrize("fault", [Fault.hide_refused(), 500, Fault.reset()])
async def test_the_row_stays_when_the_server_did_not_hide_it(server, connect, fault):
    server.fail("hide", fault)
    async with browsing(connect(server)) as ui:
        await at_the_tasks(ui)
        await ui.press("x", "y")
        await ui.sees("Request id", "Tasks 3 ", "第3答")
    assert hidden(server) == ["3"]


async def test_several_are_hidden_with_one_confirmation_and_an_outcome_each(server, connect):
    server.fail("hide", Fault.hide_refused(), when=lambda params: str(params["taskId"]) == "2")
    async with browsing(connect(server)) as ui:
        await at_the_tasks(ui)
        await ui.press("g", "v", "v", "x")
        await ui.sees("Hide 2 tasks?")
        await ui.press("y")
        await ui.sees("2 of 2 done, 1 hidden", "Task 1/1 is hidden", "did not hide task 1/2")
        await ui.press("escape")
        await ui.sees("Tasks 2 ")
    assert hidden(server) == ["1", "2"]


@pytest.mark.parametrize("keys", [["x"], ["C", "x"], ["enter", "=", "k", "=", "x"]])
async def test_hide_is_off_where_no_one_task_is_in_focus(server, connect, keys):
    async with browsing(connect(server)) as ui:
        await ui.sees("第1问", "第3答")
        await ui.press(*keys, "y")
        await ui.rest()
    assert hidden(server) == []


async def test_read_only_changes_nothing(serve, connect):
    server = serve([session(1, "会话", [task(1, "跑着", "working")])])
    async with browsing(connect(server, read_only=True), "1/1") as ui:
        await ui.sees("跑着")
        await ui.press("x", "y", "c", "y")
        await ui.sees("--read-only is on")
        assert "x hide" not in ui.text
    assert not server.calls("hide") and not server.calls("CancelTask")


@pytest.mark.parametrize(("effect", "state"), [(True, "cancelled"), (False, "working")])
async def test_cancel_reports_the_state_that_the_server_then_gives(serve, connect, effect, state):
    server = serve([session(1, "会话", [task(1, "跑着", "working")])], cancel_takes_effect=effect)
    async with browsing(connect(server), "1/1") as ui:
        await ui.sees("跑着")
        await ui.press("c", "y")
        await ui.sees(f"Its state is now: {state}.", f"1 · {state}")


async def test_quitting_waits_for_a_hide_and_keeps_its_failure(server, connect):
    slow = server.hold("hide")
    server.fail("hide", Fault.hide_refused())
    async with browsing(connect(server)) as ui:
        await at_the_tasks(ui)
        await ui.press("x", "y", "q")
        await ui.sees("Waiting for the hide")
        slow.release()
        await asyncio.gather(*(job for job in ui.app.state.jobs.running if not job.get_name()))
    [outcome] = ui.app.state.hides.parting_words
    assert outcome.result == "failed" and "did not hide task 1/3" in outcome.words


async def test_a_hide_that_meets_an_expired_token_says_that_nothing_was_hidden(server, connect):
    async with browsing(connect(server)) as ui:
        await at_the_tasks(ui)
        await ui.rest()
        server.expire_tokens()
        await ui.press("x", "y")
        await ui.sees("A new token is needed", "Task 1/3 was not hidden")


async def test_hiding_the_only_task_leaves_a_viewer_that_says_so(serve, connect):
    async with browsing(
        connect(serve([session(1, "会话", [task(1, "跑着", "working")])])), "1/1", (80, 24)
    ) as ui:
        await ui.sees("跑着")
        await ui.press("x", "y")
        await ui.sees("There is no task to show.", "taskCanceled: true")


async def test_an_unclear_reply_for_a_task_that_was_never_there_is_no_success(server, connect):
    server.fail("hide", 500)
    history = connect(server)
    with pytest.raises(Refused, match="was not seen there before"):
        await hidden_by(history, TaskRef("1", "777"))
    assert not history.access.archived.store.hidden


@pytest.mark.parametrize("offline", [False, True])
async def test_a_hidden_task_opened_by_its_id_says_so_and_shows_none_of_its_text(server, connect, offline):
    earlier = connect(server)
    await earlier.exports.of_session("1")
    await hidden_by(earlier, TaskRef("1", "2"))
    await earlier.close()
    async with browsing(connect(server, offline=offline), "1/2") as ui:
        await ui.sees("Task 1/2 was hidden.", "第1问")
        await ui.rest()
        for key in "]]]r":
            assert "第2" not in ui.text
            await ui.press(key)
            await ui.rest()
        assert "第2" not in ui.text and "Task 1/2 was hidden." in ui.text
