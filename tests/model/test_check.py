from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.figures import judged, rates, read_cases, task_json, trace_of
from ida_tui.demo import asset, message, step
from ida_tui.model.results.check import check, unfounded
from ida_tui.model.results.claims import claims_in, folded
from ida_tui.model.results.outputs import dead_ends, outputs_of
from tests.model import long_reports
from tests.model.building import seeded, trace

CASES = Path(__file__).parents[3] / "shared/data/figures.jsonl"
SALES = "||品类|销售额|上期|退款率|\n|--|--|--|--|--|\n|0|家电|988000|852000|0.051|\n|1|母婴|412500|440100|0.034|\n|2|美妆|263700|201900|0.087|"


def turn(report, *results, question="怎么样？", query="SELECT 1"):
    return trace_of(task_json(question, results or [SALES], report, query))


def only(report, *results, **options):
    (finding,) = check(turn(report, *results, **options))
    return finding


def sql(id, result, **fields):
    return step(
        id, 0, "sql_sandbox", assets=[asset("execute_sql", content="SELECT 1", result=result, **fields)]
    )


@pytest.mark.parametrize(
    ("report", "figures"),
    [
        ("本月GMV1,234万元，ROI3.5", ["1,234万", "3.5"]),
        ("SKU-521432 在 Q3 升级到 v2.1，支持 5G 和 iPhone15", []),
        ("2024年3月5日 12:30，2024-03-05，in 2023, on March 5 and 7 June", []),
        ("第3名，前5，the top 10, the 2nd, No. 4, 订单号 88123, 00123, p<0.05", []),
        ("## 2.1 趋势\n\n1. 见[链接](https://a.example.com/7)[^1]\n\n```sql\nLIMIT 100\n```", []),
        ("成交了2019套，$1.5M，下降2.5个百分点，100，200", ["2019", "1.5M", "2.5个百分点", "100", "200"]),
        ("| 排名 | 2024 |\n|--|--|\n| 1 | 35.5 |", ["35.5"]),
    ],
)
def test_what_is_a_figure(report, figures):
    claims = claims_in(report, folded(report))
    assert (
        [claim.text for claim in claims] == [report[claim.start : claim.end] for claim in claims] == figures
    )


def test_a_cell_is_named_by_step_row_and_column():
    source = only("母婴的退款率是 3.4%。", "no table", SALES).source
    assert (source.output.step.id, source.table, source.row, source.column) == ("2", 0, 1, 3)
    assert (source.row_name, source.column_name) == ("母婴", "退款率")


@pytest.mark.parametrize(
    ("report", "verdict"),
    [("华远收入77.31亿", "found"), ("华远收入773,100万", "found"), ("华远收入77.31万", "conflict")],
)
def test_a_unit_that_the_query_applied(report, verdict):
    result = "|name|income|\n|--|--|\n|华远|77.31|"
    assert only(report, result, query="SELECT name, sum(x) / 1e8 AS income").verdict == verdict


@pytest.mark.parametrize(
    ("report", "mistake", "expected", "correction"),
    [
        ("家电 3.4%", "wrong_row", "0.051", "5.1%"),
        ("家电卖得最好，为 41.25万元", "wrong_row", "988000", "98.80万"),
        ("家电销售额 89.8万", "slip", "988000", "98.8万"),
        ("最高的卖了 89.8万", "slip", "988000", "98.8万"),
        ("家电销售额 98.8亿", "slip", "988000", "0.00988亿"),
        ("家电占比 56.1%", "differs", "59.4%", "59.4%"),
    ],
)
def test_a_conflict_says_what_it_should_be(report, mistake, expected, correction):
    finding = only(report)
    assert (finding.verdict, finding.mistake, finding.expected) == ("conflict", mistake, expected)
    assert finding.correction == correction


def test_a_fall_called_a_rise():
    result = "|city|change|\n|--|--|\n|上海|-0.123|\n|北京|0.2|"
    assert only("上海下降12.3%", result).verdict == "found"
    assert only("上海增长12.3%", result).mistake == "wrong_sign"


@pytest.mark.parametrize(
    "result",
    [
        "|大区|12月销售额|11月销售额|\n|--|--|--|\n|华南|9320411|9874520|",
        "|大区|12月|1月|\n|--|--|--|\n|华南|9874520|9320411|",
        "|大区|销售额|上期|\n|--|--|--|\n|华南|9320411|9874520|",
        "|大区|gmv_2025|gmv_2026|\n|--|--|--|\n|华南|9874520|9320411|",
        "|月份|华南|\n|--|--|\n|2026-10|9320411|\n|2026-9|9874520|",
    ],
)
def test_a_change_runs_from_the_earlier_period_to_the_later(result):
    assert only("华南环比下降5.6%", result).verdict == "derived"
    for report in ("华南环比增长5.6%", "华南环比增长5.9%"):  # the second has the periods swapped
        finding = only(report, result)
        assert (finding.mistake, finding.correction) == ("wrong_sign", "-5.6%")


@pytest.mark.parametrize("header", ["上周|前一周", "上月|10月", "线上|门店", "1月|7月"])
def test_a_change_may_run_either_way_where_the_order_is_unknown(header):
    result = f"|大区|{header}|\n|--|--|--|\n|华南|9320411|9874520|"
    assert [only(said, result).verdict for said in ("华南下降5.6%", "华南增长5.9%")] == ["derived"] * 2


