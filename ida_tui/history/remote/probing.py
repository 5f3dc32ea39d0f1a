"""Try each read call on a few sessions, and see how the service reads what its documentation leaves open."""

from contextlib import aclosing, suppress
from typing import Any

from ida_tui.api.client import LARGEST_PAGE, Client
from ida_tui.history.access import Access
from ida_tui.i18n import _, plural
from ida_tui.model.errors import Refused
from ida_tui.model.queries.query import Query
from ida_tui.model.session import Session
from ida_tui.model.task import RUNNING, Task
from ida_tui.model.text.jsontext import parse_own
from ida_tui.model.traces.building import build_trace
from ida_tui.model.traces.record import Record
from ida_tui.model.triage.diagnosis import diagnose
from ida_tui.model.wire.events import TaskObject
from ida_tui.model.wire.history import HistoryEntry
from ida_tui.model.wire.sessions import read_session
from ida_tui.model.wire.survey import Survey, events_in_bare, order_of

_RECENT_SESSIONS = 5
_TRACES_A_SESSION = 5


def _order(keys: list[Any]) -> str:
    words = {"ascending": _("ascending"), "descending": _("descending"), "unordered": _("in no order")}
    return words.get(order_of(keys), "")


class Probe:
    """Each method makes one kind of call and says what came, or nothing if there was nothing to try it on."""

    def __init__(self, access: Access, survey: Survey, answers: dict[str, str]) -> None:
        self._access, self._survey, self._answers = access, survey, answers
        self._sessions: list[Session] = []
        self._listed: dict[str, list[Task]] = {}
        self._tasks: list[Task] = []

    async def _client(self) -> Client:
        return (await self._access.remote()).client

    def _answer(self, question: str, answer: str) -> None:
        if answer:
            self._answers.setdefault(question, answer)

    async def session_list(self) -> str:
        async with aclosing((await self._access.remote(identify=False)).sessions.pages(Query())) as pages:
            self._sessions = sessions = (await anext(pages)).sessions
        for session in sessions:
            self._survey.session_row(parse_own(session.raw.encode()))
        self._answer(_("Sessions by id"), _order([session.rank for session in sessions]))
        self._answer(_("Sessions by last activity"), _order([s.active_ms or 0 for s in sessions]))
        if len(sessions) > 2:
            await self._try_cursor()
        return plural("{n} session on the first page", "{n} sessions on the first page", len(sessions))

    async def _try_cursor(self) -> None:
        first, second, last = (self._sessions[at].id for at in (0, 1, -1))
        readings = {first: _("is ignored"), second: _("includes that id")}
        following = next(iter(await self._ids_before(second)), "")
        self._answer(_("The cursor “before”"), readings.get(following, _("leaves out that id")))
        more = set(await self._ids_before(last)) - {session.id for session in self._sessions}
        if more and len(self._sessions) < LARGEST_PAGE:
            self._answer(_("Largest page"), str(len(self._sessions)))
        else:
            self._answer(_("Largest page"), _("at least {n}", n=len(self._sessions)))

    async def _ids_before(self, session_id: str) -> list[str]:
        page = await (await self._client()).session_list({"limit": "2", "before": session_id})
        return [read_session(row, None).id for row in page.entries]

    def _sample(self) -> list[Session]:
        """Recent sessions, and one of each other status."""
        usable = [session for session in self._sessions if not session.expired]
        by_status = {session.status: session for session in reversed(usable)}
        return list(dict.fromkeys([*usable[:_RECENT_SESSIONS], *by_status.values()]))

    async def list_tasks(self) -> str:
        client = await self._client()
        for session in self._sample():
            listed = list(map(TaskObject.read, (await client.list_tasks(session.id)).entries))
            for task in listed:
                self._survey.task(task)
            self._listed[session.id] = [task.as_task(session.id, task.task_id) for task in listed]
        self._tasks = [task for listed in self._listed.values() for task in listed]
        longest = max(self._listed.values(), key=len, default=[])
        self._answer(_("ListTasks by time"), _order([task.turn_order for task in longest]))
        return plural("{n} task", "{n} tasks", len(self._tasks)) if self._listed else ""

    async def session_history(self) -> str:
        client, traces = await self._client(), []
        for session in self._sample():
            for entry in (
                await client.session_history(session.id, size=_TRACES_A_SESSION, events=True)
            ).entries:
                self._survey.history_entry(entry)
                traces.append(build_trace(Record(session.id, HistoryEntry.read(entry).task_id, entry)))
        if traces:
            timed = any(step.is_timed for trace in traces for step in trace.steps)
            self._answer(_("Step timing in history"), _("seen") if timed else _("not seen"))
            failed = filter(
                None, (diagnose(each) for each in traces if each.task.state in ("failed", "rejected"))
            )
            sources = {diagnosis.source or "none" for diagnosis in failed}
            self._answer(_("Reasons for failure found in"), ", ".join(sorted(sources)))
        if self._listed:
            longest = max(self._listed, key=lambda key: len(self._listed[key]))
            self._read_index((await client.session_history(longest, size=LARGEST_PAGE, events=False)).entries)
        if expired := next((session for session in self._sessions if session.expired), None):
            readable = _("refused")
            with suppress(Refused):
                await client.session_history(expired.id, size=1, events=False)
                readable = _("readable")
            self._answer(_("Expired sessions"), readable)
        return plural("{n} trace", "{n} traces", len(traces)) if self._sample() else ""

    def _read_index(self, entries: list[Any]) -> None:
        tasks = [
            task.as_task("", task.task_id) for entry in entries if (task := HistoryEntry.read(entry).task)
        ]
        self._answer(_("sessionHistory by time"), _order([task.turn_order for task in tasks]))
        if entries:
            left = {"absent": _("absent"), "empty": _("empty"), "sent": _("still sent")}[
                events_in_bare(entries[0])
            ]
            self._answer(_("Events under includeEvents=false"), left)

    async def get_task(self) -> str:
        if not self._tasks:
            return ""
        self._survey.task(TaskObject.read(await (await self._client()).get_task(self._tasks[0].id)))
        return _("works")

    async def session_info(self) -> str:
        if not self._tasks:
            return ""
        await (await self._client()).stored_answers(self._tasks[0].session_id)
        return _("works")

    async def subscribe(self) -> str:
        for task in self._tasks:
            if task.state in RUNNING:
                async with aclosing((await self._client()).subscribe(task.id)) as events:
                    await anext(events, None)
                return _("works")
        return ""
