import pytest
from hypothesis import given
from hypothesis import strategies as st

from ida_tui.demo import asset, message, status, step
from ida_tui.model.traces.comparison import compare, diff
from ida_tui.model.traces.time_spent import time_spent
from ida_tui.model.triage.diagnosis import diagnose
from ida_tui.render.evidence import evidence
from tests.model.building import seeded, trace

START = 1_780_000_000_000


def sql(id, query="SELECT 1", result="", name="查询", **fields):
    return step(
        id, 0, "sql_sandbox", name, assets=[asset("execute_sql", content=query, result=result)], **fields
    )


def test_evidence_leads_to_its_step():
    found = evidence(
        trace(step(1, assets=[asset("knowledge", title="口径")]), sql(2, "```sql\nSELECT 1\n```"))
    )
    assert [(e.kind, e.label, e.step_key) for e in found] == [
        ("source", "口径", "step-1"),
        ("query", "查询", "step-2"),
    ]
    assert found[1].text == "SELECT 1"


def test_time_is_counted_once_and_never_invented():
    timed = [sql(1, start_ms=START, duration_ms=400), sql(2, start_ms=START + 200, duration_ms=400), step(3)]
    spent = time_spent(trace(*timed, metadata={"createTime": START, "timing": {"durationMs": 1000}}))
    assert (spent.tools, spent.unaccounted_ms, spent.window) == (
        [("sql_sandbox", 2, 800)],
        400,
        (START, START + 1000),
    )
    untimed = time_spent(trace(step(1), metadata={"timing": {"durationMs": 1000}}))
    assert (untimed.tools, untimed.unaccounted_ms, untimed.window) == ([], None, None)


def test_steps_are_aligned_and_the_first_divergence_is_marked():
    left = trace(step(1, text="甲"), sql(2), step(3, name="完"))
    right = trace(step(1, text="乙"), sql(2, "SELECT 2"), sql(4, "SELECT 3", name="再查"), step(3, name="完"))
    compared = compare(left, right)
    assert [(p.left and p.left.id, p.right.id) for p in compared.pairs] == [
        ("1", "1"),
        ("2", "2"),
        (None, "4"),
        ("3", "3"),
    ]
    assert (compared.first_divergence, compare(left, left).first_divergence) == ((1, "query"), None)


def think(id):
    return step(id, 0, "executor_think", f"想法{id}", text=f"想{id}")


@pytest.mark.parametrize(
    ("others", "row", "what"),
    [
        ([sql(2, name="另名"), think(7), sql(3, "SELECT 9", "5")], 3, "query"),
        ([sql(2, "SELECT\n  1"), sql(3, "SELECT 2", "6", name="另名")], 2, "result"),
        ([sql(2)], 2, "query"),
        ([step(9, 0, "use_ai_search_tool"), sql(2), sql(3, "SELECT 2", "5")], 1, "step"),
    ],
)
def test_the_first_divergence_is_never_in_thinking_or_in_a_name(others, row, what):
    queries = sql(2), sql(3, "SELECT 2", "5")
    left = trace(think(1), *queries)
    assert compare(left, trace(think(8), *others)).first_divergence == (row, what)
    assert compare(left, trace(think(7), think(8), *queries)).first_divergence is None


@seeded(60)
@given(*[st.lists(st.sampled_from("abcd"), max_size=8)] * 2, st.sampled_from([1, 90]))
def test_a_diff_holds_both_texts(before, after, times):
    lines = diff("\n".join(before * times), "\n".join(after * times)).splitlines()
    assert [line[2:] for line in lines if line[0] != "+"] == before * times
    assert [line[2:] for line in lines if line[0] != "-"] == after * times


def test_a_long_diff_keeps_the_common_lines():
    before, after = ("\n".join(f"{n}{mark * (n % 2)}" for n in range(20_000)) for mark in "ab")
    assert sum(line[0] == " " for line in diff(before, after).splitlines()) == 10_000


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        ([sql(1), status("failed", errorMessage="超时")], ("超时", "event", False)),
        ([sql(1), message("无权限", kind=None)], ("无权限", "message", False)),
        ([sql(1, result="ERROR: no table"), step(2)], ("ERROR: no table", "step_text", True)),
        ([sql(2, result="ERROR: got past"), sql(1)], ("", "", False)),
    ],
)
def test_a_diagnosis_says_where_its_reason_came_from(events, expected):
    found = diagnose(trace(*events, state="failed"))
    assert (found.reason, found.source, found.step_failed, found.step_key) == (*expected, "step-1")
