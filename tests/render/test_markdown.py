import base64
import random

import pytest

from ida_tui.render.export.html import sections_html
from ida_tui.render.layout.printing import print_lines
from ida_tui.render.markdown.links import is_web_link
from ida_tui.render.sections import Code, Label, Markdown, Plain


def to_html(source):
    return sections_html([Markdown(source)])


def printed(section, width=80):
    return ["".join(segment.text for segment in line) for line in print_lines([section], width)]


def shown(text, width=80):
    return "\n".join(printed(Markdown(text), width))


def cells(text):
    rows = [line for line in printed(Markdown(text)) if "│" in line]
    return [[cell.strip() for cell in row.split("│")[1:-1]] for row in rows]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("**结论：**销量下滑", "<strong>结论：</strong>销量下滑"),
        ("增长**12%**以上", "增长<strong>12%</strong>以上"),
        ("**结论：**销量**（华东）**下滑", "<strong>结论：</strong>销量<strong>（华东）</strong>下滑"),
        ("**注意： **口径", "<strong>注意： </strong>口径"),
        ("已~~“作废”~~了", "已<s>“作废”</s>了"),
        ("`**结论：**销量 3*4 ~`", "<code>**结论：**销量 3*4 ~</code>"),
    ],
)
def test_emphasis_works_beside_chinese_punctuation(source, expected):
    assert to_html(source) == f"<p>{expected}</p>\n"


@pytest.mark.parametrize(
    "text",
    [
        "周期3~5天，客单价80~120元",
        "~5 and ~6~",
        "成本$30降到$12",
        "List<int>",
        "<div>\nx\n</div>",
        "3*4*5=60",
        "销量[/] [b 到 [@click=app.quit]x",
        "[^abc] is a pattern",
        "第一行\n第二行",
        "[注]: 不含退款",
        "a\n[b]: /c\n\n[b]",
    ],
)
def test_shown_as_typed(text):
    assert shown(text) == text


def test_a_hard_wrapped_english_sentence_flows():
    assert shown("sales rose in\nthe east") == "sales rose in the east"


@pytest.mark.parametrize("source", ["&#27;[2J", "|a|\n|-|\n|&#27;[2J|", "```&#27;\nx\n```", "[](&#27;)"])
def test_entities_do_not_decode_to_controls(source):
    assert "\x1b" not in shown(source) + to_html(source)


def test_an_escaped_credential_is_masked_once_decoded():
    assert "hunter2" not in shown("?jwt&#84;oken=hunter2") + to_html("[x](https://a.b/?jwt&#84;oken=hunter2)")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("如下：\n||省|\n|--|--|\n|0|沪|", [["", "省"], ["0", "沪"]]),
        ("如下：\na|b\n-|-\n1|2", [["a", "b"], ["1", "2"]]),
        ("|a|b|\n|-|-|\n|1|x<br>y|", [["a", "b"], ["1", "x"], ["", "y"]]),
        ("|a|\n|-|\n|1|2|3|", [["a", "", ""], ["1", "2", "3"]]),
        ("|a|b|c|\n|-|-|\n|1|2|3|", [["a", "b", "c"], ["1", "2", "3"]]),
        ("|a|b|\n|-|-|\n|`x\\|y`|- **1**|", [["a", "b"], ["x|y", "- 1"]]),
        ("|a|\n|--|\n|1|\n|b|c|\n|--|--|\n|2|3|", [["a"], ["1"], ["b", "c"], ["2", "3"]]),
        ("> |a|\n> |-|\n> |1|2|", [["a", ""], ["1", "2"]]),
        ("- 表\n\n  |a|\n  |-|\n  |1|2|", [["a", ""], ["1", "2"]]),
    ],
)
def test_tables_are_read_leniently(source, expected):
    assert cells(source) == expected


def test_a_sentence_right_under_a_table_is_not_a_row():
    assert shown("|a|\n|-|\n|1|\n共 1 行").endswith("╯\n\n共 1 行")


def test_a_table_inside_code_stays_code():
    assert shown("```\n|a|b|\n|-|\n```") == "  |a|b|\n  |-|"


def test_figures_align_right_and_text_left():
    lines = printed(Markdown("|区域|额|\n|-|:-|\n|华东区|1,200.5|\n|京|-3|"))
    assert lines[3:5] == ["│ 华东区 │ 1,200.5 │", "│ 京     │      -3 │"]


def test_a_printed_wide_table_shows_each_figure_once():
    figures = [f"1,234,5{n}.89" for n in range(10, 24)]
    output = shown("|月" + "|h" * 14 + "|\n" + "|-" * 15 + "|\n|八月|" + "|".join(figures) + "|")
    assert [output.count(figure) for figure in figures] == [1] * 14


def test_lists_quotes_and_footnotes():
    source = "1. a\n   - b\n   - [x] c\n2. d[^n]\n\n> e\n>\n> f\n\n[^n]: g"
    assert shown(source) == "1. a\n   ◦ b\n   ☑ c\n2. d[n]\n\n▎ e\n▎\n▎ f\n\n[n] g".replace("▎\n", "▎ \n")


def test_printing_spells_out_addresses():
    assert shown("[a](https://x.cn) https://y.cn。") == "a <https://x.cn> https://y.cn。"


def test_captions_sit_on_their_sections():
    lines = print_lines([Label("A"), Plain("b"), Plain("c"), Markdown(""), Label("D"), Code("e\n")], 20)
    assert ["".join(s.text for s in line) for line in lines] == ["A", "b", "c", "", "D", "  e"]


def test_code_is_highlighted_and_an_unknown_language_is_plain():
    def styles(language):
        return {segment.style for segment in next(print_lines([Code("SELECT 'a'", language)], 40))}

    assert len(styles("sql")) == 3
    assert len(styles("no-such-language")) == 1


@pytest.mark.parametrize("kind", [Markdown, Plain, Code])
@pytest.mark.parametrize(
    "blob",
    ["data:image/png;base64," + "A" * 5000, base64.b64encode(random.Random(1).randbytes(3000)).decode()],
)
def test_base64_is_shortened_and_says_so(kind, blob):
    (line,) = printed(kind(f"a {blob} z"), 200)
    assert "shortened" in line
    assert line.endswith(" z")


def test_a_long_number_is_not_taken_for_base64():
    assert "".join(printed(Plain("7" * 3000))) == "7" * 3000


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://a.cn/销量?x=1", True),
        ("HTTP://a", True),
        ("file:///etc/passwd", False),
        ("javascript:1", False),
        ("//a.cn", False),
        ("https:///a", False),
        (" https://a", False),
        ("https://a\n", False),
    ],
)
def test_only_web_links_count(url, expected):
    assert is_web_link(url) is expected


def test_html_runs_and_loads_nothing():
    html = to_html(
        '<script>alert(1)</script>\n\n<img src=x> [a](javascript:1) ![b](https://x.cn/"b.png)\n\n```"><i>\nc\n```'
    )
    assert not any(part in html for part in ("<script", "<img", "javascript:", "<i>"))
    assert "&lt;script&gt;alert(1)" in html
    assert '<a href="https://x.cn/&quot;b.png" rel="noopener noreferrer">▣ b</a>' in html


def test_html_keeps_nesting_and_footnotes():
    html = to_html("3. a[^1]\n   > b\n4. c\n\n[^1]: d").replace("\n", "")
    assert html == (
        '<ol><li value="3"><p>a<sup>[1]</sup></p><blockquote><p>b</p></blockquote></li>'
        '<li value="4"><p>c</p></li></ol><div class="footnote"><sup>[1]</sup><p>d</p></div>'
    )
