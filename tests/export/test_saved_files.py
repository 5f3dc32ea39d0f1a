import json
from pathlib import Path

import pytest

from ida_tui.history import files
from ida_tui.model.errors import BadData

VERSION_1 = Path(__file__).with_name("version-1.json")
SAMPLES = Path(__file__).parents[3] / "shared" / "vendor" / "samples"
HEADERS = "HTTP/1.1 200 Connection established\r\n\r\nHTTP/2 200\r\ncontent-type: application/json\r\n\r\n"


def read_files(names):
    return files.read_files(files.files_named(names))


def dumps(value, **options):
    return json.dumps(value, ensure_ascii=False, **options)


def artifact(text, **metadata):
    return {"artifactId": "a", "parts": [{"text": text}], "metadata": {"stepId": 1, **metadata}}


def task(id=10, state="completed", **fields):
    return {"id": str(id), "contextId": 1, "status": {"state": state}, **fields}


def entry(id):
    events = [{"artifactUpdate": {"artifact": artifact("华东区的销售额下降了")}}]
    return {"task": task(id), "input": {"message": {"parts": [{"text": f"问题{id}"}]}}, "events": events}


def page(id, **fields):
    return {"session": {"contextId": 1, "name": "销售"}, "tasks": [entry(id)], **fields}


PAGES = page(10, nextPageToken="2"), page(11)
EVENTS = [
    {"task": task(state="working")},
    {"artifactUpdate": {"taskId": "10", "artifact": artifact("甲")}},
    {"artifactUpdate": {"taskId": "10", "artifact": artifact("乙"), "append": True}},
    {"statusUpdate": {"taskId": "10", "status": {"state": "completed"}}},
]
CAPTURE = "".join(f"data: {dumps({'jsonrpc': '2.0', 'result': event})}\n\n" for event in EVENTS)


@pytest.fixture
def opened(tmp_path):
    def read(*contents):
        for number, content in enumerate(contents):
            (tmp_path / f"saved{number}").write_bytes(
                content.encode() if isinstance(content, str) else content
            )
        return read_files([str(tmp_path / f"saved{number}") for number in range(len(contents))])

    return read


def traces(opened):
    return [trace for bundle in opened.bundles for trace in bundle.traces]


def test_a_version_1_export_still_opens():
    (result,) = read_files([str(VERSION_1)]).bundles
    session, (trace,) = result.session, result.traces
    assert (session.id, session.name, session.tags, session.active_ms) == (
        "7",
        "门店库存",
        ("月报",),
        1788224400000,
    )
    assert (trace.question, trace.answer.markdown, trace.steps[0].timing.duration) == (
        "哪家门店缺货？",
        "西湖店。",
        900,
    )
    assert [(note.text, note.tasks) for note in result.notes] == [("已核对", {("7", "70")})]


@pytest.mark.parametrize(
    "content",
    [
        "".join(map(dumps, PAGES)),
        "\n".join(dumps(each, indent=2) for each in PAGES).replace("\n", "\r\n"),
        "".join(HEADERS + dumps(each) for each in PAGES),
        "".join("\ufeff" + dumps(each) for each in PAGES),
        dumps(PAGES).encode("utf-16"),
        dumps(PAGES).encode("gbk"),
        dumps(entry(11)) + "\n" + dumps(entry(10)),
        dumps([*PAGES, page(11)]),
        dumps(PAGES).replace('"contextId": 1', '"contextId": 1.0'),
        dumps(PAGES).replace('"tasks"', '\x1b[34;1m"tasks"\x1b[0m'),
    ],
    ids=[
        "joined",
        "jq, CRLF",
        "curl -i",
        "BOMs",
        "UTF-16",
        "GBK",
        "jq .tasks[]",
        "a page twice",
        "1.0",
        "jq -C",
    ],
)
def test_history_as_people_save_it(opened, content):
    result = opened(content)
    assert [(str(t.task.ref), t.question, t.steps[0].text) for t in traces(result)] == [
        ("1/10", "问题10", "华东区的销售额下降了"),
        ("1/11", "问题11", "华东区的销售额下降了"),
    ]
    assert result.warnings == []


@pytest.mark.parametrize(
    "content",
    [
        CAPTURE + "data: [DONE]\n",
        CAPTURE + "data: [DO",
        CAPTURE.replace("data:", "\x1b[01;31m\x1b[Kdata:\x1b[m\x1b[K"),
        HEADERS + ": ping\r\n" + CAPTURE.replace("\n", "\r\n"),
        CAPTURE.replace("\n\n", "\n").rstrip(),
        CAPTURE.encode("utf-16"),
        CAPTURE.replace("data: ", ""),
        "".join(f"event: message\ndata:{dumps(event)}\n\n" for event in EVENTS),
    ],
    ids=[
        "plain",
        "cut in DONE",
        "grep --color",
        "curl -i",
        "no blank lines",
        "UTF-16",
        "only the JSON",
        "legacy",
    ],
)
def test_captures_as_people_save_them(opened, content):
    (trace,) = traces(opened(content))
    assert (str(trace.task.ref), trace.task.state, trace.steps[0].text) == ("1/10", "completed", "甲乙")


