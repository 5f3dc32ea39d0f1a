"""A team's history in the browser."""

import pytest

from ida_tui.config.account import Account
from ida_tui.demo import session, task
from ida_tui.model.queries.query import Query
from tests.ui.driver import browsing

TEAM = ("finance", "growth", "left")


@pytest.fixture
def server(serve):
    def own(n, user, word):
        failed = task(n * 10, f"{word}的问题", "failed", reason=f"查询超时 {n}00 秒")
        return session(n, f"{word}会话", [failed], owner=user)

    return serve(map(own, (1, 2), TEAM, ("财务", "增长")), team=TEAM[:2])


@pytest.fixture
def team(connect, server):
    account = Account(server.url, lambda: server.client_secret, server.client_id, team=TEAM)
    return lambda **options: connect(server, account, **{"team": True} | options)


async def sync(history):
    return [progress async for progress in history.sync.run()][-1]


async def test_u_chooses_whose_sessions_show_and_nothing_can_be_hidden(team, server):
    async with browsing(team()) as user:
        await user.sees("team of 3 @", "Sessions 1 · finance", "财务的问题")
        await user.press("U", "j", "enter")
        await user.sees("Sessions 1 · growth", "增长的问题", "growth · ")
        assert "财务" not in user.text
        await user.press("enter", "x")
        await user.sees("--team only reads")
    assert not server.calls("hide")


async def test_a_task_opens_by_its_ids(team):
    async with browsing(team(), "2/20") as user:
        await user.sees("Sessions 1 · growth", "增长会话", "查询超时 200 秒")


async def test_search_shows_owners_and_who_is_missing(team):
    history = team()
    await sync(history)
    async with browsing(history, size=(80, 24)) as user:
        await user.press("2", *"问题")
        await user.sees(" finance ", " growth ", "missing: left")
        await user.press("enter", "enter")
        await user.sees("growth · ", "查询超时 200 秒")


async def test_a_cause_spans_users_and_its_tasks_open(team):
    async with browsing(team()) as user:
        await user.press("3")
        await user.sees("1 open cause · 2 tasks", "2 users · ", "finance, growth", "missing: left")
        await user.press("m")
        await user.sees("0 open causes")
        await user.press("enter", "enter")
        await user.sees("growth · ", "Steps")


@pytest.mark.parametrize("opaque", [False, True])
async def test_notes_are_the_operators_even_if_the_operator_has_no_sessions(team, server, folders, opaque):
    server.switches.opaque_tokens = opaque
    async with team() as history:
        await sync(history)
        await history.notes.add(await history.tasks.stored("2"), "已通知")
    assert [note.text for note in await team(offline=True).notes.all()] == ["已通知"]
    assert len(list(folders.data.glob("*.notes.sqlite"))) == 1

    server.history.add_session(session(3, "自己的会话", owner="demo"))
    async with team(team=False) as alone:
        await sync(alone)
        assert [note.text for note in await alone.notes.all()] == ["已通知"]


async def test_pages_of_hits_lose_none_that_began_together(team, server):
    for n in range(3, 9):
        tasks = [task(n * 10 + turn, "同时", created_ms=1_790_000_000_000 + turn // 2) for turn in range(3)]
        server.history.add_session(session(n, "会话", tasks, owner=TEAM[n % 2]))
    history = team()
    await sync(history)
    whole, paged, after = (await history.search.hits(Query(("同时",)))).hits, [], None
    while not paged or after:
        hits, after = await history.search.hits(Query(("同时",)), 4, after)
        paged += hits
    assert len(whole) == 18 and paged == whole
