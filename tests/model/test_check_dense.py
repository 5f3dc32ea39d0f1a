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


DEPOTS = table(
    "depot parcel_cnt lost_cnt damage_cnt cost cost_last_year;"
    "天津分拨 731400 1893 415 2340480 2101300;济南分拨 512900 2871 760 1948020 1655200;"
    "青岛分拨 388100 1145 932 1746450 1702900;烟台分拨 140700 1590 288 787920 590400"
)
QUARTERS = table("quarter signed renewed;Q1 8120 5213;Q2 9344 6634;Q3 7905 4427")
WEEKS = table("week visits pass_rate;W08 51230 88.4;W09 64410 81.7")


@pytest.mark.parametrize(
    ("report", "formula"),
    [
        ("天津、青岛两地件量占63.1%", "(731400 + 388100) / sum(parcel_cnt)"),
        ("济南分拨与烟台分拨合计占丢件的59%", "(2871 + 1590) / sum(lost_cnt)"),
        ("胶东两仓件量共52.88万件", "388100 + 140700"),
        ("非天津分拨的成本合计448.2万元", "sum(cost) - 2340480"),
        ("烟台分拨丢件率是天津分拨的4.4倍", "(1590 / 140700) / (1893 / 731400)"),
        ("烟台分拨丢件率高出全网0.71个百分点", "(1590 / 140700) - (sum(lost_cnt) / sum(parcel_cnt))"),
        ("烟台分拨单件成本5.60元，比平均高1.75元", "(787920 / 140700) - (sum(cost) / sum(parcel_cnt))"),
        ("天津分拨和济南分拨的丢件率分别为0.26%和0.56%", "2871 / 512900"),
        ("青岛分拨每万件破损24.0件", "932 / 388100 * 10000"),
        ("Q3续约率56.0%，环比下降15.0个百分点", "(6634 / 9344) - (4427 / 7905)"),
        ("W09访问量环比增长25.7%", "(64410 - 51230) / 51230"),
        ("W09访问量6.44万，丢件率0.423%", "sum(lost_cnt) / sum(parcel_cnt)"),
    ],
)
def test_groups_and_rates_are_worked_out_as_a_report_speaks_of_them(report, formula):
    *others, last = findings(report, DEPOTS, QUARTERS, WEEKS)
    assert (last.verdict, last.formula) == ("derived", formula)
    assert not any(each.flagged for each in others)


def test_the_rest_of_a_table_goes_on_as_a_subject():
    amount, growth = findings("除天津分拨外成本合计448.2万元，同比增长13.5%", DEPOTS)
    assert (amount.verdict, growth.verdict) == ("derived", "derived")
    assert "sum(cost_last_year) - 2101300" in growth.formula


def test_one_quarter_is_compared_with_another():
    last = findings("Q4收入3,622.2万元，比Q3多1,136.7万元", MONTHS)[-1]
    assert last.formula == "(9510278 + 13877420 + 12834091) - (8421355 + 7188034 + 9245510)"


@pytest.mark.parametrize(
    ("report", "mistake", "correction"),
    [
        ("济南分拨成本194.8万元，丢件1,145件", "wrong_row", "2,871"),
        ("济南分拨破损2,871件", "differs", "760"),
        ("1. 济南分拨破损2,871件", "differs", "760"),
        ("济南分拨165.5万元", "differs", "194.8万"),
        ("各地成本较去年都有上涨。济南分拨成本165.5万元", "differs", "194.8万"),
    ],
)
def test_a_row_and_a_column_hold_through_a_sentence(report, mistake, correction):
    last = findings(report, DEPOTS)[-1]
    assert (last.mistake, last.correction) == (mistake, correction)


@pytest.mark.parametrize(
    "report",
    [
        "济南分拨成本194.8万元，丢件最少的只有1,145件",
        "济南分拨成本194.8万元，青岛丢件1,145件",
        "济南分拨成本194.8万元，丢件最多的有2,871件",
        "天津分拨成本234.0万元，而丢件最多的一家有2,871件",
        "济南分拨成本194.8万元（去年165.5万元）",
        "济南分拨成本较去年的165.5万元有所上涨",
        "去年的成本如下：\n\n- 济南分拨165.5万元",
        "W09访问量6.44万，通过率由88.4%降至81.7%",
    ],
)
def test_words_that_turn_to_another_row_or_period_are_followed(report):
    assert {each.verdict for each in findings(report, DEPOTS, WEEKS)} == {"found"}


CALLS = table(
    "month calls minutes_each;1 4120 6.2;2 3877 7.9;3 5264 5.1;4 6018 4.4;5 5731 8.3;6 6490 3.6;7 7012 5.8"
)


@pytest.mark.parametrize(
    ("report", "result", "formula"),
    [
        ("一季度来电13,261通", CALLS, "4120 + 3877 + 5264"),
        ("加权平均通话5.74分钟", CALLS, "sum(minutes_each * calls) / sum(calls)"),
        ("三款商品总销售额767.5万元", GOODS, "sum(price * sales_qty)"),
        ("烟台分拨成本78.8万元；破损率0.205%", DEPOTS, "288 / 140700"),
        ("济南分拨与青岛分拨合计占件量的50.8%，却带来70.6%的破损", DEPOTS, "(760 + 932) / sum(damage_cnt)"),
    ],
)
def test_sums_over_rows_and_what_follows_them(report, result, formula):
    *others, last = findings(report, result)
    assert (last.verdict, last.formula) == ("derived", formula)
    assert not any(each.flagged for each in others)


def test_a_row_holds_past_a_semicolon_but_not_past_a_full_stop():
    assert findings("济南分拨成本194.8万元；丢件1,145件", DEPOTS)[-1].correction == "2,871"
    assert findings("济南分拨成本194.8万元。丢件1,145件", DEPOTS)[-1].verdict == "found"
