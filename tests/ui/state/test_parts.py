"""The signal, the jobs and the list, each alone."""

import asyncio
from contextvars import ContextVar

from ida_tui.ui.state.changes import Change, CursorMoved, Scrolled, Signal, Updated
from ida_tui.ui.state.item_list import ItemList
from ida_tui.ui.state.jobs import Jobs


async def finish(jobs):
    while jobs.running:
        await asyncio.wait(jobs.running)


def listed(items, page=3):
    rows = ItemList(lambda item: item)
    rows.resize(page)
    rows.set_items(items)
    return rows


def test_a_listener_hears_its_kind_until_it_leaves():
    signal, scrolls, everything = Signal(), [], []
    signal.on(Scrolled, scrolls.append)
    signal.on(Change, everything.append)
    signal.send(updated := Updated())
    signal.off(everything.append)
    signal.send(scrolled := Scrolled())
    assert (scrolls, everything) == ([scrolled], [updated])


def test_the_cursor_keeps_its_item_and_its_line_as_items_arrive():
    rows, heard = listed("defgh"), []
    rows.move_to(3)
    rows.changed.on(CursorMoved, heard.append)
    rows.set_items("abcdefgh")
    assert (rows.current, rows.cursor - rows.top, heard) == ("g", 2, [])


def test_scrolling_takes_the_cursor_along():
    rows = listed("abcdefgh")
    rows.scroll_by(100)
    assert (rows.current, rows.on_screen) == ("f", range(5, 8))


def test_a_dropped_item_loses_its_mark_and_leaves_the_cursor_on_another():
    rows = listed("abc")
    for _ in "abc":
        rows.toggle_mark()
    rows.drop("c")
    assert (list(rows.marked), rows.current) == (["a", "b"], "b")


async def test_a_named_job_replaces_only_its_owners_last():
    done, jobs = [], Jobs(print)

    async def job(label):
        done.append(label)

    jobs.start(job("first"), "read")
    jobs.branch().start(job("another owner's"), "read")
    jobs.start(job("second"), "read")
    await finish(jobs)
    assert done == ["another owner's", "second"]


async def test_a_failure_is_reported_and_a_job_inherits_nothing_from_the_one_that_started_it():
    failures, background = [], ContextVar("background", default=False)
    jobs = Jobs(failures.append)

    async def inner():
        raise ValueError(background.get())

    async def outer():
        background.set(True)
        jobs.branch().start(inner())

    jobs.start(outer())
    await finish(jobs)
    assert [error.args for error in failures] == [(False,)]


async def test_slow_work_is_finished_and_then_repeated_once_for_all_that_asked_meanwhile():
    done, started, go_on, jobs = [], asyncio.Event(), asyncio.Event(), Jobs(print)

    async def work(version):
        started.set()
        await go_on.wait()
        done.append(version)

    jobs.keep_up("tab", "task", lambda: work(1))
    await started.wait()
    jobs.keep_up("tab", "task", lambda: work(2))
    jobs.keep_up("tab", "task", lambda: work(3))
    go_on.set()
    await finish(jobs)
    assert done == [1, 3]
