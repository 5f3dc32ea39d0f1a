"""Rendering may drop markup, and never content."""

import csv
import json
import re
from html import unescape

import pyromark
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ida_tui.cli import output
from ida_tui.cli.table import Column, PrintedTable
from ida_tui.render.export.html import sections_html
from ida_tui.render.export.inert_markdown import inert_markdown
from ida_tui.render.labels import tidy_snippet
from ida_tui.render.layout.copying import copyables
from ida_tui.render.layout.document import Document
from ida_tui.render.layout.finding import count_matches
from ida_tui.render.layout.printing import print_lines
from ida_tui.render.layout.reading import Reading
from ida_tui.render.program_output import output_sections
from ida_tui.render.sections import Markdown


def opened(sections, width=200):
    state = Reading()
    state.resize(width, 10_000)
    state.show(sections, "key")
    return state


def on_screen(*sections, width=200):
    rows = opened(sections, width).frame().rows
    return "\n".join(
        "".join(r.text for r in row.line.runs if "title" not in r.roles).rstrip() for row in rows
    )


def shown(report):
    return on_screen(Markdown(report))


def html(report):
    return sections_html([Markdown(report)]).replace("\n", "")


def html_text(*sections):
    page = re.sub(r'<li value="(\d+)"[^>]*>', r"\1.", sections_html(sections))
    return unescape(re.sub("<[^>]*>", "", page))


def headings(report):
    return [heading.title for heading in Document([Markdown(report)]).outline()]


def links(report):
    return [unescape(url) for url in re.findall('href="([^"]*)"', html(report))]


def cells(screen):
    return [[cell.strip() for cell in row.split("│")[1:-1]] for row in screen.split("\n") if "│" in row]


AS_TYPED = [
    "GMV=访客数*转化率*客单价。用 COUNT(*) 和 SUM(a*b)。",
    "price*qty*(1-discount)，(a+b)*(c+d)*e",
    "利润 = 单价 *销量* 毛利率",
    "SELECT t.*, u.* FROM t; 导出 *.csv 和 *.xlsx",
    "x**2 + y**2 与 (1+r)**n - (1+g)**n",
    "长**2+宽**2",
    "f(**kwargs) 和 g(**opts)",
    "6222****1234****88，138****5678，139***1234，62**34**56",
    "张**、李**和王**，赵*、钱*明、孙*",
    "尾号**1234、**5678",
    "0.35** (0.10)，0.42*** (0.08)，*p<0.05，**p<0.01",
    "token=*** 和 key=***",
    "__total__、__init__.py、_tmp 和 col_、user_id_v2",
    "3~~5天，6~~8天",
    "$y = a*b + c*d$ 和 $x_1 + \\frac{a}{b} \\% \\_$",
    "\\(a*b\\) 和 \\[ c_1 * d_2 \\]",
    "C:\\data\\_raw\\*.csv，\\\\server\\share，\\d+\\.\\d+",
    ">5000元的订单占12%",
    ">=90 为优\n<60 为差",
    "> 90%：优秀\n> 80%：良好",
    ">>> df.head()",
    "利润 = 收入\n- 成本\n+ 补贴",
    "收入\n=\n成本\n-\n税",
    "a[i](x)，销量[万件](不含退货)",
    "List<int>，a<b and c>d，a<b>c，<script>alert(1)</script>",
    "<!-- 未核实\n\n下文",
    "# of orders: 5",
    "[2024]: 1200",
]


@pytest.mark.parametrize("text", AS_TYPED)
def test_content_is_shown_as_typed(text):
    assert shown(text) == text
    assert html_text(Markdown(text)).split() == text.split()
    assert "\n".join("".join(s.text for s in line) for line in print_lines([Markdown(text)], 200)) == text


@pytest.mark.parametrize(
    ("report", "expected"),
    [
        ("**结论：**销量", "<strong>结论：</strong>销量"),
        ("**GMV=a*b*c**", "<strong>GMV=a*b*c</strong>"),
        ("卡号**138****5678**。", "卡号<strong>138****5678</strong>。"),
        ("x**2，**注意**", "x**2，<strong>注意</strong>"),
        ("GMV**120万**元", "GMV<strong>120万</strong>元"),
        ("2024年**12月**1日", "2024年<strong>12月</strong>1日"),
        ("TOP3**SKU**。", "TOP3<strong>SKU</strong>。"),
        ("张**的订单增长**很快**。", "张**的订单增长<strong>很快</strong>。"),
        ("**ROI**2.5, **CTR**3%", "<strong>ROI</strong>2.5, <strong>CTR</strong>3%"),
        ("**x**2 很小**", "<strong>x**2 很小</strong>"),
        ("*注：不含税*", "<em>注：不含税</em>"),
        ("_数据来源：订单表_", "<em>数据来源：订单表</em>"),
        ("it is *not* so", "it is <em>not</em> so"),
        ("从$30**涨**到$45", "从$30<strong>涨</strong>到$45"),
        ("**`a*b`**", "<code><strong>a*b</strong></code>"),
        ("a\\*b user\\_id", "a*b user_id"),
        ('<font color="red"><b>下降</b></font>5%', "<strong>下降</strong>5%"),
        ("10<sup>2</sup>，H<sub>2</sub>O，5%<sup>[1]</sup>", "10^2，H2O，5%[1]"),
        ("增长\ue200cite\ue202turn0search1\ue202turn1news2\ue201。", "增长[search 0.1, news 1.2]。"),
    ],
)
def test_markup_is_still_markup(report, expected):
    assert html(report) == f"<p>{expected}</p>"


