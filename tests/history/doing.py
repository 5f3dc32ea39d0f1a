"""Short ways to do what a user does."""

import asyncio

from ida_tui.config.account import Account
from ida_tui.demo import session, task
from ida_tui.model.queries.query import Query
from ida_tui.model.task import TaskRef


def ref(session_id, task_id):
    return TaskRef(str(session_id), str(task_id))


def turns(id, count, **fields):
    """A session whose answered tasks are numbered from `id * 1000`."""
    return session(
        id, f"会话{id}", [task(id * 1000 + n, f"问题{n}", report=f"答案{n}") for n in range(count)], **fields
    )


def several(count):
    return [turns(id, 1) for id in range(1, count + 1)]


def with_secret(server, **fields):
    return Account(server.url, lambda: server.client_secret, server.client_id, **fields)


def with_token(server, token, **fields):
    return Account(server.url, lambda: token, **fields)


async def synced(history, **options):
    return [progress async for progress in history.sync.run(**options)][-1]


async def session_ids(history, text=""):
    return [int(s.id) async for page in history.sessions.matching(Query.parse(text)) for _, s in page.found]


async def task_ids(history, session_id):
    return [int(each.id) for each in await history.tasks.get(str(session_id))]


async def found(history, text=""):
    return sorted(int(hit.task.id) for hit in (await history.search.hits(Query.parse(text), 10_000)).hits)


async def hidden_by(history, ref):
    """The outcome of a hide that worked."""
    (outcome,) = [outcome async for outcome in history.changes.hide([ref])]
    if outcome.error:
        raise outcome.error
    return outcome


async def arrival(gate):
    assert await asyncio.to_thread(gate.arrived.wait, 20)


def on_disk(folders):
    """But for SQLite's table of locks, which Windows lets no one read."""
    files = [path for folder in folders for path in folder.rglob("*") if not path.name.endswith("-shm")]
    return b"".join(path.read_bytes() for path in files if path.is_file())
