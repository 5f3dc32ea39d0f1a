import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ida_tui.model.results.tables import pieces, tables_in


def only(text, **options):
    (table,) = tables_in(text, **options)
    return table


def test_a_markdown_table_loses_its_index_and_keeps_its_cells_as_written():
    text = (
        "Result[by_city]61 rows in total:\n||city|amount|\n|--|--|--|\n|0|*a*_b_|1.50|\n|1|x\\|y|007|\nDone."
    )
    table = only(text)
    assert (table.columns, table.rows) == (["city", "amount"], [["*a*_b_", "1.50"], ["x|y", "007"]])
    assert (table.truncated, table.total, table.empty) == (True, 61, False)
    assert pieces(text, [table]) == ["Result[by_city]61 rows in total:", table, "Done."]


@pytest.mark.parametrize(
    ("text", "columns", "rows"),
    [
        ("| | n |\n|:--|--:|\n| 2019 | 1 |", ["", "n"], [["2019", "1"]]),
        ("a | b\n--|--\n1 | 2\n\nafter", ["a", "b"], [["1", "2"]]),
        ("|a|b|\n|--|--|\n|-|-|\n|||", ["a", "b"], [["-", "-"], ["", ""]]),
        ("|a|b|\n|--|--|\n|x|1|\n|y|z|2|", ["a", "b"], [["x", "1"], ["y|z", "2"]]),
        ("|a|b|\n|--|--|\n|two\nlines|1|", ["a", "b"], [["two\nlines", "1"]]),
        (
            '[{"a": 1.10, "b": null}, {"a": 1e3, "c": [2.0]}]',
            ["a", "b", "c"],
            [["1.10", "null", ""], ["1e3", "", "[2.0]"]],
        ),
        ('{"data": [{"id": 12345678901234567890}]}', ["id"], [["12345678901234567890"]]),
        ('{"a": 1}\n{"a": 2}', ["a"], [["1"], ["2"]]),
        (
            "       city  net sales\n0  New York       1.50\n1        上海      -2.00",
            ["city", "net sales"],
            [["New York", "1.50"], ["上海", "-2.00"]],
        ),
        ("      gmv\ncity     \na     1.0", ["city", "gmv"], [["a", "1.0"]]),
    ],
)
def test_shapes(text, columns, rows):
    table = only(text)
    assert (table.columns, table.rows, table.truncated) == (columns, rows, False)


@pytest.mark.parametrize(
    "text",
    [
        "|a|b|\n|--|--|\n|x|1|\n|y|23",
        "|a|b|\n|--|--|\n|x|1|\n|y|",
        "|a|b|\n|--|--|\n|x|1|...Query done",
        "|a|b|\n|--|--|\n|x|1|\n|...|...|",
        "共 1,200 行，前 1 行如下：\n\n|a|b|\n|--|--|\n|x|1|",
        "前1行：\n|a|b|\n|--|--|\n|x|1|",
        '[{"a": "x", "b": 1}, {"a": "y", "b": 2',
        "      a    b\n0     x    1\n..  ...  ...\n\n[90 rows x 2 columns]",
    ],
)
def test_a_part_of_a_longer_table_says_so_and_holds_no_half_row(text):
    table = only(text)
    assert (table.rows, table.truncated) == ([["x", "1"]], True)


def test_the_service_may_say_that_it_cut_the_text():
    first, last = tables_in("|a|\n|--|\n|1|\n\n|b|\n|--|\n|2|", truncated=True)
    assert (first.truncated, last.truncated) == (False, True)


@pytest.mark.parametrize("text", ["||a|\n|--|--|", "[]", "Empty DataFrame\nColumns: [a]\nIndex: []"])
def test_empty(text):
    assert only(text).empty


@pytest.mark.parametrize(
    "text", ["a | b", "Title\n---\ntext", "0.1    5\n0.5    7", '{"a": 1}', "  x = 1\nprint(x)"]
)
def test_other_text_is_no_table(text):
    assert tables_in(text) == []


def test_an_escape_in_json_brings_in_no_control_character():
    (cell,) = only('[{"a": "\\u001b[31mred\\ud800"}]').rows[0]
    assert "red" in cell and cell.isprintable()


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(
        st.sampled_from(
            ["|", "|a|b|\n", "|--|--|\n", "\n", "  ", "1", "...", "\\", '[{"a":1}', "]", "   a\n0  1\n"]
        )
    )
)
def test_any_text_gives_even_rows_and_tables_in_order(parts):
    text, reached = "".join(parts), 0
    for table in tables_in(text):
        assert reached <= table.start < table.end <= len(text)
        assert all(len(row) == len(table.columns) for row in table.rows)
        reached = table.end


@pytest.mark.parametrize("layout", [{}, {"indent": 2}, {"separators": (",", ":")}])
def test_a_long_list_of_records_reads_as_its_parts_do(layout):
    odd = [None, True, "", 'a"b', "x, y}", [1, "2"], {"k": 1.5}, -1e-7, "华东", "\x1b"]
    records = [{"名": f"店{n}", "v": odd[n % 10]} | ({"late": n} if n == 250 else {}) for n in range(300)]
    (table,) = tables_in(json.dumps(records, ensure_ascii=False, **layout))
    parts = [tables_in(json.dumps([each], ensure_ascii=False))[0].rows[0] for each in records]
    assert table.columns == ["名", "v", "late"]
    assert table.rows == [[*row, ""][:3] for row in parts]


@pytest.mark.parametrize("gap", ["", " "])
@pytest.mark.parametrize("odd", ["x", "a\\|b", "a|b", "two\nlines", "\u3000华东", "", "..."])
def test_a_long_markdown_table_reads_as_its_rows_do(gap, odd):
    head = "|k|n|\n|--|--|\n"
    lines = [f"|{gap}{odd if n == 1500 else f'店{n}'}{gap}|{n}|" for n in range(3000)]
    table = only(head + "\n".join(lines) + "\nDone.")
    assert table.rows == [only(head + line).row(0) for line in lines]
    assert (table.truncated, table.end) == (False, len(head + "\n".join(lines)))
