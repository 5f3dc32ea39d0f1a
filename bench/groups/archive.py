"""Work on much of the archive at once, and commands against a server that takes its time."""

import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil

from bench.accounts import LARGE, USUAL, Account, of_specimens
from bench.environments import PROGRAMS
from bench.groups.commands import PRELUDE
from bench.rig import Bench, Site, time_command
from bench.sampling import Failed, Figure, sample
from bench.scenarios import EMPTY_KEY, KEYS, Figures, empty_keys, key_latency
from bench.specimens import LONG_SESSION, long_session_tasks
from bench.table import WITHIN_A_FRAME, Row, faster, memory_row, within
from ida_tui.demo.routes import API

_SLOW_SERVER = 0.15


def _ours(site: Site, command: str, expected: str) -> Figures:
    yield "run", site.command(command.split(), expected, patience=900)


def _other(site: Site, command: list[str | Path], expected: str) -> Figures:
    yield "run", time_command(command, site.variables, expected)


def _small_command(bench: Bench) -> Iterator[Row]:
    with bench.serving(of_specimens(bench.quick)) as site:
        bare: list[str | Path] = [bench.bin / "python", PROGRAMS / "bare.py", API, "1"]
        ours, theirs = sample(5, partial(_ours, site, "tasks 1", "10"), partial(_other, site, bare, "10"))
    yield Row("`tasks`, 50 ms a request", ours["run"], "httpx and pydantic", theirs["run"], within(1.1))


def _long_session(bench: Bench) -> Iterator[Row]:
    count = long_session_tasks(bench.quick)
    pages = f"""for offset in $(seq 0 100 {count - 1}); do
      call "a2a/sessionHistory?sessionId={LONG_SESSION}&offset=$offset&limit=100"; done"""

    def fetch(site: Site, command: str) -> Figures:
        yield from _ours(bench.emptied(site), command, "销售")

    commands = {"show": f"show {LONG_SESSION}", "export": f"export {LONG_SESSION} --format md"}
    with bench.serving(of_specimens(bench.quick), latency=_SLOW_SERVER) as site:
        curl, *ours = sample(
            bench.runs,
            partial(_other, site, ["bash", "-c", PRELUDE + pages], "tasks"),
            *(partial(fetch, site, command) for command in commands.values()),
        )
    for name, each in zip(commands, ours, strict=True):
        work = f"`{name}`, {count:,} tasks not yet archived, 150 ms a request"
        yield Row(work, each["run"], "curl, its pages in turn", curl["run"], faster(2))


def _export_peak(site: Site) -> Figures:
    command = [site.program, "--offline", "export", "--all", "--format", "jsonl"]
    process = subprocess.Popen(
        command, env=site.variables, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    peak = 0
    with suppress(psutil.Error):
        while process.poll() is None:
            peak = max(peak, psutil.Process(process.pid).memory_info().rss)
            time.sleep(0.05)
    if process.wait():
        raise Failed(f"exit {process.returncode}")
    yield "memory", Figure(peak / 2**20, "MB")


def _browse_rebuild(site: Site, account: Account) -> Figures:
    with site.server.silent(), site.browser() as browser:
        yield "launch", browser.wait_for(f"#{account.newest_session}")
        browser.wait_for("indexing")
        below = (f"#{account.newest_session - n}" for n in range(1, KEYS + 1))
        yield "key", key_latency(browser, "j", below)


def _whole_archive(bench: Bench) -> Iterator[Row]:
    account = USUAL if bench.quick else LARGE
    size, filling = f"{2 * account.sessions:,} tasks", "their first sync"
    with bench.serving(account, latency=0) as site:
        site, synced = bench.copied(site), bench.fill_time(account)
        (ours,) = sample(1, partial(_ours, site, "--offline export --all --format jsonl", "销售"))
        yield Row(f"`export --all` as JSON Lines, {size}", ours["run"], filling, synced, faster(5))
        yield memory_row(
            f"`export --all` at its peak, {size}", sample(1, partial(_export_peak, site))[0]["memory"]
        )
        shutil.rmtree(site.home / "cache")
        browsing, empty = sample(1, partial(_browse_rebuild, site, account), partial(empty_keys, bench))
        yield Row(f"launch with no index, {size}", browsing["launch"])
        yield Row("p95 key while it is rebuilt", browsing["key"], EMPTY_KEY, empty["key"], WITHIN_A_FRAME)
        shutil.rmtree(site.home / "cache")
        (ours,) = sample(1, partial(_ours, site, "--offline search 销售", "销售"))
        yield Row(f"rebuild the index, {size}", ours["run"], filling, synced, faster(3))


def rows(bench: Bench) -> Iterator[Row]:
    yield from _small_command(bench)
    yield from _long_session(bench)
    yield from _whole_archive(bench)
