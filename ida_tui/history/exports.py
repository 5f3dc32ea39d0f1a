"""Take tasks out of a history as bundles, and put saved ones back in."""

from collections.abc import AsyncGenerator, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ida_tui.config.account import same_user
from ida_tui.history.access import Access
from ida_tui.history.bundle import Bundle, Caveat, notes_on
from ida_tui.history.notes import Notes
from ida_tui.history.reviewing import turns_around
from ida_tui.history.search import Search
from ida_tui.history.team import Team
from ida_tui.history.traces import Traces
from ida_tui.i18n import _, plural
from ida_tui.model.clock import MINUTE_MS
from ida_tui.model.errors import NotAllowed, NotInHistory
from ida_tui.model.queries.query import Query
from ida_tui.model.session import Session
from ida_tui.model.task import TaskRef
from ida_tui.model.traces.trace import Trace
from ida_tui.model.triage.annotations import ratings
from ida_tui.model.triage.diagnosis import Diagnosis
from ida_tui.store import reading
from ida_tui.store.index import sessions, signals


class Restored(NamedTuple):
    imported: int = 0  # tasks that the archive lacked, or lacked something of
    unchanged: int = 0
    hidden: int = 0  # which stay hidden
    clashing: int = 0  # whose ids belong to other tasks here
    notes: int = 0

    def plus(self, other: "Restored") -> "Restored":
        return Restored(*map(sum, zip(self, other, strict=True)))


