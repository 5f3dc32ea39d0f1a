"""The table of commands, and Textual's own widgets under our key handling."""

import pytest
from textual import events
from textual.widgets import Checkbox, OptionList, TextArea

from ida_tui.config.settings import Settings
from ida_tui.demo import session, task
from ida_tui.ui.commands import COMMANDS
from ida_tui.ui.dialogs.base import Form
from ida_tui.ui.keyboard import Command, CommandGroup, KeyboardApp
from ida_tui.ui.main_screen import MainScreen
from tests.ui.driver import Driver, browsing


class Editor(Form):
    def __init__(self):
        super().__init__("Ask")
        self.area, self.box, self.options = TextArea(), Checkbox(), OptionList("one", "two")

    def content(self):
        yield from (self.area, self.box, self.options)

    def first_focus(self):
        return self.area


@pytest.fixture
def history(serve, connect):
    return connect(serve([session(1, "会话", [task(1, "问", report="答案")])]))


async def test_stock_widgets_take_keys_and_pastes_typed_ahead(history):
    async with browsing(history) as ui:
        await ui.sees("答案")
        ui.app.push_screen(editor := Editor())
        ui.send(*"xq华东\u3000？", "enter", *"ab", "left", "backspace", "up", "home", "!", "down", "end")
        ui.app.post_message(events.Paste("\n贴"))
        await ui.press(".", "tab", "space", "tab", "end", "escape")
        await ui.until(lambda: ui.screen is not editor)
        assert editor.area.text == "!xq华东\u3000？\nb\n贴."
        assert editor.box.value and editor.options.highlighted == 1


async def test_a_command_on_an_editor_comes_before_its_own_keys():
    sent = []
    commands = [
        Command("send", "enter", "Send", lambda area: sent.append(area.text)),
        Command("new_line", "ctrl+j", "New line", lambda area: area.insert("\n")),
    ]
    app = KeyboardApp(Settings(), [CommandGroup(TextArea, "", commands)], {})
    async with app.run_test() as pilot:
        app.push_screen(Editor())
        await Driver(pilot).press("甲", "ctrl+j", "乙", "enter")
        await Driver(pilot).until(lambda: sent)
    assert sent == ["甲\n乙"]


@pytest.mark.parametrize(
    ("keys", "listed", "unlisted"),
    [
        ([], ["Select several tasks", "Fold all steps"], []),
        (["2", "enter"], ["Hide the task", "Select several"], ["Zoom this pane"]),
        (["C"], ["Outline", "Save as a file"], ["Hide the task", "Next tab", "Fold all steps"]),
    ],
)
async def test_help_lists_only_what_works_on_the_screen(history, keys, listed, unlisted):
    async with browsing(history, size=(120, 100)) as ui:
        await ui.sees("答案")
        await ui.press(*keys, "?")
        await ui.sees("Command palette", *listed)
        assert [words for words in unlisted if words in ui.text] == []


async def test_a_remapped_key_wins_and_every_hint_follows(history):
    keys = {"hide": "y", "close": "f4", "help": "number_sign"}
    async with browsing(history, "1/1", keys=keys) as ui:
        await ui.sees("答案", "y hide", "# help")
        assert "y copy" not in ui.text and "# figures" not in ui.text
        await ui.press("y")
        await ui.sees("y confirms · f4 goes back")


async def test_help_leads_with_the_jobs_in_the_user_s_own_keys(history):
    async with browsing(history, size=(80, 24), keys={"figures": "f2"}) as ui:
        await ui.press("?")
        await ui.sees("Find ", "Read ", "Check   f2 a report's figures", "Ask ", "Triage ")


def test_a_hint_never_names_a_key_that_another_command_has_taken():
    keys = KeyboardApp(Settings(), COMMANDS, {"hide": "S,y", "undo": "", "note": "q"}).keys
    assert (keys["sync"], keys["undo"]) == ("Ctrl+P sync", "Ctrl+P undo")
    assert (keys["quit"], keys["confirm"]) == ("Ctrl+C", "y")


def test_a_screen_puts_first_only_hints_that_exist():
    def family(screen):
        return [screen, *(each for child in screen.__subclasses__() for each in family(child))]

    hinted = {command.name for group in COMMANDS for command in group.commands if command.hint}
    assert {name for screen in family(MainScreen) for name in screen.FIRST_HINTS} <= hinted
