"""The tasks that a command is given: ids and web URLs, saved files, a query, or the whole archive."""

import asyncio
import os
from collections.abc import AsyncGenerator, Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import click

from ida_tui.cli import open_history, output, syncing
from ida_tui.cli.run import Run
from ida_tui.config.address import Place
from ida_tui.history.bundle import Bundle
from ida_tui.history.core import History
from ida_tui.i18n import _
from ida_tui.model.errors import BadData, IdaError, Refused, UsageError
from ida_tui.model.queries.query import Query

F = TypeVar("F", bound=Callable[..., Any])


def tasks_options(command: F) -> F:
    """Gives a command `subjects`, `query`, `everything` and `sync_first`."""
    for option in (
        syncing.sync_option,
        click.option("--all", "everything", is_flag=True, help=_("Every task in the archive.")),
        click.option(
            "--query", metavar="QUERY", help=_("The tasks in the archive that match, as in “ida-tui search”.")
        ),
        click.argument(
            "subjects", nargs=-1, metavar="[SESSION[/TASK]... | FILE...]", type=click.Path(readable=False)
        ),
    ):
        command = option(command)
    return command


@dataclass
class ChosenTasks:
    run: Run
    subjects: Sequence[str]
    query: str | None = None
    everything: bool = False
    sync_first: bool = False
    failed: bool = field(default=False, init=False)  # something could not be read, and the user has been told
    _with_earlier: bool = field(default=False, init=False)

    def __post_init__(self) -> None:
        if bool(self.subjects) + (self.query is not None) + self.everything != 1:
            raise UsageError(_("Give sessions, tasks or files, or else --query or --all."))
        self._query = None if self.query is None else Query.parse(self.query)
        self._places = [place for subject in self.subjects if (place := _place(subject))]
        if 0 < len(self._places) < len(self.subjects):
            other = next(subject for subject in self.subjects if not _place(subject))
            raise UsageError(_("“{text}” is not SESSION, SESSION/TASK or a web URL.", text=other))

    @property
    def several(self) -> bool:
        """Whether they are, or may be, of more than one session. Files are known only once they are read."""
        return not self.subjects or len({place.session_id for place in self._places}) > 1

    @property
    def names_tasks(self) -> bool:
        return any(place.task_id for place in self._places)

    @property
    def are_files(self) -> bool:
        return bool(self.subjects) and not self._places

    def bundles(self, *, notes: bool = False, gone: bool = False, earlier: bool = False) -> Iterator[Bundle]:
        """One for each session, read as it is asked for. With `earlier`, each has the turns before its tasks."""
        self._with_earlier = earlier
        if self._places:
            return self._of_sessions(notes, gone)
        return self._of_files(notes) if self.subjects else self._of_archive(notes, gone)

    def _of_sessions(self, notes: bool, gone: bool) -> Iterator[Bundle]:
        links = {place.address._replace(session_id="") for place in self._places if place.address}
        if len({(link.base, link.region) for link in links}) > 1:
            raise UsageError(_("Those links are to different deployments."))
        history = self.run.history(next(iter(links), None))
        open_history.say_if_offline(history)
        task_ids: dict[str, dict[str, None]] = {}
        for place in self._places:
            task_ids.setdefault(place.session_id, {})[place.task_id] = None
        with open_history.running(history) as runner:
            for session_id, ids in task_ids.items():
                wanted = () if "" in ids else list(ids)
                try:
                    bundle = runner.run(
                        history.exports.of_session(session_id, wanted, notes=notes, gone=gone)
                    )
                    yield runner.run(self._completed(history, bundle, fetch=bool(wanted)))
                except (Refused, BadData) as error:
                    if not self.several:
                        raise
                    self._report(error.reworded(f"{session_id}: {error.message}"))

    def _of_files(self, notes: bool) -> Iterator[Bundle]:
        from ida_tui.history.files import files_named, read_files

        opened = read_files(files_named(self.subjects))
        for warning in opened.warnings:
            output.warn(warning)
        for error in opened.skipped:
            self._report(error)
        return (bundle if notes else replace(bundle, notes=[]) for bundle in opened.bundles)

    def _of_archive(self, notes: bool, gone: bool) -> Iterator[Bundle]:
        history = self.run.history()
        if self._query:
            self._query.require_local()
        with open_history.running(history) as runner:
            prepared = runner.run(syncing.prepare(self.run, history, self.sync_first))
            self.failed |= prepared.sync_failed
            for bundle in _each(runner, history.exports.of_archive(self._query, notes=notes, gone=gone)):
                yield (
                    runner.run(self._completed(history, bundle, fetch=False))
                    if self._with_earlier
                    else bundle
                )
            runner.run(syncing.say_coverage(history, prepared, self._query))

    async def _completed(self, history: History, bundle: Bundle, *, fetch: bool) -> Bundle:
        tasks = [trace.task for trace in bundle.traces] if self._with_earlier else []
        earlier = await history.earlier_turns.of(tasks, fetch=fetch)
        return replace(bundle, neighbours=[*bundle.neighbours, *earlier])

    def _report(self, error: IdaError) -> None:
        self.failed = True
        output.report(error)


def _each(runner: asyncio.Runner, bundles: AsyncGenerator[Bundle, None]) -> Iterator[Bundle]:
    async def following() -> Bundle | None:
        return await anext(bundles, None)

    while bundle := runner.run(following()):
        yield bundle


def _place(subject: str) -> Place | None:
    """None for a file or a folder. Ids outrank a folder of the same name."""
    if os.path.isfile(subject):
        return None
    try:
        return Place.parse(subject)
    except UsageError:
        if "://" in subject:
            raise
        return None
