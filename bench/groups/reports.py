"""Opening a cached report, and moving in it."""

from collections.abc import Iterator
from functools import partial

from bench.accounts import of_specimens
from bench.rig import Bench
from bench.sampling import sample
from bench.scenarios import read_report, stock_widget
from bench.specimens import REPORT_1MB, REPORT_10KB, REPORT_100KB, report
from bench.table import Row, faster, memory_row

_NAMES = {"markdown": "Textual's Markdown", "rich": "Rich's Markdown"}
_FULL = {
    REPORT_10KB: {"markdown": None, "rich": None},
    REPORT_100KB: {"markdown": faster(100), "rich": faster(15)},
    REPORT_1MB: {"rich": faster(100)},
}
_QUICK = {REPORT_10KB: _FULL[REPORT_10KB], REPORT_100KB: {"rich": faster(15)}}


def rows(bench: Bench) -> Iterator[Row]:
    plan = _QUICK if bench.quick else _FULL
    with bench.serving(of_specimens(bench.quick)) as site:
        for specimen, targets in plan.items():
            source, largest = report(specimen.size, bench.seed), specimen == [*plan][-1]
            ours, *others = sample(
                bench.runs,
                partial(read_report, site, specimen, move=largest),
                *(partial(stock_widget, bench, widget, source) for widget in targets),
            )
            for (widget, target), theirs in zip(targets.items(), others, strict=True):
                yield Row(f"open a {specimen.words}", ours["open"], _NAMES[widget], theirs["open"], target)
            rich, target = others[-1], None if bench.quick else faster(30)
            for move in ("End", "resize", "find") if largest else ():
                yield Row(f"{move}, {specimen.words}", ours[move], "Rich's opening", rich["open"], target)
            yield memory_row(specimen.words, ours["memory"], _NAMES["rich"], rich["memory"])
