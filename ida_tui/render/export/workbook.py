"""The Excel export: a sheet for each result, under its query. Text is only ever written as text."""

import io
import re
from functools import cache

from rich.cells import cell_len
from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from ida_tui.history.bundle import Bundle
from ida_tui.i18n import _
from ida_tui.model.errors import TooLarge
from ida_tui.model.results.columns import SPREADSHEET_DIGITS, holds_ids, number
from ida_tui.model.results.outputs import Result
from ida_tui.render.export.results import chosen_results, task_line
from ida_tui.render.results import size_words
from ida_tui.render.step_detail import step_title

_HEADER_ROW = 4  # below the title, the task, the query and an empty row
_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL = 1_048_576 - _HEADER_ROW - 1, 16_384, 32_767  # Excel's limits
_NOT_IN_A_NAME = re.compile(r"[\[\]:*?/\\'\ufffe-\U0010ffff]")
_LONGEST_NAME, _WIDEST_COLUMN, _SAMPLE = 31, 50, 200
_MONOSPACE = "Consolas"


def as_workbook(bundle: Bundle, step: str) -> bytes:
    results, file = chosen_results(bundle, step), io.BytesIO()
    for each in results:
        _require_fit(each.result)
    with Workbook(file, {"in_memory": True}) as book:  # or else it writes the data to temporary files
        writer = _Writer(book)
        for place, (trace, result, _name) in enumerate(results, 1):
            name = _NOT_IN_A_NAME.sub(" ", f"{place} {step_title(result.step)}")[:_LONGEST_NAME].strip()
            writer.fill(book.add_worksheet(name), result, task_line(bundle, trace))
    return file.getvalue()


def _require_fit(result: Result) -> None:
    table = result.table
    longest = max(max(map(len, cells), default=0) for cells in (table.columns, *table.cells))
    if table.height > _MOST_ROWS or len(table.columns) > _MOST_COLUMNS or longest > _LONGEST_CELL:
        raise TooLarge(
            _(
                "The result of step {id} has more rows, more columns or a longer cell than Excel holds.",
                id=result.name,
            ),
            _("Save it as CSV."),
        )


def _number_format(cell: str) -> str:
    """As the cell was written: its places, its separators and its percent sign."""
    if "e" in cell.lower():
        return "General"
    places = min(len(cell.rstrip("%").partition(".")[2]), SPREADSHEET_DIGITS)
    return ("#,##0" if "," in cell else "0") + ("." + "0" * places) * bool(places) + "%" * cell.endswith("%")


class _Writer:
    def __init__(self, book: Workbook) -> None:
        self._style = cache(lambda **properties: book.add_format(properties))

    def fill(self, sheet: Worksheet, result: Result, task: str) -> None:
        table, code = result.table, result.output.code
        self._text(sheet, 0, 0, f"{step_title(result.step)} · {size_words(table)}", bold=True, font_size=13)
        self._text(sheet, 1, 0, f"{task} · {_('Step {id}', id=result.step.id)}", font_color="#646D7C")
        for column, start in enumerate(range(0, len(code), _LONGEST_CELL)):
            self._text(
                sheet, 2, column, code[start : start + _LONGEST_CELL], font_name=_MONOSPACE, valign="top"
            )
        sheet.set_row(2, 16)  # a query of many lines would push the rows out of sight
        for column, name in enumerate(table.columns):
            self._text(sheet, _HEADER_ROW, column, name, bold=True, bg_color="#E8ECF3", bottom=1)
            cells, are_ids = table.cells[column], holds_ids(table, column)
            for row, cell in enumerate(cells, _HEADER_ROW + 1):
                value = None if are_ids else number(cell)
                if value is not None and (value.adjusted() < SPREADSHEET_DIGITS or "e" in cell.lower()):
                    sheet.write_number(
                        row, column, float(value), self._style(num_format=_number_format(cell))
                    )
                elif cell:
                    self._text(sheet, row, column, cell, num_format="@")
            widest = max(map(cell_len, [f"{name}  ", *cells[:_SAMPLE], max(cells, key=len, default="")]))
            sheet.set_column(column, column, min(widest, _WIDEST_COLUMN) + 2)
        sheet.freeze_panes(_HEADER_ROW + 1, 0)
        sheet.autofilter(_HEADER_ROW, 0, _HEADER_ROW + table.height, len(table.columns) - 1)

    def _text(self, sheet: Worksheet, row: int, column: int, text: str, **look: object) -> None:
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own XML
            sheet.write_rich_string(row, column, text[0], text[1], text[2:], self._style(**look))
        else:
            sheet.write_string(row, column, text, self._style(**look))
