"""Help, from the same bindings that the keys use."""

from collections.abc import Iterable

from rich.cells import cell_len

from ida_tui.i18n import _, later
from ida_tui.render.sections import Label, Plain, Section
from ida_tui.ui.dialogs.page import Page
from ida_tui.ui.keys import Command
from ida_tui.ui.screens.base import MainScreen

_TITLES = {
    "BrowseScreen": later("Sessions"),
    "StatsScreen": later("Stats"),
    "ReaderScreen": later("Reading"),
    "TaskScreen": later("The selected task"),
    "MainScreen": later("Panes"),
    "Browser": later("Everywhere"),
}
_TERMS = {
    '销售  "group by"': later("Words and phrases; all must match"),
    'tag:周报  tag:"Q3 复盘"': later("Has every one of these tags"),
    "status:failed": later("Or completed, canceled, working…"),
    "status:stalled,no_answer": later("Either one; in Search, Failures, Stats"),
    "since:2h  until:2026-08-31": later("An age or a date"),
    "agent:430  type:normal": later("Agent by id or name; session type"),
    "mixed:  qa:  new-agent:": later("yes or no"),
    "app:  source:  start-date:": later("Only in the session list, online"),
}


def _lines(pairs: Iterable[tuple[str, str]], width: int) -> Plain:
    return Plain("\n".join(f"{left}{' ' * max(1, width - cell_len(left))}{right}" for left, right in pairs))


def help_page(screen: MainScreen) -> Page:
    groups: dict[str, list[Command]] = {}
    for command in screen.commands():
        if command.keys != [""]:
            groups.setdefault(_(_TITLES.get(command.owner, later("Moving"))), []).append(command)
    sections: list[Section] = []
    for title, commands in groups.items():
        sections += [Label(title), _lines((("  ".join(c.keys), c.binding.description) for c in commands), 14)]
    sections += [Label(_("Queries")), _lines(((term, _(meaning)) for term, meaning in _TERMS.items()), 28)]
    sections.append(
        Plain(
            _(
                "If an input method swallows letters, every action is also in the palette: {key}.",
                key=screen.browser.key_for("palette"),
            ),
            "muted",
        )
    )
    return Page(_("Help"), sections)
