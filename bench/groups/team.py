"""A team's history against one user's usual 600 tasks, in the browser and in the commands."""

from collections.abc import Iterator
from functools import partial

import psutil

from bench.accounts import LARGE_TEAM, RARE_WORD, SMALL_TEAM, USUAL, Account
from bench.rig import Bench, Site
from bench.sampling import Figure, sample
from bench.scenarios import Figures
from bench.table import Row, memory_row, within
from bench.terminal import CLEAR_LINE, paste

_SCREENS = {"Failures": ("3", r"first .*, last "), "Stats": ("4", r"经营分析师 +[\d,]+ +[\d.]+%")}
_COMMANDS = {"search": ["search", "销售"], "failures": ["failures"], "stats": ["stats"]}


def _browser(site: Site) -> Figures:
    with site.server.silent(), site.browser() as browser:
        yield "launch", browser.wait_for(r"#\d+ · ")
        for name, (key, expected) in _SCREENS.items():
            yield f"open {name}", browser.step(key, expected)
        browser.step("2", r"sessions · [\d,]+ tasks")
        for kind, word in (("common", "销售"), ("rare", RARE_WORD)):
            yield f"search for a {kind} word", browser.step(paste(word), rf"(?m)^│?[ ▌]  \S[^\n]*{word}")
            browser.press(CLEAR_LINE, "Type any text")
        process = psutil.Process(browser.pid)
        yield "memory", browser.memory
        yield "threads", Figure(process.num_threads(), "threads")
        yield "open files", Figure(process.num_fds(), "files")


def _commands(site: Site) -> Figures:
    for name, arguments in _COMMANDS.items():
        yield name, site.command(arguments, r"\d", patience=3600)


def _at_size(bench: Bench, account: Account) -> Iterator[Row]:
    with bench.serving(account) as team, bench.serving(USUAL) as one:
        ours, usual, commands, usual_commands = sample(
            bench.runs,
            *(partial(scenario, site) for scenario in (_browser, _commands) for site in (team, one)),
        )
    size, yardstick = f"{len(account.team)} users, {2 * account.sessions:,} tasks", "one user, 600 tasks"
    for work in (
        "launch",
        "open Failures",
        "open Stats",
        "search for a common word",
        "search for a rare word",
    ):
        target = within(3) if work == "open Failures" else None
        yield Row(f"{work}, {size}", ours[work], yardstick, usual[work], target)
    for name in _COMMANDS:
        yield Row(f"`{name}`, {size}", commands[name], yardstick, usual_commands[name])
    yield memory_row(size, ours["memory"], yardstick, usual["memory"])
    for name in ("threads", "open files"):
        yield Row(f"{name}, {size}", ours[name], yardstick, usual[name])


def rows(bench: Bench) -> Iterator[Row]:
    for account in [SMALL_TEAM] if bench.quick else [SMALL_TEAM, LARGE_TEAM]:
        yield from _at_size(bench, account)
