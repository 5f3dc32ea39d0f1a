import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ida_tui.demo import (
    artifact,
    asset,
    chunk,
    fallback_report,
    file_answer,
    html_report,
    message,
    shapes,
    status,
    step,
)
from ida_tui.model.traces.building import build_trace
from ida_tui.model.traces.live import LiveTrace
from ida_tui.model.traces.merging import merged, with_snapshot
from ida_tui.model.traces.record import Record
from ida_tui.model.traces.time_spent import time_spent
from ida_tui.model.triage.diagnosis import diagnose
from ida_tui.model.wire.sessions import read_session
from ida_tui.render.evidence import evidence
from ida_tui.store.index.texts import Derived
from tests.model.building import record, seeded, trace


def tree(*links):
    return [(s.id, s.depth, s.broken_link) for s in trace(*(step(*link) for link in links)).steps]


@pytest.mark.parametrize(
    ("links", "expected"),
    [
        ([(2, 1), (1, 0)], [("1", 0, ""), ("2", 1, "")]),
        ([(2, 99)], [("2", 0, "orphan")]),
        ([(1, 2), (2, 1), (3, 3)], [("1", 0, "cycle"), ("2", 1, ""), ("3", 0, "cycle")]),
        ([("7", 0), (-7, 7)], [("7", 0, ""), ("-7", 1, "")]),
    ],
)
def test_the_tree_is_rebuilt_from_parent_ids(links, expected):
    assert tree(*links) == expected


def test_a_deep_chain_needs_no_recursion():
    steps = trace(*shapes.deep_chain(5000)).steps
    assert (steps[-1].depth, steps[0].end) == (4999, 5000)


@seeded()
@given(st.lists(st.tuples(st.integers(1, 8), st.integers(0, 9), st.booleans(), st.text("甲乙a", max_size=3))))
def test_any_events_give_each_step_once_with_its_text(updates):
    texts, events = {}, []
    for id, parent, append, text in updates:
        append = append and id in texts
        texts[id] = texts[id] + text if append else text
        events.append(chunk(id, text) if append else step(id, parent, text=text))
    steps = trace(*events).steps
    assert sorted((int(s.id), s.text) for s in steps) == sorted(texts.items())
    for index, each in enumerate(steps):
        if each.parent is not None:
            parent = steps[each.parent]
            assert (parent.id, parent.depth) == (each.parent_id, each.depth - 1)
            assert each.parent < index < each.end <= parent.end


def test_chunks_add_and_anything_else_replaces():
    first = step(2, 1, name="名", text="甲")
    first["artifactUpdate"]["append"] = True
    events = [step(1), first, chunk(2, "乙", last=True)]
    assert [(s.name, s.depth, s.text) for s in trace(*events).steps[1:]] == [("名", 1, "甲乙")]
    assert [(s.name, s.depth, s.text) for s in trace(*events, artifact("step-2", "丙")).steps[1:]] == [
        ("名", 1, "丙")
    ]


def test_a_changed_step_is_one_step_and_two_events():
    changed = trace(step(1, name="旧"), step(1, name="新", action="step_changed"))
    assert ([s.name for s in changed.steps], len(changed.events)) == (["新"], 2)


def test_each_asset_shows_once_and_a_chunk_can_add_one():
    one, two = (asset("knowledge", title=title) for title in "甲乙")
    more = artifact("step-1", "", metadata={"assets": [one, two]}, append=True)
    assert [a.title for a in trace(step(1, assets=[one]), more).steps[0].contents.assets] == ["甲", "乙"]


def test_what_is_unknown_is_kept_beside_the_rest():
    odd = trace({"new": 1}, None, artifact("a", [{"video": 1}, None]), step(1, type="new"), state="paused")
    assert (odd.task.state, len(odd.events), odd.steps[1].short_type) == ("paused", 4, "new")
    assert odd.steps[0].contents.unknown == [{"video": 1}]


def test_the_task_outranks_its_events_and_get_task_outranks_both():
    assert trace(status("completed"), state="canceled").task.state == "canceled"
    assert trace(snapshot={"status": {"state": "TASK_STATE_CANCELED"}}).task.state == "canceled"


