"""A command's history: its lifetime, and what to say about whose it is and how fresh."""

import asyncio
from collections.abc import Coroutine, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from ida_tui.cli import output
from ida_tui.history.core import History
from ida_tui.history.team import Missing
from ida_tui.i18n import _
from ida_tui.render.labels import team_label
from ida_tui.render.outcomes import missing_words

T = TypeVar("T")


@contextmanager
def running(history: History) -> Iterator[asyncio.Runner]:
    """A loop for the history, which is closed at the end. Between its runs, Ctrl+C can stop a prompt."""
    if history.options.label:
        output.warn(_("This is {label}, not a real account's.", label=history.options.label))
    with asyncio.Runner() as runner:
        try:
            yield runner
        finally:
            try:
                runner.run(history.close())
            finally:
                for notice in dict.fromkeys(
                    filter(None, [*history.storage.take_notices(), history.storage.trouble])
                ):
                    output.warn(notice)


def perform(history: History, work: Coroutine[Any, Any, T]) -> T:
    with running(history) as runner:
        return runner.run(work)


def whose(history: History) -> str:
    host = history.account.host if history.account else ""
    return f"{team_label(history.team.names) or history.user or _('unknown user')} @ {host}"


def say_missing(missing: Sequence[Missing]) -> None:
    for each in missing:
        output.warn(missing_words(each))


def say_if_offline(history: History) -> None:
    if history.account and not history.online:
        output.note(_("Offline: this is from the archive, and may be out of date."))
