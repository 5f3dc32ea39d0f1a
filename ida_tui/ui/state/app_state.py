"""The state that outlives any screen."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress

from ida_tui.config.folders import Folders
from ida_tui.config.settings import save_theme
from ida_tui.history.core import History
from ida_tui.history.storage import AtStake, StorageInfo
from ida_tui.i18n import _
from ida_tui.model.errors import IdaError, SignInError
from ida_tui.model.queries.query import Query
from ida_tui.model.task import Task
from ida_tui.render.task_detail import bug_report
from ida_tui.ui.spans import Span
from ida_tui.ui.state.asking import Asking
from ida_tui.ui.state.changes import Change, StatusChanged, StoredChanged, TaskHidden
from ida_tui.ui.state.context import Context
from ida_tui.ui.state.hides import Hides
from ida_tui.ui.state.notebook import Notebook
from ida_tui.ui.state.syncing import Syncing


class AppState(Context):
    def __init__(self, history: History, keys: Mapping[str, str], settings_folders: Folders) -> None:
        super().__init__(history, keys)
        self.notebook, self.syncing, self.hides = Notebook(self), Syncing(self), Hides(self)
        self.asking = Asking(self)
        self.agents: dict[str, str] = {}  # names, by id
        self.to_compare: Task | None = None  # the first of two
        self.last_key = 0.0  # when, by the monotonic clock
        self.prepared = asyncio.Event()  # the screens wait for it before they load
        self._settings_folders = settings_folders
        self._loaded_user: str | None = None
        self.changed.on(Change, self._hear)
        history.storage.when_noticed(self._tell_notices)

    async def open(self, prepare: Callable[[], Awaitable[object]] | None = None) -> None:
        try:
            if prepare:
                await prepare()
            if self.team:  # Browse begins with the operator's own sessions
                await self.history.team.chosen()
        finally:
            self.prepared.set()
        await self.history.storage.open()
        await self.painted()
        await self._load_stored()
        self.syncing.index()

    def work_ahead(self) -> None:
        """Group the failures, and have SQLite prepare a search, so that neither screen need wait for that."""

        async def work() -> None:
            with suppress(IdaError):  # each screen says so when it is opened
                await self.history.triage.catalogue()
                await self.history.search.hits(Query(("e",)), 1)

        self.jobs.start(work())

    async def close(self) -> None:
        for job in self.jobs.running:
            job.cancel()
        await self.asking.save_drafts()
        self.history.storage.when_noticed(lambda: None)  # what is found from here on is printed on exit
        await self.history.close()

    async def _load_stored(self) -> None:
        self._loaded_user = self.history.user
        self.agents |= await self.history.sessions.agent_names()
        await self.notebook.load()

    def _hear(self, change: Change) -> None:
        newly_named = isinstance(change, StatusChanged) and self._loaded_user not in (None, self.history.user)
        if newly_named or (isinstance(change, StoredChanged) and change.on_server):
            self._loaded_user = self.history.user
            self.jobs.start(self._load_stored())
        elif isinstance(change, TaskHidden) and self.to_compare and self.to_compare.ref == change.ref:
            self.to_compare = None

    def _tell_notices(self) -> None:
        for notice in self.history.storage.take_notices():
            self.say(notice, "warning", 60)
        self.syncing.index()

    @property
    def status(self) -> Span:
        """For the footer."""
        if status := self.asking.status or self.syncing.status:
            return status
        if isinstance(self.trouble, SignInError):
            return Span(_("not signed in"), "error")
        if self.trouble:
            return Span(_("service unreachable"), "error")
        return Span(_("archive not on disk") if self.history.storage.trouble else "", "warning")

    def key_pressed(self) -> None:
        self.last_key = time.monotonic()
        self.history.access.make_way()

    def remember_theme(self, name: str) -> None:
        self.jobs.start(asyncio.to_thread(save_theme, self._settings_folders, name))

    async def use_token(self, token: str) -> None:
        await self.history.access.use_token(token)

    async def cache_info(self) -> StorageInfo:
        return await self.history.storage.info()

    async def at_stake(self) -> AtStake:
        self.say(_("Asking the server which tasks it still has…"))
        return await self.history.storage.at_stake()

    async def clear_cache(self) -> None:
        self.syncing.stop()
        await self.history.storage.clear()
        self.say(_("The archive is cleared. Your notes are kept."))
        self.changed.send(StoredChanged())

    async def bug_report(self, tasks: Sequence[Task]) -> str:
        reports = []
        for task in tasks:
            trace = await self.history.traces.stored(task.ref) or await self.history.traces.get(task.ref)
            reports.append(bug_report(trace, self.agents.get(trace.task.agent_id, ""), self.account))
        return "\n\n".join(reports)
