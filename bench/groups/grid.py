"""A large result in the grid, beside VisiData on the same rows; and the commands that take data away."""

import csv
import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random

from bench.accounts import Account
from bench.environments import PROGRAMS, install_peer, private_variables
from bench.rig import Bench, Site
from bench.sampling import sample
from bench.scenarios import Figures
from bench.specimens import FIRST, LAST, PARKED
from bench.table import Row, faster
from bench.terminal import Terminal
from ida_tui.demo import History, asset, session, step, task

_VISIDATA = "3.4"
_HEADER = ["store", *(f"m{number}" for number in range(1, 20))]
_MARKDOWN, _RECORDS, _CHECKED, _CHECKED_SMALL = range(1, 5)  # sessions


def _rows(count: int) -> list[list[object]]:
    """The row that a descending sort brings to the top starts far out of sight."""
    random = Random(0)
    rows = [[f"门店{n}", *(round(random.uniform(1, 1e6), 2) for _ in _HEADER[1:])] for n in range(count)]
    rows[0][0], rows[-2][:2] = FIRST, (LAST, 2e6)
    return rows


def _markdown(rows: list[list[object]]) -> str:
    return "\n".join(f"|{'|'.join(map(str, row))}|" for row in (_HEADER, ["--"] * len(_HEADER), *rows))


def _history(count: int, _seed: int, now_ms: int) -> History:
    """A report with no figure leaves the reading of its result to the grid."""
    rows, few = _rows(count), _rows(10)
    records = json.dumps([dict(zip(_HEADER, row, strict=True)) for row in rows], ensure_ascii=False)
    claims = "\n".join([PARKED, *(f"- {row[0]} 的 m1 为 {row[1]} 元。" for row in few)])
    cases = [(_markdown(rows), PARKED), (records, PARKED)]
    sessions = []
    for id, (result, report) in enumerate([*cases, (_markdown(rows), claims), (_markdown(few), claims)], 1):
        query = step(
            1, 0, "sql_sandbox", "查询", assets=[asset("execute_sql", content="SELECT 1", result=result)]
        )
        sessions.append(session(id, tasks=[task(id, report=report, events=[query], created_ms=now_ms)]))
    return History(sessions)


def _ours(site: Site, id: int) -> Figures:
    with site.browser(f"{id}/{id}") as browser:
        browser.wait_for(PARKED)
        browser.settle(1)
        yield "open", browser.step("D", FIRST)
        browser.settle(0.3)
        yield "sort", browser.press(">", LAST)


def _visidata(bench: Bench, file: Path) -> Figures:
    command = [install_peer("visidata", _VISIDATA) / "vd", "--motd-url=", file]
    guard = {"PYTHONPATH": str(PROGRAMS / "guard"), "NETWORK_LOG": str(bench.scratch / "network.log")}
    with Terminal(command, private_variables(bench.scratch) | guard) as app:
        yield "open", app.wait_for(FIRST)
        app.settle(0.5)
        app.prepare("l", "%")  # the second column, as numbers
        yield "sort", app.press("]", LAST)


def _command(site: Site, arguments: str, expected: str) -> Figures:
    yield "run", site.command(arguments.split(), expected)


def rows(bench: Bench) -> Iterator[Row]:
    count, file = 1000 if bench.quick else 10_000, bench.scratch / "result.csv"
    with file.open("w", encoding="utf-8", newline="") as opened:
        csv.writer(opened).writerows([_HEADER, *_rows(count)])
    size, name = f"{count:,} rows by 20", f"VisiData {_VISIDATA}"
    with bench.serving(Account("grid", partial(_history, count), fill=()), latency=0) as site:
        *ours, theirs = sample(
            bench.runs,
            *(partial(_ours, site, id) for id in (_MARKDOWN, _RECORDS, _CHECKED)),
            partial(_visidata, bench, file),
        )
        for form, each in zip(("Markdown", "JSON records", "already read by the check"), ours, strict=True):
            yield Row(f"open {size}, {form}", each["open"], f"{name}, from launch", theirs["open"], faster(4))
        yield Row(f"sort {size}", ours[0]["sort"], name, theirs["sort"], faster(2))
        for words, id in (("10 rows", _CHECKED_SMALL), (size, _CHECKED)):
            for command, expected in (
                ("check", "found"),
                ("export --format csv", LAST),
                ("export --format sql", "SELECT"),
                ("export --report-only", "<h1>"),
                ("export --force -o data.xlsx", ""),
            ):
                [run] = sample(bench.runs, partial(_command, site, f"{command} {id}/{id}", expected))
                yield Row(f"`{command}`, {words}", run["run"])
