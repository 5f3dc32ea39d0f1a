"""Cursor keys in each pane, idle and during a sync, and typing in the session search."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from bench.accounts import LARGE, PRACTICE, RARE_WORD, UNSYNCED, USUAL, Account
from bench.rig import Bench, Site
from bench.sampling import sample
from bench.scenarios import EMPTY_KEY, KEYS, Figures, empty_keys, key_latency, under_cursor
from bench.specimens import PRACTICE_TASKS
from bench.table import WITHIN_A_FRAME, Row, Target
from bench.terminal import CLEAR_LINE, ENTER, Terminal, paste

_PANES = ("tasks", "report", "steps", "sessions")
# What is typed, what the matching names hold, and more rows of them than the unfiltered list shows.
_SEARCHES = [
    ("销", "销", 12),
    ("退", "退", 12),
    ("留", "留", 12),
    (RARE_WORD[0], RARE_WORD, 1),
    ("tuikuan", "退款", 12),
]


def _each_pane(browser: Terminal, account: Account) -> Figures:
    def numbered(pattern: str, first: int, direction: int = 1) -> list[str]:
        return [pattern.format(first + n * direction) for n in range(KEYS)]

    def go(keys: str) -> None:
        browser.send(keys)
        browser.watch(0.5)

    go(ENTER)
    yield "tasks", key_latency(browser, "k", numbered(under_cursor("T{:04}"), PRACTICE_TASKS - 1, -1))
    go(ENTER)
    go("]")
    yield "steps", key_latency(browser, "j", numbered(under_cursor("S{:04}"), 2))
    browser.press("[", "L0030")
    browser.watch(0.5)
    lowest = max(map(int, re.findall(r"L(\d{4})", browser.text)))
    yield "report", key_latency(browser, "j", numbered("L{:04}", lowest + 1))
    go("\t")
    yield "sessions", key_latency(browser, "j", numbered("#{}", account.newest_session - 1, -1))


def _idle(site: Site) -> Figures:
    with site.browser() as browser:
        browser.wait_for("L0001")
        browser.settle()
        yield from _each_pane(browser, PRACTICE)


def _syncing(bench: Bench) -> Figures:
    with bench.serving(UNSYNCED) as site, site.browser() as browser:
        browser.wait_for("L0001")
        browser.step("S", "syncing")
        browser.watch(2.5)  # until the questions are cached: a row is told by its question
        for pane, figure in _each_pane(browser, UNSYNCED):
            browser.press("", r"syncing [▰▱]")  # it must have lasted
            yield pane, figure


def _lists(word: str, count: int) -> Callable[[str], bool]:
    def matching_rows(text: str) -> bool:
        return len(re.findall(rf"(?m)^│?[ ▌]\S [^│\n]*{word}", text)) >= count

    return matching_rows


def _search(site: Site, account: Account) -> Figures:
    with site.server.silent(), site.browser() as browser:
        browser.wait_for(f"#{account.newest_session}")
        browser.prepare("/")
        for typed, word, count in _SEARCHES:
            yield typed, browser.step(paste(typed), _lists(word, count))
            browser.prepare(CLEAR_LINE)


def rows(bench: Bench) -> Iterator[Row]:
    with bench.serving(PRACTICE) as site:
        idle, empty, syncing = sample(
            bench.runs, partial(_idle, site), partial(empty_keys, bench), partial(_syncing, bench)
        )
    for state, ours in (("idle", idle), ("during a sync", syncing)):
        for pane in _PANES:
            yield Row(f"p95 key in {pane}, {state}", ours[pane], EMPTY_KEY, empty["key"], WITHIN_A_FRAME)
    account = USUAL if bench.quick else LARGE
    with bench.serving(account) as site:
        [ours] = sample(bench.runs, partial(_search, site, account))
    for typed, _word, _count in _SEARCHES:
        work = f"search keystroke “{typed}”, {account.sessions:,} sessions"
        yield Row(work, ours[typed], EMPTY_KEY, empty["key"], Target("50 ms", 0.05))
