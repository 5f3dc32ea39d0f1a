"""What the commands that read a history share: its lifetime, their options and their notes."""

import asyncio
from collections.abc import Callable, Coroutine, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import click

from ida_tui.cli import output
from ida_tui.config.address import Place
from ida_tui.history.core import History
from ida_tui.history.team import Missing
from ida_tui.i18n import _
from ida_tui.model.errors import UsageError
from ida_tui.model.queries.query import Query
from ida_tui.model.task import TaskRef
from ida_tui.render.labels import team_label
from ida_tui.render.outcomes import missing_words

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
DEFAULT_LIMIT = 50

json_option = click.option("--json", "as_json", is_flag=True, help=_("Print JSON Lines."))
query_argument = click.argument("query", nargs=-1, metavar="[QUERY]")


def limit_options(command: F) -> F:
    limit = click.option(
        "--limit",
        type=click.IntRange(1, 10**9),
        metavar="N",
        help=_("Print at most N; by default {n}.", n=DEFAULT_LIMIT),
    )
    return limit(click.option("--all", "everything", is_flag=True, help=_("Print them all."))(command))


def chosen_limit(limit: int | None, everything: bool) -> int | None:
    if limit and everything:
        raise UsageError(_("Give --limit or --all, not both."))
    return None if everything else limit or DEFAULT_LIMIT


def say_cut(limit: int) -> None:
    output.note(_("These are the first {n}. For more, use --limit N or --all.", n=f"{limit:,}"))


def parse_query(arguments: Sequence[str]) -> Query:
    return Query.parse(" ".join(arguments))


def task_refs(arguments: Sequence[str], only_tasks: str) -> list[TaskRef]:
    """`only_tasks` is the complaint about a whole session."""
    places = [Place.parse(text) for text in arguments]
    if whole := next((place for place in places if not place.task_id), None):
        raise UsageError(only_tasks, _("To see the ids: ida-tui tasks {session}", session=whole.session_id))
    return list(dict.fromkeys(TaskRef(place.session_id, place.task_id) for place in places))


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
