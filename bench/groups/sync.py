"""A first sync at 50 ms a request, and one that finds nothing changed."""

import time
from collections.abc import Iterator
from contextlib import closing
from http.client import HTTPConnection

from bench.accounts import USUAL, at_rest
from bench.rig import Bench, Site
from bench.sampling import Failed, Figure, sample
from bench.scenarios import Figures
from bench.table import Row, Target, faster
from ida_tui.demo import Request


def _sync_twice(site: Site, calls: list[Request]) -> Figures:
    """Leaves the first sync's calls in `calls`."""
    site.server.ask("traffic")
    yield "first", site.command(["sync"], r"Fetched [1-9]")
    calls[:], most = site.server.ask("traffic")
    yield "in flight", Figure(most, "calls")
    yield "unchanged", site.command(["sync"], "Fetched 0 ")
    again = [request.call for request in site.server.ask("traffic")[0]]
    yield "list calls", Figure(again.count("sessionList"), "calls")
    yield "other calls", Figure(len(again) - again.count("sessionList"), "calls")


def _replay(site: Site, calls: list[Request]) -> Figures:
    if not calls:
        raise Failed("no sync to repeat")
    began = time.monotonic()
    with closing(HTTPConnection(site.server.url.removeprefix("http://"))) as connection:
        for call in calls:
            connection.request(call.method, call.target, call.body or None, call.headers)
            connection.getresponse().read()
    yield "first", Figure(time.monotonic() - began)


def rows(bench: Bench) -> Iterator[Row]:
    account, calls = at_rest(60 if bench.quick else USUAL.sessions), list[Request]()
    with bench.serving(account) as site:
        ours, serial = sample(
            bench.runs, lambda: _sync_twice(bench.emptied(site), calls), lambda: _replay(site, calls)
        )
    work, one_by_one = f"first sync, {account.sessions} sessions", f"its {len(calls)} calls in turn"
    yield Row(work, ours["first"], one_by_one, serial["first"], faster(6))
    yield Row("first sync, most in flight", ours["in flight"], target=Target("at most 8", 8))
    yield Row("unchanged sync", ours["unchanged"])
    yield Row("unchanged sync, list calls", ours["list calls"])
    yield Row("unchanged sync, other calls", ours["other calls"], target=Target("none", 0))
