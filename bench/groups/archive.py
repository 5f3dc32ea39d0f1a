"""Work on much of the archive at once, and commands against a server that takes its time."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bench.accounts import LARGE, USUAL, of_specimens
from bench.environments import PROGRAMS
from bench.groups.commands import PRELUDE
from bench.rig import Bench, Site, time_command
from bench.sampling import sample
from bench.scenarios import Figures
from bench.specimens import LONG_SESSION, long_session_tasks
from bench.table import Row, faster, within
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


def _whole_archive(bench: Bench) -> Iterator[Row]:
    account = USUAL if bench.quick else LARGE
    size, filling = f"{2 * account.sessions:,} tasks", "their first sync"
    with bench.serving(account, latency=0) as site:
        site, synced = bench.copied(site), bench.fill_time(account)
        (ours,) = sample(1, partial(_ours, site, "--offline export --all --format jsonl", "销售"))
        yield Row(f"`export --all` as JSON Lines, {size}", ours["run"], filling, synced, faster(5))
        shutil.rmtree(site.home / "cache")
        (ours,) = sample(1, partial(_ours, site, "--offline search 销售", "销售"))
        yield Row(f"rebuild the index, {size}", ours["run"], filling, synced, faster(3))


def rows(bench: Bench) -> Iterator[Row]:
    yield from _small_command(bench)
    yield from _long_session(bench)
    yield from _whole_archive(bench)
