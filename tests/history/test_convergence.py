"""Whatever happened before, a clean sync leaves the server's tasks and states, and no report is ever lost.

A seeded walk changes the server, spoils its replies, reads, syncs and kills. `truth` is kept apart from both.
"""

import asyncio
import json
import os
import random
from contextlib import suppress
from dataclasses import replace

import pytest

from ida_tui.demo import Fault, message, session, step, task
from ida_tui.model.errors import IdaError
from ida_tui.model.queries.query import Query
from tests.history.doing import hidden_by, ref, synced

SEEDS = int(os.environ.get("CONVERGENCE_SEEDS", 8))
READINGS = [
    {},
    {
        "hidden_still_listed": True,
        "offsets_shift": False,
        "history_order": "newest",
        "without_events": "empty",
    },
    {"before": "inclusive", "limit_cap": 3, "errors_as_200": True, "history_order": "shuffled"},
]


def rewritten(change):
    """A well-formed reply whose list is not the truth."""

    def answer(_request, serve):
        reply = serve()
        body = json.loads(reply.body)
        holder = body.get("result") or body.get("data") or body
        for name in ("tasks", "sessionList"):
            if name in holder:
                holder[name] = change(holder[name])
        return replace(reply, body=json.dumps(body).encode())

    return Fault(answer)


def each(change):
    return rewritten(lambda entries: [change(entry) for entry in entries])


def in_state(state):
    return each(lambda entry: entry | {"task": entry["task"] | {"status": {"state": state}}})


OUTAGES = [
    500,
    403,
    404,
    Fault.html(),
    Fault.redirect("/login"),
    Fault.code("llm/novel"),
    Fault.code("blocked"),
]
SHORT_LISTS = [rewritten(lambda _: []), rewritten(lambda rows: rows[1:]), rewritten(lambda rows: rows[:-1])]
NONSENSE = {
    "sessionList": [*OUTAGES, *SHORT_LISTS, each(lambda row: {"id": row["id"]})],
    "ListTasks": [*OUTAGES, *SHORT_LISTS],
    "GetTask": [*OUTAGES, Fault.rpc_error(-32601), Fault.raw({"result": {}})],
    "sessionHistory": [
        *OUTAGES,
        *SHORT_LISTS * 2,
        Fault.raw({"session": {}}),
        each(lambda entry: entry | {"events": []}),
        each(lambda entry: entry | {"events": entry.get("events", [])[:1]}),
        each(lambda entry: {"task": entry["task"]}),
        each(lambda _entry: None),
        in_state("TASK_STATE_WORKING"),
        in_state("TASK_STATE_CANCELED"),
        in_state(None),
        rewritten(lambda entries: [*entries, {"task": {"id": 999_999, "status": "completed"}}]),
    ],
}


