import subprocess
import sys

import pytest
from textual import events

from ida_tui.config.settings import Settings
from ida_tui.render.layout.document import TextPlace
from ida_tui.render.sections import Code, Label, Markdown, Plain
from ida_tui.ui.commands import COMMANDS
from ida_tui.ui.keyboard import KeyboardApp
from ida_tui.ui.widgets.document_view import DocumentView

LONG = [Markdown("".join(f"## 第{n}节\n\n" + f"华东区销量增长{n}，" * 12 + "\n\n" for n in range(100)))]
FIGURES = [f"1,234,5{n}.89" for n in range(10, 24)]
WIDE = [Markdown("|h" * 14 + "|\n" + "|-" * 14 + "|\n|" + "|".join(FIGURES) + "|")]


class Host(KeyboardApp):
    def __init__(self, sections):
        super().__init__(Settings(), COMMANDS, {})
        self.view = DocumentView()
        self.view.show(sections, "first")
        self.positions, self.links = [], []

    def compose(self):
        yield self.view

    def on_document_view_moved(self, message):
        self.positions.append(message.position)

    def on_document_view_link_clicked(self, message):
        self.links.append(message.url)

    def lines(self):
        return [self.view.render_line(y).text[:-1].rstrip() for y in range(self.view.size.height)]

    def style_at(self, x, y):
        style = self.screen.get_style_at(x, y)
        return style.color, style.bgcolor, style.bold, style.reverse, style.underline


async def drag(pilot, start, end):
    await pilot.mouse_down(DocumentView, start)
    await pilot.hover(DocumentView, end)
    await pilot.mouse_up(DocumentView, end)


async def test_keys_and_the_wheel_move_and_the_position_follows():
    app = Host(LONG)
    async with app.run_test() as pilot:
        first = app.lines()
        await pilot.press("j", "down", "k")
        assert app.lines()[0] == first[1]
        await pilot.press("g", "pagedown")
        assert app.lines()[0] == first[-1]
        await pilot.press("pageup")
        app.view.post_message(events.MouseScrollDown(app.view, 0, 0, 0, 0, 0, False, False, False))
        await pilot.pause()
        assert app.lines()[0] == first[3]
        await pilot.press("G", "j")
        assert app.lines()[-1].endswith("99，")
        app.view.go_to(app.view.outline()[50].place)
        assert app.lines()[0] == "第50节"
        app.view.show([Plain("short")], "second")
        await pilot.pause()
        assert app.positions[0] == "Top"
        assert app.positions[-3:] == ["End", "51%", ""]


async def test_the_place_survives_resizing_switching_and_appends():
    app = Host(LONG)
    async with app.run_test() as pilot:
        app.view.go_to(app.view.outline()[40].place)
        await pilot.resize_terminal(37, 12)
        assert app.lines()[0] == "第40节"
        app.view.show(WIDE, "second")
        app.view.show(LONG, "first")
        assert app.lines()[0] == "第40节"
        await pilot.press("end")
        before = app.lines()
        app.view.show([Markdown(LONG[0].text + "新的一段\n\n" * 9)], "first")
        assert app.lines() == before
        assert app.view.position != "End"


async def test_find_counts_without_moving_and_steps_from_the_place():
    app = Host(LONG)
    async with app.run_test():
        view = app.view
        view.go_to(view.outline()[10].place)
        assert (view.find("节"), view.match_index, app.lines()[0]) == (100, None, "第10节")
        view.next_match()
        assert view.match_index == 10
        view.go_to_match(-1)
        assert "第99节" in app.lines()
        view.show([*LONG, Label("附节")], "first")
        assert (view.match_index, view.match_count) == (99, 101)
        view.next_match()
        view.next_match()
        assert (view.match_index, view.position) == (0, "Top")
        view.show([Plain("节")], "second")
        assert (view.match_index, view.match_count) == (None, 1)
        assert view.find("") == 0


async def test_a_match_chosen_while_hidden_is_in_view_once_shown():
    app = Host(LONG)
    app.view.display = False
    async with app.run_test(size=(30, 6)) as pilot:
        app.view.find("第70节")
        app.view.go_to_match(0)
        app.view.display = True
        await pilot.pause()
        assert "第70节" in app.lines()


