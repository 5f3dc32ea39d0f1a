"""Replies in the shapes that the vendor documents, written out by hand so that the demo's builders play no part."""

import pytest

from ida_tui.demo import Fault
from ida_tui.model.wire.events import Metadata
from ida_tui.model.wire.survey import Survey, Topic
from ida_tui.render.evidence import evidence
from tests.history.doing import found, hidden_by, ref, session_ids, synced
from tests.model.building import trace

TIMING = {
    "createTime": 1790000000000,
    "startTime": 1790000000120,
    "endTime": 1790000042000,
    "durationMs": 42000,
}
PROGRESS = {"version": "v5", "sequence": 1, "phase": "completed", "planStatus": "success", "messageId": 61}
TASK = {
    "id": "905",
    "contextId": 77,
    "status": {"state": "TASK_STATE_COMPLETED"},
    "metadata": PROGRESS
    | {"agentId": 12, "deepResearchTaskId": 905, "createTime": 1790000000000, "timing": TIMING},
}
SOURCE = {
    "type": "knowledge", "createTime": 1790000003000, "title": "口径说明.docx", "version": None, "contentType": None,
    "content": "退货率按件数计", "result": None, "url": "https://files.example/a b.docx", "iconUrl": None, "keywords": None,
}  # fmt: skip
QUERY = {
    "type": "execute_sql",
    "content": "```sql\nSELECT city, rate FROM `退货-直连`\n```\n\n",
    "result": "||city|rate|\n|--|--|--|\n|0|成都|0.0410|",
    "executeSql": "SELECT `c` AS `alias_prefix_city` FROM t_1",
    "rewriteSql": None,
}


def step(id, parent, kind, text="", asset=None, **more):
    metadata = PROGRESS | {
        "phase": "running", "kind": "step", "stepAction": "add_step", "stepType": kind, "stepId": id,
        "parentStepId": parent, "stepStatus": 1, "displayProcess": True, "llmMessageIndex": 0,
        "type": "deep_research_running_step", "status": 1, "assets": [asset] if asset else [],
    }  # fmt: skip
    parts = [
        {"text": text, "mediaType": "text/plain"},
        *([{"data": asset, "mediaType": "application/json"}] if asset else []),
    ]
    return {
        "artifactId": f"step-{id}",
        "metadata": metadata | more,
        "parts": parts,
        "name": "步骤",
        "description": "完成",
    }


STEPS = [
    step(1, 0, "executor_think"),
    step(2, 1, "use_ai_search_tool", asset=SOURCE),
    step(-3, 1, "sql_sandbox", QUERY["content"] + QUERY["result"], QUERY),
]
IDS = {"taskId": "905", "contextId": 77}
CONFIG = {
    "enableWebSearch": False,
    "llmModel": False,
    "version": 4,
    "generalAgentInfo": {"fileList": [], "datasetList": [{"name": "退货"}]},
}
ENTRY = {
    "task": TASK,
    "input": {
        "message": {
            "role": "ROLE_USER",
            "parts": [{"text": "哪里退货多？"}],
            "messageId": "60",
            "metadata": {"content": {"content": {"config": CONFIG}}},
        }
    },
    "events": [
        *({"artifactUpdate": IDS | {"artifact": each, "append": False, "lastChunk": True}} for each in STEPS),
        {
            "message": IDS
            | {
                "role": "ROLE_AGENT",
                "parts": [{"text": "成都。"}],
                "messageId": "61",
                "metadata": PROGRESS | {"kind": "report", "reportKind": "markdown"},
            }
        },
        {
            "statusUpdate": IDS
            | {
                "status": TASK["status"],
                "metadata": PROGRESS | {"plan_status": "success", "timing": TIMING},
                "final": True,
            }
        },
    ],
    "summary": {"hasFinalArtifact": False, "hasFinalMessage": False},
}
ROW = {
    "agentInfo": {"agentType": "Expert", "avatar": "a", "detail": None, "id": 12, "isNewAgent": True, "mtime": "2026-09-01 08:00:00", "name": "售后"},
    "createTime": "2026-09-21 22:13:20", "customTag": [], "dataSetId": None, "emailPrefix": "demo", "id": 77, "isExpired": True,
    "isKnowledgeQA": False, "isMixed": True, "lastActiveTime": "2026-09-21 22:14:02", "latestTaskStatus": "completed",
    "name": "退货", "serverTime": None, "sessionType": "deep_research",
}  # fmt: skip
TIMED = step(
    2,
    1,
    "use_ai_search_tool",
    asset=SOURCE,
    timing={"toolName": "search", "startTime": 1790000002000, "endTime": 1790000002750, "durationMs": 750},
)
REPLIES = {
    "sessionList": {
        "JSONIFY_PRETTYPRINT_REGULAR": False,
        "code": "llm/ok",
        "data": {"sessionList": [ROW]},
        "msg": {},
    },
    "ListTasks": {"jsonrpc": "2.0", "id": 1, "result": {"tasks": [TASK]}},
    "sessionHistory": {
        "session": {"contextId": 77, "name": "退货", "is_expired": True, "mcp_servers": [], "file_list": []},
        "tasks": [ENTRY],
    },
    "GetTask": {"jsonrpc": "2.0", "id": 1, "result": {"task": TASK | {"artifacts": [TIMED]}}},
    "hide": {"success": True, "sessionId": "77", "taskId": "905", "taskCanceled": False},
}


