"""A Markdown export keeps its content in a viewer that follows the specification."""

import re
from html import unescape

import pyromark
import pytest

from ida_tui.render.export.inert_markdown import inert_markdown


def page(report):
    options = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH
    return pyromark.html(inert_markdown(report), options=options)


def viewed(report):
    return unescape(re.sub("<[^>]*>", "", page(report))).strip()


@pytest.mark.parametrize(
    "text",
    [
        "GMV=访客数*转化率*客单价，5*6*7，x**2+y**2",
        "138****5678 和 139****1234，张*三、李*四",
        "字段 __total__、_id_ 与 t.*、s.*",
        "3~~5天、7~~9天",
        ">5000元的订单占12%",
        "利润 = 收入\n- 成本",
        r"\(x_i*y_i*z\) 与 C:\data\_tmp\*.csv",
        "\\[\na\n=\nb\n\\]",
        "数组a[0](1)",
    ],
)
def test_marks_that_are_text_stay_text(text):
    assert viewed(text) == text


def test_styling_beside_a_formula_is_still_styling():
    assert page("**结论** a*b*c `d*e*f`") == "<p><strong>结论</strong> a*b*c <code>d*e*f</code></p>\n"


def test_a_typeset_formula_gets_no_escapes():
    assert inert_markdown("$y_{1} = a*b + c*d_{2}$") == "$y_{1} = a * b + c * d_{2}$"


def test_marks_are_escaped_in_and_after_tables():
    plain = "\n\n| 区域 | 值 |\n|---|---|\n| 华东 | 1 |\n\n"
    report = f"表{plain}a*b*c{plain.replace('1', '5*6*7')}完"
    assert inert_markdown(report) == report.replace("*", "\\*")


def test_a_tie_is_not_renumbered():
    lists = re.findall(r'(?s)<ol(?: start="(\d+)")?>(.*?)</ol>', page("1. 甲\n2. 乙\n2. 丙\n4. 丁\n5. 戊"))
    numbers = [int(start or 1) + at for start, items in lists for at in range(items.count("<li>"))]
    assert numbers == [1, 2, 2, 4, 5]


@pytest.mark.parametrize("rule", ["|-|-|", "|-|-|-|-|"])
def test_a_table_keeps_every_cell(rule):
    cells = re.findall("<td>(.+?)</td>", page(f"如下：\n|甲|乙|\n{rule}\n|a*b*c|2|3|\n合计 5"))
    assert cells == ["a*b*c", "2", "3"]
