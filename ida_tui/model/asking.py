"""A question to the agent, and how far it has come."""

from typing import Literal, NamedTuple

from ida_tui.i18n import _
from ida_tui.model.errors import IdaError, RateLimited, SignInError, Unsupported, UsageError
from ida_tui.model.task import TaskRef
from ida_tui.model.traces.trace import Trace

LONGEST_QUESTION = 100_000


class Switches(NamedTuple):
    research: bool = False  # deep research, and not a quick answer
    web: bool | None = None  # None leaves it to the service
    scene_id: str = ""
    inherited: tuple[
        tuple[str, bool], ...
    ] = ()  # an earlier question's other switches, in the service's names


class Question(NamedTuple):
    text: str
    session_id: str = ""  # without one, it starts a conversation
    agent_id: str = ""
    switches: Switches = Switches()
    retry_of: TaskRef | None = None


class Draft(NamedTuple):
    question: Question
    maybe_sent: bool = False  # it went out, and no task was seen


class Agent(NamedTuple):
    id: str
    name: str = ""
    researches: bool | None = None  # None where the service does not say
    changed: str = ""  # when, in the server's local time


class Scene(NamedTuple):
    id: str
    name: str
    suggestions: tuple[str, ...]


Stage = Literal[
    "sending",
    "looking",  # the reply was unclear, so the task is being looked for
    "running",
    # A turn ends at one of these.
    "ended",
    "lost",  # the task exists, but could not be followed to its end
    "unsettled",  # whether there is a task is not known
    "refused",
    "not_sent",
]


class Turn(NamedTuple):
    question: Question  # with its session, once there is one
    stage: Stage
    trace: Trace | None = None  # once the task is known
    error: IdaError | None = None

    @property
    def over(self) -> bool:
        return self.stage not in ("sending", "looking", "running")

    @property
    def succeeded(self) -> bool:
        return self.stage == "ended" and self.trace is not None and answered(self.trace)

    @property
    def session_refused(self) -> bool:
        """Whether a new session might take the question."""
        return self.stage == "refused" and not isinstance(self.error, Unsupported | RateLimited | SignInError)


class Repeat(NamedTuple):
    """A question to ask again, and what cannot go with it."""

    question: Question  # in its own session
    attachments: tuple[str, ...]
    follows_up: bool  # earlier turns gave it a context, which a new session would lack


class Retry(NamedTuple):
    original: TaskRef
    task: TaskRef
    succeeded: bool | None  # None while its end is not in the archive


def answered(trace: Trace) -> bool:
    return trace.task.state == "completed" and bool(trace.answer)


def require_sendable(text: str) -> None:
    if not text.strip():
        raise UsageError(_("The question is empty."))
    if len(text) > LONGEST_QUESTION:
        raise UsageError(_("A question can have at most {n} characters.", n=f"{LONGEST_QUESTION:,}"))
    try:
        text.encode()
    except UnicodeEncodeError:
        raise UsageError(_("The question is not UTF-8 text.")) from None
