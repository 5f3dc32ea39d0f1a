"""What a receiver on loopback gets from `push`, decoded."""

import gzip
import shutil
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from opentelemetry.proto.collector.trace.v1 import trace_service_pb2 as otlp

from ida_tui.demo import session, step, task

ERROR = 2
PROTOBUF = "application/x-protobuf"


class Receiver(HTTPServer):
    """`replies` are given first, as (status, type, body); after them it accepts."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.replies, self.accepted, self.asked = [], [], []
        self.url = f"http://127.0.0.1:{self.server_port}"

    @property
    def spans(self):
        requests = map(otlp.ExportTraceServiceRequest.FromString, self.accepted)
        return [s for r in requests for rs in r.resource_spans for ss in rs.scope_spans for s in ss.spans]

    @property
    def roots(self):
        return {attributes(span)["ida.task.id"]: span for span in self.spans if not span.parent_span_id}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        status, kind, reply = self.server.replies.pop(0) if self.server.replies else (200, PROTOBUF, b"")
        self.server.asked.append(self)
        if (status, kind) == (200, PROTOBUF):
            self.server.accepted.append(gzip.decompress(body) if self.headers["content-encoding"] else body)
        self.send_response(status)
        self.send_header("content-type", kind)
        self.send_header("content-length", len(reply))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *_arguments):
        pass


def attributes(span):
    values = {each.key: getattr(each.value, each.value.WhichOneof("value")) for each in span.attributes}
    return {k: [i.string_value for i in v.values] if hasattr(v, "values") else v for k, v in values.items()}


@pytest.fixture
def receiver(monkeypatch):
    with Receiver() as receiver:
        threading.Thread(target=receiver.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", receiver.url)
        yield receiver
        receiver.shutdown()


def test_a_task_is_a_trace_and_a_step_a_span(cli, server, receiver, monkeypatch):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_HEADERS", "x-api-key=receivers%20own")
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_COMPRESSION", "gzip")
    (counts,) = cli("push", "--sync", "--json").rows
    assert (counts["tasks"], counts["not_ended"], counts["spans"]) == (4, 1, len(receiver.spans))
    (request,) = receiver.asked
    assert (request.path, request.headers["x-api-key"]) == ("/v1/traces", "receivers own")
    assert request.headers["authorization"] is None and server.token.encode() not in receiver.accepted[0]

    root = receiver.roots["10"]
    steps = {span.name: span for span in receiver.spans if span.trace_id == root.trace_id and span != root}
    header, sql = steps["汇总"], steps["各省销售额"]
    assert (header.parent_span_id, sql.parent_span_id) == (root.span_id, header.span_id)
    assert attributes(root).items() >= {
        ("openinference.span.kind", "AGENT"),
        ("gen_ai.operation.name", "invoke_agent"),
        ("input.value", "销售如何？"),
        ("output.value", "**结论：**增长"),
    }
    assert attributes(sql).items() >= {
        ("openinference.span.kind", "TOOL"),
        ("gen_ai.operation.name", "execute_tool"),
        ("gen_ai.tool.call.arguments", "SELECT sum(gmv) FROM refunds"),
    }
    assert sql.end_time_unix_nano - sql.start_time_unix_nano == 1_200_000_000
    assert header.end_time_unix_nano == header.start_time_unix_nano
    assert attributes(header)["ida.timing.missing"] and "ida.timing.missing" not in attributes(sql)
    for given in map(attributes, receiver.spans):
        assert given["user.id"] == "demo" and given["session.id"] == given["gen_ai.conversation.id"]

    one, other = receiver.roots["20"], receiver.roots["21"]
    assert (one.status.code, one.status.message) == (ERROR, "查询超时 2000 秒")
    (cause,) = [row for row in cli("failures", "--json").rows if row["kind"] == "failed"]
    assert attributes(one)["ida.cause.id"] == attributes(other)["ida.cause.id"] == cause["id"]
    assert "查询超时" in attributes(one)["ida.cause.title"]


def test_an_answer_that_only_looks_fine_carries_its_signals(cli, server, receiver):
    server.history.add_task(1, task(12, report="抱歉，我无法获取该数据集的数据。"))
    cli("push", "--sync")
    assert attributes(receiver.roots["12"])["ida.signals"] == ["apology"]
    assert "ida.signals" not in attributes(receiver.roots["10"])


def test_each_task_goes_once_to_each_endpoint(cli, server, receiver, folders, monkeypatch):
    assert cli("push", "--sync", "status:failed", "--json").rows[0]["tasks"] == 2
    assert cli("push", "--json").rows[0]["tasks"] == 2
    shutil.rmtree(folders.cache)
    cli("cache", "--clear", "--yes")
    server.history.task(22).finish("completed", report="好了")
    assert cli("push", "--sync", "--json").rows[0].items() >= {("tasks", 1), ("sent_before", 4)}
    first = [span.span_id for span in receiver.spans]
    assert len(first) == len(set(first))

    receiver.accepted.clear()
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", f"{receiver.url}/other")
    cli("push")
    assert receiver.asked[-1].path == "/other"
    assert {span.span_id for span in receiver.spans} == set(first)


def test_hidden_and_gone_tasks_are_never_sent(cli, server, receiver):
    cli("sync")
    cli("hide", "1/10", "--yes")
    server.history.remove_session(2)
    cli("push", "--sync")
    assert list(receiver.roots) == ["11"]
    assert cli("push", "status:gone").code == 2


@pytest.mark.parametrize(
    "reply",
    [(401, "text/plain", b"bad key the-receivers-key"), (302, "text/plain", b""), (200, "text/html", b"<p>")],
)
def test_what_is_not_accepted_is_sent_next_time(cli, receiver, monkeypatch, reply):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_HEADERS", "authorization=Bearer the-receivers-key")
    receiver.replies.append(reply)
    refused = cli("push", "--sync")
    assert refused.code == 1 and f"HTTP {reply[0]}" in refused.err and "the-receivers-key" not in refused.err
    assert cli("push", "--json").rows[0]["tasks"] == 4


@pytest.mark.parametrize("kind", [PROTOBUF, "application/json"])
def test_a_partial_success_is_reported_and_not_repeated(cli, receiver, kind):
    partial = otlp.ExportTraceServiceResponse(partial_success={"rejected_spans": 2, "error_message": "太旧"})
    as_json = '{"partialSuccess": {"rejectedSpans": "2", "errorMessage": "太旧"}}'.encode()
    receiver.replies.append((200, kind, partial.SerializeToString() if kind == PROTOBUF else as_json))
    pushed = cli("push", "--sync")
    assert pushed.code == 1 and "rejected 2 spans" in pushed.err and "太旧" in pushed.err
    assert cli("push", "--json").rows[0]["tasks"] == 0


def test_a_huge_task_takes_several_requests_and_resumes(cli, server, receiver):
    steps = [step(n, 0, text="长" * 110_000) for n in range(1, 20)]
    server.history.add_session(session(4, "大", [task(40, "庞大的任务", report="好", events=steps)]))
    receiver.replies += [(200, PROTOBUF, b""), (400, "text/plain", b"")]
    assert cli("push", "--sync", "庞大").code == 1
    assert cli("push", "庞大").code == 0
    assert len(receiver.accepted) == 2 and max(map(len, receiver.accepted)) < 5_000_000
    assert len({span.span_id for span in receiver.spans}) == len(receiver.spans) == 20
    assert attributes(receiver.spans[0])["ida.truncated"] == ["output.value"]


def test_a_teams_spans_name_each_user(cli, receiver):
    assert cli("--demo", "--team", "push", "status:failed user:finance,growth").code == 0
    assert {attributes(span)["user.id"] for span in receiver.spans} == {"finance", "growth"}


def test_it_refuses_before_it_reads_anything(cli, server, receiver, monkeypatch):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc")
    assert "http/protobuf" in cli("push", "--sync").err
    monkeypatch.delenv("OTEL_EXPORTER_OTLP_ENDPOINT")
    assert "No OTLP endpoint is set" in cli("push").err
    monkeypatch.setitem(sys.modules, "ida_tui.api.receiver", None)
    assert "ida-tui[otlp]" in cli("push").err
    assert not server.requests and not receiver.asked
