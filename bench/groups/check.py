"""The check of a report's figures, beside parsing its trace. Both are CPU time in this process."""

import time
from collections.abc import Iterator
from functools import partial
from random import Random

from bench.figures import task_json, trace_of
from bench.rig import Bench
from bench.sampling import Failed, Figure, sample
from bench.scenarios import Figures
from bench.table import Row, within
from ida_tui.model.results.check import check


def _task(rows: int) -> bytes:
    """50 results and 500 figures: 350 quoted, 100 worked out and 50 wrong."""
    random, results, lines = Random(0), [], []
    for number in range(50):
        table = [
            (
                f"门店{number}-{row}",
                *(round(random.uniform(1e4, 1e7), 2) for _ in "ab"),
                random.randrange(90_000),
                round(random.random(), 4),
            )
            for row in range(rows)
        ]
        body = "\n".join(f"|{row}|{'|'.join(map(str, cells))}|" for row, cells in enumerate(table))
        results.append(f"||store|gmv|before|orders|rate|\n|--|--|--|--|--|--|\n{body}")
        for place, (store, gmv, before, _orders, rate) in enumerate(random.sample(table, 5)):
            more = f"环比变化 {gmv / before - 1:.1%}" if place % 2 else f"转化率 {rate:.1%}"
            lines.append(f"- {store} 销售额 {gmv / 1e4 * (1 if place else 1.1):.1f} 万元，{more}。")
    return task_json("各门店表现如何？", results, "\n".join(lines))


def _measure(document: bytes) -> Figures:
    started = time.process_time()
    trace = trace_of(document)
    for step in trace.steps:
        _ = step.prose
    parsed = time.process_time()
    findings = check(trace)
    checked = time.process_time()
    if len(findings) != 500:
        raise Failed(f"{len(findings)} figures were checked, not 500")
    yield "parse", Figure(parsed - started)
    yield "check", Figure(checked - parsed)


def rows(bench: Bench) -> Iterator[Row]:
    size = 100 if bench.quick else 1000
    usual, large = sample(bench.runs, *(partial(_measure, _task(each)) for each in (size, 10 * size)))
    work = f"check 500 figures against 50 results of {size:,} rows"
    yield Row(work, usual["check"], "parsing that trace", usual["parse"], within(10))
    yield Row("the same with ten times the rows", large["check"], work, usual["check"], within(12))
