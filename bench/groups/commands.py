"""Each command, launch to exit, on a small and a large input. The server adds no delay."""

import json
import shlex
import shutil
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from bench.accounts import LARGE, RARE_SESSION, RARE_WORD, TINY, USUAL, Account, of_specimens
from bench.rig import Bench, Site, time_command
from bench.sampling import Skipped, sample
from bench.scenarios import Figures
from bench.specimens import LAST, LONG_SESSION, REPORT_1MB, REPORT_10KB, REPORT_100KB, long_session_tasks
from bench.table import Row, within
from ida_tui.demo.example.account import FIRST_TASK
from ida_tui.demo.routes import API

PRELUDE = f"""set -eo pipefail
call() {{ path=$1; shift; curl --silent --fail -H "Authorization: Bearer $JWT_TOKEN" "$@" "$IDA_DOMAIN{API}/$path"; }}
"""
_ALL_SESSIONS = """before=
while page=$(call "signed/agent/sessionList?limit=100$before" | jq -c '.data.sessionList[]'); [ -n "$page" ]; do
  echo "$page"; before="&before=$(tail -n 1 <<< "$page" | jq -r .id)"
done"""


class Case(NamedTuple):
    command: str
    size: str
    expected: str
    by_hand: str = ""  # the same with curl and jq


def _history(session: int, size: int, selection: str) -> str:
    return f"""for offset in $(seq 0 100 {size - 1}); do
      call "a2a/sessionHistory?sessionId={session}&offset=$offset&limit={min(size, 100)}" | jq -r '{selection}'; done"""


def _tasks(session: int, size: int) -> str:
    body = f'{{"jsonrpc":"2.0","id":1,"method":"ListTasks","params":{{"contextId":"{session}","pageSize":100,"offset":\'$offset\'}}}}'
    return f"for offset in $(seq 0 100 {size - 1}); do call a2a/ --data '{body}' | jq -c '.result.tasks[] | {{id, status}}'; done"


def _account_cases(account: Account) -> Iterator[Case]:
    size = f"{account.sessions:,} sessions"
    yield Case("sessions --all --json", size, RARE_WORD, _ALL_SESSIONS)
    yield Case("sync", f"{size}, unchanged", "Fetched")
    yield Case("search 销售", size, "销售")
    yield Case("failures", size, "(?i)failed")
    yield Case("stats", size, "经营分析师")
    yield Case("doctor", size, "sessionList")


def _specimen_cases(quick: bool) -> Iterator[Case]:
    yield Case("--version", "no input", r"ida-tui \d")
    count = long_session_tasks(quick)
    for session, tasks, first in ((1, 2, 10), (LONG_SESSION, count, LONG_SESSION * 100_000 + 1)):
        yield Case(f"tasks {session}", f"{tasks:,} tasks", str(first), _tasks(session, tasks))
    reports = ".tasks[].events[].message.parts[]?.text"
    inputs = [
        *(
            (each.place, each.words, each.session, 1)
            for each in (REPORT_10KB, REPORT_100KB if quick else REPORT_1MB)
        ),
        (str(LONG_SESSION), f"{count:,} tasks", LONG_SESSION, count),
    ]
    for place, size, session, tasks in inputs:
        text = _history(session, tasks, reports)
        expected = LAST if tasks == 1 else "销售"
        if tasks == 1:  # the shapes group shows the long session
            yield Case(f"show {place}", size, expected, text)
        yield Case(f"export {place} --format md", size, expected, text)
        yield Case(f"export {place} --format html", size, expected)
        yield Case(f"export {place} --format json", size, expected, _history(session, tasks, "."))


def _ours(site: Site, case: Case) -> Figures:
    yield "run", site.command(shlex.split(case.command), case.expected)


def _by_hand(site: Site, case: Case) -> Figures:
    if not all(shutil.which(tool, path=site.variables["PATH"]) for tool in ("bash", "curl", "jq")):
        raise Skipped("curl or jq is not installed")
    yield "run", time_command(["bash", "-c", PRELUDE + case.by_hand], site.variables, case.expected)


def _measure(site: Site, case: Case, runs: int) -> Row:
    name = " ".join(word for word in case.command.split() if not word[0].isdigit())
    work, ours = f"`{name}`, {case.size}", partial(_ours, site, case)
    if not case.by_hand:
        return Row(work, sample(runs, ours)[0]["run"])
    ours, theirs = sample(runs, ours, partial(_by_hand, site, case))
    return Row(work, ours["run"], "curl | jq", theirs["run"])


def _hide(account: Account) -> Case:
    """A task can be hidden once, so ours takes the oldest and curl the newest."""
    body = json.dumps({"sessionId": account.newest_session, "taskId": FIRST_TASK + 2 * account.sessions - 2})
    by_hand = f"call a2a/sessionHistory -X DELETE --data '{body}' | jq ."
    return Case(
        f"hide {RARE_SESSION}/1 --yes --json", f"{account.sessions:,} sessions", "(?i)canceled", by_hand
    )


def rows(bench: Bench) -> Iterator[Row]:
    with bench.serving(of_specimens(bench.quick), latency=0) as site:
        site = bench.copied(site)
        for case in _specimen_cases(bench.quick):
            yield _measure(site, case, bench.runs)
    hides = list[Row]()
    for account in [TINY, USUAL if bench.quick else LARGE]:
        with bench.serving(account, latency=0) as site:
            site = bench.copied(site)
            for case in _account_cases(account):
                yield _measure(site, case, bench.runs)
            hides.append(_measure(site, _hide(account), runs=1))
    few, many = hides
    yield few
    yield many._replace(yardstick=few.work, theirs=few.ours, target=within(2))
