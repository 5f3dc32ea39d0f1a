"""A stream that is joined late, or again, loses nothing and repeats nothing."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ida_tui.demo import artifact, chunk, message, status, step
from ida_tui.model.errors import BadData
from ida_tui.model.saved.contents import Saved
from ida_tui.model.sse import EventStream
from ida_tui.model.text.cleaning import remember_secret
from ida_tui.model.traces.building import build_trace
from ida_tui.model.traces.live import LiveTrace
from ida_tui.model.traces.record import Record
from tests.model.building import record, seeded


def snapshot_of(text):
    artifacts = [step(1, text=text)["artifactUpdate"]["artifact"]]
    return {"task": {"id": "10", "status": {"state": "working"}, "artifacts": artifacts}}


def ask_the_server(live, text):
    live.learn(live.doubts(), Record("1", "10", None, snapshot_of(text)["task"]))


def shown(live):
    return live.trace().steps[0].text


def captured(known, *chunks):
    saved = Saved()
    events = [snapshot_of(known), *(chunk(1, text) for text in chunks), status("completed")]
    saved.read("".join(f"data: {json.dumps(event)}\n\n" for event in events))
    return build_trace(*saved.records()).steps[0].text


@seeded(400)
@given(
    st.lists(st.text("01", min_size=1, max_size=3), min_size=1, max_size=8),
    st.sampled_from(["none", "start", "appends", "last"]),
    st.data(),
)
def test_text_that_resembles_itself_is_never_wrong_and_ends_whole(chunks, replay, data):
    events = [step(1, last=False), *(chunk(1, text) for text in chunks)]
    live, whole = LiveTrace(record(state="working")), "".join(chunks)
    joins = sorted(data.draw(st.lists(st.integers(0, len(chunks)), min_size=1, max_size=3)))
    for joined, dropped in zip(joins, [*joins[1:], len(chunks)], strict=True):
        first = {"none": joined + 1, "start": 0, "appends": 1, "last": joined}[replay]
        live.apply(snapshot_of("".join(chunks[:joined])))
        for event in events[first : dropped + 1]:
            live.apply(event)
            assert whole.startswith(shown(live))
    ask_the_server(live, whole)
    assert (shown(live), live.trace().catching_up) == (whole, False)


def test_a_chunk_in_doubt_is_held_back_and_said_to_be_until_the_server_settles_it():
    for served in ("Revenue was 100 million", "Revenue was 10 million"):
        live = LiveTrace(record(state="working"))
        for event in (snapshot_of("Revenue was 10"), chunk(1, "0"), chunk(1, " million")):
            live.apply(event)
        ask_the_server(live, "Revenue was 1")  # a copy that lags proves nothing
        assert (shown(live), live.trace().catching_up) == ("Revenue was 10", True)
        ask_the_server(live, served)
        assert (shown(live), live.trace().catching_up) == (served, False)
        assert build_trace(live.record()).steps[0].text == served


def test_new_text_that_cannot_be_a_replay_needs_no_asking():
    live = LiveTrace(record(state="working"))
    for event in (snapshot_of("销售额上升"), chunk(1, "销售"), chunk(1, "额"), chunk(1, "下降")):
        live.apply(event)
    assert (shown(live), live.doubts()) == ("销售额上升销售额下降", set())


@pytest.mark.parametrize(
    ("known", "chunks", "whole"),
    [
        ("Revenue was 10", ["0", " million"], "Revenue was 100 million"),
        ("1000", ["1000"], "10001000"),
        ("1,234元", ["1,234元"], "1,234元1,234元"),
        ("| 0 " * 5, ["| 0 " * 5, "|"], "| 0 " * 10 + "|"),
        ("销售额上升", ["销售额上升", "了"], "销售额上升了"),
        ("哈哈", ["哈", "哈", "！"], "哈哈哈哈！"),
        ("| 0 |", ["| 0 |"[1:], " 0 |"], "| 0 | 0 | 0 |"),
        ("Revenue was 10", ["Revenue ", "was 10", "0 million"], "Revenue was 100 million"),
        (
            "华东区上周的销售额比前一周下降了百分之十二",
            ["上周的销售额比前一周下降了百分之十二", "。"],
            "华东区上周的销售额比前一周下降了百分之十二。",
        ),
    ],
)
def test_a_capture_is_read_as_it_was_sent_unless_it_plainly_replays(known, chunks, whole):
    assert captured(known, *chunks) == whole


def test_a_replayed_chunk_with_data_adds_only_the_data():
    live = LiveTrace(record(state="working"))
    with_data = artifact("step-1", [{"text": "乙"}, {"data": {"title": "源"}}], append=True, last=False)
    for event in (snapshot_of("甲乙丙"), chunk(1, "甲"), with_data, chunk(1, "丙"), chunk(1, "丁")):
        live.apply(event)
    ask_the_server(live, "甲乙丙丁")
    assert [(s.text, len(s.contents.assets)) for s in live.trace().steps] == [("甲乙丙丁", 1)]


def test_only_a_message_from_before_the_join_is_a_replay():
    live = LiveTrace(record(message("好", kind=None), state="working"))
    for _time in range(3):
        live.apply(message("好", kind=None))
    assert len(live.trace().events) == 3


def test_a_secret_that_is_still_arriving_is_not_shown():
    remember_secret("Zq81kPw0Lx73mNv5")
    live = LiveTrace(record(step(1, text="密钥是 ", last=False), state="working"))
    for piece in ("Zq81kP", "w0Lx73", "mNv5。"):
        live.apply(chunk(1, piece))
        assert "Zq81" not in shown(live)
    assert shown(live) == "密钥是 ***。"


@pytest.mark.parametrize("line_end", ["\n", "\r", "\r\n"])
def test_events_are_read_as_the_standard_says_however_the_bytes_arrive(line_end):
    text = '\ufeffdata: {"a": "甲"}\n\n: note\ndata: ping\n\nevent: x\nid: 1\ndata: {"b":\ndata: 2}\n\ndata: 7\n\ndata\n\n'
    sent = text.replace("\n", line_end).encode()
    for size in (1, 2, 7, len(sent)):
        stream = EventStream()
        pieces = (sent[start : start + size] for start in range(0, len(sent), size))
        assert [event for piece in pieces for event in stream.feed(piece)] == [{"a": "甲"}, {"b": 2}]


def test_an_event_that_is_broken_json_is_an_error():
    with pytest.raises(BadData):
        list(EventStream().feed(b"data: {oops\n\n"))
