"""Scenarios that several groups share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from random import Random

from bench.rig import Bench, Site
from bench.sampling import Figure, p95
from bench.specimens import FIRST, FOUND, LAST, NEEDLE, PARKED, Specimen
from bench.terminal import COLUMNS, END, ENTER, HOME, Terminal, paste

Figures = Iterator[tuple[str, Figure]]
KEYS = 20
WIDER = COLUMNS + 20
EMPTY_APP, EMPTY_KEY = "empty Textual app", "p95 key in the empty app"


def empty_launch(bench: Bench) -> Figures:
    with bench.yardstick() as app:
        yield "launch", app.wait_for("READY")
        app.settle(0.1)
        yield "memory", app.memory


def empty_keys(bench: Bench) -> Figures:
    with bench.yardstick() as app:
        app.wait_for("READY")
        app.settle(0.1)
        yield "key", key_latency(app, "j", (f"K{n:04}" for n in range(1, KEYS + 1)))


def key_latency(terminal: Terminal, key: str, expected: Iterable[str]) -> Figure:
    """At about ten keys a second, unevenly, so that they do not fall in step with the frames."""
    random, figures = Random(0), []
    for each in expected:
        figures.append(terminal.press(key, each))
        terminal.watch(max(0.02, random.uniform(0.07, 0.13) - figures[-1].value))
    return p95(figures)


def under_cursor(text: str) -> str:
    return f"▌[^│\n]*{text}"


def stock_widget(bench: Bench, widget: str, source: str) -> Figures:
    file = bench.scratch / "source"
    file.write_text(source, encoding="utf-8")
    with bench.yardstick(widget, file) as app:
        app.wait_for("READY")
        app.settle(0.1)
        yield "open", app.press("o", FIRST)
        yield "memory", app.memory


@contextmanager
def opened(site: Site, specimen: Specimen, expected: str = FIRST) -> Iterator[tuple[Terminal, Figure]]:
    """The browser with the focus on the specimen, and how long that took to show from the cache."""
    with site.server.silent(), site.browser(str(specimen.session)) as browser:
        browser.wait_for(PARKED)
        opening = browser.step("k", expected)
        browser.prepare(ENTER)
        yield browser, opening


def find(browser: Terminal) -> Figure:
    browser.prepare("/")
    return browser.press(paste(NEEDLE), FOUND)


def end_resize_find(browser: Terminal) -> Figures:
    """In a focused pane, from its top."""
    yield "End", browser.step(END, LAST)
    yield "resize", browser.resize(WIDER, LAST)
    browser.step(HOME, FIRST)
    yield "find", find(browser)
    browser.settle(0.1)
    yield "memory", browser.memory


def read_report(site: Site, specimen: Specimen, *, move: bool = True) -> Figures:
    with opened(site, specimen) as (browser, opening):
        yield "open", opening
        yield from end_resize_find(browser) if move else [("memory", browser.memory)]
