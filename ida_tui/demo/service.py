"""The calls of the API, answered from a history."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ida_tui.demo.events import Json
from ida_tui.demo.faults import Refusal
from ida_tui.demo.history import AGENTS, History, Session
from ida_tui.demo.listing import flag, number, session_page, task_page, visible_to
from ida_tui.demo.switches import Switches
from ida_tui.demo.tasks import Task, changes
from ida_tui.demo.transport import Reply, Request, encode
from ida_tui.demo.wire import Wire, agent_info


def enveloped(data: Json) -> Reply:
    return Reply(encode({"code": "llm/ok", "data": data, "msg": {}}))


class Service:
    """Answers one request by one user. Call it with `changes` held."""

    def __init__(self, history: History, switches: Switches, request: Request, user: str) -> None:
        self.history, self.switches, self.user = history, switches, user
        self.request, self.params = request, request.params
        self.wire = Wire(switches)

    def session_list(self) -> Reply:
        page = session_page(self.history, self.user, self.params, self.wire)
        return enveloped({"sessionList": [self.wire.session_row(_current(each), self.user) for each in page]})

    def list_tasks(self) -> Reply:
        session, switches = self._session("contextId", "sessionId"), self.switches
        page, more = task_page(
            session, self.params, switches.list_order, switches, with_hidden=switches.hidden_still_listed
        )
        return Reply(self._result({"tasks": [self.wire.task(session, each) for each in page], **more}))

    def session_history(self) -> Reply:
        session = self._session("sessionId")
        with_events = flag(self.params, "includeEvents", default=True)
        page, more = task_page(session, self.params, self.switches.history_order, self.switches)
        page = [each for each in page if not each.unlisted_for]
        for each in session.tasks:
            each.unlisted_for = max(0, each.unlisted_for - 1)
        if with_events:
            for each in page:
                each.start()
        entries = [self.wire.history_entry(session, each, with_events) for each in page]
        return Reply(encode({"session": self.wire.session_header(session), "tasks": entries, **more}))

    def hide(self) -> Reply:
        session, task = self._task("taskId")
        if session is not self._session("sessionId"):
            raise Refusal(404, "llm/taskNotFound", "该会话中没有这个任务")
        was_running = task.running
        if was_running:
            task.finish("canceled")
        task.hidden = True
        if self.switches.hide_moves_activity:
            session.touch()
        ids = {"sessionId": self.wire.id(session.id, str), "taskId": self.wire.id(task.id, str)}
        return Reply(encode({"success": True, **ids, "taskCanceled": was_running}))

    def get_task(self) -> Reply:
        session, task = self._task("id")
        task.start()
        return Reply(self._result(self.wire.snapshot(session, task)))

    def cancel_task(self) -> Reply:
        _, task = self._task("id")
        accepted = task.running
        if accepted and self.switches.cancel_takes_effect:
            task.finish("canceled")
        return Reply(self._result({"success": accepted}))

    def subscribe(self) -> Reply:
        session, task = self._task("taskId")
        task.start()
        past = len(task.content.events)
        start = {"none": past, "start": 0, "last_chunk": max(past - 1, 0)}[self.switches.replay]
        return self.stream(self.wire.snapshot(session, task), task, start)

    def stream(self, opening: Json, task: Task, start: int) -> Reply:
        return Reply(
            content_type="text/event-stream", stream=self._frames(opening, self._follow(task, start))
        )

    def session_info(self) -> Reply:
        session = self._session("sessionId")
        messages: list[Json] = []
        if flag(self.params, "needMsg"):
            newest = [each for each in session.tasks if not each.hidden]
            count = number(self.params, "maxMsgCount", default=20, least=1)
            for each in newest[-count:]:
                messages += [{"content": {"content": each.question}}, self.wire.chat_message(each)]
            messages = messages[-count:]
        return enveloped(self.wire.session_row(session, self.user) | {"messageList": messages})

    def agent_list(self) -> Reply:
        word = self.params.get("kw", "").casefold()
        agents = [
            agent_info(id) | {"status": 1, "mtime": self.wire.date(self.history.agent_changed_ms[id])}
            for id, name in AGENTS.items()
            if word in name.casefold()
        ]
        size = number(self.params, "pageSize", default=20, least=1)
        end = number(self.params, "page", default=1, least=1) * size
        return enveloped({"list": agents[end - size : end], "total": len(agents)})

    def _session(self, *names: str) -> Session:
        return self._readable(number(self.params, *names))

    def own_session(self, session_id: int) -> Session:
        try:
            session = self.history.session(session_id)
        except KeyError:
            raise Refusal(404, "llm/sessionNotFound", "会话不存在") from None
        if not visible_to(self.user, session, self.switches.team):
            raise Refusal(403, "aeolus/user/unauthorized", "无权访问该会话")
        return _current(session)

    def _readable(self, session_id: int) -> Session:
        session = self.own_session(session_id)
        if session.expired and not self.switches.expired_readable:
            raise Refusal(403, "llm/sessionExpired", "会话已过期")
        return session

    def _task(self, name: str) -> tuple[Session, Task]:
        with suppress(KeyError):
            task = self.history.task(number(self.params, name))
            if not task.hidden:
                return self._readable(task.session_id), task
        raise Refusal(404, "llm/taskNotFound", "任务不存在")

    def _result(self, result: Any) -> bytes:
        return encode({"jsonrpc": "2.0", "id": self.request.rpc_id, "result": result})

    def _frames(self, snapshot: Json, events: Iterator[Any]) -> Iterator[bytes]:
        allowed = self.switches.drop_stream_after
        yield b"data: %b\n\n" % self._result(snapshot)
        sent = 0
        while sent != allowed:
            try:
                yield b"data: %b\n\n" % self._result(next(events))
            except StopIteration:
                yield b"data: [DONE]\n\n" if self.switches.stream_says_done else b": end\n\n"
                return
            sent += 1
        raise ConnectionAbortedError

    def _follow(self, task: Task, position: int) -> Iterator[Any]:
        running = True
        while running:
            with changes:
                wait = task.catch_up()
                if self.request.abandoned:
                    raise ConnectionAbortedError
                news = self.wire.events(task, position)
                position, running = len(task.content.events), task.running
                if not news:
                    changes.wait(wait)
            yield from news


def _current(session: Session) -> Session:
    for each in session.tasks:
        each.catch_up()
    return session
