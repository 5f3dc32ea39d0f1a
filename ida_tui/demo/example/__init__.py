"""The seeded example history."""

from datetime import datetime

from ida_tui.demo.example.account import ExampleHistory
from ida_tui.demo.history import History
from ida_tui.demo.tasks import now_ms


def example_history(
    sessions: int = 300,
    tasks: int | None = None,
    seed: int = 0,
    now: datetime | float | None = None,
    live: bool = True,
) -> History:
    """Ninety days of an invented account up to `now` (epoch seconds; by default the clock).

    There are exactly `tasks` tasks, by default about two a session. The newest session ends in a long piece
    of research. The second newest ends in a task that runs for a minute from when its events are first
    read; with `live=False` it stays where it is. Sixty sessions hold every outcome and cause.

    A task's `outcome` is `report`, `several_reports`, `fallback`, `session_info` (the answer is only there),
    `html`, `file`, `answerless`, `failed`, `rejected`, `canceled`, `stalled`, `input_required` or `live`;
    or one that only looks like a report: `recovered` (a query failed on the way), `apology`, or `disputed`
    (the next question says that it was wrong).
    Failed and rejected tasks also have a `cause`; `unexplained` is the one that gives no reason.
    Agent 431 was changed four days ago. Since then it fails with `undefined_metric`, and with an
    `unknown_column` that is new.
    """
    seconds = now.timestamp() if isinstance(now, datetime) else now
    return ExampleHistory(sessions, tasks, seed, now_ms() if seconds is None else int(seconds * 1000), live)
