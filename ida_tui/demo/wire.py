"""Sessions and tasks as the JSON that the service sends."""

import time
from typing import Any

from ida_tui.demo import events
from ida_tui.demo.events import Json
from ida_tui.demo.history import AGENTS, OLD_AGENTS, Session
from ida_tui.demo.switches import Switches
from ida_tui.demo.tasks import Task, now_ms, settings

EVENT_KINDS = ("artifactUpdate", "message", "statusUpdate")


def _phase(state: str) -> str:
    return "running" if state == "working" else state


def _progress(state: str) -> Json:
    return {"phase": _phase(state), "planStatus": "success" if state == "completed" else _phase(state)}


def _timing(task: Task) -> Json:
    timing = {"createTime": task.created_ms, "startTime": task.created_ms}
    if task.running or task.duration_ms is None:
        return timing
    return timing | {"endTime": task.created_ms + task.duration_ms, "durationMs": task.duration_ms}


def _latest_status(session: Session) -> str | None:
    latest = next((each for each in reversed(session.tasks) if not each.hidden), None)
    return _phase(latest.state) if latest else None


def _untimed(event: Any) -> Any:
    match event:
        case {"artifactUpdate": {"artifact": {"metadata": {"timing": _, **metadata}} as artifact} as update}:
            return {"artifactUpdate": {**update, "artifact": {**artifact, "metadata": metadata}}}
    return event


def agent_info(id: int) -> Json:
    return {"id": id, "name": AGENTS[id], "agentType": "Expert", "isNewAgent": id not in OLD_AGENTS}


class Wire:
    def __init__(self, switches: Switches) -> None:
        self.switches = switches

    def id(self, value: int, documented: type[int] | type[str]) -> int | str:
        chosen: dict[str, type[int] | type[str]] = {"documented": documented, "ints": int, "strings": str}
        return chosen[self.switches.ids](value)

    def date(self, ms: int) -> str:
        return time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(ms // 1000 + self.switches.utc_offset * 3600))

    def session_row(self, session: Session, user: str) -> Json:
        known = session.agent_id in AGENTS
        return {
            "id": self.id(session.id, int),
            "name": session.name,
            **({"agentInfo": agent_info(session.agent_id)} if known else {"agentId": session.agent_id}),
            "createTime": self.date(session.created_ms),
            "lastActiveTime": self.date(session.last_active_ms),
            "serverTime": self.date(now_ms()),
            "customTag": self._tags(session),
            "dataSetId": None,
            "emailPrefix": user,
            "isExpired": session.expired,
            "isKnowledgeQA": session.knowledge_qa,
            "isMixed": session.mixed,
            "latestTaskStatus": _latest_status(session),
            "sessionType": session.type,
            **session.extra,
        }

    def session_header(self, session: Session) -> Json:
        return {
            "contextId": self.id(session.id, int),
            "name": session.name,
            "create_time": self.date(session.created_ms),
            "last_active_time": self.date(session.last_active_ms),
            "server_time": self.date(now_ms()),
            "customTag": self._tags(session),
            "data_set_id": None,
            "is_expired": session.expired,
            "is_knowledge_qa": session.knowledge_qa,
            "is_mixed": session.mixed,
            "latest_task_status": _latest_status(session),
            "session_type": session.type,
            "version": "v5",
            "mcp_servers": [],
            "file_list": [],
            **session.extra,
        }

    def task(self, session: Session, task: Task, *, listed: bool = True) -> Json:
        state = (listed and task.listed_state) or task.state
        status: Json = {"state": events.wire_state(state)}
        if state != "completed" and (content := task.content).reason and content.reason_in == "status":
            status["message"] = {"role": "ROLE_AGENT", "parts": [events.text_part(content.reason)]}
        metadata = {
            "version": "v5",
            "sequence": 1,
            **_progress(state),
            "agentId": session.agent_id,
            "deepResearchTaskId": task.id,
            "createTime": task.created_ms,
            "timing": _timing(task),
        }
        ids = {"id": self.id(task.id, str), "contextId": self.id(session.id, int)}
        return ids | {"status": status, "metadata": metadata}

    def snapshot(self, session: Session, task: Task) -> Json:
        artifacts = events.merge_artifacts(task.content.events)
        return {"task": self.task(session, task, listed=False) | {"artifacts": artifacts}}

    def history_entry(self, session: Session, task: Task, with_events: bool) -> Any:
        entry: Json = {"task": self.task(session, task)}
        if with_events:
            happened = self.events(task)
            entry["input"] = self._input(task)
            entry["events"] = happened if self.switches.timing_in_history else list(map(_untimed, happened))
            entry["summary"] = {"hasFinalArtifact": False, "hasFinalMessage": task.content.report is not None}
        elif self.switches.without_events == "empty":
            entry["events"] = []
        return task.mangle(entry) if task.mangle else entry

    def events(self, task: Task, start: int = 0) -> list[Any]:
        """The events from `start` on, then the final status of a task that no longer runs."""
        ids = {"taskId": self.id(task.id, str), "contextId": self.id(task.session_id, int)}
        happened = task.content.events[start:] + ([] if task.running else [self._final_status(task)])
        return [
            {
                kind: ids | body if kind in EVENT_KINDS and isinstance(body, dict) else body
                for kind, body in each.items()
            }
            if isinstance(each, dict)
            else each
            for each in happened
        ]

    def chat_message(self, task: Task) -> Json:
        """The agent's message in sessionInfo."""
        answer = task.content.final_answer or ([task.content.report] if task.content.report else [])
        research = {"taskId": self.id(task.id, int), "finalAnswer": answer, "finalReport": []}
        return {"content": {"content": {"deepResearchContent": research}}}

    def _final_status(self, task: Task) -> Json:
        misreported = task.state == "canceled" and self.switches.canceled_ends_completed
        state = "completed" if misreported else task.state
        metadata = _progress(state) | {"timing": _timing(task)}
        if task.content.reason and task.content.reason_in == "event":
            metadata["errorMessage"] = task.content.reason
        return events.status(state, final=True, **metadata)

    def _input(self, task: Task) -> Json:
        config = {"source": "normal_chat", "deepResearch": True, "content": task.question}
        metadata = {"content": {"content": {"config": config | settings() | task.content.settings}}}
        parts = [{"text": task.question}]
        return {
            "message": {
                "role": "ROLE_USER",
                "parts": parts,
                "messageId": str(task.id * 2),
                "metadata": metadata,
            }
        }

    def _tags(self, session: Session) -> list[Any]:
        if self.switches.tag_objects:
            return [{"id": sum(name.encode()), "name": name} for name in session.tags]
        return list(session.tags)
