"""The check on the ways in which reports write units, directions, rates and periods."""

import pytest

from ida_tui.model.results.check import check
from tests.model.test_check import only, turn

REGIONS = "|地区|gmv|last_gmv|\n|-|-|-|\n|华东|45821300|41203400|\n|华南|32104500|33870200|"
CHANNELS = (
    "|渠道|曝光|点击|下单|转化率|上期转化率|\n|-|-|-|-|-|-|\n"
    "|抖音|8420000|252600|8841|0.035|0.0412|\n|微信|1980000|49500|3366|0.068|0.0655|"
)
MARGINS = "|品类|收入|毛利率|\n|-|-|-|\n|家电|77.31|18.5%|\n|美妆|41.66|44.3%|\n|合计|118.97|27.5%|"
MONTHS = "|month|revenue|\n|-|-|\n" + "\n".join(
    f"|2026-{month:02}|{revenue}00000|"
    for month, revenue in enumerate((1284, 1359, 1312, 1527, 2183, 1641), 7)
)


@pytest.mark.parametrize(
    ("report", "result"),
    [
        ("单位：万元\n\n|地区|GMV|\n|-|-|\n|华东|4,582.1|", REGIONS),
        ("|地区|GMV/万元|\n|-|-|\n|华东|4,582.1|", REGIONS),
        ("|地区|GMV（人民币万元）|\n|-|-|\n|华东|4,582.1|", REGIONS),
        ("|地区|GMV（万元）|增量|\n|-|-|-|\n|华东|4,582.1|+461.8|", REGIONS),
        ("GMV在3,210~4,582万元之间", REGIONS),
        ("抖音点击率3.0%", CHANNELS),
        ("抖音转化率下降0.62个百分点", CHANNELS),
        ("美妆毛利率高出整体16.8个百分点", MARGINS),
        ("Q4收入5.35亿元，较Q3的3.96亿元增长35.3%", MONTHS),
        ("9月收入较8月减少470万元", MONTHS),
    ],
)
def test_right_figures_pass(report, result):
    assert {finding.verdict for finding in check(turn(report, result))} in (
        {"found"},
        {"derived"},
        {"found", "derived"},
    )


@pytest.mark.parametrize(
    ("report", "result", "correction"),
    [
        ("|地区|环比|\n|-|-|\n|华东|↓11.2%|", REGIONS, "+11.2%"),
        ("华东环比-11.2%", REGIONS, "+11.2%"),
        ("10月收入环比回落16.4%", MONTHS, "+16.4%"),
        ("9月收入较8月增加470万元", MONTHS, "-470万"),
        ("抖音转化率较上期提升0.62个百分点", CHANNELS, "-0.62个百分点"),
        ("Q4的11月收入1.53亿元", MONTHS, "2.18亿"),
        ("Q4收入5.53亿元", MONTHS, "5.35亿"),
        ("11月收入21.8亿元", MONTHS, "2.18亿"),
        ("单位：万元\n\n|地区|GMV|\n|-|-|\n|华东|4,852.1|", REGIONS, "4,582.1"),
    ],
)
def test_wrong_figures_are_put_right(report, result, correction):
    assert only(report, result).correction == correction