@pytest.mark.parametrize(("opener", "closer"), [("\\[", "\\]"), ("$$", "$$")])
def test_a_displayed_formula_is_intact(opener, closer):
    formula = f"{opener}\nROI\n=\n\\frac{{a*b}}{{c_1}} \\\\\n\n- d*e\n{closer}"
    assert formula in html_text(Markdown(f"公式：\n{formula}\n下文"))
    assert not headings(formula)


def test_lists_keep_their_numbers_and_nesting():
    report = "1. 甲\n  - 子\n    - 孙\n2. 乙\n  1) 丑\n2. 丙\n   - >5%\n   - - 3%"
    assert shown(report) == "1. 甲\n   ◦ 子\n     ▪ 孙\n2. 乙\n   1) 丑\n2. 丙\n   ◦ >5%\n   ◦ - 3%"
    assert '<li value="1"><p>甲</p><ul><li><p>子</p><ul>' in html(report)
    assert re.findall(r'value="(\d)"', html(report)) == ["1", "2", "1", "2"]


@pytest.mark.parametrize("marker", ["2024.", "01."])
def test_a_page_spells_out_a_long_or_padded_list_number(marker):
    assert f'data-marker="{marker}"' in html(f"{marker} 甲")


def test_citations_and_their_list_survive():
    report = '增长12%[1][2]。\n\n[1]: https://example.com/a "年报"\n[2]: https://example.com/b'
    assert shown(report) == report
    assert links(report) == ["https://example.com/a", "https://example.com/b"] * 2
    assert shown('12%[1](https://a.cn "年报")') == "12%[1] (年报)"


@pytest.mark.parametrize(
    "report",
    [
        "```markdown\n# 复盘\n\n```sql\nSELECT 1\n```\n\n## 建议\n```",
        "报告如下：\n````md\n# 复盘\n```\nSELECT 1\n```\n## 建议\n````\n以上。",
        "```markdown\n# 复盘\n```\nSELECT 1\n```\n## 建议",
        "```\n# 复盘\n```sql\nSELECT 1\n```\n## 建议\n```",
        "# 复盘\n```sql\nSELECT 1\n``` [3]\n## 建议",
        "# 复盘\n```sql\nSELECT 1\n```Done\n## 建议",
        "# 复盘\n```sql\nSELECT 1```\n## 建议",
        "# 复盘\n```sql\nSELECT 1```\n## 建议\n```\nx\n```",
        "# 复盘\n查询：```sql\nSELECT 1\n```\n## 建议",
        "# 复盘\n```sql SELECT 1\n```\n## 建议",
        "# 复盘\n````sql\nSELECT 1\n```\n## 建议",
        "# 复盘\n```sql\nSELECT 1\n```python\nx\n```\n## 建议",
        "# 复盘\n1. 查询\n   ```sql\nSELECT 1\n   ```\n## 建议",
        "<think>先查\n```sql\nSELECT 1\n```\n</think># 复盘\n## 建议",
        "先查</think>\n# 复盘\n```\nSELECT 1\n```\n## 建议",
    ],
)
def test_careless_fences_and_thoughts_leave_the_report_standing(report):
    assert headings(report) == ["复盘", "建议"]
    assert re.search("<pre><code>(<span[^>]*>)?SELECT", html(report))
    assert not re.search("```|think", shown(report))
    assert all(word in shown(report) for word in ("[3]", "Done", "先查", "以上") if word in report)


def test_an_html_table_is_a_table():
    report = """<table border="1"><caption>销量</caption>
      <tr><th>区域</th><th colspan=2>额</th></tr>

      <tr><td rowspan="2"><b>华东</b></td><td>a|b</td><td>1</td></tr>
      <tr><td>c*d*e</td><td>&lt;2</td></tr></table>下文"""
    assert cells(shown(report)) == [["区域", "额", ""], ["华东", "a|b", "1"], ["", "c*d*e", "<2"]]
    assert re.fullmatch("销量.*下文", shown(report), re.S)


