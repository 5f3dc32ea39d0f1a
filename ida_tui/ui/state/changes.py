"""The signal by which state says what has changed, and every change that it can carry."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from ida_tui.model.asking import Turn
from ida_tui.model.errors import IdaError
from ida_tui.model.task import Task, TaskRef
from ida_tui.model.traces.trace import Trace

Severity = Literal["information", "warning", "error"]


class Change:
    """A fact. The sender does not know who listens."""


C = TypeVar("C", bound=Change)


class Signal:
    """Listeners are called at once, unlike with Textual's messages, so no key can overtake a change."""

    def __init__(self) -> None:
        self._listeners: list[tuple[type[Change], Callable[[Any], object]]] = []

    def on(self, kind: type[C], listener: Callable[[C], object]) -> None:
        self._listeners = [*self._listeners, (kind, listener)]

    def off(self, listener: Callable[[Any], object]) -> None:
        self._listeners = [(kind, other) for kind, other in self._listeners if other != listener]

    def send(self, change: Change) -> None:
        for kind, listener in self._listeners:
            if isinstance(change, kind):
                listener(change)


# Sent by a list or a loader, about itself.


class Updated(Change):
    """It has something new to draw."""


class CursorMoved(Change):
    """By the user's doing, not because the items changed."""


class MarksCleared(Change):
    """The rows are no longer selected."""


class Scrolled(Change):
    """Other items are on screen."""


@dataclass
class TasksListed(Change):
    fresh: bool  # the list is the server's, not the cache's


@dataclass
class TaskRead(Change):
    task: Task  # as its trace describes it, which is more than a listing does
    finished: bool  # no request for it is outstanding


@dataclass
class QuestionAccepted(Change):
    task: Task


# Sent by the app's state, to every screen.


class StatusChanged(Change):
    """The user's name, the service's health or a sync's progress."""


@dataclass
class StoredChanged(Change):
    """A sync, a hide or a note has changed what this machine holds."""

    on_server: bool = False  # the server's lists have changed too


@dataclass
class TaskHidden(Change):
    ref: TaskRef


@dataclass
class TaskCancelled(Change):
    trace: Trace  # as read afterwards


@dataclass
class TaskGrew(Change):
    turn: Turn  # of a task that was asked for in this run


@dataclass
class Notice(Change):
    text: str
    severity: Severity
    seconds: float | None


@dataclass
class TokenNeeded(Change):
    error: IdaError


@dataclass
class Crashed(Change):
    error: BaseException


class ReadyToQuit(Change):
    """The user has asked to quit, and nothing holds it up."""
