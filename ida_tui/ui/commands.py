"""Every command. The keys, the footer, help, the palette, remapping and each hint come from this table."""

import sys
from typing import Any

from ida_tui.i18n import later
from ida_tui.ui.actions import asking, everywhere, sharing, stats, tasks
from ida_tui.ui.browse.screen import BrowseScreen
from ida_tui.ui.browse.tags import TagPicker
from ida_tui.ui.dialogs.base import Dialog, Form
from ida_tui.ui.dialogs.composer import Composer
from ida_tui.ui.dialogs.confirm import Confirm
from ida_tui.ui.dialogs.help import MOVING, PANES, help_page, palette
from ida_tui.ui.dialogs.page import PageDialog
from ida_tui.ui.dialogs.picker import Picker
from ida_tui.ui.dialogs.welcome import WelcomePage
from ida_tui.ui.failures.screen import FailuresScreen
from ida_tui.ui.grid.pane import GridPane
from ida_tui.ui.keyboard import Command, CommandGroup, KeyScreen
from ida_tui.ui.main_screen import MainScreen
from ida_tui.ui.reader import evidence, figures
from ida_tui.ui.reader.pane import Reader
from ida_tui.ui.reader.viewer import Viewer
from ida_tui.ui.stats.screen import StatsScreen
from ida_tui.ui.widgets.document_view import DocumentView
from ida_tui.ui.widgets.options import OptionRows
from ida_tui.ui.widgets.search_box import SearchBox
from ida_tui.ui.widgets.virtual_list import VirtualList

_READING, _TASK = later("Reading"), later("The selected task")


def _has_session(screen: MainScreen) -> bool:
    return bool(screen.subject.session_id)


def _can_copy(screen: MainScreen) -> bool:
    return _has_session(screen) or not screen.HAS_SESSION


def _writable(screen: MainScreen) -> bool:
    return screen.state.online and not (screen.state.options.read_only or screen.state.team)


def _in_failures(screen: MainScreen) -> bool:
    return screen.app.current_mode == "failures"


def _went_wrong(screen: MainScreen) -> bool:
    task = screen.subject.task
    return _writable(screen) and (_in_failures(screen) or (task is not None and task.state == "failed"))


