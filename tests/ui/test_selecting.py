"""Select sessions or search hits, and act on them all."""

import pytest

from ida_tui.demo import session, task
from ida_tui.model.task import TaskRef
from tests.history.doing import hidden_by
from tests.ui.driver import browsing


@pytest.fixture
def server(serve):
    sizes = {1: 2, 2: 25, 3: 0, 4: 2, 5: 1}
    return serve(
        [
            session(
                n, f"会话{n}", [task(100 * n + k, f"问{n}-{k}", report=f"答{n}-{k}") for k in range(size)]
            )
            for n, size in sizes.items()
        ],
        hidden_still_listed=True,
    )


def hidden(server):
    return sorted(int(call.params["taskId"]) for call in server.calls("hide"))


async def select(ui, keys):
    await ui.sees("会话1", "会话5")
    await ui.press("home", *keys)


async def test_exactly_the_counted_tasks_of_the_selected_sessions_are_hidden(server, connect):
    history = connect(server)
    await hidden_by(history, TaskRef("4", "401"))
    async with browsing(history, size=(80, 24)) as ui:
        await select(ui, "jvvv")
        await ui.sees("3 selected", "x hide")
        await ui.press("x")
        await ui.sees("Hide 26 tasks in 2 sessions?", "25 tasks · #2 会话2", "cannot be undone")
        server.history.add_task(4, task(499, "后来的"))
        await ui.press("y")
        await ui.sees("26 of 26 done, 26 hidden")
        await ui.press("escape")
        await ui.loses("selected")
    assert hidden(server) == [*range(200, 225), 400, 401]


async def test_keys_typed_while_the_tasks_are_counted_confirm_nothing(server, connect):
    async with browsing(connect(server)) as ui:
        await select(ui, "vv")
        slow = server.hold("sessionHistory")
        await ui.press("x", "y")
        await ui.sees("0 of 2 sessions read")
        slow.release()
        await ui.sees("Hide 3 tasks in 2 sessions?")
        await ui.press("enter")
        await ui.rest()
        await ui.sees("2 selected")
    assert hidden(server) == []


async def test_a_session_that_cannot_be_read_is_named_and_not_counted(server, connect):
    server.fail("sessionHistory", 403, times=1000, when=lambda params: str(params["sessionId"]) == "4")
    async with browsing(connect(server)) as ui:
        await select(ui, "vvx")
        await ui.sees("Hide 1 task in 1 session?", "1 session could not be read in full", "#4")
        await ui.press("y")
        await ui.sees("is hidden")
    assert hidden(server) == [500]


@pytest.mark.parametrize("leaving", [["escape"], ["/", "会", "enter"]])
async def test_escape_or_another_search_drops_the_selection(server, connect, leaving):
    async with browsing(connect(server)) as ui:
        await select(ui, "vv")
        await ui.sees("2 selected")
        await ui.press(*leaving, "x", "y")
        await ui.rest()
        assert "selected" not in ui.text
    assert hidden(server) == []


async def test_read_only_counts_nothing(server, connect):
    async with browsing(connect(server, read_only=True)) as ui:
        await select(ui, "vvxy")
        await ui.sees("--read-only is on")
    assert hidden(server) == []


async def test_search_hits_are_selected_across_sessions(server, connect):
    async with browsing(connect(server)) as ui:
        await ui.press("2", *"-0")
        await ui.sees("all 5 sessions", "4 tasks")
        await ui.press("enter", "home", "v", "j", "v")
        await ui.sees("2 selected")
        marked = sorted(int(ref.task_id) for ref in ui.screen.tasks.marked)
        await ui.press("x")
        await ui.sees("Hide 2 tasks?")
        await ui.press("y")
        await ui.sees("2 of 2 done, 2 hidden")
    assert hidden(server) == marked


async def test_selected_sessions_are_saved_a_file_each_and_overwritten_only_when_asked(
    server, connect, tmp_path
):
    folder = tmp_path / "new"
    async with browsing(connect(server)) as ui:
        await select(ui, "vvvjvs")
        await ui.sees("4 selected sessions")
        await ui.press(*str(folder), "enter")
        await ui.sees("Saved 5 tasks to")
        first = folder / "ida-1-会话1.md"
        assert sorted(path.name[:5] for path in folder.iterdir()) == ["ida-1", "ida-4", "ida-5"]
        assert "答1-1" in first.read_text("utf-8")
        first.write_text("mine")
        await ui.press("s", *str(folder), "enter")
        await ui.sees("Overwrite 3 files?")
        assert first.read_text() == "mine"
        await ui.press("y")
        await ui.sees("Saved 5 tasks to")
        assert "答1-1" in first.read_text("utf-8")


async def test_several_sessions_share_a_file_only_in_a_format_that_can(server, connect, tmp_path):
    server.fail("sessionHistory", 403, times=1000, when=lambda params: str(params["sessionId"]) == "2")
    async with browsing(connect(server)) as ui:
        await select(ui, "vvvvs")
        await ui.press(*str(tmp_path / "a.json"), "enter")
        await ui.sees("a file holds one session")
        await ui.press("l", "enter")
        await ui.sees("Saved 3 tasks to", "1 session could not be read. #2")
    assert len((tmp_path / "a.jsonl").read_text("utf-8").splitlines()) == 3


async def test_only_the_selected_tasks_are_saved(server, connect, tmp_path):
    async with browsing(connect(server), "2") as ui:
        await ui.sees("答2-24")
        await ui.press("home", "v", "j", "v", "s")
        await ui.sees("2 selected tasks")
        await ui.press(*str(tmp_path / "a.md"), "enter")
        await ui.sees("Saved")
    saved = (tmp_path / "a.md").read_text("utf-8")
    assert "答2-0" in saved and "答2-2" in saved and saved.count("答2-") == 2
