import re
from html import unescape

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from rich.cells import cell_len

from ida_tui.model.text.folding import find_all
from ida_tui.render.layout.copying import copyables, visible_text
from ida_tui.render.layout.document import Document, Ref, TextPlace
from ida_tui.render.layout.finding import Finder, count_matches
from ida_tui.render.layout.printing import print_lines
from ida_tui.render.layout.reading import Reading
from ida_tui.render.layout.wrapping import wrap
from ida_tui.render.markdown.parts import SectionPart, all_blocks
from ida_tui.render.sections import Code, Label, Markdown, Plain

seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)

WORDS = [
    "销量",
    "华东，",
    "。",
    "ab",
    "AB ",
    "Ａ",
    " ",
    "1,234.5",
    "12",
    "😊",
    "👨‍👩‍👧",
    "❤️",
    "é",
    "\t",
    "（",
    "）",
]
INLINE = ["*", "**", "_", "`", "~~", "[ab](http://ab.cn/12)", "[", "]", "&amp;", "\\", "<br>", "<b>", "|"]
HABITS = [
    "</b>",
    "<sup>",
    "</sup>",
    "$",
    "\\[",
    "\\]",
    "<think>",
    "</think>",
    "\n```md\n",
    "[12]",
    "(ab)",
    ">",
]
STARTS = [
    "\n",
    "\n\n",
    "\n# ",
    "\n- ",
    "\n  - ",
    "\n12. ",
    "\n> ",
    "\n    ",
    "\n```ab\n",
    "\n```\n",
    "\n---\n",
]
TABLE = ["\n|ab|销量|\n|-|-|\n|12|华东|", "\n|ab|12|", "\n\n[ab]: /12\n", "[ab]"]


def texts(*vocabularies):
    words = [word for vocabulary in vocabularies for word in vocabulary]
    return st.lists(st.sampled_from(words), min_size=1, max_size=40).map("".join)


markdown = texts(WORDS, INLINE, STARTS, TABLE, HABITS)


def reading(sections, width=40, height=10):
    state = Reading()
    state.resize(width, height)
    state.show(sections, "key")
    return state


def screen(state):
    return ["".join(run.text for run in row.line.runs).rstrip() for row in state.frame().rows]


def whole_text(document):
    return document.text_between(TextPlace(), TextPlace(len(document.parts)))


def letters(text):
    return re.sub(r"[\W_]", "", text)


@pytest.fixture
def parsed(monkeypatch):
    """The size of each piece that gets parsed."""
    sizes, blocks = [], SectionPart.blocks

    def counted(part, piece):
        sizes.append(piece.end - piece.start)
        return blocks(part, piece)

    monkeypatch.setattr(SectionPart, "blocks", counted)
    return sizes


@pytest.mark.parametrize("width", range(7, 41))
def test_chinese_wraps_by_the_rules(width):
    text = "华东区GMV同比增长1234万元，环比持平。😊"
    lines = [text[start:end] for start, end in wrap(text, width)]
    assert "".join(lines) == text
    assert all(cell_len(line) <= width and line[0] not in "，。" for line in lines)
    assert all(cell_len(line) > width - 4 for line in lines[:-1])
    assert any("1234" in line for line in lines)


def test_emoji_sequences_stay_whole():
    text = "👨‍👩‍👧❤️🇨🇳👍🏽"
    assert [text[start:end] for start, end in wrap(text, 3)] == ["👨‍👩‍👧", "❤️", "🇨🇳", "👍🏽"]


@seeded
@given(markdown, st.integers(8, 60), st.sampled_from([Markdown, Code, Plain]))
@example("（\t销量", 8, Plain)
def test_lines_fit_and_every_character_is_laid_out(text, width, kind):
    lines = ["".join(segment.text for segment in line) for line in print_lines([kind(text)], width)]
    assert all(cell_len(line) <= width for line in lines)
    state, seen = reading([kind(text)], width, 5000), set()
    for _ in range(12):
        runs = [(row, run) for row in state.frame().rows for run in row.line.runs if run.at is not None]
        for row, run in runs:
            assert row.line.block.text.startswith(run.text, run.at)
            seen |= {(row.ref, row.base + run.at + n) for n, c in enumerate(run.text) if not c.isspace()}
        state.move(0, 1)
    assert len(seen) == len("".join(whole_text(state.document).split()))


@seeded
@given(texts(WORDS, INLINE, STARTS))
def test_nothing_that_commonmark_shows_is_lost(text):
    expected = letters(unescape(re.sub("<[^>]*>", "", MarkdownIt().render(text.replace("<", "")))))
    ours = iter(whole_text(Document([Markdown(text.replace("<", ""))])))
    assert all(letter in ours for letter in expected)


@seeded
@given(
    markdown, st.sampled_from(["ab", "a", "销量", "量华", "12", "2", "1,234", "b 销", "*", "&", "br", "东，"])
)
def test_the_count_is_that_of_the_visible_text(text, needle):
    sections = [Markdown(text)]
    assert count_matches(sections, needle) == len(list(find_all(whole_text(Document(sections)), needle)))