async def test_a_whole_history(serve, connect):
    server = serve()
    for call, reply in REPLIES.items():
        server.fail(call, Fault.raw(reply), times=None)
    history = connect(server)
    assert (await synced(history)).unreadable == []
    assert (await session_ids(history, "agent:售后 mixed:yes"), await found(history, "alias_prefix")) == (
        [77],
        [905],
    )
    row, read = await history.sessions.stored("77"), await history.traces.get(ref(77, 905))
    assert (row.created_ms, row.expired, read.task.created_ms, read.task.duration_ms) == (
        1790000000000,
        True,
        1790000000000,
        42000,
    )
    assert [(s.short_type, s.depth, s.timing.duration, len(s.contents.assets)) for s in read.steps] == [
        ("think", 0, None, 0),
        ("search", 1, 750, 1),
        ("sql", 1, None, 1),
    ]
    assert (read.question, read.answer.markdown, read.steps[2].prose) == ("哪里退货多？", "成都。", "")
    assert [item.text for item in evidence(read) if item.kind == "input"] == ["退货", "off"]
    assert read.record.history == ENTRY
    assert (await hidden_by(history, ref(77, 905))).task_canceled is False


def test_the_models_know_every_documented_field_and_keep_a_new_one():
    survey = Survey()
    survey.session_row(ROW)
    survey.history_entry(ENTRY)
    assert not any(survey.unknown.values())
    survey.history_entry(ENTRY | {"task": TASK | {"cost": 1.5}})
    assert survey.unknown[Topic.FIELDS] == {"task.cost (number)"}
    assert Metadata.read(TIMED["metadata"] | {"tokens": 7, "stepId": [1]}).unknown == {"tokens": 7}


@pytest.mark.parametrize(
    ("part", "name", "url"),
    [
        ({"raw": "JVBERi0=", "filename": "a.pdf", "mediaType": "application/pdf"}, "a.pdf", ""),
        ({"url": "https://files.example/a", "filename": "a.pdf"}, "a.pdf", "https://files.example/a"),
        (
            {
                "kind": "file",
                "file": {"name": "a.pdf", "mimeType": "application/pdf", "uri": "https://files.example/a"},
            },
            "a.pdf",
            "https://files.example/a",
        ),
    ],
)
def test_a_file_part_is_an_answer_and_no_step(part, name, url):
    read = trace({"artifactUpdate": {"artifact": {"artifactId": "f", "parts": [part]}}})
    assert ([(file.name, file.url) for file in read.answer.files], read.steps) == ([(name, url)], [])


@pytest.mark.parametrize(
    "sent", [1790000000000, "1790000000000", 1790000000, 1790000000.0, "2026-09-21T14:13:20Z"]
)
def test_a_time_in_any_of_its_forms(sent):
    assert trace(metadata={"createTime": sent}).task.created_ms == 1790000000000
