import asyncio
import gzip
import ssl

import httpx
import pytest

from ida_tui.api.connection import open_http
from ida_tui.api.gate import Gate, in_background
from ida_tui.api.replies import network_error
from ida_tui.config.account import Account
from ida_tui.config.address import Address
from ida_tui.config.pace import Pace
from ida_tui.demo import Fault
from ida_tui.model import errors
from tests.history.doing import session_ids, several, task_ids, turns, with_secret, with_token

PASSING = [
    429,
    502,
    Fault.code("requestRateExcess"),
    Fault.reset(),
    Fault.cut(),
    Fault.raw(b""),
    Fault.raw(b'{"a'),
]


async def test_a_passing_fault_is_retried_a_few_times_and_then_told(serve, connect):
    server = serve(several(1))
    history = connect(server)
    for fault in PASSING:
        server.fail("ListTasks", fault, times=2)
        assert await task_ids(history, 1) == [1000]
        server.requests.clear()
        server.fail("ListTasks", fault, times=4)
        with pytest.raises(errors.Transient) as raised:
            await task_ids(history, 1)
        headers = server.requests[-1].headers
        assert len(server.requests) == 4
        assert raised.value.request_id == headers["x-request-id"] == headers["request-id"]


async def test_every_shape_of_error_is_explained(serve, connect):
    server, elsewhere = serve(several(1)), serve()
    history = connect(server)
    bomb = gzip.compress(b" " * (129 << 20), 1)
    for fault, kind, words in [
        *(
            (Fault.code("unauthorized", "不行", shape=s), errors.Refused, "不行")
            for s in ("string", "object", "message")
        ),
        (Fault.code("tokenERROR", shape="absent"), errors.TokenRejected, "new token"),
        (Fault.code("llm/novel"), errors.Refused, "llm/novel"),
        (Fault.rpc_error(7, "坏\x1b[2J"), errors.Refused, "坏␛"),
        (Fault.raw({"error": ["odd"], "code": {}}), errors.Refused, "odd"),
        (Fault.http(429, retry_after=3600), errors.RateLimited, "quota"),
        (Fault.html(), errors.NotData, "address looks wrong"),
        (Fault.redirect(elsewhere.url), errors.NotData, "address looks wrong"),
        (Fault.raw({"data": {"sessionList": "x"}}), errors.BadData, "data.sessionList"),
        (Fault.raw({"data": {"items": [1]}}), errors.BadData, "data.sessionList"),
        (Fault.raw({"data": "x"}), errors.BadData, "data.sessionList"),
        (Fault.raw(b'{"a":' * 300), errors.BadData, "200 levels"),
        (Fault.raw(bomb, headers={"Content-Encoding": "gzip"}), errors.BadData, "128 MiB"),
    ]:
        server.fail("sessionList", fault)
        with pytest.raises(kind, match=words):
            await session_ids(history)
    assert elsewhere.requests == []


async def test_silence_and_an_outage_are_told_apart(serve, connect):
    server = serve(several(1))
    server.hold("ListTasks")
    with pytest.raises(errors.TimedOut):
        await task_ids(connect(server, pace=Pace(backoff=0, timeout=0.1)), 1)
    server.stop()
    with pytest.raises(errors.Unreachable, match="Could not reach"):
        await task_ids(connect(server), 1)


def test_a_certificate_error_is_named_as_one():
    error = httpx.ConnectError("failed")
    error.__cause__ = ssl.SSLCertVerificationError("self-signed certificate")
    assert "certificate of ida.example is not trusted" in network_error(error, "https://ida.example").message


@pytest.mark.parametrize("as_200", [False, True])
async def test_one_renewal_serves_every_waiting_call(serve, connect, as_200):
    server = serve(several(20), errors_as_200=as_200)
    history = connect(server, with_secret(server, region="cn-beijing"))
    await task_ids(history, 1)
    server.expire_tokens()
    assert all(await asyncio.gather(*(task_ids(history, n) for n in range(1, 21))))
    assert ["authorization" in call.headers for call in server.calls("jwtToken")] == [False, False]
    assert {call.headers["x-vedi-region"] for call in server.requests} == {"cn-beijing"}


