"""The options and arguments that several commands take."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

from ida_tui.cli import output
from ida_tui.config.address import Place
from ida_tui.i18n import _
from ida_tui.model.errors import UsageError
from ida_tui.model.queries.query import Query
from ida_tui.model.task import TaskRef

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
