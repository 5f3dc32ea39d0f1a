"""Take something out of the browser: to the clipboard, a file or the web."""

import asyncio
import os
import sys
from functools import partial

from ida_tui.i18n import _, plural
from ida_tui.model.triage.groups import Group
from ida_tui.render.group_detail import group_report
from ida_tui.render.markdown.links import is_web_link
from ida_tui.ui.dialogs.picker import Choice, Picker
from ida_tui.ui.grid.screen import GridScreen
from ida_tui.ui.main_screen import MainScreen
from ida_tui.ui.state.subject import Clip, Subject

_OFTEN_TOO_MUCH = 50_000  # bytes; terminals and tmux drop long OSC 52 sequences without a word


def send_clip(screen: MainScreen, clip: Clip) -> None:
    """The terminal gives no receipt, so we claim only to have sent it."""
    state, text = screen.state, clip.text()
    if not text:
        state.say(_("There is nothing to copy here."))
        return
    screen.app.copy_to_clipboard(text)
    sent = plural(
        "Sent to the terminal's clipboard: {what} ({n} character).",
        "Sent to the terminal's clipboard: {what} ({n} characters).",
        len(text),
        what=clip.label,
    )
    if len(text.encode()) > _OFTEN_TOO_MUCH:
        key = state.keys["save"]
        advice = _("Some terminals drop this much. If it does not paste, {key} saves a file.", key=key)
        state.say(f"{sent}\n{advice}", "warning", 10)
    else:
        state.say(sent)


def copy(screen: MainScreen) -> None:
    selected = screen.get_selected_text() or ""
    send_clip(screen, Clip(_("selection"), lambda: selected) if selected else screen.clips()[0])


def copy_menu(screen: MainScreen) -> None:
    choices = [Choice(clip.label, partial(send_clip, screen, clip)) for clip in screen.clips()]
    screen.app.push_screen(Picker(_("Copy"), choices))


def copy_bug_report(screen: MainScreen) -> None:
    tasks = screen.subject.chosen
    if screen.subject.on_group and (group := screen.subject.group):
        send_clip(screen, Clip(_("bug report"), lambda: group_report(group, screen.state.account)))
        return

    async def report() -> None:
        text = await screen.state.bug_report(tasks)
        send_clip(screen, Clip(_("bug report"), lambda: text))

    screen.state.jobs.start(report())


def save(screen: MainScreen) -> None:
    from ida_tui.ui.dialogs.export import ExportDialog

    subject = screen.subject
    if subject.group and subject.on_group:
        _save_group(screen, subject.group)
        return
    result = screen.loader.result if isinstance(screen, GridScreen) else None
    screen.app.push_screen(ExportDialog(screen.state, _scopes(subject), result.name if result else ""))


def _scopes(subject: Subject) -> dict[str, dict[str, list[str]]]:
    """What may be saved, by its label: the selection if there is one, or else the task and its session."""
    if sessions := subject.sessions:
        label = plural("{n} selected session", "{n} selected sessions", len(sessions))
        return {label: {session.id: [] for session in sessions}}
    if subject.rows and subject.rows.marked:
        by_session: dict[str, list[str]] = {}
        for task in subject.chosen:
            by_session.setdefault(task.session_id, []).append(task.id)
        return {plural("{n} selected task", "{n} selected tasks", len(subject.chosen)): by_session}
    session_id, task_id = subject.session_id, subject.task.id if subject.task else ""
    one_task = {_("Task {id}", id=task_id): {session_id: [task_id]}} if task_id else {}
    return one_task | {_("Whole session {id}", id=session_id): {session_id: []}}


def _save_group(screen: MainScreen, group: Group) -> None:
    from ida_tui.render.export.formats import GROUP_FORMATS
    from ida_tui.ui.dialogs.save import SaveAs
    from ida_tui.ui.state.triage_files import group_export

    title = plural("Save this cause's {n} task", "Save this cause's {n} tasks", len(group.failures))
    make = partial(group_export, screen.state, group)
    screen.app.push_screen(SaveAs(screen.state, title, GROUP_FORMATS.values(), make))


def _open_in_browser(url: str) -> bool:
    """Not without a desktop, where a text browser would be started on our own terminal."""
    import webbrowser

    desktop = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    return (desktop or sys.platform in ("darwin", "win32")) and webbrowser.open(url)


def open_link(screen: MainScreen, url: str) -> None:
    app, state = screen.app, screen.state

    async def open_it() -> None:
        if await asyncio.to_thread(_open_in_browser, url):
            state.say(_("Opened in your web browser: {url}", url=url))
        else:
            app.copy_to_clipboard(url)
            words = _("There is no web browser here. The link was sent to the clipboard: {url}", url=url)
            state.say(words, seconds=15)

    if is_web_link(url):
        state.jobs.start(open_it())
    else:
        state.say(_("There is no web page for this."), "warning")
