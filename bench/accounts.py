"""The accounts that the server can play, and how each one's cache is filled."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from bench import specimens
from bench.server import LATENCY
from ida_tui.demo import TEAM, History, example_history, session, task
from ida_tui.demo.example.account import FIRST_SESSION
from ida_tui.demo.example.study import DAY_MS

RARE_WORD = "鲲鹏"
RARE_SESSION = FIRST_SESSION - 1  # older than every other
SYNCED, LISTED = ("sync",), ("sessions", "--all", "--json")


class Account(NamedTuple):
    name: str
    make: Callable[[int, int], History]  # from the seed and the time in milliseconds
    sessions: int = 0
    fill: tuple[str, ...] = SYNCED
    port: int = 0  # a cache belongs to an address, so one that is kept needs a fixed port
    revision: str = ""
    team: tuple[str, ...] = ()  # who share its sessions
    fill_latency: float = 0  # the usual one where its first sync is a yardstick

    @property
    def newest_session(self) -> int:
        return RARE_SESSION + self.sessions - 1


def _example(sessions: int, seed: int, now_ms: int) -> History:
    history = example_history(sessions - 1, 2 * sessions - 1, seed, now_ms / 1000, live=False)
    rare = task(1, report=f"{RARE_WORD}项目的销售额持平。", created_ms=now_ms - 100 * DAY_MS)
    history.add_session(session(RARE_SESSION, f"{RARE_WORD}项目", [rare]))
    return history


def _at_rest(sessions: int, seed: int, now_ms: int) -> History:
    """A task that still runs has to be asked about at every sync, so there is none."""
    history = _example(sessions, seed, now_ms)
    for each in history.tasks:
        if each.state in ("working", "input_required"):
            each.state = "canceled"
    return history


def _with_practice(sessions: int, seed: int, now_ms: int) -> History:
    history = _example(sessions - 1, seed, now_ms)
    history.add_session(specimens.practice_session(RARE_SESSION + sessions - 1, now_ms))
    return history


def _failing(sessions: int, seed: int, now_ms: int) -> History:
    """Every task fails, for one of 200 causes."""
    history = _example(sessions, seed, now_ms)
    for n, each in enumerate(history.tasks):
        reason = f"Code: {100 + n % 200}. DB::Exception: Unknown identifier `column_{n % 7}`"
        each.state, each.read = "failed", task(each.id, state="failed", reason=reason).read
    return history


def _sized(
    name: str, make: Callable[[int, int, int], History], sessions: int, fill: tuple[str, ...], port: int = 0
) -> Account:
    return Account(name, partial(make, sessions), sessions, fill, port)


TINY = _sized("tiny", _example, 100, SYNCED, 23401)
USUAL = _sized("usual", _example, 300, SYNCED, 23402)._replace(fill_latency=LATENCY)
TENFOLD = _sized("tenfold", _example, 3000, SYNCED, 23403)
LARGE = _sized("large", _example, 10_000, SYNCED, 23404)._replace(fill_latency=LATENCY)
FAILING = _sized("failing", _failing, 2500, SYNCED, 23419)
HUGE = _sized("huge", _example, 100_000, LISTED, 23405)
PRACTICE = _sized("practice", _with_practice, 300, SYNCED, 23406)._replace(revision=specimens.REVISION)
SMALL_TEAM = USUAL._replace(name="small-team", port=23421, team=TEAM)
LARGE_TEAM = LARGE._replace(
    name="large-team", port=23422, team=tuple(f"user{n:02}" for n in range(40)), fill_latency=0
)
UNSYNCED = _sized("unsynced", _with_practice, 10_000, ())
LIVE = Account("live", specimens.live_history, fill=())


def at_rest(sessions: int) -> Account:
    return _sized("at-rest", _at_rest, sessions, ())


def of_specimens(quick: bool) -> Account:
    name, port = ("small-specimens", 23407) if quick else ("specimens", 23408)
    return Account(name, partial(specimens.history, quick), port=port, revision=specimens.REVISION)
