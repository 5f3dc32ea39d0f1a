"""Failures by cause, from the server's replies to what the commands print."""

import asyncio
import json
from collections import defaultdict
from pathlib import Path

import pytest

from ida_tui.demo import asset, session, step, task
from ida_tui.model.clock import DAY_MS, HOUR_MS, now_ms
from ida_tui.model.queries.query import Query

OUTSIDE = Path(__file__).parents[3] / "shared/data/failures.jsonl"
TRACEBACK = "Traceback (most recent call last):\n  File \"<cell>\", line 1, in <module>\nKeyError: 'gmv'"
NO_COLUMN = "Code: 47. DB::Exception: Unknown expression identifier `{}`. {} (UNKNOWN_IDENTIFIER)"


def query(number, result, sql="SELECT 1", type="sql_sandbox"):
    used = asset("python_sandbox" if type == "python_sandbox" else "execute_sql", content=sql, result=result)
    return step(number, 0, type, "取数", assets=[used])


def failed(number, reason=None, days_ago=0, **fields):
    created = now_ms() - int(days_ago * DAY_MS) - 2 * HOUR_MS + number
    return task(number, state="failed", reason=reason, **{"created_ms": created} | fields)


@pytest.fixture
def server(serve, monkeypatch):
    server = serve([session(1, tasks=[task(1, report="好", created_ms=now_ms() - 60 * DAY_MS)])])
    monkeypatch.setenv("IDA_DOMAIN", server.url)
    monkeypatch.setenv("JWT_TOKEN", server.token)
    return server


@pytest.fixture
def groups(server, cli):
    def after(*tasks, query=()):
        for each in tasks:
            server.history.add_task(1, each)
        return cli("failures", "--sync", "--json", *query).rows

    return after


@pytest.fixture
def in_history(server, connect):
    async def closing(work):
        async with connect(server) as history:
            await work(history)

    return lambda work: asyncio.run(closing(work))


@pytest.fixture
def resolve(in_history):
    async def first_group(history):
        group = (await history.triage.failures(Query()))[0]
        await history.notes.mark([each.task for each in group.failures], resolved=True, cause=group.id)

    return lambda: in_history(first_group)


def ids(group):
    return sorted(int(each["task_id"]) for each in group["tasks"])


@pytest.mark.parametrize(
    "causes",
    [
        [["(1040, 'Too many connections')"], ["(1049, \"Unknown database 'dw'\")"]],
        [["ORA-00942"], ["ORA-01017"]],
        [["错误码：40000001"], ["错误码：50000002"]],
        [["failed (429)"], ["failed (500)"]],
        [
            [
                NO_COLUMN.format("a", "Maybe you meant: ['b']."),
                NO_COLUMN.format("c", "while executing 'FUNCTION f(c)'."),
                NO_COLUMN.format("d", "In scope SELECT d FROM t."),
            ]
        ],
        [["您没有数据集销售明细的查看权限", "您没有数据集用户画像的查看权限"], ["数据集销售明细正在同步"]],
        [[TRACEBACK, "执行失败：" + TRACEBACK, json.dumps({"error": TRACEBACK})]],
    ],
)
def test_reasons_are_grouped_by_their_fault(groups, causes):
    numbered = [dict(enumerate(reasons, 10 * n)) for n, reasons in enumerate(causes, 1)]
    found = groups(*(failed(n, reason) for reasons in numbered for n, reason in reasons.items()))
    assert sorted(map(ids, found)) == [list(reasons) for reasons in numbered]


def test_a_group_names_its_subjects_and_keeps_its_id(groups, cli):
    (first,) = groups(failed(2, "您没有数据集销售明细的查看权限", 3))
    (later,) = groups(*(failed(n, "您没有数据集用户画像的查看权限") for n in (3, 4)))
    assert later["subjects"] == [{"value": "用户画像", "count": 2}, {"value": "销售明细", "count": 1}]
    assert later["users"] == ["demo"]
    cli("cache", "--clear")
    assert first["id"] == later["id"] == groups(query=["since:1d"])[0]["id"]