def test_the_answer_is_taken_from_the_best_place():
    places = [message("甲"), fallback_report("乙"), message("丙", kind=None), step(1, text="想")]
    answers = [trace(*places[n:], answer={"finalAnswer": "丁"}).answer.markdown for n in range(4)]
    assert answers == ["甲", "乙", "丙", "丁"]
    assert trace(step(1, text="想")).lacks_answer
    assert trace(message("甲"), message("乙")).answer.reports == ["甲", "乙"]
    assert trace(html_report("key")).answer.html_keys == ["key"]
    assert not trace(file_answer("a.pdf", "https://example.com/a")).lacks_answer


def test_escaped_chinese_is_readable():
    assert trace(step(1, text=json.dumps({"区域": "华东"}))).steps[0].text == '{"区域": "华东"}'


def test_embedded_data_stays_out_of_the_index():
    assert len(Derived.of(trace(step(1, text="data:image/png;base64," + "A" * 5_000_000)), 1).folded) < 100


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ('Traceback (most recent call last):\n  File "x"\n\nKeyError: 1\nmore', "KeyError: 1"),
        ("ok\nCode: 60. DB::Exception: no table", "Code: 60. DB::Exception: no table"),
        ("| DB::Exception | 3 |", None),
        ("Traceback (most recent call last): " * 30_000, None),
    ],
    ids=range(4),
)
def test_an_error_in_a_steps_text_is_only_suspected(text, error):
    assert trace(step(1, type="python_sandbox", text=text)).steps[0].error == (error and (error, True))


_EVENTS = [
    step(1, assets=[asset("execute_sql", content="x")], duration_ms=5),
    message("答"),
    status("failed"),
]
_JUNK = [
    None,
    True,
    -1,
    1.5,
    10**30,
    float("nan"),
    "",
    "x",
    [],
    [None],
    [[1]],
    {},
    {"data": [1]},
    [{"text": 1}],
]


def damaged(value):
    """Every copy in which one value, at any depth, has another type."""
    yield from _JUNK
    if isinstance(value, dict):
        yield from ({**value, key: bad} for key in value for bad in damaged(value[key]))
    elif isinstance(value, list):
        yield from (
            [*value[:n], bad, *value[n + 1 :]] for n in range(len(value)) for bad in damaged(value[n])
        )


def test_no_damage_to_an_entry_or_a_snapshot_stops_it_being_read():
    entry = record(*_EVENTS, state="failed", metadata={"createTime": 1, "timing": {"durationMs": 9}}).history
    snapshot = {
        "status": {"message": _EVENTS[1]["message"]},
        "artifacts": [_EVENTS[0]["artifactUpdate"]["artifact"]],
    }
    records = [Record("1", "10", bad) for bad in damaged(entry)]
    for each in records + [
        record(state="failed", snapshot=bad) for bad in damaged(snapshot) if isinstance(bad, dict)
    ]:
        read = build_trace(each)
        evidence(read), time_spent(read), diagnose(read), read.requests
        assert Derived.of(read, 1).row.task.id == "10"
    live = LiveTrace(record(step(1, text="x"), state="working"))
    for events in damaged([{"task": snapshot}, chunk(1, "x"), *_EVENTS]):
        live.apply(events)
    assert live.trace().task.id == "10"


def test_no_damage_to_a_session_row_stops_it_being_read():
    row = {
        "name": "名",
        "customTag": [{"name": "a"}],
        "agentInfo": {"id": 1},
        "serverTime": "",
        "lastActiveTime": "",
    }
    for bad in damaged(row):
        assert read_session({**bad, "id": 7} if isinstance(bad, dict) else {"id": 7}, 0).id == "7"
    assert read_session({"lastActiveTime": "1701011200000"}, None).active_ms == 1701011200000


def test_a_task_that_ends_between_history_and_get_task_keeps_its_whole_report():
    def snapshot(state, text):
        sent = fallback_report(text)["artifactUpdate"]["artifact"]
        return {"id": 10, "status": {"state": f"TASK_STATE_{state}"}, "artifacts": [sent]}

    early = with_snapshot(record(fallback_report("销售"), state="working"), snapshot("WORKING", "销售额增"))
    late = merged(early, record(fallback_report("销售额增长了"), state="working"))
    ended = build_trace(with_snapshot(late, snapshot("COMPLETED", "销售额增长了")))
    assert (ended.task.state, ended.answer.reports) == ("completed", ["销售额增长了"])