async def test_an_expired_token_can_be_replaced_only_by_the_same_users(serve, connect):
    server = serve(several(1))
    history = connect(server)
    server.expire_tokens()
    with pytest.raises(errors.TokenRejected):
        await task_ids(history, 1)
    for opaque in (False, True):
        with pytest.raises(errors.SignInError, match="other"):
            await history.access.use_token(server.issue_token("other", opaque))
    await history.access.use_token(f"Bearer {server.issue_token()}\n")
    assert await task_ids(history, 1) == [1000]


async def test_an_address_and_a_token_work_as_they_were_pasted(serve, connect):
    server = serve(several(1), base_path="/bi")
    account = Account(Address.parse(f"{server.url}/").base, lambda: f"Bearer {server.token}\n")
    assert await session_ids(connect(server, account)) == [1]
    with pytest.raises(errors.ConfigError, match="IDA_ALLOW_HTTP"):
        Account("http://ida.example", str)


async def test_odd_proxy_settings_work_or_are_named(serve, connect, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks://127.0.0.1:1")
    monkeypatch.setenv("NO_PROXY", "fd00::/8")
    await open_http(Account("https://ida.example", str), 1).aclose()
    monkeypatch.setenv("ALL_PROXY", "gopher://127.0.0.1:1")
    with pytest.raises(errors.ConfigError, match="ALL_PROXY"):
        open_http(Account("https://ida.example", str), 1)
    server = serve(several(1))
    assert await session_ids(connect(server, with_token(server, server.token))) == [1]


async def test_a_cursor_that_goes_nowhere_stops_and_lists_nothing_twice(serve, connect):
    server = serve([*several(8), turns(9, 250)], before="ignored", limit_cap=5, repeat_page_token=True)
    history = connect(server)
    assert await session_ids(history) == [9, 8, 7, 6, 5]
    listed = await task_ids(history, 9)
    assert len(listed) == len(set(listed)) == 200


class Crowd:
    """Requests that keep their place at a gate until they are cancelled."""

    def __init__(self):
        self.gate, self.inside, self.tasks = Gate(), [], {}

    async def change(self, *, join=(), leave=()):
        for name in leave:
            self.tasks[name].cancel()
        self.tasks |= {name: asyncio.create_task(self._request(name)) for name in join}
        for _ in range(4):  # turns of the event loop
            await asyncio.wait([asyncio.create_task(asyncio.to_thread(int))])
        return self.inside

    async def _request(self, name):
        in_background.set(isinstance(name, int))
        async with self.gate.place():
            self.inside.append(name)
            try:
                await asyncio.Event().wait()
            finally:
                self.inside.remove(name)


async def test_with_nobody_at_the_keys_background_work_takes_every_place():
    crowd = Crowd()
    assert await crowd.change(join=range(12)) == [*range(8)]
    await crowd.change(leave=range(12))


async def test_the_user_goes_first_and_no_place_is_lost(monkeypatch):
    monkeypatch.setattr("ida_tui.api.gate._MAKE_WAY_SECONDS", 0)
    crowd = Crowd()
    crowd.gate.make_way()
    assert await crowd.change(join=range(12)) == [*range(7)]
    assert await crowd.change(join="ab") == [*range(7), "a"]
    assert await crowd.change(leave=[0, 7]) == [*range(1, 7), "a", "b"]
    assert await crowd.change(leave=[*range(12), *"ab"]) == []
    assert await crowd.change(join="cdefghijk") == [*"cdefghij"]
    await crowd.change(leave="cdefghijk")


async def test_a_rate_limit_slows_background_work_at_once():
    crowd = Crowd()
    crowd.gate.rate_limited(0)
    assert await crowd.change(join=range(5)) == [0]
    crowd.gate.rate_limited(60)
    assert await crowd.change(join="a", leave=[0]) == []
    await crowd.change(leave=[*range(5), "a"])