@seeded
@given(markdown, st.integers(1, 25), st.sampled_from([Markdown, Code]))
def test_appending_gives_the_same_as_reading_afresh(text, step, kind):
    text *= 4
    part = SectionPart(kind(""), 16)
    for end in range(step, len(text) + step, step):
        part = part.followed_by(kind(text[:end]))
        assert all(piece.start <= piece.end for piece in part.pieces)
    grown, fresh = (
        "".join(block.text for block in all_blocks(p)) for p in (part, SectionPart(kind(text), 16))
    )
    assert re.findall("[销量华东]", grown) == re.findall("[销量华东]", fresh)


@seeded
@given(markdown, st.integers(8, 40))
def test_scrolling_visits_each_line_once_in_both_directions(text, width):
    sections = [Label("a"), Markdown(text), Markdown(""), Code(text)]
    expected, state = screen(reading(sections, width, 5000)), reading(sections, width, 1)
    for direction in (1, -1):
        visited = []
        for _ in expected:
            visited += screen(state)
            state.move(direction, 0)
        assert visited == expected[::direction]


SHAPES = {
    "paragraphs": [Markdown("## 标题\n\n华东区**销量**增长。\n\n" * 9000 + "终点")],
    "paragraph": [Markdown("华东区**销量，增长**了。" * 20_000 + "终点")],
    "list": [Markdown("- 华东区销量\n" * 20_000 + "- 终点")],
    "table": [Markdown("|a|b|\n|-|-|\n" + "|销量|1,234.5|\n" * 20_000 + "|终点|1|")],
    "fence": [Markdown("```sql\n" + "SELECT '销量';\n\n" * 20_000 + "终点\n```")],
    "line": [Code('{"销量":1},' * 30_000 + "终点", "json")],
    "sections": [*[Label("问"), Markdown("华东区销量" * 10)] * 2000, Plain("终点")],
}


@pytest.mark.parametrize("shape", SHAPES)
def test_only_what_is_on_screen_is_parsed(shape, parsed):
    sections = SHAPES[shape]
    state = reading(sections)
    assert "销量" in "".join(screen(state))
    state.go_to(TextPlace(len(sections)))
    state.resize(55, 12)
    assert "终点" in visible_text(state.document, state.frame().rows)
    state.find("销量")
    assert state.finder.count == sum(section.text.count("销量") for section in sections)
    assert sum(parsed) < 30_000


def test_a_huge_paragraph_keeps_its_styles_and_its_matches_across_cuts():
    document = Document([Markdown("甲**乙。丙**丁。so on " * 3000)])
    assert whole_text(document) == ("甲乙。丙丁。so on " * 3000).strip()
    finder = Finder(document, "丁。so")
    assert finder.count == 3000
    assert finder.matches(Ref(0, 1))[0][1:] == (-2, 2)


def test_references_reach_definitions_in_other_pieces():
    state = reading([Markdown("[a][r] b[^1]\n\n" + "字\n\n" * 3000 + "[r]: https://x.cn\n\n[^1]: 注")])
    assert screen(state)[0] == "a b[1]"
    assert [found.text for found in copyables(state.document, state.frame().rows)] == ["https://x.cn"]


def test_an_append_parses_only_the_tail(parsed):
    text = "华东 *销量* 增长\n\n" * 5000
    state = reading([Markdown(text)])
    state.find("东 销")
    state.move(50, 0)
    before = screen(state)
    parsed.clear()
    state.show([Markdown(text + "华东 销量")], "key")
    assert (screen(state), state.finder.count) == (before, 5001)
    assert sum(parsed) < 8000


def test_copied_code_includes_what_was_appended_out_of_view():
    state = reading([Code("a\n" * 9000)])
    state.frame()
    state.show([Code("a\n" * 9000 + "b")], "key")
    assert copyables(state.document, state.frame().rows)[0].text.endswith("b")


def test_a_miss_parses_nothing(parsed):
    assert count_matches([Label("a"), Markdown("**销量** [b](http://c)"), Code("d")], "华东") == 0
    assert parsed == []


def test_a_long_table_keeps_its_columns_from_piece_to_piece():
    rows = "".join(f"|{n}|{n * n:,}|\n" for n in range(3000))
    state = reading([Markdown("|a|b|\n|-|-|\n" + rows)], 40, 5000)
    assert len(screen(state)) == 3004
    assert len({cell_len(line) for line in screen(state)}) == 1


def test_the_place_follows_its_section_when_others_arrive_before_it():
    sections = [Plain(f"line {n}") for n in range(50)]
    state = reading(sections)
    state.move(20, 0)
    state.show([Plain("earlier"), *sections], "key")
    assert screen(state)[0] == "line 20"


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("=1+1", "'=1+1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("-1+cmd", "'-1+cmd"),
        ("+A1", "'+A1"),
        ('"=1"', '"""=1"""'),
        ("-1,234.5", "-1,234.5"),
        ("-3.2%", "-3.2%"),
        ("a<br>=b", "a =b"),
    ],
)
def test_a_copied_table_holds_no_formula(cell, expected):
    state = reading([Markdown(f"|h|i|\n|-|-|\n|{cell}|1|")])
    (table,) = copyables(state.document, state.frame().rows)
    assert table.text == f"h\ti\n{expected}\t1"
