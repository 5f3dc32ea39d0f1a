"""A very long list of events stays text, and nothing else about it differs."""

import json

import pytest

from ida_tui.demo import artifact, fallback_report
from ida_tui.model.errors import BadData
from ida_tui.model.text import jsontext
from ida_tui.model.traces.building import build_trace
from ida_tui.model.traces.merging import merged, without_split_secrets
from ida_tui.model.traces.record import Record
from ida_tui.model.wire.packed import FEWEST_COMPRESSED, FEWEST_EVENTS, PackedEvents, load_reply
from ida_tui.store.archive.entries import pack, unpack

JWT = "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJzb21lYm9keSJ9.c2lnbmF0dXJlLXNpZ25hdHVyZQ"


@pytest.fixture(autouse=True, params=[0, FEWEST_COMPRESSED])
def every_document_is_large(monkeypatch, request):
    monkeypatch.setattr("ida_tui.model.wire.packed.FEWEST_COMPRESSED", request.param)
    monkeypatch.setattr(jsontext, "LARGE_BYTES", 1000)


def chunk(text):
    return artifact("final-fallback-1", text, append=True)


def reply(*last, count=FEWEST_EVENTS + 50, written="null"):
    """`written` is the JSON text of one more event."""
    events = [fallback_report("开头"), *(chunk(f"片段{n}，") for n in range(count)), *last, "HERE"]
    entry = {"events": events, "task": {"id": 1, "status": {"state": "TASK_STATE_COMPLETED"}}}
    return (
        json.dumps({"data": {"tasks": [{"events": []}, entry]}}, indent=1).replace('"HERE"', written).encode()
    )


def record(document, load=load_reply):
    return Record("1", "1", load(document)["data"]["tasks"][1])


@pytest.mark.parametrize("written", ["[1200.50, 1E3, 12345678901234567890123]", f'"{JWT}\\u001b"'])
def test_it_is_read_stored_and_written_as_the_list_would_be(written):
    packed, plain = record(reply(written=written)), record(reply(written=written), jsontext.load)
    stored = Record(**unpack(pack(packed.to_json())))
    assert pack(packed.to_json()) == pack(plain.to_json())
    for each in (packed, stored):
        trace, events = build_trace(each), plain.history["events"]
        assert isinstance(trace.events, PackedEvents) and not trace.task.problem
        assert each == plain == each and jsontext.pretty(each.history) == jsontext.pretty(plain.history)
        assert trace.answer == build_trace(plain).answer
        assert (trace.events[-1], trace.events[99:102]) == (events[-1], events[99:102])
    assert JWT not in jsontext.pretty(stored.history)


@pytest.mark.parametrize("written", ["NaN", '"\\ud800"'])
def test_odd_json_reads_as_it_does_in_a_short_list(written):
    assert jsontext.dump(load_reply(reply(written=written))) == jsontext.dump(
        jsontext.load(reply(written=written))
    )


def test_the_limits_hold(monkeypatch):
    room = jsontext.MAX_DEPTH - 5
    assert isinstance(record(reply(written="[" * room + "]" * room)).history["events"], PackedEvents)
    with pytest.raises(BadData, match="nested deeper"):
        load_reply(reply(written="[" * (room + 1) + "]" * (room + 1)))
    with pytest.raises(BadData, match="EOF"):
        load_reply(reply()[:-500])
    monkeypatch.setattr(jsontext, "MAX_BYTES", len(reply()) - 1)
    with pytest.raises(jsontext.TooLarge):
        load_reply(reply())


def test_records_merge_as_they_do_unpacked():
    documents = [reply(count=10), reply(), reply(chunk("完")), reply(artifact("other", "别的"))]
    for earlier in documents:
        for later in documents:
            plain = merged(record(earlier, jsontext.load), record(later, jsontext.load))
            assert pack(merged(record(earlier), record(later)).to_json()) == pack(plain.to_json())
    assert record(documents[2]) != record(documents[3])


def test_a_secret_across_chunks_is_masked():
    cleaned = without_split_secrets(record(reply(chunk(f" {JWT[:12]}"), chunk(JWT[12:24]), chunk(JWT[24:]))))
    assert build_trace(cleaned).answer.markdown.endswith(" ***")
    assert JWT[24:] not in jsontext.pretty(cleaned.history)
