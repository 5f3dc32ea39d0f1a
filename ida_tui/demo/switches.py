"""What the documentation leaves open, as switches. Any of them can be changed while the server runs."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

Order = Literal["oldest", "newest", "shuffled"]


@dataclass(slots=True)
class Switches:
    # The deployment

    base_path: str = ""
    """A path such as `/bi/datawind` that every call is under. `DemoServer.url` includes it."""
    latency: float = 0.0
    """Seconds before each reply."""
    fault_rate: float = 0.0
    """The share of calls that meet a random passing fault: 429, 500, 502, a reset or a cut body."""
    fault_seed: int = 0
    """Seeds those faults. Read once, when the server is made."""
    rate_limit: int | None = None
    """Calls allowed in any one second; the rest get `requestRateExcess`."""
    retry_after: int | None = None
    """The `Retry-After` that goes with the rate limit."""
    missing_calls: Collection[str] = ()
    """Calls that the deployment lacks: "method not found" for JSON-RPC, an HTML 404 for the others."""
    errors_as_200: bool = False
    """The server's own `code` errors come with HTTP 200, not their real status."""
    utc_offset: float = 8
    """The zone of the server's date strings, in hours."""
    ids: Literal["documented", "ints", "strings"] = "documented"
    """Session and task ids: mixed as in the documentation, or all of one type."""

    # Sign-in

    opaque_tokens: bool = False
    """The token call gives tokens that have no claims."""
    honour_proxy_user: bool = True
    """If not, the token call answers with the client's own user, `demo`."""

    team: Sequence[str] = ()
    """Sessions with no owner are shared out among these users, and the token call knows no others."""

    # sessionList

    before: Literal["exclusive", "inclusive", "ignored"] = "exclusive"
    limit_cap: int | None = None
    """The most rows on a page."""
    over_cap: Literal["clamp", "refuse"] = "clamp"
    """What a larger `limit` gets: a short page, or `validationFailed`."""
    session_order: Literal["id", "activity"] = "id"
    """Descending. By activity, `before` goes on from the place of that session."""
    start_date: Literal["created", "active"] = "created"
    """The date that `startDate` looks at."""
    tag_objects: bool = False
    """Tags are `{"id", "name"}` objects."""

    # ListTasks and sessionHistory

    list_order: Order = "newest"
    history_order: Order = "oldest"
    repeat_page_token: bool = False
    """Every page, even the last, gives the `nextPageToken` of the second page."""
    without_events: Literal["absent", "empty"] = "absent"
    """What `includeEvents=false` does to `events`."""
    timing_in_history: bool = False
    """Steps have their timing in sessionHistory, not only in GetTask and streams."""
    expired_readable: bool = True
    """If not, reading an expired session is a 403."""
    canceled_ends_completed: bool = True
    """The last event of a cancelled task says that it completed."""

    # Hiding and cancelling

    hidden_still_listed: bool = False
    """ListTasks goes on listing a hidden task."""
    offsets_shift: bool = True
    """If not, a hidden task keeps its offset and leaves its page short."""
    hide_moves_activity: bool = False
    cancel_takes_effect: bool = True
    """If not, CancelTask says `success` and the task runs on."""

    # SubscribeToTask

    replay: Literal["none", "start", "last_chunk"] = "none"
    """Which past events follow the snapshot, which already holds them."""
    drop_stream_after: int | None = None
    """Each stream is cut once it has sent the snapshot and this many events."""

    # Asking. `replay` and `drop_stream_after` hold for a question's stream too.

    answer_pace: float | None = 1.0
    """Multiplies how long an answer takes. With None a new task moves only on `push` and `finish`."""
    failing_questions: int = 7
    """One question in this many fails; 0 for none."""
    default_agent: int | None = 430
    old_agents_answer: bool = False
    """If not, SendStreamingMessage is "method not found" in a session of an agent that is not `isNewAgent`."""
    expired_takes_questions: bool = False
    busy_takes_questions: bool = False
    """Whether a session with a running task takes another."""
    answer_resumes_task: bool = True
    """A message with the `taskId` of a task that waits for input resumes it. If not, it makes a new task."""
    history_lag: int = 0
    """sessionHistory leaves a new task out of this many replies."""
    stream_says_done: bool = True
    """If not, streams end without `[DONE]`."""
    skills_parameter: Literal["agent_id", "agentId"] = "agentId"
