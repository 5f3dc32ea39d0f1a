import pytest

from ida_tui.model.results.claims import claims_in, folded
from ida_tui.render import charts
from ida_tui.render.figures import surroundings
from ida_tui.render.layout.document import Document, Ref
from ida_tui.render.sections import Markdown


@pytest.mark.parametrize(
    "report",
    [
        "**结论：**增长**12.5**%，见[3.25倍](https://example.com/12.5)",
        "<think>想想</think># 涨 12.5%\n\n> - 3.25倍",
        "```markdown\n# 涨\n\n12.5% 和 3.25倍\n```",
        "|a|b|\n|--|--|\n" + "|甲|乙|\n" * 900 + "|12.5%|3.25|",
        "<table><tr><th>a</th></tr><tr><td>12.5%</td></tr><tr><td>3.25</td></tr></table>",
        "很长，" * 9000 + "12.5%" + "很长。" * 9000 + "3.25",
    ],
    ids=range(6),
)
def test_a_flag_lies_on_its_figure_whatever_the_markup(report):
    first = report.index("12.5")
    stretches = (first, report.index("%", first) + 1), (report.index("3.25"), report.index("3.25") + 4)
    document = Document([Markdown(report, stretches)])
    refs = document.walk(Ref(0, 0))
    assert [document.content(r).text[a:b] for r in refs for a, b in document.flagged(r)] == ["12.5%", "3.25"]
    place = document.place_of_figure(0, *stretches[1])
    assert document.content(document.locate(place)).text.startswith("3.25", place.offset)


@pytest.mark.parametrize("reach", range(14))
def test_the_words_around_a_figure_cut_no_number(reach):
    report = "上期1,234.56元，本期77.7元，下期9,876.54元。"
    around = surroundings(report, claims_in(report, folded(report))[1], reach, reach)
    assert {
        c for c in "".join(around).replace("1,234.56", "").replace("9,876.54", "") if c.isdigit()
    } == set()


def test_bars_start_at_zero():
    assert [charts.bar(value, -10, 30, 9) for value in (-10, 0, 30)] == ["▆▆", "  ", "  ▆▆▆▆▆▆"]


def test_a_line_keeps_one_peak_among_thousands():
    top, bottom = charts.line([9 if n == 5000 else 0 for n in range(10_000)], 21, 2)
    assert (len(top.strip()), bottom.count(" ")) == (1, 0)
