"""A stand-in IDA server on loopback, with example history. The demo, the tests and the benchmarks use it.

    history = History([session(1, "销售", [task(10, "问题", report="# 答案", events=[step(1, 0)])])])
    with DemoServer(history, Switches(before="inclusive")) as server:
        ...  # connect to server.url with server.token, or with server.client_id and server.client_secret

Calls are named sessionList, ListTasks, sessionHistory, hide, GetTask, SubscribeToTask, CancelTask,
sessionInfo, getAgentList, getDefaultAgent, getAgentInfo, skills, createSession, SendStreamingMessage and jwtToken.

Watching: `server.requests` and `server.calls(name)` give each `Request`, with its `call`, `params` (as sent,
so strings in a query), `headers` (lower-case names), `status` and `bytes_sent`; `server.most_in_flight`.

Interfering:
- `server.switches`: latency, limits and each reading of the documentation. See `Switches`.
- `server.fail(call, fault, times=1, when=None, after=0)`, where `when` tests the params and the fault is an
  HTTP status or `Fault.http(429, retry_after=1)`, `.code("tokenExpired", text, shape=, status=)`,
  `.rpc_error()`, `.html()`, `.redirect(url)`, `.reset()`, `.cut()`, `.hide_refused()`, `.lost_reply()` or
  `.raw(body)`.
- `gate = server.hold(call, when=None)`, then `gate.arrived` (a `threading.Event`) and `gate.release()`.
- `server.issue_token(user, opaque)`, `.expire_tokens()`, `.drop_streams()` and `.stop()`.

History by hand: `History`, `session`, `task` and `settings`; the events `step` (with `asset`), `chunk`,
`message`, `status`, `artifact`, `fallback_report`, `html_report` and `file_answer`. While serving:
`history.add_session`, `.add_task(session_id, task)`, `.remove_task(id)` and `.remove_session(id)`. A task
in the state `working` moves only on `task.push(event)` and `task.finish(state, report=, reason=)`.

The truth: `history.sessions` (newest first), `.tasks`, `.session(id)` and `.task(id)`, with integer ids.
A task has `session_id`, `question`, `state`, `created_ms`, `duration_ms`, `hidden`, `cause`, `outcome`, and
`content` with its `events`, `report` and `reason`.

`example_history` makes the seeded history at any size, `shapes` has extreme inputs for benchmarks, and
`python -m ida_tui.demo` serves from a process of its own.
"""

from ida_tui.demo.events import (
    artifact,
    asset,
    chunk,
    fallback_report,
    file_answer,
    html_report,
    message,
    status,
    step,
)
from ida_tui.demo.example import example_history
from ida_tui.demo.faults import Fault
from ida_tui.demo.history import History, Session, session
from ida_tui.demo.rules import Gate
from ida_tui.demo.server import DemoServer
from ida_tui.demo.switches import Switches
from ida_tui.demo.tasks import Task, settings, task
from ida_tui.demo.tokens import TEAM
from ida_tui.demo.transport import Request

__all__ = [
    "TEAM",
    "DemoServer",
    "Fault",
    "Gate",
    "History",
    "Request",
    "Session",
    "Switches",
    "Task",
    "artifact",
    "asset",
    "chunk",
    "example_history",
    "fallback_report",
    "file_answer",
    "html_report",
    "message",
    "session",
    "settings",
    "status",
    "step",
    "task",
]
