"""A running task that gains twenty chunks a second."""

import re
import statistics
from collections.abc import Iterator
from functools import partial

from bench.accounts import LIVE
from bench.rig import Bench
from bench.sampling import Figure, p95, sample
from bench.scenarios import EMPTY_KEY, KEYS, Figures, empty_keys, key_latency, under_cursor
from bench.specimens import LIVE_STEPS, LIVE_TASK
from bench.table import FRAME, WITHIN_A_FRAME, Row, Target
from bench.terminal import END

_CHUNKS, _INTERVAL = 60, 0.05


def _delays(written: list[tuple[float, str]], pushed: list[float]) -> list[Figure]:
    shown: dict[int, float] = {}
    carried = ""
    for arrived, text in written:
        for number in re.findall(r"C(\d{4})", carried + text):
            shown.setdefault(int(number), arrived)
        carried = (carried + text)[-4:]
    return [Figure(arrived - pushed[number]) for number, arrived in shown.items()]


def _watch(bench: Bench) -> Figures:
    with bench.serving(LIVE) as site, site.browser(f"{LIVE_TASK}/{LIVE_TASK}") as browser:
        browser.wait_for(r"\blive\b")
        browser.prepare(END)
        site.server.ask("stream", LIVE_TASK, LIVE_STEPS + 1, _INTERVAL)
        browser.wait_for(f"C{_CHUNKS - 1:04}")
        delays = _delays(browser.written, site.server.ask("pushed"))
        yield "median", Figure(statistics.median(each.value for each in delays))
        yield "p95", p95(delays)
        above = (under_cursor(f"S{LIVE_STEPS - n:04}") for n in range(KEYS))
        yield "key", key_latency(browser, "k", above)


def rows(bench: Bench) -> Iterator[Row]:
    ours, empty = sample(bench.runs, partial(_watch, bench), partial(empty_keys, bench))
    for kind, target in (("median", Target("within two frames", 2 * FRAME)), ("p95", None)):
        yield Row(f"streaming, {kind} delay from a pushed chunk to the screen", ours[kind], target=target)
    yield Row("streaming, p95 key meanwhile", ours["key"], EMPTY_KEY, empty["key"], WITHIN_A_FRAME)
