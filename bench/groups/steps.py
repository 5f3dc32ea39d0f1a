"""Opening a cached trace, and working in its tree."""

import json
from collections.abc import Iterator
from functools import partial

from bench.accounts import of_specimens
from bench.rig import Bench, Site
from bench.sampling import sample
from bench.scenarios import Figures, end_resize_find, opened, stock_widget
from bench.specimens import FIRST, LAST, STEPS_1000, STEPS_10000, Specimen, steps
from bench.table import Row, faster, memory_row
from bench.terminal import HOME


def _review(site: Site, specimen: Specimen, *, move: bool) -> Figures:
    with opened(site, specimen, LAST) as (browser, opening):  # with no report, it opens at the last step
        yield "open", opening
        if move:
            browser.press(HOME, FIRST)
            yield "fold all", browser.step("-", r"分析 101\b")  # on screen only when folded
            yield "unfold all", browser.step("+", r"查询 12\b")
        yield from end_resize_find(browser) if move else [("memory", browser.memory)]


def rows(bench: Bench) -> Iterator[Row]:
    specimens = [STEPS_1000] if bench.quick else [STEPS_1000, STEPS_10000]
    with bench.serving(of_specimens(bench.quick)) as site:
        for specimen in specimens:
            source, largest = json.dumps(steps(specimen.size, bench.seed)), specimen == specimens[-1]
            ours, tree = sample(
                bench.runs,
                partial(_review, site, specimen, move=largest),
                partial(stock_widget, bench, "tree", source),
            )
            target = faster(2) if specimen == STEPS_10000 else None
            yield Row(f"open {specimen.words}", ours["open"], "Textual's Tree", tree["open"], target)
            for move in ("fold all", "unfold all", "End", "resize", "find") if largest else ():
                judged = faster(4) if target and move == "find" else None
                yield Row(f"{move}, {specimen.words}", ours[move], "Tree's opening", tree["open"], judged)
            yield memory_row(specimen.words, ours["memory"], "Textual's Tree", tree["memory"])
