"""The notes' tables for asking: drafts, and the tasks that were asked for from here."""

import json
import sqlite3

from ida_tui.model.asking import Draft, Question, Switches
from ida_tui.model.task import TaskRef


def drafts(db: sqlite3.Connection) -> dict[str, Draft]:
    rows = db.execute("SELECT begun_in, question, maybe_sent FROM drafts")
    return {begun_in: Draft(_question(stored), bool(maybe_sent)) for begun_in, stored, maybe_sent in rows}


def _question(stored: str) -> Question:
    fields = json.loads(stored)
    switches = fields["switches"] | {"inherited": tuple(map(tuple, fields["switches"]["inherited"]))}
    return Question(**fields | {"switches": Switches(**switches)})


def keep_draft(db: sqlite3.Connection, begun_in: str, draft: Draft | None) -> None:
    if draft is None:
        db.execute("DELETE FROM drafts WHERE begun_in = ?", (begun_in,))
        return
    stored = json.dumps(draft.question._asdict() | {"switches": draft.question.switches._asdict()})
    db.execute("INSERT OR REPLACE INTO drafts VALUES (?, ?, ?)", (begun_in, stored, draft.maybe_sent))


def add(db: sqlite3.Connection, question: Question, task: TaskRef) -> None:
    row = *task, question.agent_id, *(question.retry_of or (None, None))
    db.execute("INSERT INTO asked VALUES (NULL, ?, ?, ?, ?, ?)", row)


def last_agent(db: sqlite3.Connection) -> str:
    """A retry's agent was not chosen, so it does not count."""
    sql = "SELECT agent_id FROM asked WHERE agent_id != '' AND original_task_id IS NULL ORDER BY id DESC"
    return next((str(agent_id) for (agent_id,) in db.execute(sql + " LIMIT 1").fetchall()), "")


def retries(db: sqlite3.Connection) -> dict[TaskRef, TaskRef]:
    sql = """SELECT session_id, task_id, original_session_id, original_task_id FROM asked
        WHERE original_task_id IS NOT NULL ORDER BY id"""
    return {TaskRef(*row[:2]): TaskRef(*row[2:]) for row in db.execute(sql)}
