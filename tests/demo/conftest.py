import json
from contextlib import ExitStack

import httpx
import pytest

from ida_tui.demo import DemoServer, History, Switches, session, step, task

API = "/dataAgent/llm/openApi/v2"


class Caller:
    """Plain HTTP calls to a server, without the product's client."""

    def __init__(self, server, http):
        self.server, self.http = server, http

    def get(self, path, **params):
        return self.http.get(f"{API}/signed/agent/{path}", params=params)

    def session_ids(self, **params):
        return [row["id"] for row in self.get("sessionList", **params).json()["data"]["sessionList"]]

    def history(self, session_id, **params):
        return self.http.post(f"{API}/a2a/sessionHistory", json={"sessionId": session_id, **params})

    def history_ids(self, session_id, **params):
        return [int(each["task"]["id"]) for each in self.history(session_id, **params).json()["tasks"]]

    def hide(self, session_id, task_id):
        body = {"sessionId": session_id, "taskId": task_id}
        return self.http.request("DELETE", f"{API}/a2a/sessionHistory", json=body).json()

    def rpc(self, method, **params):
        body = {"jsonrpc": "2.0", "id": 7, "method": method, "params": params}
        return self.http.post(f"{API}/a2a/", json=body).json()

    def subscribe(self, task_id):
        body = {"jsonrpc": "2.0", "id": 7, "method": "SubscribeToTask", "params": {"taskId": task_id}}
        with self.http.stream("POST", f"{API}/a2a/", json=body) as reply:
            for data in (line.removeprefix("data: ") for line in reply.iter_lines() if line):
                yield data if data == "[DONE]" else json.loads(data)["result"]


def small_history():
    timed = [step(1, text="甲", duration_ms=600)]
    return History(
        [
            session(
                1, "销售周报", [task(id, events=timed, report="答") for id in (11, 12, 13)], tags=["周报"]
            ),
            session(2, "GMV", [task(21, state="working", events=timed)], agent_id=433, app_id=2, mixed=True),
            session(
                3, "闲聊", type="normal", source="openapi", knowledge_qa=True, created_ms=0, expired=True
            ),
            session(4, "别人的", owner="other"),
        ]
    )


@pytest.fixture
def serve():
    with ExitStack() as stack:

        def start(history=None, **switches):
            server = stack.enter_context(DemoServer(history or small_history(), Switches(**switches)))
            headers = {"Authorization": f"Bearer {server.token}"}
            http = httpx.Client(base_url=server.url, headers=headers, trust_env=False)
            return Caller(server, stack.enter_context(http))

        yield start
