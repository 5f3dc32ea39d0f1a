"""Take something out of the browser: to the clipboard, or to the web."""

import asyncio
import os
import sys
import webbrowser
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ida_tui.history.traces import cached_trace, get_trace
from ida_tui.i18n import _, plural
from ida_tui.model.task import Task
from ida_tui.render.markdown.links import is_web_link
from ida_tui.render.task_detail import bug_report
from ida_tui.ui.screens.task_screen import Clip

if TYPE_CHECKING:
    from ida_tui.ui.app import Browser

_OFTEN_TOO_MUCH = 50_000  # bytes; terminals and tmux drop long OSC 52 sequences without a word


def copy(app: "Browser", clip: Clip) -> None:
    """The terminal gives no receipt, so we claim only to have sent it."""
    text = clip.text()
    if not text:
        app.notify(_("There is nothing to copy here."))
        return
    app.copy_to_clipboard(text)
    sent = plural(
        "Sent to the terminal's clipboard: {what} ({n} character).",
        "Sent to the terminal's clipboard: {what} ({n} characters).",
        len(text),
        what=clip.label,
    )
    if len(text.encode()) > _OFTEN_TOO_MUCH:
        advice = _(
            "Some terminals drop this much. If it does not paste, {key} saves a file.",
            key=app.key_for("save"),
        )
        app.notify(f"{sent}\n{advice}", severity="warning", timeout=10)
    else:
        app.notify(sent)


async def copy_bug_report(app: "Browser", tasks: Sequence[Task]) -> None:
    reports = []
    for task in tasks:
        trace = await cached_trace(app.history, task.ref) or await get_trace(app.history, task.ref)
        reports.append(bug_report(trace, app.agents.get(trace.task.agent_id, ""), app.history.account))
    copy(app, Clip(_("bug report"), lambda: "\n\n".join(reports)))


def _has_desktop() -> bool:
    """Without one, a text browser would be started on our own terminal."""
    return sys.platform in ("darwin", "win32") or any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))
    )


def open_link(app: "Browser", url: str) -> None:
    async def open_it() -> None:
        if _has_desktop() and await asyncio.to_thread(webbrowser.open, url):
            app.notify(_("Opened in your web browser: {url}", url=url))
        else:
            app.copy_to_clipboard(url)
            app.notify(
                _("There is no web browser here. The link was sent to the clipboard: {url}", url=url),
                timeout=15,
            )

    if is_web_link(url):
        app.attempt(open_it())
    else:
        app.notify(_("There is no web page for this."), severity="warning")