class Exports:
    """Gone tasks are left out, since they may have been hidden on purpose, unless a session has nothing else."""

    def __init__(self, team: Team, traces: Traces, search: Search, notes: Notes) -> None:
        self._team, self._traces, self._search, self._notes = team, traces, search, notes

    async def of_session(
        self, session_id: str, task_ids: Sequence[str] = (), *, notes: bool = False, gone: bool = False
    ) -> Bundle:
        """As the server has it now, where it can be asked. With no `task_ids`, the whole session."""
        archived = await (await self._team.owner(session_id)).local()
        caveat: Caveat = ""
        if task_ids:
            traces = [await self._one(TaskRef(session_id, task_id)) for task_id in task_ids]
        else:
            *_earlier, traces = [
                each.value async for each in self._traces.conversation(session_id, thorough=True)
            ]
            held = await archived.tasks(session_id)
            served = {trace.task.ref for trace in traces}
            traces += await archived.traces(
                [task.ref for task in held if task.gone and task.ref not in served]
            )
            caveat = await self._offline_caveat(session_id)
        bundle = await self._bundle(session_id, archived.visible(traces), caveat, notes, gone, task_ids)
        around = [await turns_around(archived, TaskRef(session_id, task_id)) for task_id in task_ids]
        return replace(bundle, neighbours=[turn for turns in around for turn in turns])

    async def _one(self, ref: TaskRef) -> Trace:
        try:
            return await self._traces.get(ref)
        except NotInHistory:
            if trace := await self._traces.stored(ref):
                return trace
            raise

    async def _offline_caveat(self, session_id: str) -> Caveat:
        """Raises if tasks are known to be missing."""
        access = await self._team.owner(session_id)
        if access.online or access.account is None:
            return "" if access.online else "files"
        if missing := sum(
            task.question is None and not task.gone for task in await access.archived.tasks(session_id)
        ):
            raise NotAllowed(
                plural(
                    "{n} task of this session is not in the archive.",
                    "{n} tasks of this session are not in the archive.",
                    missing,
                ),
                _("Run a sync while online."),
            )
        return await self._archive_caveat(session_id)

    async def _archive_caveat(self, session_id: str) -> Caveat:
        store = await (await self._team.owner(session_id)).store()
        synced = await store.use_index(sessions.is_synced, session_id)
        return "archive" if synced else "never_synced"

    async def of_archive(
        self, query: Query | None, *, notes: bool, gone: bool
    ) -> AsyncGenerator[Bundle, None]:
        """A session at a time, the newest first. With no query, everything."""
        refs = await self._search.matching(query)
        if query is not None and not query.wants_gone:
            refs += await self._search.matching(
                query.with_values("status", [*query.values("status"), "gone"])
            )
        doubts = await self._doubts()
        by_session: dict[str, list[TaskRef]] = {}
        for ref in refs:
            by_session.setdefault(ref.session_id, []).append(ref)
        for session_id in sorted(by_session, key=lambda each: -Session(each).rank):
            archived = (await self._team.owner(session_id)).archived
            if traces := await archived.traces(by_session[session_id]):
                part = query is not None and len(traces) < len(await archived.tasks(session_id))
                caveat = "part" if part else await self._archive_caveat(session_id)
                bundle = await self._bundle(
                    session_id, traces, caveat, notes, gone or bool(query and query.wants_gone)
                )
                yield replace(bundle, indexed_signals=doubts, hidden=archived.store.hidden)

    async def of_trace(self, trace: Trace) -> Bundle:
        """A task that has just been read, among the turns that the archive has."""
        ref = trace.task.ref
        neighbours = await turns_around((await self._team.owner(ref.session_id)).archived, ref)
        return Bundle(Session(ref.session_id), [trace], neighbours=neighbours)

    async def of_tasks(self, refs: Sequence[TaskRef], title: str) -> Bundle:
        """Archived tasks of any sessions, under one title."""
        traces, doubts, rated = [], await self._doubts(), ratings(await self._notes.all())
        for ref in refs:
            traces += await (await self._team.owner(ref.session_id)).archived.traces([ref])
        operator = self._team.operator
        bundle = Bundle(Session("", title), traces, account=operator.account, label=operator.options.label)
        return replace(bundle, ratings=rated, indexed_signals=doubts)

    async def _doubts(self) -> dict[TaskRef, list[Diagnosis]]:
        each = await self._search.ask(lambda db, *_asked: signals.doubts(db), Query())
        return {ref: found for part in each.values() for ref, found in part.items()}

    async def _bundle(
        self,
        session_id: str,
        traces: list[Trace],
        caveat: Caveat,
        notes: bool,
        gone: bool,
        task_ids: Sequence[str] = (),
    ) -> Bundle:
        access, given = await self._team.owner(session_id), traces
        would_drop = not gone and any(trace.task.gone for trace in traces)
        if would_drop and any(not task.gone for task in await access.archived.tasks(session_id)):
            given = [trace for trace in traces if not trace.task.gone]
        session = await (await access.store()).use(reading.session, session_id) or Session(session_id)
        annotations = await self._notes.all()
        own_notes = notes_on(given, annotations) if notes else []
        only = task_ids[0] if len(task_ids) == 1 else ""
        caveat = "part" if len(task_ids) > 1 else caveat
        left_out = len(traces) - len(given)
        return Bundle(
            session,
            given,
            only,
            own_notes,
            access.account,
            access.options.label,
            caveat,
            left_out,
            ratings=ratings(annotations),
        )

    def home_of(self, session: Session) -> Access | None:
        """Whose archive it is restored to. A colleague's needs --team, and --team needs one of its users'."""
        team, operator = self._team, self._team.operator
        if team.names:
            named = team.members_called(session.user) if session.user else []
            return named[0] if len(named) == 1 else None
        listed = operator.account.team if operator.account and session.user else ()
        is_colleagues = any(same_user(name, session.user) for name in listed)
        return None if is_colleagues and not same_user(session.user, operator.user) else operator

    async def restore(self, bundles: Iterable[Bundle]) -> Restored:
        """Into the archive and the notes. What they already have is only added to."""
        from ida_tui.store import writing  # loads the models, as whatever read these bundles has

        await self._team.chosen()  # so that `logout` knows of every archive that this makes
        total = Restored()
        for bundle in bundles:
            if (home := self.home_of(bundle.session)) is None:
                continue
            archived = await home.local()
            visible = archived.visible(bundle.traces)
            held = {trace.task.ref: trace for trace in await archived.traces([t.task.ref for t in visible])}
            traces = [trace for trace in visible if _is_same_task(trace, held.get(trace.task.ref))]
            if traces:
                await archived.store.use(writing.keep_sessions, [bundle.session], listed=False)
            kept = await archived.keep([trace.record for trace in traces], served=False)
            if self._team.operator.account:  # files that are only being browsed show all that they hold
                await archived.mark_gone(
                    [t.task.ref for t in traces if t.task.gone and t.task.ref not in held]
                )
            notes = await (await self._team.operator.notes()).restore(notes_on(traces, bundle.notes))
            hidden, clashing = len(bundle.traces) - len(visible), len(visible) - len(traces)
            total = total.plus(
                Restored(len(kept.news), len(traces) - len(kept.news), hidden, clashing, notes)
            )
        return total


def _is_same_task(saved: Trace, held: Trace | None) -> bool:
    """The same question may be asked of another deployment too, but hardly in the same hour."""
    from ida_tui.model.traces.merging import is_another_task  # loads the models

    if held is None:
        return True
    times = saved.task.created_ms, held.task.created_ms
    far_apart = times[0] and times[1] and abs(times[0] - times[1]) > 60 * MINUTE_MS
    return not (far_apart or is_another_task(saved.record, held.record))
