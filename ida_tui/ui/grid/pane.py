"""One result under its fixed header, with the facts of the column under the cursor."""

from collections.abc import Sequence
from functools import partial

from rich.cells import cell_len
from textual import events
from textual.app import ComposeResult

from ida_tui.i18n import _
from ida_tui.model.results.columns import BLANKS
from ida_tui.render import charts
from ida_tui.render.results import amount, is_percent, size_words, summary_words
from ida_tui.render.step_detail import step_title
from ida_tui.render.tsv import tsv_line
from ida_tui.ui.dialogs.picker import Choice, Picker
from ida_tui.ui.grid.columns import PADDING, Columns, flat
from ida_tui.ui.spans import Row, Span, dotted, padded, width_of, wrapped
from ida_tui.ui.state.changes import CursorMoved
from ida_tui.ui.state.grid import GridState
from ida_tui.ui.state.subject import Clip
from ida_tui.ui.widgets.lines import Lines
from ida_tui.ui.widgets.pane import ListPane
from ida_tui.ui.widgets.search_box import SearchBox
from ida_tui.ui.widgets.virtual_list import VirtualList

_LIST_EDGES = 2  # the cursor's mark and the scroll bar


class GridPane(ListPane):
    box: SearchBox

    def __init__(self, grid: GridState, note: Span | None = None) -> None:
        """The `note` stands over the result that it opens on."""
        super().__init__(
            VirtualList(grid.rows, self._draw_row, lambda: None, self._empty), loader=grid, id="grid"
        )
        self.grid, self._note = grid, note
        self.box = SearchBox(_("words, or for this column >100, <=5%, =text"), grid.filter, grid.rows)
        self.box.display = False
        self._columns = Columns(grid.table)
        self._head, self._foot = Lines(self._draw_head), Lines(self._draw_foot, classes="foot")
        self._chart = Lines(self._draw_line_chart, classes="foot")
        grid.rows.changed.on(CursorMoved, self._moved)
        self._relabel()

    def compose(self) -> ComposeResult:
        yield from (self._head, self.view, self._chart, self._foot, self.box)

    def redraw(self) -> None:
        if self._columns.table is not self.grid.table:
            self._columns = Columns(self.grid.table)
        self.view.redraw()
        self._head.redraw()
        self._chart.redraw()
        self._relabel()

    def _moved(self, _change: CursorMoved) -> None:
        self.view.redraw()  # the cursor's cell is drawn with its row
        self._relabel()

    def _relabel(self) -> None:
        grid, title, place = self.grid, _("Results"), ""
        if grid.results and grid.result:
            count = f"{grid.index + 1}/{len(grid.results)}" if len(grid.results) > 1 else ""
            title = dotted(f"{title} {count}".strip(), step_title(grid.result.step), size_words(grid.table))
            row = f"{grid.rows.cursor + 1:,}/{len(grid.rows.items):,}" if grid.rows.items else ""
            place = dotted(_("column {n}/{total}", n=grid.column + 1, total=len(grid.table.columns)), row)
        self.label(title, place)
        self._foot.redraw()

    def _empty(self) -> Span:
        if self.grid.results is None:
            return Span("")
        if not self.grid.results:
            return Span(_("No step of this task returned a table."), "muted")
        return Span(
            _("Nothing matches.") if self.grid.table.height else _("This result has no rows."), "muted"
        )

    # The rows

    def _gutter(self) -> int:
        return len(str(self.grid.table.height))

    def _shown(self, width: int) -> list[int]:
        if self.grid.chart == "bar":
            return sorted({0, self.grid.column})
        return self._columns.in_view(self.grid.column, width - self._gutter())

    def _draw_head(self, width: int) -> list[Row]:
        grid, view, shown = self.grid, self.grid.view, self._shown(width - _LIST_EDGES)
        if not shown:
            return []
        spans = [Span(" " * self._gutter() + ("‹" if shown[-1] >= len(shown) else " "), "accent")]
        for column in shown:
            arrow = "↑↓"[view.descending] if view.sorted_by == column else ""
            name = self._columns.cell(column, arrow + grid.table.columns[column])
            style = "tab" if column == grid.column else "header"
            spans.append(Span(name, style, partial(self._head_clicked, column)))
        more = "›" if shown[-1] + 1 < len(grid.table.columns) and grid.chart != "bar" else " "
        note = wrapped(self._note.text, width - 2, self._note.style, most=3) if self._note else []
        return [*(Row([Span(" "), *row.left]) for row in note), Row([*spans, Span(more, "accent")])]

    def _draw_row(self, row: int, width: int) -> Sequence[Row]:
        grid, spans = self.grid, [padded(str(row + 1), self._gutter(), "muted", right=True)]
        for column in self._shown(width):
            cell = grid.table.cells[column][row]
            style = "muted" if cell in BLANKS else ""
            if column == grid.column:
                style = "bold selected" if row == grid.rows.current else "column"
            spans.append(Span(self._columns.cell(column, cell), style))
        facts = grid.facts if grid.chart == "bar" else None
        if facts and facts.values and (value := facts.values[row]) is not None:
            least, greatest = float(facts.summary.least or 0), float(facts.summary.greatest or 0)
            bar = charts.bar(float(value), least, greatest, width - width_of(spans) - 1)
            spans.append(Span(f" {bar}", "warning" if value < 0 else "accent"))
        return [Row(spans)]

    def _head_clicked(self, column: int) -> None:
        self.grid.go_to_column(column)
        self.grid.sort(descending=self.grid.view.sorted_by == column)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self.view:
            edge = self.view.region.x + 1 + self._gutter()
            for column in self._shown(self.view.size.width - _LIST_EDGES):
                edge += self._columns.look(column).width + PADDING
                if event.screen_x < edge:
                    self.grid.go_to_column(column)
                    return

    # Below the rows

    def _draw_line_chart(self, width: int) -> list[Row]:
        grid, facts, height = self.grid, self.grid.facts, max(3, self.size.height // 3)
        if grid.chart != "line":
            return []
        if not (facts and facts.values) or facts.summary.least is None or facts.summary.greatest is None:
            return [Row(())] * (height + 2)
        rows, percent = facts.rows, is_percent(facts.summary)
        top, bottom = (amount(it, percent=percent) for it in (facts.summary.greatest, facts.summary.least))
        axis, labels = max(len(top), len(bottom)), [top, *[""] * (height - 2), bottom]
        values = [None if (value := facts.values[row]) is None else float(value) for row in rows]
        drawn = zip(labels, charts.line(values, max(1, width - axis - 2), height), strict=True)
        first, last = (flat(grid.table.cells[0][row])[: width // 5] for row in (rows[0], rows[-1]))
        return [
            Row([Span("─" * width, "border")]),
            *(Row([Span(f"{label:>{axis}} │", "muted"), Span(dots, "accent")]) for label, dots in drawn),
            Row([Span(" " * (axis + 2) + first, "muted")], [Span(last, "muted")]),
        ]

    def _draw_foot(self, width: int) -> list[Row]:
        """Of one height, so that the rows do not jump. A fact that does not fit goes below, and is never cut."""
        grid, table = self.grid, self.grid.table
        if not table.columns:
            return []
        cell = flat(self._cell())
        is_cut = cell_len(cell) > self._columns.look(grid.column).width
        name = Span(f"{flat(table.columns[grid.column])[:40]} ", "bold")
        lines: list[list[Span]] = [[], []]
        for fact, value in summary_words(grid.facts.summary, partial=table.truncated) if grid.facts else ():
            spans = [Span(f"{fact} ", "muted"), Span(f"{value}  ")]
            lines[bool(lines[1]) or width_of([*lines[0], *spans]) > width + 2] += spans
        if is_cut and not lines[1]:
            lines[1] = [Span(cell)]
        elif grid.chart and grid.facts and not grid.facts.values:
            lines[1] = [Span(_("Only a column of numbers can be charted."), "warning")]
        scope = [Span(f"{_('filtered')} ", "warning")] if grid.view.wanted.strip() else []
        if table.truncated:
            scope.append(Span(f"{_('Partial: the result was cut short.')} ", "warning"))
        if grid.facts and grid.facts.left_out:
            scope.append(Span(f"{_('without the row “{label}”', label=grid.facts.left_out)} ", "muted"))
        title = [Span("─ ", "border"), name, *scope]
        rows = [
            Row([*spans[:-1], spans[-1]._replace(text=spans[-1].text.rstrip())] if spans else ())
            for spans in lines
        ]
        return [Row([*title, Span("─" * (width - width_of(title)), "border")]), *rows]

    # Commands

    def _cell(self) -> str:
        row = self.grid.rows.current
        return "" if row is None else self.grid.table.cells[self.grid.column][row]

    def has_result(self) -> bool:
        return self.grid.result is not None

    def has_several(self) -> bool:
        return len(self.grid.results or ()) > 1

    def move_across(self, columns: int) -> None:
        self.grid.go_to_column(self.grid.column + columns)

    def show_result(self, index: int) -> None:
        self._note = None
        self.escape()
        self.grid.show(index)

    def next_result(self, step: int) -> None:
        self.show_result(self.grid.index + step)

    def pick_result(self) -> None:
        choices = [
            Choice(
                step_title(result.step),
                partial(self.show_result, index),
                detail=flat(", ".join(result.table.columns)),
                note=size_words(result.table),
            )
            for index, result in enumerate(self.grid.results or ())
        ]
        self.app.push_screen(Picker(_("Results"), choices, cursor=self.grid.index))

    def pick_value(self) -> None:
        """The column's distinct values, the commonest first. Choosing one keeps its rows."""

        def keep(value: str) -> None:
            self.box.display = True
            self.box.set_text(f"={flat(value)[:100]}")
            self.grid.filter(self.box.value, exact=value)

        distinct = self.grid.facts.summary.distinct if self.grid.facts else []
        choices = [Choice(flat(value), partial(keep, value), note=f"{count:,}") for value, count in distinct]
        title = _("Values of {column}", column=flat(self.grid.table.columns[self.grid.column]))
        self.app.push_screen(Picker(title, choices, _("This column is blank.")))

    def clips(self) -> list[Clip]:
        grid, table = self.grid, self.grid.table
        if grid.result is None:
            return []

        def tsv(rows: Sequence[int]) -> str:
            return "\n".join(map(tsv_line, [table.columns, *map(table.row, rows)]))

        output, row = grid.result.output, grid.rows.items[grid.rows.cursor : grid.rows.cursor + 1]
        clips = [
            Clip(_("cell"), self._cell),
            Clip(_("row as TSV"), partial(tsv, row)),
            Clip(_("table as TSV"), partial(tsv, grid.rows.items)),
        ]
        return [*clips, Clip(output.language.upper(), lambda: output.code)] if output.code else clips