@pytest.mark.parametrize(
    ("result", "title"),
    [
        ("(pymysql.err.OperationalError) (1054, \"Unknown column 'a' in 'field list'\")", "Error 1054"),
        ("(1040, 'Too many connections')", "Error 1040"),
        ("ORA-00942: table or view does not exist", "ORA-00942"),
        ("[TABLE_OR_VIEW_NOT_FOUND] The table or view `t` cannot be found.", "TABLE_OR_VIEW_NOT_FOUND"),
        ('Binder Error: Referenced column "a" not found in FROM clause!', "Referenced column"),
        ("java.sql.SQLException: failed\n\tat a.B.c(B.java:1)\nCaused by: ORA-01017: denied", "ORA-01017"),
    ],
)
def test_an_engines_error_in_a_result_outranks_a_vague_reason(groups, result, title):
    (group,) = groups(failed(2, "任务执行失败", events=[query(1, result)]))
    assert title in group["signature"]


@pytest.mark.skipif(not OUTSIDE.exists(), reason="the outside errors are not here")
@pytest.mark.parametrize("place", ["reason", "result"])
def test_outside_errors_fall_into_their_causes(groups, place):
    tasks, causes = [], defaultdict(list)
    for n, row in enumerate(map(json.loads, OUTSIDE.read_text(encoding="utf-8").splitlines()), 2):
        ran = query(1, row["reason"] if place == "result" else "", type=row["step_type"])
        tasks.append(failed(n, row["reason"] if place == "reason" else None, events=[ran]))
        causes[row["cause"]].append(n)
    assert sorted(map(ids, groups(*tasks))) == sorted(causes.values())


def test_reopened_and_first_seen_come_from_the_whole_history(groups, resolve):
    (before,) = groups(failed(2, "查询超时 1 秒", 20))
    resolve()
    (quiet,) = groups(task(3, report="好", created_ms=now_ms() + 1))
    assert (quiet["resolved"], quiet["tasks_since"]) == (True, 1)
    (group,) = groups(failed(4, "查询超时 2 秒", created_ms=now_ms()), query=["since:1h"])
    assert (ids(group), group["reopened"], group["first_seen"]) == ([4], True, before["first_seen"])


def test_an_older_failure_that_comes_later_is_resolved_everywhere(groups, resolve, cli):
    groups(failed(3, "查询超时 1 秒"))
    resolve()
    (group,) = groups(failed(2, "查询超时 2 秒", 5))
    assert (group["resolved"], group["reopened"]) == (True, False)
    assert len(cli("search", "resolved:yes", "--json").rows) == 2
    assert groups(query=["resolved:no"]) == []


def test_the_latest_comes_first_and_news_is_marked(groups):
    calm = [task(n, report="好", created_ms=now_ms() - 20 * DAY_MS + n) for n in range(100, 140)]
    old = [failed(2, "模型服务繁忙", 30), *(failed(n, "模型服务繁忙", 2) for n in range(3, 11))]
    found = groups(*calm, *old, failed(20, "ORA-00942", 1), failed(21, "ORA-01017", 25))
    assert [(g["count"], g["new"], g["rising"]) for g in found] == [
        (1, True, False),
        (9, False, True),
        (1, False, False),
    ]


def test_the_alert_tells_each_piece_of_news_once(server, groups, resolve, cli):
    def alert(*tasks):
        for each in tasks:
            server.history.add_task(1, each)
        result = cli("failures", "--new", "--json", "since:1d")
        assert (result.code, result.err) == (3 if result.rows else 0, "")
        return list(map(ids, result.rows))

    assert alert(failed(2, "ORA-00942", 9), failed(3, "ORA-01017")) == [[3]]
    assert alert(failed(4, "ORA-00942"), failed(5, "ORA-01017")) == []
    resolve()
    assert alert() == []
    assert alert(failed(6, "ORA-01017")) == [[3, 5, 6]]
    assert alert(failed(7, "ORA-01017")) == []
    assert len(cli("failures", "--new", "--json").rows) == 2


def test_the_alert_names_a_column_that_keeps_failing_within_an_old_cause(server, cli):
    def alert(column, *numbers, days_ago=0):
        for n in numbers:
            server.history.add_task(1, failed(n, NO_COLUMN.format(column, ""), days_ago))
        return [line.split("\t")[-1] for line in cli("failures", "--new").out.splitlines()]

    assert alert("gmv", 2, 3, 4, days_ago=20) == ["gmv ×3"]
    assert alert("pay_amt", 5, 6) == []
    assert alert("pay_amt", 7) == ["pay_amt ×3 (new), gmv ×3"]
    assert alert("pay_amt", 8) == []


