"""The seeded example history."""

from ida_tui.demo.events import SQL, step
from ida_tui.demo.history import History, session
from ida_tui.demo.tasks import now_ms, task


def example_history(
    sessions: int = 300, tasks: int | None = None, seed: int = 0, now: float | None = None
) -> History:
    """Sessions up to `now`, in epoch seconds."""
    end = now_ms() if now is None else int(now * 1000)
    events = [step(1, 0, name="汇总"), step(-1, 1, SQL, "各区域销售额", "SELECT 1", duration_ms=900)]
    turns = max(1, (tasks or sessions * 2) // max(sessions, 1))
    return History(
        session(
            1000 + index,
            f"销售分析 {index + seed}",
            [
                task(
                    5000 + index * turns + turn,
                    report="# 销售分析\n\n华东领先。",
                    events=events,
                    created_ms=end - (sessions - index) * 3_600_000 + turn * 60_000,
                )
                for turn in range(turns)
            ],
        )
        for index in range(sessions)
    )
