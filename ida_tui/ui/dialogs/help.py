"""Help and the command palette. Both list what the table of commands offers on a screen."""

from collections.abc import Iterable
from functools import partial

from rich.cells import cell_len

from ida_tui.i18n import _, later
from ida_tui.render.sections import Label, Plain, Section
from ida_tui.ui.dialogs.page import PageDialog
from ida_tui.ui.dialogs.picker import Choice, Picker
from ida_tui.ui.keyboard import KeyScreen

MOVING, PANES = later("Moving"), later("Panes")  # the palette lists these groups last
# Each with the commands that it is done by, in the order in which one would use them.
_JOBS = {
    later("Find"): later("{find} a session by name · {search} any text · {filters} filters"),
    later("Read"): later("{enter} go in · {next_tab} report, steps, events · {save} save"),
    later("Check"): later("{figures} a report's figures · {grid} its data · {evidence} its sources"),
    later("Ask"): later("{follow_up} a follow-up · {new_conversation} a new conversation · {retry} again"),
    later("Triage"): later("{failures} failures by cause · {mark} resolve · {compare} compare two"),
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


def help_page(screen: KeyScreen) -> PageDialog:
    groups: dict[str, list[tuple[str, str]]] = {}
    for offer in screen.keyboard.offers(screen):
        if keys := "  ".join(offer.shown_keys):
            groups.setdefault(offer.group.title, []).append((keys, _(offer.command.words)))
    jobs = ((_(job), _(how).format_map(screen.keyboard.keys)) for job, how in _JOBS.items())
    sections: list[Section] = [Label(_("What do you want to do?")), _lines(jobs, 8)]
    for title, commands in groups.items():
        sections += [Label(_(title)), _lines(commands, 14)]
    sections += [Label(_("Queries")), _lines(((term, _(meaning)) for term, meaning in _TERMS.items()), 28)]
    key = screen.keyboard.keys["palette"]
    advice = _("If an input method swallows letters, every action is also in the palette: {key}.", key=key)
    return PageDialog(_("Help"), [*sections, Plain(advice, "muted")])


def palette(screen: KeyScreen) -> Picker:
    offers = [o for o in screen.keyboard.offers(screen) if o.available and o.command.name != "palette"]
    choices = []
    for offer in sorted(offers, key=lambda offer: offer.group.title in (MOVING, PANES)):
        run, key = partial(screen.keyboard.run_offer, offer), "".join(offer.shown_keys[:1])
        choices.append(Choice(_(offer.command.words), run, note=key, alias=offer.command.name))
    return Picker(_("Command palette"), choices, typing=True)