async def test_a_rare_cause_is_not_new_just_because_older_sessions_are_not_synced(serve, connect):
    def one_each(tasks):
        return [session(each.id, tasks=[each], created_ms=each.created_ms) for each in tasks]

    def calm(numbers, days_ago):
        return [task(n, report="好", created_ms=now_ms() - days_ago * DAY_MS) for n in numbers]

    older = [failed(1, "ORA-01017", 20), *calm(range(2, 30), 20)]
    recent = [
        *calm(range(30, 40), 6),
        failed(40, "ORA-01017", 1),
        *(failed(n, "ORA-00942", 1) for n in range(41, 47)),
    ]
    history = connect(serve(one_each(older + recent)))

    async def new_after(**options):
        async for _progress in history.sync.run(**options):
            pass
        return [group.name.title for group in await history.triage.failures(Query()) if group.standing.new]

    assert await new_after(since_ms=now_ms() - 7 * DAY_MS) == ["ORA-00942"]
    assert await new_after() == ["ORA-00942"]


def test_a_failed_sync_is_an_error_and_loses_no_news(server, cli):
    server.history.add_task(1, failed(2, "ORA-00942"))
    server.fail("sessionHistory", 403)
    assert cli("failures", "--new").code == 1
    assert cli("failures", "--new").code == 3


@pytest.mark.parametrize(
    ("term", "meant"),
    [
        ("stauts:failed", "status:failed"),
        ("is:unresolved", "resolved:no"),
        ("tags:a", "tag:a"),
        ("sinse:1d", "since:1d"),
    ],
)
def test_a_mistyped_term_is_a_usage_error(cli, term, meant):
    result = cli("failures", term)
    assert (result.code, meant in result.err) == (2, True)


@pytest.mark.parametrize(
    "text", ["12:30", "Code:47", '"stauts:failed"', "https://a.example", "rate:5%", "stage:1"]
)
def test_other_words_with_a_colon_stay_text(text):
    assert Query.parse(text).words == (text.strip('"'),)


def test_tasks_are_found_by_table_and_by_duration(server, cli):
    for n, sql in enumerate(["SELECT 1 FROM dw.Orders", "SELECT orders FROM dw.back_orders"], 2):
        server.history.add_task(1, task(n, report="好", events=[query(1, "", sql)], duration_ms=n * 60_000))

    def found(term):
        return [row["task_id"] for row in cli("search", term, "--sync", "--json").rows]

    assert (found("table:orders"), found("table:dw.orders"), found("table:ods.orders")) == (["2"], ["2"], [])
    assert (found("slower:2m"), found("slower:2m59.5s"), found("slower:1h")) == (["3"], ["3"], [])
    assert [cli(*each).code for each in (("search", "slower:soon"), ("sessions", "table:orders"))] == [2, 2]


@pytest.fixture
def doubts(server):
    table = "| 品类 | 销售额 |\n|---|---|\n| 家电 | 988000 |\n| 母婴 | 120000 |"
    error = NO_COLUMN.format("a", "")
    for each in (
        task(2, report="家电销售额为 89.8万。", events=[query(1, table)]),
        task(3, report="退款率为 17.3%。", events=[query(1, error)]),
        task(4, report="抱歉，我暂时无法完成这项分析。"),
        task(5, report="家电销售额为 98.8万。", events=[query(1, error), query(2, table)]),
        task(6, "不对，口径错了。", report="母婴销售额为 12万。", events=[query(1, "共 0 行")]),
    ):
        server.history.add_task(1, each)


def test_doubtful_answers_are_grouped_by_signal_with_evidence(doubts, groups, cli):
    assert groups() == []
    assert {g["id"]: (ids(g), g["reason"]) for g in groups(query=["status:doubtful"])} == {
        "conflict": ([2], "89.8万 ≠ 98.8万"),
        "unfounded": ([3], "17.3%"),
        "apology": ([4], "抱歉，我暂时无法完成这项分析。"),
        "disputed": ([5], "不对，口径错了。"),
    }
    (recovered,) = groups(query=["status:recovered"])
    assert (ids(recovered), recovered["subjects"]) == ([3, 5], [{"value": "a", "count": 2}])
    (stats,) = cli("stats", "--json").rows
    assert (stats["failures"], stats["doubtful"], stats["recovered"]) == (0, 4, 2)


