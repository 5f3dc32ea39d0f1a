"""A task's results as a grid: which one shows, its order and filter, and the column under the cursor."""

import asyncio
import threading
from collections.abc import Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Literal, NamedTuple

from ida_tui.model.results import columns
from ida_tui.model.results.outputs import Result, results_of
from ida_tui.model.results.tables import Table
from ida_tui.model.traces.trace import Trace
from ida_tui.ui.state.app_state import AppState
from ida_tui.ui.state.item_list import ItemList
from ida_tui.ui.state.loader import Loader

if TYPE_CHECKING:
    from ida_tui.model.results.verdicts import Source

Chart = Literal["", "bar", "line"]
_NEXT_CHART: dict[Chart, Chart] = {"": "bar", "bar": "line", "line": ""}
_HEAD_START_SECONDS = 0.05


class View(NamedTuple):
    """Which rows show, and in what order."""

    wanted: str = ""
    wanted_column: int = 0  # that a comparison is about
    exact: str | None = None  # one of the column's values, which `wanted` only stands for
    sorted_by: int | None = None
    descending: bool = False

    def rows(self, table: Table) -> Sequence[int]:
        rows: Sequence[int] = range(table.height)
        if self.exact is not None:
            rows = [row for row in rows if table.cells[self.wanted_column][row] == self.exact]
        elif self.wanted.strip():
            rows = columns.filtered_rows(table, self.wanted, self.wanted_column)
        if self.sorted_by is None:
            return rows
        return columns.sorted_rows(table, self.sorted_by, rows, descending=self.descending)


class ColumnFacts(NamedTuple):
    rows: list[int]  # those that show, less any that sum up others
    left_out: str  # the label of such a row
    summary: columns.Summary
    values: list[Decimal | None] | None  # for each row of the table; None unless it is a column of numbers


class GridState(Loader):
    def __init__(
        self, state: AppState, trace: Trace, step_key: str = "", cell: "Source | None" = None
    ) -> None:
        super().__init__(state)
        self.trace, self._step_key, self._cell = trace, step_key, cell
        self.results: list[Result] | None = None  # until they are read
        self.index = self.column = 0
        self.rows = ItemList[int](lambda row: row)  # indexes into the table's rows
        self.view = View()
        self.chart: Chart = ""
        self.facts: ColumnFacts | None = None  # until they are worked out

    @property
    def result(self) -> Result | None:
        return self.results[self.index] if self.results else None

    @property
    def table(self) -> Table:
        return self.result.table if self.result else Table([], [], 0, 0)

    def read(self) -> None:
        """Before the screen is made. It holds that up for a moment, since drawing it empty first takes longer."""
        found, done = list[Result](), threading.Event()

        def work() -> None:
            found.extend(results_of(self.trace))
            done.set()

        async def show_later() -> None:
            await reading
            self._show_first(found)

        reading = asyncio.get_running_loop().run_in_executor(None, work)
        if done.wait(_HEAD_START_SECONDS):
            self._show_first(found)
        else:
            self.jobs.start(show_later(), "results")

    def load(self) -> None:
        """`read` has begun it."""

    def refresh(self) -> None:
        """The results of a trace do not change."""

    def _show_first(self, results: list[Result]) -> None:
        cell = self._cell
        if cell and cell.table is not None:
            table = cell.output.tables[cell.table]
            if all(result.table != table or result.step.key != self._step_key for result in results):
                results = [*results, Result(cell.output, table, cell.output.step.id)]  # one in a source
            self.results = results
            places = (n for n, it in enumerate(results) if (it.step.key, it.table) == (self._step_key, table))
            self.show(next(places), cell.row or 0, cell.column or 0)
            return
        self.results = results
        here = self.trace.step_index.get(self._step_key, 0)
        self.show(next((n for n, it in enumerate(results) if self.trace.step_index[it.step.key] >= here), -1))

    def show(self, index: int, row: int = 0, column: int | None = None) -> None:
        """With no `column`, the cursor starts on the first that holds a number."""
        self.jobs.cancel("rows")
        self.index, self.view, self.chart = index % len(self.results or [None]), View(), ""
        table = self.table
        cells = zip(table.columns, table.row(0), strict=True) if table.height else ()
        amounts = (
            at
            for at, (name, cell) in enumerate(cells)
            if at < 3 and columns.number(cell) is not None and not columns.names_an_id(name)
        )
        self.column = next(amounts, 0) if column is None else column
        self.rows.set_items(range(table.height), cursor=row)
        self._sum_up()

    def go_to_column(self, column: int) -> None:
        if 0 <= column < len(self.table.columns) and column != self.column:
            self.column = column
            self._sum_up()

    def sort(self, *, descending: bool) -> None:
        """The same again gives back the result's own order."""
        again = (self.view.sorted_by, self.view.descending) == (self.column, descending)
        self._arrange(self.view._replace(sorted_by=None if again else self.column, descending=descending))

    def filter(self, wanted: str, exact: str | None = None) -> None:
        if wanted != self.view.wanted or exact is not None:
            self._arrange(self.view._replace(wanted=wanted, wanted_column=self.column, exact=exact))

    def next_chart(self) -> None:
        self.chart = _NEXT_CHART[self.chart]
        self.updated()

    def _arrange(self, view: View) -> None:
        async def arrange() -> None:
            self.rows.set_items(await asyncio.to_thread(view.rows, self.table), cursor=0)
            self._sum_up()

        self.view = view
        self.jobs.start(arrange(), "rows")

    def _sum_up(self) -> None:
        table, column, rows = self.table, self.column, self.rows.items

        def work() -> ColumnFacts:
            totals, values = columns.total_rows(table), columns.numbers(table, column)
            counted = [row for row in rows if row not in totals] if values else list(rows)
            left_out = next(iter(totals.values())) if len(counted) < len(rows) else ""
            if values:
                values = [None if row in totals else value for row, value in enumerate(values)]
            return ColumnFacts(counted, left_out, columns.summary(table, column, counted), values)

        async def sum_up() -> None:
            await self.state.painted()
            self.facts = await asyncio.to_thread(work)
            self.updated()

        self.facts = None
        self.updated()
        if table.columns:
            self.jobs.start(sum_up(), "facts")