@pytest.mark.parametrize("above", ["如下：\n", "如下：\n\n", "- 如下：\n"])
@pytest.mark.parametrize("indent", ["    ", "\t", " " * 8])
def test_a_fence_is_a_fence_however_far_it_is_indented(above, indent):
    code = "".join(f"{indent}{line}\n" for line in ("```sql", "SELECT a -- b", "  FROM t", "```"))
    page = sections_html([Markdown(f"{above}{code}\n# 完")])
    assert "<pre" in page
    assert "```" not in page
    assert "SELECT a -- b\n  FROM t" in re.sub("<[^>]*>", "", page)


def test_a_pipe_in_brackets_stays_in_its_cell():
    assert "P(A|B)" in shown("|式|值|\n|-|-|\n|P(A|B)|0.3|")


@pytest.mark.parametrize("cell", ["|x|", "|x|>3", "平均|a - b|", "|x| + |y|"])
def test_an_absolute_value_stays_in_its_cell(cell):
    report = f"| {cell} | 值 |\n|---|---|\n| {cell} | 1 |\n| 2 | {cell} |"
    for text in (report, inert_markdown(report)):
        assert cells(shown(text)) == [[cell, "值"], [cell, "1"], ["2", cell]]


@pytest.mark.parametrize(
    ("line", "title"),
    [("## 排名 #", "排名 #"), ("# Order #", "Order #"), ("### a ## ", "a ##"), ("## 排名 ##", "排名")],
)
def test_a_heading_keeps_its_last_marks_unless_they_mirror_the_first(line, title):
    assert headings(line) == [title]
    assert re.sub("<[^>]*>", "", pyromark.html(inert_markdown(line))).strip() == title


def test_a_cell_keeps_its_pipes_and_dashes():
    report = "如下\n|a|b|\n|-|-|\n|`x || y`|$|z|$|\n|1|2|\n| -- | -- |"
    assert cells(shown(report)) == [["a", "b"], ["x || y", "$|z|$"], ["1", "2"], ["--", "--"]]


@pytest.mark.parametrize(
    ("text", "url"),
    [
        ("https://example.com/wiki/销售额，详见", "https://example.com/wiki/销售额"),
        ("见https://a.cn/2024年报.pdf。", "https://a.cn/2024年报.pdf"),
        ("（https://a.cn/s?q=销量&p=1）", "https://a.cn/s?q=销量&p=1"),
        ("访问https://a.cn/report了解详情", "https://a.cn/report"),
        ("访问https://a.cn查看", "https://a.cn"),
        ("**https://a.cn/_x_/a~b**.", "https://a.cn/_x_/a~b"),
    ],
)
def test_a_bare_address_ends_where_the_sentence_goes_on(text, url):
    assert links(text) == [url]


DATA = [
    "6222****1234****88",
    "__total__",
    "**a**",
    "`b`",
    "<b>c</b>",
    "&amp;",
    "[d](https://e.cn)",
    "1200.50",
]


@pytest.mark.parametrize(
    "result",
    [
        "共 8 行\n| 值 |\n|---|\n" + "\n".join(f"| {cell} |" for cell in DATA),
        "```\n| 值 |\n|---|\n" + "\n".join(f"| {cell} |" for cell in DATA) + "\n```",
        json.dumps([{"值": cell} for cell in DATA]).replace('"1200.50"', "1200.50"),
    ],
)
def test_result_cells_are_shown_copied_found_and_exported_as_sent(result):
    sections = list(output_sections(result))
    state = opened(sections)
    assert cells(on_screen(*sections)) == [[cell] for cell in ["值", *DATA]]
    assert copyables(state.document, state.frame().rows)[0].text.split("\n") == ["值", *DATA]
    assert [count_matches(sections, cell) for cell in DATA] == [1] * len(DATA)
    assert html_text(*sections).split()[-len(DATA) :] == DATA


def test_a_result_keeps_its_row_numbers_and_its_digits():
    frame = "|    | n |\n|---|---|\n| 7 | 1.50 |\n| ... | ... |"
    assert cells(on_screen(*output_sections(frame))) == [["", "n"], ["7", "1.50"], ["...", "..."]]
    screen = on_screen(*output_sections('{"amount": 12345678901234567.89, "price": 1200.50}'))
    assert re.findall(r"[\d.]+", screen) == ["12345678901234567.89", "1200.50"]


def test_program_output_around_a_fence_is_not_markdown():
    assert on_screen(*output_sections("# a **b**\n```\nc\n```\n> 1. d")) == "# a **b**\n\n  c\n\n> 1. d"


def test_a_glimpse_keeps_data():
    assert tidy_snippet("## **结论：**6222****1234****88 `a`*b*c", []) == "结论：6222****1234****88 `a`*b*c"


