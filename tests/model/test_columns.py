from decimal import Decimal

import pytest

from ida_tui.model.results.columns import filtered_rows, number, numbers, sorted_rows, summary
from ida_tui.model.results.tables import Table


def column(*cells, name="x"):
    return Table([name], [list(cells)], 0, 0)


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("-1,234.50", "-1234.50"),
        ("0.5", "0.5"),
        ("12.5%", "0.125"),
        ("1e3", "1000"),
        ("2832629.8676199913",) * 2,
        ("9" * 15,) * 2,
    ],
)
def test_numbers(cell, value):
    assert number(cell) == Decimal(value)


@pytest.mark.parametrize("cell", ["007", "1" * 16, "1,2", "nan", "inf", "1_000", "=1+1", "2024-01", "１", ""])
def test_ids_and_text_are_no_numbers(cell):
    assert number(cell) is None


def test_one_id_keeps_its_whole_column_text():
    assert numbers(column("1", "null"), 0) == [1, None]
    assert numbers(column("100", "007"), 0) is numbers(column("1", name="user_id"), 0) is None


@pytest.mark.parametrize(
    "cells",
    [
        ["-2", "9", "10", ""],
        ["9007199254740992.1", "9007199254740992.2", "null"],
        ["5%", "1", "1,000", "-"],
        ["a2", "A10", "b", ""],
    ],
)
def test_sorting_leaves_blanks_last(cells):
    table, order = column(*cells), list(range(len(cells)))
    assert sorted_rows(table, 0, order[::-1]) == order
    assert sorted_rows(table, 0, order, descending=True) == [*order[-2::-1], order[-1]]


@pytest.mark.parametrize(
    ("wanted", "at", "rows"),
    [
        ("华东 ａ", None, [0]),
        (">9", 1, [0]),
        ("<= 9.0", 1, [1]),
        ("!=9", 1, [0, 2]),
        ("=华东", 0, [1]),
        ("", None, [0, 1, 2]),
    ],
)
def test_filtering(wanted, at, rows):
    table = Table(["k", "n"], [["华东A", "华东", "西南"], ["10", "9", ""]], 0, 0)
    assert filtered_rows(table, wanted, at) == rows


def test_a_summary_is_exact():
    table = column("0.1", "0.1", "", "100000000000000000000000000000.1", "5")
    whole = summary(table, 0, range(4))
    assert (whole.filled, whole.blanks, whole.distinct[0]) == (3, 1, ("0.1", 2))
    assert (whole.total, whole.least) == (Decimal("100000000000000000000000000000.3"), Decimal("0.1"))
    assert summary(table, 0, [0, 4]).mean == Decimal("2.55")
    assert summary(column("a"), 0, [0]).total is None