@pytest.mark.parametrize("look", ["textual-dark", "textual-light", "ansi-dark", "NO_COLOR"])
async def test_matches_show_across_styles_and_wrapped_lines(look, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    if look == "NO_COLOR":
        monkeypatch.setenv(look, "1")
    app = Host([Markdown("一二三四五六七八**九**十ＧＭＶ，九十gmv")])
    async with app.run_test(size=(22, 6)) as pilot:
        if look != "NO_COLOR":
            app.theme = look
        assert app.view.find("九十GMV") == 2
        app.view.go_to_match(0)
        await pilot.pause()
        ordinary, current, other = app.style_at(0, 0), app.style_at(0, 1), app.style_at(8, 1)
        assert len({ordinary, current, other}) == 3
        assert app.style_at(16, 0) == current


async def test_a_change_of_theme_repaints(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    app = Host([Markdown("# Title")])
    async with app.run_test() as pilot:
        dark = app.style_at(0, 0)
        app.theme = "textual-light"
        await pilot.pause()
        assert app.style_at(0, 0)[0] != dark[0]
        assert app.style_at(0, 0)[1] != dark[1]


async def test_every_figure_of_a_wide_table_is_reached_whole():
    app = Host(WIDE)
    async with app.run_test() as pilot:
        assert "9 more columns" in app.lines()[0]
        seen = set()
        for _ in range(10):
            seen |= set(app.view.visible_text().split("\n")[1].split("\t"))
            await pilot.press("right")
        assert seen == set(FIGURES)
        assert FIGURES[2] not in app.lines()[3]
        app.view.find(FIGURES[2])
        app.view.next_match()
        assert FIGURES[2] in app.lines()[3]


async def test_dragging_selects_wide_characters_and_rejoins_lines():
    app = Host([Markdown("- 一二三四五六七八九十 and more\n\n下一段")])
    async with app.run_test(size=(16, 8)) as pilot:
        ordinary = app.style_at(6, 0)
        await drag(pilot, (4, 0), (13, 1))
        assert app.screen.get_selected_text() == "二三四五六七八九十 and"
        assert app.style_at(6, 0) != ordinary
        await drag(pilot, (2, 4), (0, 1))
        assert app.screen.get_selected_text() == "七八九十 and more\n\n下一"


async def test_only_web_links_answer_a_click():
    app = Host([Markdown("[a](https://x.cn/1) [b](file:///etc/passwd) [c](javascript:1)")])
    async with app.run_test() as pilot:
        for x in (0, 2, 4):
            await pilot.click(DocumentView, (x, 0))
        assert app.links == ["https://x.cn/1"]


async def test_the_bar_can_be_dragged():
    app = Host(LONG)
    async with app.run_test() as pilot:
        await drag(pilot, (79, 0), (79, 23))
        assert app.view.position == "End"
        assert not app.screen.get_selected_text()


async def test_copyables_are_whole_although_only_a_part_is_on_screen():
    code = "SELECT 1;\n" * 2000
    table = "|a|b|\n|-|-|\n" + "|1|2|\n" * 3000
    app = Host([Markdown(table), Plain("site", link="https://x.cn"), Code(code, "sql")])
    async with app.run_test() as pilot:
        app.view.go_to(TextPlace(1, offset=0))
        await pilot.press("k", "k", "k")
        assert [(found.kind, found.text) for found in app.view.copyables()] == [
            ("table", "a\tb" + "\n1\t2" * 3000),
            ("link", "https://x.cn"),
            ("code", code),
        ]


@pytest.mark.parametrize("kind", [Markdown, Plain, Code])
async def test_five_megabytes_of_base64_fit_on_screen(kind):
    app = Host([kind("data:image/png;base64," + "A" * 5_000_000)])
    async with app.run_test():
        assert "shortened" in app.view.visible_text()
        assert app.view.position == ""


@pytest.mark.parametrize("size", [(1, 1), (3, 2), (9, 3)])
async def test_a_tiny_view_still_draws(size):
    app = Host([*WIDE, *LONG])
    async with app.run_test(size=size) as pilot:
        await pilot.press("j", "right", "G")
        assert app.view.position == "End"


def test_importing_the_view_leaves_pygments_unloaded():
    script = "import sys, ida_tui.ui.widgets.document_view; sys.exit('pygments.lexers' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