@pytest.mark.parametrize(
    "report",
    [
        "甲 <!-- 乙",
        "甲\n\n<!-- 乙",
        "甲\n\n  ```sql\n  乙",
        "- 甲\n\n  ~~~~\n  乙",
        "甲 <script>alert(1)</script> 乙",
        "<script>\n甲\n\n`<i>`\n\n<textarea>乙",
        "甲 \\\\<img src=x onerror=1> [乙](javascript:alert(1))",
        "|`甲|<script>`|\n|-|-|\n|乙|",
        "甲\n\n</b>\n`<script>`乙",
        "甲[1]\n\n[1]: javascript:乙",
    ],
)
def test_a_markdown_export_runs_nothing_and_hides_nothing(report):
    page = pyromark.html(inert_markdown(report) + "\n\n## 下一轮", options=pyromark.Options.ENABLE_TABLES)
    assert re.search("甲.*乙.*<h2>下一轮</h2>", page, re.S)
    assert not re.search('<script|<img|<!--|<textarea|href="javascript', page)


def test_a_markdown_export_leaves_code_and_ordinary_reports_alone():
    report = "# 甲\n\n`a<b>` 1<2 **乙**[^1] [丙](https://a.cn)\n\n```html\n<script>\n```\n\n[^1]: 丁"
    assert inert_markdown(report) == report


def test_a_piped_table_is_text_with_one_row_to_a_line(capsys):
    PrintedTable(Column("a"), Column("b")).write([['=HYPERLINK("x")', "-3"], ['"a', "b\nc"], ["d", 'e"']])
    output.write_fields([["@f\tg", "h"]])
    rows = list(csv.reader(capsys.readouterr().out.splitlines(), delimiter="\t"))
    assert rows == [['\'=HYPERLINK("x")', "-3"], ['"a', "b c"], ["d", 'e"'], ["'@f g", "h"]]


def _joined(pairs, separator):
    return separator.join(source for source, _ in pairs), separator.join(content for _, content in pairs)


_WORDS = st.sampled_from(
    ["华东区销量", "环比下降", "Revenue rose", "net margin", "12.50%", "1,200万元", "Q3"]
)
_OPERANDS = st.sampled_from(["访客数", "转化率", "price", "x_1", "3", "0.5", "(a+b)", "SUM(c)", "12%"])
_OPERATORS = st.sampled_from(["*", " * ", "+", " - ", "/", "=", "<", " > ", "^", "~", "_"])
_ARITHMETIC = st.builds(
    lambda first, rest: first + "".join(map("".join, rest)),
    _OPERANDS,
    st.lists(st.tuples(_OPERATORS, _OPERANDS), min_size=1, max_size=4),
)
_MASKED = st.from_regex(r"[0-9]{2,4}(\*{2,6}[0-9]{2,4}){1,2}|[张李王]\*{1,2}", fullmatch=True)
_LITERAL = _WORDS | _ARITHMETIC | _MASKED | st.sampled_from(["COUNT(*)", "x**2", "[1][2]", "$a*b$", "__id__"])
# Each is the source, and the content that it must show.
_PHRASE = (
    _LITERAL.map(lambda text: (text, text))
    | (_WORDS | _ARITHMETIC).map(lambda text: (f"**{text}**", text))
    | _LITERAL.map(lambda text: (f"`{text}`", text))
)
_SENTENCE = st.builds(
    _joined, st.lists(_PHRASE, min_size=1, max_size=5), st.sampled_from(["，", "。", ", ", "; "])
)
_ITEM = st.builds(
    lambda marker, line: (marker + line[0], marker.strip("- ") + line[1]),
    st.sampled_from(["- ", "  - ", "1. ", "2. ", "2. ", "10. "]),
    _SENTENCE,
)
_ROW = st.lists(_PHRASE, min_size=2, max_size=2).map(lambda row: _joined(row, " | "))
_TABLE = st.lists(_ROW, min_size=1, max_size=3).map(
    lambda rows: _joined([("| 甲 | 乙 |\n|---|---|", "甲乙"), *((f"| {a} |", b) for a, b in rows)], "\n")
)
_BLOCK = (
    st.lists(_SENTENCE, min_size=1, max_size=3).map(lambda lines: _joined(lines, "\n"))
    | st.lists(_ITEM, min_size=1, max_size=4).map(lambda items: _joined(items, "\n"))
    | _SENTENCE.map(lambda line: (f"## {line[0]}", line[1]))
    | _TABLE
)


def content(text):
    return "".join(re.findall(r"[\w*+/=<>^~%$\[\]().-]", text))


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(_BLOCK, min_size=1, max_size=5).map(lambda blocks: _joined(blocks, "\n\n")))
def test_every_letter_digit_and_operator_is_found_again_in_order(report):
    source, expected = report
    assert content(on_screen(Markdown(source), width=400)) == content(expected)
    assert content(html_text(Markdown(source))) == content(expected)
