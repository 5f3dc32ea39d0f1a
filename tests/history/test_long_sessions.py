"""A long session is read several pages at a time, and whole however the server treats offsets."""

import pytest

from ida_tui.demo import Fault
from tests.history.doing import turns


async def exported_ids(history):
    return [int(trace.task.id) for trace in (await history.exports.of_session("1")).traces]


def by_token(server):
    return [each for each in server.requests if each.call == "sessionHistory" and "pageToken" in each.params]


@pytest.mark.parametrize("count", [20, 21, 39, 69, 70, 118, 260])
async def test_every_task_comes_once_without_waiting_for_tokens(serve, connect, count):
    server = serve([turns(1, count)], history_order="shuffled")
    assert sorted(await exported_ids(connect(server))) == list(range(1000, 1000 + count))
    assert not by_token(server)


@pytest.mark.parametrize("hidden", [[3], [19], [68], [30, 69, 70]])
async def test_hidden_tasks_that_keep_their_offsets_cost_no_other_task(serve, connect, hidden):
    server = serve([turns(1, 130)], offsets_shift=False)
    for number in hidden:
        server.history.task(1000 + number).hidden = True
    assert sorted(await exported_ids(connect(server))) == [1000 + n for n in range(130) if n not in hidden]


@pytest.mark.parametrize("fault", [400, Fault.raw(b'{"tasks": []}'), Fault.raw(b"{}")])
async def test_where_an_offset_fails_the_tokens_take_over(serve, connect, fault):
    server = serve([turns(1, 130)])
    server.fail("sessionHistory", fault, times=None, when=lambda params: int(params.get("offset", 0)) > 50)
    assert sorted(await exported_ids(connect(server))) == list(range(1000, 1130))
