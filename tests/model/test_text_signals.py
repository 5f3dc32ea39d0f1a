"""The sentences are invented and model-labelled."""

import pytest

from ida_tui.model.triage.text_signals import apology, complaint


@pytest.mark.parametrize(
    ("evidence", "rest"),
    [
        ("抱歉，我暂时无法回答这个问题。", "请换个说法试试。"),
        ("很抱歉，没有找到 2026 年 9 月的退款数据。", "\n\n1. 确认数据集\n2. 换一个时间范围"),
        ("由于权限不足，很遗憾未能完成本次分析。", ""),
        ("我无法访问该数据集。", ""),
        ("I’m sorry, but I couldn’t find a dataset for churn.", " Could you name one?"),
        ("I was unable to run the query.", ""),
    ],
)
def test_an_apology_gives_its_sentence(evidence, rest):
    assert apology(evidence + rest) == evidence.replace("’", "'")


def test_an_apology_is_found_under_a_heading_and_after_a_lone_sorry():
    assert apology("# 结果\n\n**非常抱歉！**目前查不到这张表。") == "目前查不到这张表。"


@pytest.mark.parametrize(
    "answer",
    [
        "",
        "抱歉让您久等了，上月销售额为 1,204 万元。",
        "抱歉，无法获取 9 月的数据，8 月的增长是 12%。",
        "抱歉，未能找到日表，已改用周表：华东最高。",
        "抱歉，之前算错了，华东才是第一。",
        "没有找到异常订单。",
        "客服最常说的是“抱歉，无法提供退款”。",
        "Sorry for the wait. The total is 412.",
        "Unfortunately, revenue could not keep pace: it fell 3%.",
        "I can't see any anomaly in the last four weeks.",
        "抱歉，无法获取部分数据。\n\n| 区域 | 排名 |\n|--|--|\n| 华东 | 一 |",
        "抱歉，无法获取部分数据。" + "华东的表现好于其他区域。" * 50,
    ],
)
def test_an_answer_that_only_sounds_sorry_is_none(answer):
    assert apology(answer) == ""


@pytest.mark.parametrize(
    ("evidence", "rest"),
    [
        ("不对，我要的是含税金额。", "重新算一下"),
        ("这个结果明显不对", ""),
        ("你把退款算错了！", ""),
        ("刚才的数字和看板对不上", ""),
        ("数据有误，请重新查询", ""),
        ("这不是我要的", ""),
        ("That's wrong.", " Use net revenue."),
        ("No, that is not correct, exclude trials", ""),
        ("Your numbers are wrong", ""),
        ("You used the wrong table.", ""),
    ],
)
def test_a_complaint_gives_its_sentence(evidence, rest):
    assert complaint(evidence + rest) == evidence


@pytest.mark.parametrize(
    "question",
    [
        "",
        "这个结果对不对？",
        "不对比去年，只看今年",
        "哪些订单的地址错了？",
        "数据有问题的门店有几家",
        "如果结果不对，请告诉我原因",
        "不对，我刚才说错了，是 9 月",
        "上面的结果有误差吗",
        "统计评论里提到“你算错了”的工单",
        "仓库发错了多少件",
        "你别算错了",
        "刚才提到的物流不准时，再展开讲讲",
        "What went wrong in March?",
        "Wrong deliveries by carrier, please",
        "Tell me if that number is wrong",
        "How many orders had an incorrect address?",
    ],
)
def test_a_question_about_mistakes_is_no_complaint(question):
    assert complaint(question) == ""
