from pathlib import Path

import pytest

from ida_tui.demo import Fault
from ida_tui.model import errors
from ida_tui.model.sse import EventStream
from tests.history.doing import hidden_by, ref, session_ids
from tests.model.building import trace

SAMPLES = Path(__file__).parents[3] / "shared/vendor/samples"
pytestmark = pytest.mark.skipif(not SAMPLES.is_dir(), reason="the vendor's examples are not here")


def sample(name):
    return Fault.raw((SAMPLES / f"{name}.json").read_bytes())


@pytest.fixture
def server(serve):
    server = serve()
    for call in ("sessionList", "ListTasks", "sessionHistory", "GetTask"):
        server.fail(call, sample(f"v5-{call}"), times=None)
    server.fail("hide", sample("v5-sessionHistory-delete"))
    return server


async def test_the_core_calls(server, connect):
    history = connect(server)
    assert await session_ids(history) == [14442]
    row = await history.sessions.stored("14442")
    assert (row.state, row.agent_id, row.expired, row.active_ms) == ("completed", "430", True, 1786420267000)
    assert [(t.id, t.state, t.duration_ms) for t in await history.tasks.get("6620")] == [
        ("7103", "completed", 57679)
    ]
    read = await history.traces.get(ref(14541, 15582))
    assert (len(read.question), [step.depth for step in read.steps], read.task.duration_ms) == (
        2,
        [0, 1],
        5725,
    )
    assert (read.answer.source, read.answer.markdown) == ("report", read.steps[1].text)
    assert (await hidden_by(history, ref(2481, 661))).task_canceled is False


async def test_get_task(server, connect):
    (step,) = trace(snapshot=await (await connect(server).access.remote()).client.get_task("7103")).steps
    assert (step.short_type, step.timing.duration, len(step.contents.assets)) == ("search", 594, 1)


@pytest.mark.parametrize(
    ("name", "kind"), [("token", errors.TokenRejected), ("unauthorized", errors.Refused)]
)
async def test_errors(serve, connect, name, kind):
    server = serve()
    server.fail("sessionList", sample(f"datawind-error-{name}"))
    with pytest.raises(kind):
        await session_ids(connect(server))


@pytest.mark.parametrize(
    ("name", "kind", "queries"),
    [
        ("legacy-step-sql_sandbox", "sql", 1),
        ("legacy-step-executor_think", "think", 0),
        ("v5-SendStreamingMessage", "think", 0),
    ],
)
def test_streams(name, kind, queries):
    events = EventStream().feed((SAMPLES / f"{name}.sse").read_bytes())
    (step,) = trace(*(event.get("result", event) for event in events)).steps
    assert (step.short_type, len(step.queries), step.error) == (kind, queries, None)
    assert "SELECT" not in step.prose
