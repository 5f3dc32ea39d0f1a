"""Shapes that nothing was tuned for, each beside an ordinary report."""

from collections.abc import Iterator
from functools import partial

from bench.accounts import of_specimens
from bench.rig import Bench, Site
from bench.sampling import sample
from bench.scenarios import WIDER, Figures, find, read_report, under_cursor
from bench.specimens import (
    FIRST,
    LAST,
    LONG_SESSION,
    PARKED,
    REPORT_1MB,
    REPORT_100KB,
    long_session_tasks,
    odd_shapes,
)
from bench.table import Row, memory_row
from bench.terminal import END, ENTER, HOME


def _long_session(site: Site) -> Figures:
    with site.server.silent(), site.browser() as browser:
        browser.wait_for(PARKED)
        yield "open", browser.step("j", under_cursor(LAST))
        browser.prepare(ENTER)
        browser.step(HOME, under_cursor(FIRST))
        yield "End", browser.step(END, under_cursor(LAST))
        yield "resize", browser.resize(WIDER, LAST)
        yield "find", find(browser)
        yield "memory", browser.memory


def _show(site: Site, place: str) -> Figures:
    yield "show", site.command(["show", place], LAST)


def rows(bench: Bench) -> Iterator[Row]:
    ordinary = REPORT_100KB if bench.quick else REPORT_1MB
    with bench.serving(of_specimens(bench.quick)) as site:
        shapes = {
            each.words: (partial(read_report, site, each), each.place)
            for each in (ordinary, *odd_shapes(bench.quick))
        }
        long_session = f"a session of {long_session_tasks(bench.quick):,} tasks"
        shapes[long_session] = partial(_long_session, site), str(LONG_SESSION)
        browsed = sample(bench.runs, *(browse for browse, _place in shapes.values()))
        shown = sample(bench.runs, *(partial(_show, site, place) for _browse, place in shapes.values()))
    yardstick = f"ours, {ordinary.words}"
    for words, ours, printed in [*zip(shapes, browsed, shown, strict=True)][1:]:
        for move in ("open", "End", "resize", "find"):
            yield Row(f"{move}, {words}", ours[move], yardstick, browsed[0][move])
        yield Row(f"show, {words}", printed["show"], yardstick, shown[0]["show"])
        yield memory_row(words, ours["memory"], yardstick, browsed[0]["memory"])
