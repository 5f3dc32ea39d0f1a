"""Full-text search, and the Failures and Stats screens, from a synced cache."""

import shutil
import sqlite3
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from bench.accounts import FAILING, LARGE, RARE_WORD, TENFOLD, USUAL, Account
from bench.environments import PROGRAMS, output_of
from bench.rig import Bench, Site
from bench.sampling import Failed, Figure, Skipped, sample
from bench.scenarios import Figures
from bench.table import WITHIN_A_FRAME, Row, faster, memory_row
from bench.terminal import CLEAR_LINE, paste
from ida_tui.store.index.schema import SHELVES

_MISS = "售销额退"  # of common characters, which is the hard kind
_WORDS = {"a common word": "销售", "one character": "额", "a rare word": RARE_WORD, "a miss": _MISS}
_SCREENS = {"Failures": ("3", r"first .*, last "), "Stats": ("4", r"经营分析师 +[\d,]+ +[\d.]+%")}


def _results(word: str) -> str:
    """A row of the list, not the search line, which begins with a slash."""
    return "No task contains this" if word == _MISS else rf"(?m)^│?[ ▌](?:  )?[^\s/][^\n]*{word}"


def _search(site: Site, account: Account) -> Figures:
    with site.server.silent(), site.browser() as browser:
        browser.wait_for(f"#{account.newest_session}")
        opening = browser.step("2", r"sessions · [\d,]+ tasks")
        for index, (kind, word) in enumerate(_WORDS.items()):
            browser.settle(0.1)
            yield kind, (figure := browser.press(paste(word), _results(word)))
            if index == 0:
                yield "open", Figure(opening.value + figure.value)
            browser.press(CLEAR_LINE, "Type any text")
        yield "memory", browser.memory


def _screen(site: Site, account: Account, key: str, expected: str) -> Figures:
    with site.server.silent(), site.browser() as browser:
        browser.wait_for(f"#{account.newest_session}")
        yield "open", browser.step(key, expected)
        yield "memory", browser.memory


def _queries(bench: Bench, way: str, file: Path) -> Figures:
    for kind, word in _WORDS.items():
        seconds, hits = output_of(bench.bin / "python", PROGRAMS / "query.py", way, file, word).split()
        if (hits == "0") != (word == _MISS):
            raise Failed(f"{hits} hits for {word}")
        yield kind, Figure(float(seconds))


def _ripgrep(file: Path) -> Figures:
    """From launch to exit. Its lines are counted, not printed."""
    if not (program := shutil.which("rg")):
        raise Skipped("ripgrep is not installed")
    for kind, word in _WORDS.items():
        began = time.monotonic()
        subprocess.run([program, "--count", "--fixed-strings", word, file], capture_output=True, check=False)
        yield kind, Figure(time.monotonic() - began)


def _copy_text(cache: Path, plain: Path, lines: Path) -> None:
    """Into a table of nothing else, which is the quickest to scan, and into a file with a task a line."""
    with closing(sqlite3.connect(plain)) as db:
        db.execute("ATTACH ? AS cache", (str(cache),))
        every = " UNION ALL ".join(f"SELECT key, folded FROM cache.texts_{n}" for n in SHELVES)
        db.execute(f"CREATE TABLE texts AS {every}")
        with lines.open("w", encoding="utf-8") as file:
            file.writelines(
                f"{text}\n" for (text,) in db.execute("SELECT replace(folded, x'0a', ' ') FROM main.texts")
            )


def _at_size(bench: Bench, account: Account) -> Iterator[Row]:
    with bench.serving(account) as site:
        [cache] = site.home.glob("cache/ida-tui/*.index.sqlite")
        plain, lines = bench.new_home() / "plain.sqlite", bench.new_home() / "lines.txt"
        _copy_text(cache, plain, lines)
        megabytes = lines.stat().st_size / 1e6
        browser, index, scan, ripgrep, *screens = sample(
            bench.runs,
            partial(_search, site, account),
            partial(_queries, bench, "index", cache),
            partial(_queries, bench, "scan", plain),
            partial(_ripgrep, lines),
            *(partial(_screen, site, account, *how) for how in _SCREENS.values()),
        )
    size, judged = f"{2 * account.sessions:,} tasks", account == LARGE
    for place, ours in (("query alone", index), ("in the browser", browser)):
        for kind in _WORDS:
            work, yardstick = f"search {size}, {kind}, {place}", f"SQL scan of {megabytes:.0f} MB"
            yield Row(work, ours[kind], yardstick, scan[kind], faster(5) if judged else None)
    for kind in _WORDS:
        yield Row(f"search {size}, {kind}, query alone", index[kind], "ripgrep", ripgrep[kind])
    yield memory_row(f"Search, {size}", browser["memory"])
    for name, ours in zip(_SCREENS, screens, strict=True):
        yardstick = "opening Search, plus a search"
        yield Row(f"open {name}, {size}", ours["open"], yardstick, browser["open"], WITHIN_A_FRAME)
        yield memory_row(f"{name}, {size}", ours["memory"])


def _many_failures(bench: Bench) -> Row:
    with bench.serving(FAILING) as failing, bench.serving(USUAL) as usual:
        ours, few = sample(
            bench.runs,
            partial(_screen, failing, FAILING, *_SCREENS["Failures"]),
            partial(_screen, usual, USUAL, *_SCREENS["Failures"]),
        )
    work = "open Failures, 5,000 failures of 200 causes"
    return Row(work, ours["open"], "the same at 600 tasks", few["open"], WITHIN_A_FRAME)


def rows(bench: Bench) -> Iterator[Row]:
    for account in [USUAL] if bench.quick else [USUAL, TENFOLD, LARGE]:
        yield from _at_size(bench, account)
    if not bench.quick:
        yield _many_failures(bench)