class Walk:
    def __init__(self, seed, server, connect):
        self.luck, self.server, self.connect = random.Random(seed), server, connect
        self.history = connect(server)
        self.truth = {}  # the state of each task that the server has, by (session, task)
        self.reported = set()  # tasks whose report has been seen in the archive
        self.sessions, self.rules, self.ids = [], [], iter(range(1, 10**6))

    def some_task(self, *states):
        keys = [key for key, state in self.truth.items() if not states or state in states]
        return self.luck.choice(keys) if keys else None

    def new_task(self, session_id):
        id, state = (
            next(self.ids),
            self.luck.choice(["completed", "completed", "failed", "working", "canceled"]),
        )
        self.truth[session_id, id] = state
        return task(
            id,
            f"问{id}",
            state,
            report=f"答{id}。" if state == "completed" else None,
            events=[step(1, text=f"想{id}", duration_ms=id)],
            listed_state="completed" if state == "canceled" and self.luck.random() < 0.5 else None,
        )

    async def add_session(self):
        self.sessions.append(id := next(self.ids))
        count = self.luck.choice([0, 1, 2, 3, 22])
        tasks = [self.new_task(id) for _ in range(count)]
        self.server.history.add_session(session(id, f"会话{id}", tasks, expired=self.luck.random() < 0.3))

    async def add_task(self):
        if self.sessions:
            id = self.luck.choice(self.sessions)
            self.server.history.add_task(id, self.new_task(id))

    async def complete_task(self):
        if key := self.some_task("working", "failed"):
            self.truth[key], served = "completed", self.server.history.task(key[1])
            served.push(message(f"答{key[1]}。"))
            served.finish()
            self.server.history.session(key[0]).touch()

    async def purge_task(self):
        if key := self.some_task():
            del self.truth[key]
            self.server.history.remove_task(key[1])
            self.server.history.session(key[0]).touch()

    async def purge_session(self):
        if len(self.sessions) > 2:
            id = self.sessions.pop(self.luck.randrange(len(self.sessions)))
            self.truth = {key: state for key, state in self.truth.items() if key[0] != id}
            self.server.history.remove_session(id)

    async def hide(self):
        if key := self.some_task():
            await hidden_by(self.history, ref(*key))
            del self.truth[key]
            self.reported.discard(key)

    async def spoil(self):
        call = self.luck.choice([*NONSENSE, "sessionHistory", "sessionHistory"])
        times = self.luck.choice([1, 2, 5, 50])
        self.rules.append(
            self.server.fail(call, self.luck.choice(NONSENSE[call]), times, after=self.luck.randrange(3))
        )

    async def read(self):
        if key := self.some_task():
            history, session_id = self.history, str(key[0])
            await self.luck.choice(
                [
                    lambda: history.tasks.get(session_id),
                    lambda: history.traces.get(ref(*key), refresh=True),
                    lambda: history.exports.of_session(session_id),
                ]
            )()

    async def sync(self):
        await synced(self.history, full=self.luck.random() < 0.2)

    async def kill_a_sync(self):
        syncing, after = asyncio.create_task(synced(self.history)), self.luck.randrange(12)
        arrived, loop = asyncio.Event(), asyncio.get_running_loop()
        signal = Fault(lambda _request, serve: loop.call_soon_threadsafe(arrived.set) and serve())
        self.rules.append(self.server.fail("*", signal, after=after))
        syncing.add_done_callback(lambda _done: arrived.set())
        await arrived.wait()
        syncing.cancel()
        await asyncio.gather(syncing, return_exceptions=True)
        await self.history.close()
        self.history = self.connect(self.server)

    async def clean_sync(self):
        for rule in self.rules:
            rule.clear()
        progress = await synced(self.history)
        hits = (await self.history.search.hits(Query(), 10**6)).hits
        assert {(int(hit.task.session_id), int(hit.task.id)): hit.task.state for hit in hits} == self.truth
        assert (progress.unreadable, (await self.history.search.coverage()).complete) == ([], True)
        assert self.reported | await self.reports() >= {
            k for k, state in self.truth.items() if state == "completed"
        }
        for key in self.luck.sample(sorted(self.truth), min(5, len(self.truth))):
            trace = await self.history.traces.stored(ref(*key))
            assert (trace.question, trace.steps[0].timing.duration) == (f"问{key[1]}", key[1])

    async def reports(self):
        pages = [
            await self.history.search.hits(Query.parse(f"答 {term}"), 10**6) for term in ("", "status:gone")
        ]
        return {(int(hit.task.session_id), int(hit.task.id)) for page in pages for hit in page.hits}

    async def step(self):
        changes = [self.add_session, self.add_task, self.complete_task, self.purge_task, self.purge_session]
        uses = [self.hide, self.read, self.read, self.sync, self.sync, self.kill_a_sync]
        if (
            move := self.luck.choice([*changes, *uses, *[self.spoil] * 4, self.clean_sync])
        ) == self.clean_sync:
            await move()
        else:
            with suppress(IdaError):
                await move()
        now = await self.reports()
        assert now >= self.reported, move.__name__
        self.reported = now


@pytest.mark.parametrize("seed", range(SEEDS))
async def test_a_clean_sync_converges_and_no_report_is_lost(serve, connect, seed):
    walk = Walk(seed, serve(**READINGS[seed % len(READINGS)]), connect)
    for _ in range(2):
        await walk.add_session()
    for _ in range(50):
        await walk.step()
    await walk.clean_sync()
