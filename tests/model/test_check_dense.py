"""The calculations and the mistakes of dense analysis reports."""

import pytest

from bench.figures import task_json, trace_of
from ida_tui.model.results.check import check
from ida_tui.model.results.measures import measures


def table(text):
    head, *rows = (row.split() for row in text.split(";"))
    return "\n".join("|" + "|".join(row) + "|" for row in [head, ["--"] * len(head), *rows])


SHOPS = table(
    "shop gmv gmv_ly order_cnt buyer_cnt cost refund_rate yoy;"
    "东城店 8421300 7310200 35120 21877 6104500 0.021 0.152;"
    "西城店 5133800 4877100 28410 19345 4022300 0.047 0.053;"
    "南城店 2988100 2410900 9655 7120 1873400 0.034 0.239;"
    "北城店 1744200 1602800 11208 8873 1399100 0.068 0.088"
)
MONTHS = table(
    "month revenue net_profit;2026-07 8421355 412900;2026-08 7188034 388100;2026-09 9245510 501700;"
    "2026-10 9510278 466200;2026-11 13877420 733500;2026-12 12834091 690800"
)
GOODS = table("name price sales_qty;炸锅 329 8412;电饭煲 259 11873;加湿器 129 14208")
LINES = table(
    "quarter line revenue;2026Q2 云服务 84215000;2026Q2 硬件 123772000;2026Q3 云服务 102337000;2026Q3 硬件 114081000"
)


def findings(report, *results, query="SELECT 1"):
    return check(trace_of(task_json("怎么样？", results or [SHOPS, MONTHS, GOODS, LINES], report, query)))


@pytest.mark.parametrize(
    ("report", "formula"),
    [
        ("东城店客单价240元", "8421300 / 35120"),
        ("南城店ROI为1.6", "2988100 / 1873400"),
        ("西城店毛利率21.7%", "1 - 4022300 / 5133800"),
        ("电饭煲销售额307.5万元", "259 * 11873"),
        ("西城店及以下占54.0%", "(5133800 + 2988100 + 1744200) / sum(gmv)"),
        ("8至10月收入2,594万元", "7188034 + 9245510 + 9510278"),
        ("8月至10月收入2,594万元", "7188034 + 9245510 + 9510278"),
        ("南城店客单价309元，是北城店的1.99倍", "(2988100 / 9655) / (1744200 / 11208)"),
        ("东城店比西城店多328.8万元，客单价240元", "8421300 / 35120"),
        ("Q3云服务收入环比增长21.5%", "(102337000 - 84215000) / 84215000"),
        ("Q3云服务收入占比从40.5%升至47.3%", "102337000 / (102337000 + 114081000)"),
        ("Q3云服务收入占比47.3%", "102337000 / (102337000 + 114081000)"),
    ],
)
def test_a_right_calculation_is_derived(report, formula):
    *others, last = findings(report)
    assert (last.verdict, last.formula) == ("derived", formula)
    assert not any(each.flagged for each in others)


@pytest.mark.parametrize(
    ("report", "mistake", "correction"),
    [
        ("东城店买家数35,120人", "differs", "21,877"),
        ("东城店销售额731.0万元", "differs", "842.1万"),
        ("东城店退款率15.2%", "differs", "2.1%"),
        ("东城店退款率0.021%", "slip", "2.1%"),
        ("东城店同比-15.2%", "wrong_sign", "+15.2%"),
        ("10月净利润-46.6万元", "wrong_sign", "+46.6万"),
        ("Q4收入1,283.4万元", "differs", "3,622.2万"),
    ],
)
def test_a_cell_of_the_named_row_can_still_be_wrong(report, mistake, correction):
    (finding,) = findings(report)
    assert (finding.mistake, finding.correction) == (mistake, correction)


@pytest.mark.parametrize(
    "report",
    [
        "东城店去年销售额731.0万元",
        "## 去年同期\n\n东城店销售额731.0万元",
        "东城店销售额从731.0万元起步",
        "东城店退款2.1%",
        "东城店-842.1万元",
        "Q4收入峰值1,387.7万元",
    ],
)
def test_other_words_leave_a_cell_as_it_is(report):
    assert [each.verdict for each in findings(report)] == ["found"]


def test_a_column_named_after_a_period_can_hold_amounts():
    result = table("shop gmv gmv_last_month;东城店 8421300 7310200;西城店 5133800 4877100")
    assert findings("东城店环比增长15.2%", result)[0].formula == "(8421300 - 7310200) / 7310200"


def test_a_share_of_a_cut_result_is_of_the_total_from_another():
    results = f"共 90 行，前 4 行如下：\n\n{SHOPS}", table("shops total_gmv;90 98420000")
    assert findings("西城店占5.2%", *results)[0].formula == "5133800 / 98420000"


def test_a_small_percentage_that_the_query_worked_out():
    assert not findings("东城店退款率0.021%", query="SELECT 100 * a / b")[0].flagged


def test_a_short_calculation_is_not_corrected_from_an_unrelated_column():
    hours = table("仓 单量 时效;上海仓 284310 26.4;广州仓 231877 29.1;成都仓 96412 44.2")
    (finding,) = findings("沿海两仓占74%", hours)
    assert (finding.verdict, finding.correction) == ("unsupported", "")


@pytest.mark.parametrize(
    ("name", "words"), [("refund_amt", "退款金额"), ("pay_users", "支付用户数"), ("gmv_ly", "去年销售额")]
)
def test_a_column_and_its_chinese_name_measure_the_same(name, words):
    assert measures(name) == measures(words) != measures("order_cnt")
