"""What each step returned, with its tables."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ida_tui.model.results.tables import Table, tables_in
from ida_tui.model.text.patterns import lazy_pattern
from ida_tui.model.traces.steps import THINKING, Step
from ida_tui.model.traces.trace import Trace

_NO_ROWS = lazy_pattern(
    r"(?<![\d,.])0 ?(?:rows?\b|records?\b|行|条)|\bno (?:rows|data|results?|records)\b|\bempty (?:set|result)"
    r"|结果为空|数据为空|(?:无|没有|未查询?到|未找到|未返回)(?:任何|相关|匹配的?)?(?:数据|结果|记录)",
    re.IGNORECASE,
)
_NULLS = frozenset({"", "null", "none", "nan", "\\n", "<na>"})


@dataclass(eq=False)
class Output:
    step: Step
    asset: int | None  # an index into the step's assets; None for the step's own text
    text: str
    language: str = ""  # of `code`
    code: str = ""
    cut: bool = False  # by the service

    @cached_property
    def tables(self) -> list[Table]:
        return tables_in(self.text, truncated=self.cut)

    @property
    def results(self) -> list[Table]:
        """A table in a source that the agent looked up is no result."""
        is_source = self.asset is not None and self.step.contents.assets[self.asset].is_source
        return [] if is_source else self.tables

    @property
    def truncated(self) -> bool:
        return self.cut or any(table.truncated for table in self.tables)

    @property
    def failed(self) -> bool:
        """An error is the step's, so a query that gave a table is not blamed for it."""
        return bool(self.language) and not self.tables and self.step.error is not None

    @property
    def empty(self) -> bool:
        """A query that ran and gave no rows, or the one row of nulls that a sum of no rows gives.

        No text at all may only mean that the service did not send the result.
        """
        if self.language != "sql" or self.failed:
            return False
        if not self.tables:
            return _NO_ROWS.search(self.text) is not None
        first = self.tables[0]
        return first.empty or (first.height == 1 and _NULLS.issuperset(map(str.lower, first.row(0))))


class Result(NamedTuple):
    """A table that a step returned."""

    output: Output
    table: Table
    name: str  # the step's id, and from its second table on `:2`, `:3`

    @property
    def step(self) -> Step:
        return self.output.step


_READ: WeakKeyDictionary[Trace, list[Output]] = WeakKeyDictionary()


def outputs_of(trace: Trace) -> list[Output]:
    """In tree order. They are kept with the trace, so a result is parsed once, when it is first needed."""
    if trace not in _READ:
        _READ[trace] = [output for step in trace.steps for output in step_outputs(step)]
    return _READ[trace]


def results_of(trace: Trace) -> list[Result]:
    """In tree order."""
    results, counts = [], Counter[str]()
    for output in outputs_of(trace):
        for table in (table for table in output.results if table.columns):
            id = output.step.id
            counts[id] += 1
            results.append(Result(output, table, id if counts[id] == 1 else f"{id}:{counts[id]}"))
    return results


def step_outputs(step: Step) -> list[Output]:
    """A thought is no output: that it repeats a figure is no evidence for the figure."""
    outputs = [
        Output(step, index, asset.result, asset.language, asset.code, asset.truncated)
        if asset.language
        else Output(step, index, f"{asset.result}\n{asset.code}".strip(), cut=asset.truncated)
        for index, asset in enumerate(step.contents.assets)
    ]
    if step.type != THINKING and step.prose:
        outputs.append(Output(step, None, step.prose))
    return outputs


def dead_ends(trace: Trace) -> list[Output]:
    """The queries that failed or came back empty, and after which no query gave data."""
    ends: list[Output] = []
    for query in sorted(outputs_of(trace), key=lambda output: output.step.arrival):
        if query.language == "sql":
            ends = [*ends, query] if query.failed or query.empty else []
    return ends