def test_signals_are_the_same_however_a_task_is_read(doubts, cli):
    def signals(*arguments):
        return {row["id"]: row["signals"] for row in cli(*arguments).rows}

    whole = signals("show", "1", "--json")
    assert whole["5"] == [{"signal": "disputed", "evidence": "不对，口径错了。"}]
    assert whole == signals("export", "--all", "--sync", "--format", "jsonl")
    assert whole == {id: signals("show", f"1/{id}", "--json")[id] for id in whole}


def test_a_dispute_of_a_hidden_turn_blames_no_other(doubts, groups, cli):
    groups()
    assert cli("hide", "1/5", "--yes").code == 0
    assert "disputed" not in [group["id"] for group in groups(query=["status:doubtful"])]


def test_ratings_marks_and_notes_are_found_and_survive_a_backup(
    server, groups, resolve, in_history, cli, folders
):
    groups(task(2, report="好"), failed(4, "ORA-00942"))
    resolve()

    async def annotate(history):
        one, two, _failed = sorted(await history.tasks.get("1"), key=lambda each: each.id)
        await history.notes.rate([one, two], "bad")
        await history.notes.rate([one], "unrated")
        await history.notes.add([two], "已反馈给 Platform")

    in_history(annotate)
    cli("export", "--all", "--format", "json", "--notes", "-o", "backup")
    (notes,) = folders.data.glob("*notes*.sqlite")
    notes.unlink()
    assert cli("search", "rating:bad").out == ""
    cli("import", "backup")

    (row,) = cli("export", "--query", "rating:bad", "--format", "jsonl").rows
    assert (row["id"], row["rating"], row["signals"][0]["signal"]) == ("2", "bad", "rated_bad")
    assert [(g["id"], ids(g)) for g in groups(query=["status:doubtful"])] == [("rated_bad", [2])]
    assert cli("search", "platform", "好").out == "1/2\tnote\t已反馈给 Platform\n"
    assert groups(failed(3, "ORA-00942", 1))[0]["resolved"]


def test_piped_stats_are_one_table(groups, cli):
    groups(failed(2, "ORA-00942"))
    rows = [line.split("\t") for line in cli("stats").out.splitlines()]
    assert rows[0] == ["total", "", "", "2", "1", "0", "0.5000", "", ""]
    assert ({len(row) for row in rows}, {row[0] for row in rows}) == ({9}, {"total", "day", "agent"})


def test_a_digest_tells_what_changed_and_makes_no_trend_of_a_handful(server, groups, cli):
    server.history.agent_changed_ms[430] = now_ms() - 3 * DAY_MS
    calm = [task(n, report="好", created_ms=now_ms() - (2 + n % 2 * 8) * DAY_MS) for n in range(100, 130)]
    counts = {
        ("ORA-00001", 9): 9,
        ("ORA-00002", 20): 1,
        ("ORA-00002", 1): 9,
        ("ORA-00003", 9): 1,
        ("ORA-00003", 1): 3,
    }
    reasons = [key for key, count in counts.items() for _ in range(count)] + [("<b>ORA-00004: <b>", 1)]
    groups(*calm, *(failed(n, *key) for n, key in enumerate(reasons, 2)))
    text = cli("digest").out
    order = ["**New", "00004", "**Worse", "00002", "**No longer seen", "00001", "**No clear change", "00003"]
    assert sorted(order, key=text.index) == order
    assert "| Tasks | 25 | 28 |" in text
    assert "经营分析师 was last changed" in text
    assert "| Tasks | 27 | 28 |" in cli("digest", "--split", "5d").out
    assert [cli("digest", "-o", name).code for name in ("a.html", "a.html", "a.json")] == [0, 1, 2]
    page = Path("a.html").read_text(encoding="utf-8")
    assert ("<svg" in page, "<b>" in page) == (True, False)


def test_a_digest_in_chinese_has_chinese_colons(groups, process):
    groups(failed(2, "ORA-00942"))
    assert "之前：20" in process("digest", IDA_LANG="zh").out