def test_a_capture_cut_at_any_byte_gives_what_came_before(opened):
    whole = CAPTURE.encode()
    for end in range(whole.rindex(b"data: ", 0, whole.index("乙".encode())) + 7, whole.index(b"true}}}") + 7):
        result = opened(whole[:end])
        assert traces(result)[0].steps[0].text == "甲"
        assert result.warnings[0].endswith("middle of line 5.")


@pytest.mark.parametrize("wrap", [lambda t: {"result": {"task": t}}, lambda t: {"result": t}, lambda t: t])
def test_get_task_alone_or_beside_history(opened, wrap):
    reply = dumps(wrap(task(artifacts=[artifact("甲", timing={"durationMs": 5})])))
    assert traces(opened(reply))[0].steps[0].text == "甲"
    (joined,) = traces(opened(reply, dumps(page(10))))
    assert (joined.question, joined.steps[0].timing.duration) == ("问题10", 5)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (dumps(PAGES[0]), "more pages"),
        (dumps({"session": {}, "tasks": [{"task": task()}]}), "includeEvents=false"),
        (CAPTURE + 'data: {"error": {"message": "boom"}}\n', "Line 9: This is an error from the service"),
    ],
)
def test_what_is_partial_says_so(opened, content, said):
    (warning,) = opened(content).warnings
    assert said in warning


def test_a_malformed_task_does_not_hide_the_others(opened):
    result = opened(dumps({"session": {"contextId": 1}, "tasks": [7, entry(10)]}))
    assert [bool(trace.task.problem) for trace in traces(result)] == [True, False]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("", "It is empty"),
        ("[]", "holds no task"),
        ('{"a": 1}', "not of a kind"),
        ("<html>", "web page"),
        (HEADERS + '{"a":\n oops}', "Line 7, column 2"),
        (dumps(PAGES[0])[:60], "cut short"),
        ("[" * 5000 + "]" * 5000, "nested deeper"),
        ('{"code": "aeolus/x/tokenExpired", "msg": "过期"}', "tokenExpired 过期"),
        ('{"code": "llm/ok", "data": {"sessionList": []}}', "sessionList reply"),
        (dumps({"result": {"tasks": [task()]}}), "ListTasks reply"),
        (CAPTURE.replace("\n\n", "\n").replace('甲"}]', "甲"), "Line 2"),
        (VERSION_1.read_text("utf-8").replace('"version": 1', '"version": 2'), "later ida-tui"),
        (VERSION_1.read_text("utf-8").replace('"task_id"', '"x"'), "tasks.0.task_id"),
    ],
    ids=lambda value: value[:20],
)
def test_a_file_that_cannot_be_read_gets_its_name_and_the_cause(opened, content, said):
    with pytest.raises(BadData) as refusal:
        opened(content)
    assert "saved0: " in refusal.value.message
    assert said in refusal.value.message


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="the vendor's samples are not here")
@pytest.mark.parametrize(
    ("name", "types"),
    [
        ("v5-sessionHistory.json", ["think", "think"]),
        ("v5-GetTask.json", ["search"]),
        ("v5-SendStreamingMessage.sse", ["think"]),
        ("legacy-step-sql_sandbox.sse", ["sql"]),
        ("legacy-step-executor_think.sse", ["think"]),
    ],
)
def test_the_vendors_samples(name, types):
    (trace,) = traces(read_files([str(SAMPLES / name)]))
    assert ([step.short_type for step in trace.steps], trace.task.problem) == (types, "")


@pytest.mark.parametrize("order", [1, -1])
def test_a_page_from_mid_run_and_the_finished_capture_give_the_finished_task(opened, order):
    early = page(10) | {"tasks": [entry(10) | {"task": task(state="working")}]}
    report = {"message": {"taskId": "10", "parts": [{"text": "报告"}], "metadata": {"kind": "report"}}}
    capture = "".join(f"data: {dumps(event)}\n\n" for event in (*EVENTS[:-1], report, EVENTS[-1]))
    (trace,) = traces(opened(*[dumps(early), capture][::order]))
    assert (trace.task.state, trace.question, trace.answer.markdown) == ("completed", "问题10", "报告")


def test_a_session_info_reply_gives_its_tasks(opened):
    said = ["问题", {"deepResearchContent": {"taskId": 10, "finalAnswer": ["答案"], "finalReport": []}}]
    data = {
        "sessionInfo": {"id": 1, "name": "销售"},
        "tasks": [],
        "messageList": [{"content": {"content": each}} for each in said],
    }
    (bundle,) = opened(dumps({"code": "llm/ok", "data": data})).bundles
    assert [(str(t.task.ref), t.question, t.answer.markdown) for t in bundle.traces] == [
        ("1/10", "问题", "答案")
    ]
    assert bundle.session.name == "销售"


@pytest.mark.parametrize(
    "cut",
    [
        page(10) | {"tasks": [{"task": "@{id=10; status=}", "input": "@{message=}", "events": " "}]},
        {"result": {"task": task() | {"status": "@{state=completed}", "artifacts": ""}}},
        page(10) | {"tasks": [entry(10) | {"events": "System.Object[]"}]},
    ],
)
def test_what_powershell_cut_at_its_default_depth_is_named(opened, cut):
    with pytest.raises(BadData, match="ConvertTo-Json"):
        opened(dumps(cut).encode("utf-16"))