@pytest.mark.parametrize(
    ("report", "formula"),
    [
        ("家电占比 59.4%", "988000 / (988000 + 412500 + 263700)"),
        ("家电环比增长 16.0%", "(988000 - 852000) / 852000"),
        ("家电比母婴多 57.55万", "988000 - 412500"),
        ("合计 166.4万", "988000 + 412500 + 263700"),
        ("平均每个品类 55.5万", "(988000 + 412500 + 263700) / 3"),
    ],
)
def test_a_derived_figure_has_its_formula(report, formula):
    finding = only(report)
    assert (finding.verdict, finding.formula) == ("derived", formula)


def test_respectively_pairs_rows_and_figures():
    assert [f.verdict for f in check(turn("家电和母婴的退款率分别为5.1%和3.4%"))] == ["found", "found"]
    assert [f.mistake for f in check(turn("家电和母婴的退款率分别为3.4%和5.1%"))] == [
        "wrong_row",
        "wrong_row",
    ]


def test_a_column_of_a_reports_table_copies_one_column():
    result = SALES + "\n|3|食品|150000|140000|0.01|"
    report = "|品类|本期|\n|--|--|\n|家电|98.8万|\n|母婴|44.0万|\n|美妆|26.4万|\n|食品|15.0万|"
    assert [f.expected for f in check(turn(report, result))] == ["", "412500", "", ""]


def test_a_label_that_is_a_mere_word_accuses_nothing():
    metrics = "|指标|值|\n|--|--|\n|销售额|9000000|\n|订单|12|"
    assert (
        only("上海销售额283.3万", metrics, "|city|gmv|\n|--|--|\n|Shanghai|2832629.8|\n|Wuhan|5|").verdict
        == "found"
    )


def test_given_by_the_question_the_query_or_an_earlier_turn():
    assert only("都没有达到 135万", question="谁达到了135万？").origin == "question"
    assert only("只统计金额大于 4500 的订单", query="SELECT 1 WHERE amount > 4500").origin == "query"
    later = turn("家电销售额 98.8万", "|品类|订单|\n|--|--|\n|家电|7|")
    assert check(later)[0].flagged
    assert check(later, [turn("见下表")])[0].origin == "earlier_turn"


def test_a_tools_output_is_evidence_and_a_thought_is_not():
    def finding(type):
        return check(trace(step(1, 0, type, text="mape=0.1234"), message("误差 12.3%")))[0]

    assert (finding("python_sandbox").verdict, finding("python_sandbox").source.offset) == ("found", 5)
    assert finding("executor_think").verdict == "unsupported"


def test_a_figure_may_lie_in_the_rest_of_a_cut_result():
    whole, cut = only("图书卖了 7,771 本"), only("图书卖了 7,771 本", f"共 40 行：\n{SALES}")
    assert [(f.verdict, f.may_be_in_rest) for f in (whole, cut)] == [
        ("unsupported", False),
        ("unsupported", True),
    ]


@pytest.mark.parametrize(
    ("result", "failed", "empty"),
    [
        ("Code: 47. DB::Exception: Missing columns", True, False),
        ("||a|\n|--|--|", False, True),
        ("|total|\n|--|\n|None|", False, True),
        ("查询结果为空", False, True),
    ],
)
def test_figures_that_rest_on_a_failed_or_empty_query(result, failed, empty):
    task = trace(sql(1, result), message("销售额 77.7万"))
    assert [(query.failed, query.empty) for query in dead_ends(task)] == [(failed, empty)]
    assert [each.text for each in unfounded(task, check(task))] == ["77.7万"]
    recovered = trace(sql(1, result), sql(2, SALES), message("销售额 77.7万"))
    assert dead_ends(recovered) == unfounded(recovered, check(recovered)) == []


def test_a_result_is_parsed_once():
    task = trace(sql(1, SALES, isResultTruncated=True))
    assert outputs_of(task)[0].tables is outputs_of(task)[0].tables
    assert outputs_of(task)[0].tables[0].truncated


@pytest.mark.parametrize(
    ("report", "results", "count"),
    [
        (long_reports.CHINESE, long_reports.CHINESE_RESULTS, 58),
        (long_reports.ENGLISH, long_reports.ENGLISH_RESULTS, 32),
    ],
    ids=["Chinese", "English"],
)
def test_a_long_report(report, results, count):
    findings = check(turn(report, *results))
    assert (len(findings), [each.text for each in findings if each.flagged]) == (count, [])
    caught = 0
    for finding in findings:
        digit = "8" if finding.text[0] in "12345" else "2"
        wrong = check(turn(report[: finding.start] + digit + report[finding.start + 1 :], *results))
        caught += any(each.flagged and each.start == finding.start for each in wrong)
    assert caught >= 0.95 * count


WORDS = [
    "家电",
    "母婴",
    "合计",
    "0",
    "98.8万",
    "5.1%",
    "1e99",
    "，",
    "。",
    "\n",
    "|",
    "\n|--|--|\n",
    "分别",
    "平均",
    "占",
    "前2",
    "其余",
    " ",
]
CELLS = ["家电", "母婴", "合计", "", "0", "-0", "1e308", "nan", "inf", "5%", "(3)", "2024-13", "988000", "a"]


@seeded(300)
@given(
    st.lists(st.sampled_from(WORDS), max_size=25),
    st.lists(st.lists(st.sampled_from(CELLS), min_size=3, max_size=3), max_size=5),
)
def test_any_report_and_table_give_findings_in_place(words, rows):
    task = turn("".join(words), "|k|a|b|\n|--|--|--|\n" + "\n".join(f"|{'|'.join(row)}|" for row in rows))
    for finding in check(task):
        assert task.answer.markdown[finding.start : finding.end] == finding.text


@pytest.mark.skipif(not CASES.exists(), reason="the shared data is not here")
def test_the_rates_on_public_questions():
    flagged, false_alarms = rates(list(judged(read_cases(CASES))))
    assert flagged >= 0.97 and false_alarms <= 0.04
