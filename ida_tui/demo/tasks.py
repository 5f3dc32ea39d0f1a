"""A task as the server keeps it, and how a running one moves on."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from ida_tui.demo.events import SQL, Json, message, step

ReasonPlace = Literal["status", "event", "message", "step"]
# What is still to happen: seconds from the start, and an event, or what ends the task.
Script = deque[tuple[float, Json | Callable[["Task"], None]]]
RUNNING = ("submitted", "working")

# Guards every history, and wakes the open streams when a task changes.
changes = threading.Condition()


def now_ms() -> int:
    return int(time.time() * 1000)


RECENTLY_MS = (now_ms() // 1000 - 600) * 1000


@dataclass
class Content:
    """The bulky part of a task, which the example history writes only when it is read."""

    events: list[Any] = field(default_factory=list)
    report: str | None = None
    reason: str | None = None
    reason_in: ReasonPlace = "status"
    final_answer: str | list[str] | None = None
    settings: Json = field(default_factory=dict)

    def conclude(self, report: str | None, reason: str | None = None, place: ReasonPlace = "status") -> None:
        """Add the events that carry a report, or the reason for a failure."""
        self.report, self.reason, self.reason_in = report, reason, place
        if report is not None:
            self.events.append(message(report))
        if reason is not None and place == "message":
            self.events.append(message(reason, kind=None))
        if reason is not None and place == "step":
            self.events.append(step(-999_999, 0, SQL, "执行查询", reason))


@dataclass(eq=False)
class Task:
    """One question and what came of it. `cause` and `outcome` are the truth, and are never served."""

    id: int
    question: str
    state: str
    created_ms: int
    duration_ms: int | None
    read: Callable[[], Content]
    cause: str | None = None
    outcome: str | None = None
    listed_state: str | None = None
    mangle: Callable[[Json], Any] | None = None
    session_id: int = 0
    hidden: bool = False
    unlisted_for: int = 0  # readings of its session's history
    changed_ms: int = 0
    script: Script | None = None  # its clock starts at the first read
    started: float | None = None

    @property
    def content(self) -> Content:
        return self.read()

    @property
    def running(self) -> bool:
        return self.state in RUNNING

    @property
    def active_ms(self) -> int:
        """When something last happened."""
        return max(self.changed_ms, self.created_ms + (0 if self.running else self.duration_ms or 0))

    def push(self, *events: Any) -> None:
        """Let events happen, and send them to the open streams."""
        with changes:
            self._keep_content().events.extend(events)
            changes.notify_all()

    def finish(
        self,
        state: str = "completed",
        *,
        report: str | None = None,
        reason: str | None = None,
        reason_in: ReasonPlace = "status",
    ) -> None:
        """End the task, and with it the open streams."""
        with changes:
            self._keep_content().conclude(report, reason, reason_in)
            self.state, self.script, self.changed_ms = state, None, now_ms()
            changes.notify_all()

    def start(self) -> None:
        """Start the clock of a scripted task."""
        if self.started is None:
            self.started = time.monotonic()

    def catch_up(self) -> float | None:
        """Play what is due of the script. Gives the seconds until more is due, if any is."""
        while self.script and self.started is not None:
            wait = self.started + self.script[0][0] - time.monotonic()
            if wait > 0:
                return wait
            happening = self.script.popleft()[1]
            if callable(happening):
                happening(self)
            else:
                self.push(happening)
        return None

    def _keep_content(self) -> Content:
        content = self.content
        self.read = lambda: content
        return content


def settings(*, files: Sequence[str] = (), datasets: Sequence[str] = (), web_search: bool = False) -> Json:
    """The input settings of a task."""
    return {
        "enableWebSearch": web_search,
        "generalAgentInfo": {
            "fileList": [{"name": name} for name in files],
            "datasetList": [{"id": 5100 + sum(name.encode()) % 800, "name": name} for name in datasets],
            "larkFileList": [],
            "reportList": [],
        },
    }


def task(
    id: int,
    question: str = "上周的销售额是多少？",
    state: str = "completed",
    *,
    report: str | None = None,
    events: Iterable[Any] = (),
    reason: str | None = None,
    reason_in: ReasonPlace = "status",
    created_ms: int | None = None,
    duration_ms: int | None = 5000,
    final_answer: str | list[str] | None = None,
    settings: Json | None = None,
    cause: str | None = None,
    listed_state: str | None = None,
    mangle: Callable[[Json], Any] | None = None,
) -> Task:
    """A task made by hand. It is about ten minutes old by default, and a higher id is newer.

    `state` is an A2A state in lower case (`failed`, `canceled`, `working`, `input_required`, or any other).
    The `events` are followed by the `report`, if any, and by a final status unless the task runs.
    `reason_in` puts the `reason` in the task's `status.message`, in the final status `event`'s metadata,
    in a last agent `message` or in a last `step`. `final_answer` is served by sessionInfo alone.
    `listed_state` is a wrong state for every call but GetTask to give. `mangle` rewrites the task's entry
    in sessionHistory.
    """
    content = Content(list(events), final_answer=final_answer, settings=settings or {})
    content.conclude(report, reason, reason_in)
    created_ms = RECENTLY_MS + id % 500_000 if created_ms is None else created_ms
    return Task(
        id,
        question,
        state,
        created_ms,
        duration_ms,
        lambda: content,
        cause=cause,
        listed_state=listed_state,
        mangle=mangle,
    )
