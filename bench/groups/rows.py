"""Long session lists. A row costs nothing if a long list is as quick as a short one."""

import json
from collections.abc import Iterator
from functools import partial

from bench.accounts import HUGE, LARGE, RARE_SESSION, RARE_WORD, TINY, USUAL, Account
from bench.rig import Bench, Site
from bench.sampling import sample
from bench.scenarios import KEYS, Figures, key_latency, stock_widget, under_cursor
from bench.specimens import FIRST
from bench.table import WITHIN_A_FRAME, Row, memory_row
from bench.terminal import END


def _travel(site: Site, account: Account) -> Figures:
    with site.server.silent(), site.browser() as browser:
        browser.wait_for(f"#{account.newest_session}")
        yield "End", browser.step(END, under_cursor(RARE_WORD))
        browser.settle()
        yield "p95 key", key_latency(browser, "k", (f"#{RARE_SESSION + n}" for n in range(1, KEYS + 1)))
        yield "memory", browser.memory


def _table_rows(count: int) -> str:
    return json.dumps([("✓", f"{FIRST} 电商平台销售情况 {n}", "周报", f"{n % 90}d") for n in range(count)])


def rows(bench: Bench) -> Iterator[Row]:
    with bench.serving(TINY) as site:
        [short] = sample(bench.runs, partial(_travel, site, TINY))
    for account in [USUAL] if bench.quick else [LARGE, HUGE]:
        with bench.serving(account) as site:
            ours, table = sample(
                bench.runs,
                partial(_travel, site, account),
                partial(stock_widget, bench, "table", _table_rows(account.sessions)),
            )
        size = f"{account.sessions:,} sessions"
        yield Row(f"End, {size}", ours["End"], "DataTable's opening", table["open"])
        for move in ("End", "p95 key"):
            target = WITHIN_A_FRAME._replace(words="no cost per row: within a frame")
            yield Row(f"{move}, {size}", ours[move], "ours, 100 sessions", short[move], target)
        yield memory_row(f"the end of {size}", ours["memory"], "DataTable", table["memory"])
