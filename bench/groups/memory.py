"""Resident memory at rest and over many task switches. The other groups give it at their own sizes."""

from collections.abc import Iterator
from functools import partial

from bench.accounts import LARGE, TENFOLD, USUAL, Account, of_specimens
from bench.rig import Bench, Site
from bench.sampling import sample
from bench.scenarios import EMPTY_APP, Figures, empty_launch
from bench.specimens import LAST, LONG_SESSION, long_session_tasks
from bench.table import Row, Target, memory_row


def _at_rest(site: Site, account: Account) -> Figures:
    with site.browser() as browser:
        browser.wait_for(f"#{account.newest_session}")
        browser.settle()
        yield "memory", browser.memory


def _switch(site: Site, tasks: int, switches: int) -> Figures:
    """Each switch is to a task not seen before, and waits until the viewer names it."""
    latest = LONG_SESSION * 100_000 + tasks
    with site.browser(str(LONG_SESSION)) as browser:
        browser.wait_for(LAST)
        browser.settle()
        for done in range(1, switches + 1):
            browser.press("k", f"{LONG_SESSION}/{latest - done}")
            if done in (switches // 2, switches):
                browser.settle()
                yield str(done), browser.memory


def rows(bench: Bench) -> Iterator[Row]:
    [empty] = sample(1, partial(empty_launch, bench))
    for account in [USUAL] if bench.quick else [USUAL, TENFOLD, LARGE]:
        with bench.serving(account) as site:
            [ours] = sample(1, partial(_at_rest, site, account))
        yield memory_row(
            f"at rest, {account.sessions:,} sessions", ours["memory"], EMPTY_APP, empty["memory"]
        )
    tasks = long_session_tasks(bench.quick)
    switches = tasks // 2
    with bench.serving(of_specimens(bench.quick)) as site:
        [ours] = sample(1, partial(_switch, bench.copied(site), tasks, switches))
    work, early = f"after {switches:,} task switches", switches // 2
    yield memory_row(work, ours[str(switches)], EMPTY_APP, empty["memory"])
    flat = Target("flat: within 5%", lambda theirs: theirs * 1.05)
    yield Row(f"memory, {work}", ours[str(switches)], f"ours, after {early}", ours[str(early)], flat)
