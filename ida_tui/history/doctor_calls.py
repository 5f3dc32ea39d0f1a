"""Try each read call on a few sessions, and see how the service reads what its documentation leaves open."""

import json
from contextlib import aclosing, suppress
from typing import Any

from ida_tui.api.client import LARGEST_PAGE
from ida_tui.api.paging import session_pages
from ida_tui.history.core import History
from ida_tui.history.enriching import trace_of
from ida_tui.i18n import _, plural
from ida_tui.model.errors import Refused
from ida_tui.model.session import Session
from ida_tui.model.survey import Survey, order_of
from ida_tui.model.task import RUNNING, Task
from ida_tui.model.traces.record import Record, entry_task_id
from ida_tui.model.values import as_dict, dig

_RECENT_SESSIONS = 5
_TRACES_A_SESSION = 5


class Probe:
    """Each method makes one kind of call and says what came, or nothing if there was nothing to try it on."""

    def __init__(self, history: History, survey: Survey, answers: dict[str, str]) -> None:
        self._history, self._survey, self._answers = history, survey, answers
        self._sessions: list[Session] = []
        self._listed: dict[str, list[Task]] = {}
        self._tasks: list[Task] = []

    def _answer(self, question: str, answer: str) -> None:
        if answer:
            self._answers.setdefault(question, answer)

    async def session_list(self) -> str:
        client = await self._history.client(identify=False)
        self._sessions = sessions = (await anext(session_pages(client, {}))).sessions
        await self._history.check_owner(sessions)
        for session in sessions:
            self._survey.session_row(json.loads(session.raw))
        self._answer(_("Sessions by id"), order_of([session.rank for session in sessions]))
        self._answer(_("Sessions by last activity"), order_of([s.active_ms or 0 for s in sessions]))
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
        rows = await (await self._history.client()).session_list({"limit": "2", "before": session_id})
        return [Session.from_wire(as_dict(row), None).id for row in rows]

    def _sample(self) -> list[Session]:
        """Recent sessions, and one of each other status."""
        usable = [session for session in self._sessions if not session.expired]
        by_status = {session.status: session for session in reversed(usable)}
        return list(dict.fromkeys([*usable[:_RECENT_SESSIONS], *by_status.values()]))

    async def list_tasks(self) -> str:
        client = await self._history.client()
        for session in self._sample():
            entries = (await client.list_tasks(session.id)).entries
            for entry in entries:
                self._survey.task(entry)
            self._listed[session.id] = [Task.from_wire(entry, session.id) for entry in entries]
        self._tasks = [task for listed in self._listed.values() for task in listed]
        longest = max(self._listed.values(), key=len, default=[])
        self._answer(_("ListTasks by time"), order_of([task.turn_order for task in longest]))
        return plural("{n} task", "{n} tasks", len(self._tasks)) if self._listed else ""

    async def session_history(self) -> str:
        client, count = await self._history.client(), 0
        for session in self._sample():
            page = await client.session_history(session.id, size=_TRACES_A_SESSION, events=True)
            for entry in page.entries:
                self._survey.trace(await trace_of(Record(session.id, entry_task_id(entry), entry)))
            count += len(page.entries)
        if count:
            self._answer(
                _("Step timing in history"), _("seen") if self._survey.timed_in_history else _("not seen")
            )
            self._answer(_("Reasons for failure found in"), ", ".join(sorted(self._survey.reason_sources)))
        if self._listed:
            longest = max(self._listed, key=lambda key: len(self._listed[key]))
            self._read_index((await client.session_history(longest, size=LARGEST_PAGE, events=False)).entries)
        if expired := next((session for session in self._sessions if session.expired), None):
            readable = _("refused")
            with suppress(Refused):
                await client.session_history(expired.id, size=1, events=False)
                readable = _("readable")
            self._answer(_("Expired sessions"), readable)
        return plural("{n} trace", "{n} traces", count) if self._sample() else ""

    def _read_index(self, entries: list[Any]) -> None:
        tasks = [Task.from_wire(dig(entry, "task"), "") for entry in entries]
        self._answer(_("sessionHistory by time"), order_of([task.turn_order for task in tasks]))
        if entries:
            events = dig(entries[0], "events")
            left = _("absent") if events is None else _("still sent") if events else _("empty")
            self._answer(_("Events under includeEvents=false"), left)

    async def get_task(self) -> str:
        if not self._tasks:
            return ""
        self._survey.task(await (await self._history.client()).get_task(self._tasks[0].id))
        return _("works")

    async def session_info(self) -> str:
        if not self._tasks:
            return ""
        await (await self._history.client()).stored_answers(self._tasks[0].session_id)
        return _("works")

    async def subscribe(self) -> str:
        for task in self._tasks:
            if task.state in RUNNING:
                async with aclosing((await self._history.client()).subscribe(task.id)) as events:
                    await anext(events, None)
                return _("works")
        return ""