# Where two commands share a key, the first that is available runs. In the lambdas, `it` is what the group is on.
# fmt: off
COMMANDS: list[CommandGroup[Any]] = [
    CommandGroup[VirtualList[Any] | DocumentView]((VirtualList, DocumentView), MOVING, [
        Command("cursor_down", "down,j", "Down", lambda it: it.move(1)),
        Command("cursor_up", "up,k", "Up", lambda it: it.move(-1)),
        Command("page_down", "pagedown", "Page down", lambda it: it.turn_page(1)),
        Command("page_up", "pageup", "Page up", lambda it: it.turn_page(-1)),
        Command("first", "home,g", "First", lambda it: it.go_to_start()),
        Command("last", "end,G", "Last", lambda it: it.go_to_end()),
    ]),
    CommandGroup(DocumentView, MOVING, [
        Command("pan_left", "left", "Scroll a table left", lambda it: it.move(columns=-1)),
        Command("pan_right", "right", "Scroll a table right", lambda it: it.move(columns=1)),
    ]),
    CommandGroup(SearchBox, MOVING, where=lambda it: it.results, commands=[
        Command("result_down", "down", "Next result", lambda it: it.results and it.results.move_by(1)),
        Command("result_up", "up", "Previous result", lambda it: it.results and it.results.move_by(-1)),
    ]),
    CommandGroup(BrowseScreen, later("Sessions"), [
        Command("tags", "t", "Filter by tags…", BrowseScreen.pick_tags,
                hint="tags", hint_when=lambda it: it.sessions.is_current),
        Command("filters", "f", "All filters…", BrowseScreen.edit_filters,
                hint="filters", hint_when=lambda it: it.sessions.is_current),
    ]),
    CommandGroup(BrowseScreen, later("Sessions"), where=lambda it: it.state.team, commands=[
        Command("user", "U", "Choose whose sessions to show…", BrowseScreen.pick_user,
                hint="user", hint_when=lambda it: it.sessions.is_current),
    ]),
    CommandGroup(FailuresScreen, later("Failures"), [
        Command("doubtful", "d", "Doubtful answers, recovered errors, or failures", FailuresScreen.next_view,
                hint="doubtful/recovered"),
    ]),
    CommandGroup(StatsScreen, later("Stats"), [
        Command("earlier_day", "left", "Earlier day", lambda it: it.chart.move(-1), hint="earlier"),
        Command("later_day", "right", "Later day", lambda it: it.chart.move(1), hint="later"),
        Command("day_tasks", "enter", "The chosen day's tasks", stats.open_day, StatsScreen.is_on_a_day, hint="day's tasks"),
        Command("digest", "d", "Digest: this period beside the one before", stats.show_digest, hint="digest"),
    ]),
    CommandGroup(GridPane, later("The grid"), [
        Command("previous_column", "left,h", "Previous column", lambda it: it.move_across(-1)),
        Command("next_column", "right,l", "Next column", lambda it: it.move_across(1)),
        Command("sort_down", ">", "Sort, greatest first", lambda it: it.grid.sort(descending=True),
                GridPane.has_result, hint="sort"),
        Command("sort_up", "<", "Sort, least first", lambda it: it.grid.sort(descending=False), GridPane.has_result),
        Command("values", "F", "The column's distinct values…", GridPane.pick_value, GridPane.has_result,
                hint="values"),
        Command("chart", "b", "Chart the column: bars, a line, none", lambda it: it.grid.next_chart(),
                GridPane.has_result, hint="chart"),
        Command("next_result", "]", "Next result table", lambda it: it.next_result(1), GridPane.has_several,
                hint="next"),
        Command("previous_result", "[", "Previous result table", lambda it: it.next_result(-1), GridPane.has_several),
        Command("results", "O", "Choose a result…", GridPane.pick_result, GridPane.has_several),
    ]),
    CommandGroup(Reader, _READING, where=lambda it: len(it.tabs) > 1, commands=[
        Command("next_tab", "]", "Next tab", lambda it: it.next_tab(1), Reader.is_open,
                hint="tab", hint_when=lambda it: it.is_current),
        Command("previous_tab", "[", "Previous tab", lambda it: it.next_tab(-1), Reader.is_open),
    ]),
    CommandGroup(Reader, _READING, before=Reader.take_focus, commands=[
        Command("outline", "O", "Outline", Reader.show_outline, lambda it: it.is_open() and not it.tab.has_list,
                hint="outline", hint_when=lambda it: it.is_current),
    ]),
    CommandGroup(Viewer, _READING, before=Viewer.take_focus, commands=[
        Command("evidence", "E", "Evidence: sources, queries and inputs", evidence.show_evidence, Viewer.has_trace,
                hint="evidence", hint_when=lambda it: it.is_current),
        Command("figures", "#", "Check the report's figures", figures.show_figures, Viewer.has_report,
                hint="figures", hint_when=lambda it: it.is_current and it.shows_report()),
        Command("grid", "D", "Results as a grid", figures.show_grid, Viewer.has_trace,
                hint="data", hint_when=lambda it: it.is_current),
        Command("time", "W", "Where the time went", evidence.show_time, Viewer.has_trace),
        Command("fold", "space", "Fold or unfold the step", lambda it: it.steps.toggle_fold(), Viewer.shows_steps,
                hint="fold", hint_when=lambda it: it.is_current),
        Command("fold_all", "-", "Fold all steps", lambda it: it.steps.fold_to(0), Viewer.shows_steps),
        Command("unfold_all", "+", "Unfold all steps", lambda it: it.steps.unfold_all(), Viewer.shows_steps),
        Command("fold_more", "<", "Fold one level more", lambda it: it.steps.fold_by(-1), Viewer.shows_steps),
        Command("fold_less", ">", "Unfold one level more", lambda it: it.steps.fold_by(1), Viewer.shows_steps),
        Command("next_error", "e", "Next error", Viewer.next_error, Viewer.has_trace,
                hint="error", hint_when=lambda it: it.is_current and it.shows_steps()),
        Command("filter_steps", "F", "Filter steps…", Viewer.filter_steps, Viewer.has_trace,
                hint="filter", hint_when=lambda it: it.is_current and it.shows_steps()),
        Command("undisplayed", "H", "Show or leave out undisplayed steps",
                lambda it: it.steps.toggle_undisplayed(), Viewer.shows_steps),
    ]),
    CommandGroup(MainScreen, later("Asking"), [
        Command("follow_up", "i", "Ask a follow-up…", asking.follow_up, _has_session,
                hint="ask", hint_when=lambda it: _writable(it) and it.subject.has_task and not _in_failures(it)),
        Command("new_conversation", "I", "Start a conversation…", asking.new_conversation, hint="new session",
                hint_when=lambda it: _writable(it) and isinstance(it, BrowseScreen) and it.pane is it.sessions),
        Command("retry", "R", "Ask again, or stop retrying…", asking.retry, asking.can_retry,
                hint="retry", hint_when=_went_wrong),
    ]),
    CommandGroup(MainScreen, _TASK, where=lambda it: it.HAS_TASK, commands=[
        Command("hide", "x,delete", "Hide the task, or all that is selected", tasks.hide,
                lambda it: it.subject.is_one_task or it.subject.sessions,
                hint="hide", hint_when=_writable),
        Command("cancel", "c", "Cancel the running task", tasks.cancel, tasks.can_cancel,
                hint="cancel", hint_when=_writable),
    ]),
    CommandGroup(MainScreen, _TASK, [
        Command("copy", "y", "Copy what is in focus", sharing.copy, _can_copy, hint="copy"),
        Command("copy_menu", "Y", "Copy something else…", sharing.copy_menu, _can_copy),
    ]),
    CommandGroup(MainScreen, _TASK, where=lambda it: it.HAS_SESSION, commands=[
        Command("save", "s", "Save as a file…", sharing.save, _has_session, hint="save"),
        Command("open_web", "o", "Open the web page", lambda it: sharing.open_link(it, it.link()), _has_session),
    ]),
    CommandGroup(MainScreen, _TASK, where=lambda it: it.HAS_TASK_LIST, commands=[
        Command("select", "v", "Select several tasks or sessions",
                lambda it: it.selectable and it.selectable.toggle_mark(), lambda it: it.selectable,
                hint="select"),
    ]),
    CommandGroup(MainScreen, _TASK, where=lambda it: it.HAS_TASK, commands=[
        Command("conversation", "C", "Read the whole conversation", tasks.read_conversation, _has_session),
        Command("compare", "=", "Compare two tasks", tasks.compare,
                lambda it: it.subject.has_task and not it.subject.on_group),
        Command("bug_report", "B", "Copy a bug report", sharing.copy_bug_report, lambda it: it.subject.has_task,
                hint="bug report", hint_when=_in_failures),
        Command("mark", "m", "Mark resolved, or reopen", tasks.mark, lambda it: it.subject.is_current,
                hint="resolve", hint_when=_in_failures),
        Command("note", "a", "Add a note…", tasks.add_note, lambda it: it.subject.is_current,
                hint="note", hint_when=_in_failures),
        Command("rate", "L", "Rate the answer…", tasks.rate, lambda it: it.subject.is_one_task),
        Command("undo", "u", "Undo a mark or a note", tasks.undo),
    ]),
    CommandGroup(MainScreen, PANES, [
        Command("next_pane", "tab", "Next pane", lambda it: it.next_pane(1)),
        Command("previous_pane", "shift+tab", "Previous pane", lambda it: it.next_pane(-1)),
        Command("enter", "enter", "Go in", lambda it: it.enter(), hint="open", hint_when=lambda it: it.hints_enter()),
        Command("back", "escape", "Clear, then go back", lambda it: it.back(),
                hint="back", hint_when=MainScreen.hints_back),
        Command("find", "/", "Search in this pane", lambda it: it.find(), hint="search"),
        Command("next_match", "n", "Next match", lambda it: it.pane.next_match(1)),
        Command("previous_match", "N", "Previous match", lambda it: it.pane.next_match(-1)),
    ]),
    CommandGroup(MainScreen, PANES, where=lambda it: len(it.panes) > 1, commands=[
        Command("zoom", "z", "Zoom this pane", MainScreen.zoom, hint="zoom", hint_when=MainScreen.hints_zoom),
    ]),
    CommandGroup(MainScreen, later("Everywhere"), [
        Command("browse", "1", "Go to Browse", lambda it: everywhere.go_to(it, "browse")),
        Command("search", "2", "Go to Search", lambda it: everywhere.go_to(it, "search")),
        Command("failures", "3", "Go to Failures", lambda it: everywhere.go_to(it, "failures")),
        Command("stats", "4", "Go to Stats", lambda it: everywhere.go_to(it, "stats")),
        Command("refresh", "r", "Refresh", MainScreen.refresh_data),
        Command("sync", "S", "Sync the whole history, or stop", lambda it: it.state.syncing.toggle()),
        Command("cache", "K", "The archive: size, place, clear…", everywhere.show_cache),
        Command("pick_theme", "T", "Choose a theme…", everywhere.pick_theme),
        Command("palette", "ctrl+p", "Command palette", lambda it: it.app.push_screen(palette(it))),
        Command("help", "?", "Help", lambda it: it.app.push_screen(help_page(it)), hint="help"),
        Command("quit", "q,ctrl+c", "Quit", lambda it: it.state.hides.quit_when_done(), hint="quit"),
    ]),
    CommandGroup(KeyScreen, later("Everywhere"), where=lambda _it: sys.platform != "win32", commands=[
        Command("suspend", "ctrl+z", "Suspend; the shell's fg resumes", lambda it: it.keyboard.suspend_to_shell()),
    ]),
    # Dialogs have no help and no palette, so their groups have no title.
    CommandGroup(OptionRows, "", [
        Command("previous_option", "left", "Previous option", lambda it: it.move(-1)),
        Command("next_option", "right", "Next option", lambda it: it.move(1)),
        Command("tick_option", "space", "Tick or untick the option", OptionRows.tick),
    ]),
    CommandGroup(Confirm, "", [
        Command("confirm", "y", "Confirm", lambda it: it.confirm()),
        Command("decline", "n", "Decline", Confirm.close),
        Command("other_button", "left,right", "Other button", lambda it: it.focus_next("Button")),
        Command("focus_next", "down", "Next field", lambda it: it.focus_next()),
        Command("focus_previous", "up", "Previous field", lambda it: it.focus_previous()),
    ]),
    CommandGroup(Composer, "", [
        Command("new_line", "ctrl+j,shift+enter", "Break the line", lambda it: it.editor.type("\n")),
    ]),
    CommandGroup(Form, "", [
        Command("enter", "enter", "Choose", lambda it: it.accept()),
        Command("focus_next", "down", "Next field", lambda it: it.focus_next()),
        Command("focus_previous", "up", "Previous field", lambda it: it.focus_previous()),
    ]),
    CommandGroup(Picker, "", [
        Command("enter", "enter", "Choose", lambda it: it.accept()),
        Command("narrow", "/", "Narrow the list", lambda it: it.set_focus(it.box)),
    ]),
    CommandGroup(figures.FigureList, "", [Command("follow_up", "i", "Ask a follow-up…", asking.ask_about_figure)]),
    CommandGroup(TagPicker, "", [Command("tick", "space", "Tick or untick the tag", TagPicker.tick)]),
    CommandGroup(stats.DigestPage, "", [
        Command("copy", "y", "Copy as Markdown", lambda it: it.copy()),
        Command("save", "s", "Save as a file…", lambda it: it.save()),
    ]),
    CommandGroup(PageDialog, "", [Command("leave", "enter,q,?", "Close", PageDialog.close)]),
    CommandGroup(Dialog, "", [Command("close", "escape", "Close", Dialog.close)]),
    CommandGroup(WelcomePage, "", [
        Command("demo", "d", "Try the demo", lambda it: it.keyboard.exit("demo")),
        Command("login", "l", "Sign in", lambda it: it.keyboard.exit("login")),
        Command("quit", "q,escape,ctrl+c", "Quit", lambda it: it.keyboard.exit()),
        Command("focus_next", "right", "Next field", lambda it: it.focus_next()),
        Command("focus_previous", "left", "Previous field", lambda it: it.focus_previous()),
    ]),
]
# fmt: on
