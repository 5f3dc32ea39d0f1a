"""Results, queries and reports, taken away."""

import csv
import io
import sqlite3
import zipfile
from xml.etree import ElementTree

import pytest

from ida_tui.demo import asset, message, step
from ida_tui.history.bundle import Bundle
from ida_tui.model.errors import NothingToExport, TooLarge, UsageError
from ida_tui.model.session import Session
from ida_tui.render.export.formats import FORMATS, Wishes
from ida_tui.render.export.json_lines import trace_json
from tests.model.building import trace

ROWS = [
    ["名称", "code2", "card", "user_id", "gmv", "rate"],
    ["=1+1", "007", "1234567890123456", "42", "1,200.50", "12.5%"],
    ["<r>&</r>", "12", "5", "43", "未知", "-3%"],
    ['{=A1} "华,东"', "13", "6", "44", "12345678901234567.89", ""],
]
TABLE = "\n".join(f"|{'|'.join(row)}|" for row in [ROWS[0], ["--"] * 6, *ROWS[1:]])


def sql(id, query="SELECT 1", result=TABLE, name="查询", **fields):
    return step(
        id, 0, "sql_sandbox", name, assets=[asset("execute_sql", content=query, result=result)], **fields
    )


def written(format, *events, **wishes):
    return FORMATS[format].write(Bundle(Session("1"), [trace(*events)]), Wishes(**wishes))


def sheets_of(content):
    """Each sheet's cells by reference: text as text, and numbers as floats."""
    book = zipfile.ZipFile(io.BytesIO(content))
    strings = ["".join(each.itertext()) for each in ElementTree.fromstring(book.read("xl/sharedStrings.xml"))]
    listed = ElementTree.fromstring(book.read("xl/workbook.xml")).findall(".//{*}sheet")
    sheets = {}
    for number, sheet in enumerate(listed, 1):
        root = ElementTree.fromstring(book.read(f"xl/worksheets/sheet{number}.xml"))
        assert root.find(".//{*}f") is None
        sheets[sheet.get("name")] = {
            cell.get("r"): strings[int(cell[0].text)] if cell.get("t") == "s" else float(cell[0].text)
            for cell in root.findall(".//{*}c[{*}v]")
        }
    return sheets


def test_a_workbook_has_numbers_as_numbers_and_ids_and_formulas_as_text():
    name = "'a/b[1]:" + "长" * 40
    first, second = sheets_of(
        written("xlsx", sql(1, "=cmd\nSELECT 1", name=name), sql(2, name=name))
    ).values()
    assert (first["A3"], second["A3"]) == ("=cmd\nSELECT 1", "SELECT 1")
    assert [[first.get(f"{column}{row}", "") for column in "ABCDEF"] for row in range(5, 9)] == [
        ROWS[0],
        [*ROWS[1][:4], 1200.5, 0.125],
        [*ROWS[2][:5], -0.03],
        ROWS[3],
    ]


def test_a_cell_that_excel_would_cut_is_refused():
    with pytest.raises(TooLarge):
        written("xlsx", sql(1, result=f"|a|\n|--|\n|{'长' * 40_000}|"))


def test_csv_is_marked_as_utf8_and_runs_nothing():
    content = written("csv", sql(1), sql(2, result="|a|\n|--|\n|1|"), step="1")
    assert content.startswith(b"\xef\xbb\xbf")
    rows = list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))
    assert rows == [ROWS[0], ["'=1+1", *ROWS[1][1:]], *ROWS[2:]]


@pytest.mark.parametrize("step", ["", "9"])
def test_csv_lists_the_results_to_choose_from(step):
    with pytest.raises(UsageError, match=r"(?s)--step 1 .*--step 2 .*--step 2:2 "):
        written("csv", sql(1), sql(2, result=f"{TABLE}\n\n{TABLE}"), step=step)


def test_a_script_runs_the_queries_that_succeeded_as_they_were_written():
    queries = ["create  table t(a)", "insert into t\n  values (1) -- 一行;", "insert into t values (2);"]
    failed = sql(9, "DROP TABLE t", "DB::Exception: no")
    events = [sql(n, query, name="甲\nDROP TABLE t; --") for n, query in enumerate(queries, 1)]
    script = written("sql", *events, failed).decode()
    assert all(query in script for query in queries)
    database = sqlite3.connect(":memory:")
    database.executescript(script)
    assert database.execute("SELECT sum(a) FROM t").fetchone() == (3,)
    database.close()


@pytest.mark.parametrize(
    ("format", "wishes"), [("xlsx", {}), ("csv", {}), ("sql", {}), ("html", {"report_only": True})]
)
def test_nothing_to_export_is_an_error(format, wishes):
    with pytest.raises(NothingToExport):
        written(format, step(1, text="想想"), **wishes)


def test_the_report_alone_is_titled_by_itself():
    events = sql(1, "SELECT secret"), message("<think>盘算</think># 九月<script>\n\n### 结论\n\n增长。")
    page = written("html", *events, report_only=True).decode()
    assert "<title>九月&lt;script&gt;</title>" in page and page.count("<h1>") == 1 and "<h2>结论</h2>" in page
    for text in (page, written("md", *events, report_only=True).decode()):
        assert "增长。" in text and not any(word in text for word in ("secret", "盘算", "查询", "<script>"))


def test_a_section_heading_is_no_title():
    page = written("html", message("## 结论\n\n好。\n\n## 建议\n\n无。"), report_only=True).decode()
    assert "<title>(no question)</title>" in page and "<h2>结论</h2>" in page


def test_a_step_gives_its_start_and_its_result():
    query = sql(1, result='共 9 行\n[{"a": 1.50}]', start_ms=1_786_500_000_000, duration_ms=5)
    first, second = trace_json(trace(query, step(2, text="想想")))["steps"]
    assert first["result"] == {"columns": ["a"], "rows": [["1.50"]], "truncated": True}
    assert first["started"].startswith("2026-08-12T") and (second["started"], second["result"]) == (
        None,
        None,
    )
