import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from ida_tui.demo import Fault, History, chunk, session, task


@pytest.mark.parametrize(
    ("switches", "params", "ids"),
    [
        ({}, {"before": -1}, [3, 2, 1]),
        ({"base_path": "/bi"}, {"limit": 2}, [3, 2]),
        ({}, {"before": 2}, [1]),
        ({"before": "inclusive"}, {"before": 2}, [2, 1]),
        ({"before": "ignored"}, {"before": 2}, [3, 2, 1]),
        ({"limit_cap": 1}, {"limit": 50}, [3]),
        ({"session_order": "activity"}, {"before": 1}, [2, 3]),
        ({"ids": "strings"}, {"agentId": 433}, ["2"]),
        ({}, {"appId": 2}, [2]),
        ({}, {"fuzzySearch": "gmv"}, [2]),
        ({}, {"sessionType": 0}, [3]),
        ({}, {"startDate": "2020-01-01"}, [2, 1]),
        ({}, {"customTag": "周报"}, [1]),
        ({}, {"source": "openapi"}, [3]),
        ({}, {"isMixed": True}, [2]),
        ({}, {"isKnowledgeQA": False}, [2, 1]),
        ({}, {"isNewAgent": True}, [3, 1]),
    ],
)
def test_session_list(serve, switches, params, ids):
    assert serve(**switches).session_ids(**params) == ids


def test_dates_are_in_the_servers_zone(serve):
    [row] = serve(utc_offset=5.5).get("sessionList", limit=1).json()["data"]["sessionList"]
    assert row["createTime"] == "1970-01-01 05:30:00"


@pytest.mark.parametrize(("as_200", "statuses"), [(False, [400, 403, 403, 404]), (True, [200] * 4)])
def test_refusals(serve, as_200, statuses):
    ida = serve(errors_as_200=as_200, expired_readable=False)
    replies = [ida.history(1, pageSize=101), ida.history(3), ida.history(4), ida.history(9)]
    assert [each.status_code for each in replies] == statuses
    assert all(each.json()["code"] != "llm/ok" for each in replies)


def test_tasks_page_in_their_own_orders(serve):
    ida = serve()
    first = ida.rpc("ListTasks", sessionId="1", pageSize=2)["result"]
    last = ida.rpc("ListTasks", contextId=1, pageSize=2, pageToken=first["nextPageToken"])["result"]
    assert [each["id"] for each in first["tasks"] + last["tasks"]] == ["13", "12", "11"]
    assert "nextPageToken" not in last
    assert ida.history_ids(1, offset=1) == [12, 13]
    assert ida.history_ids(1, offset=1, pageToken=first["nextPageToken"]) == [13]


def test_step_timing_is_only_in_get_task(serve):
    ida = serve()
    event = ida.history(1).json()["tasks"][0]["events"][0]
    assert "timing" not in event["artifactUpdate"]["artifact"]["metadata"]
    assert (
        ida.rpc("GetTask", id="11")["result"]["task"]["artifacts"][0]["metadata"]["timing"]["durationMs"]
        == 600
    )
    assert set(ida.history(1, includeEvents=False).json()["tasks"][0]) == {"task"}


@pytest.mark.parametrize(("shift", "page"), [(True, [12, 13]), (False, [12])])
def test_hiding(serve, shift, page):
    ida = serve(offsets_shift=shift, hidden_still_listed=True)
    assert ida.hide(1, 11) == {"success": True, "sessionId": "1", "taskId": "11", "taskCanceled": False}
    assert ida.history_ids(1, pageSize=2) == page
    assert len(ida.rpc("ListTasks", sessionId=1)["result"]["tasks"]) == 3
    assert ida.hide(2, 21)["taskCanceled"]


def test_unclear_hides(serve):
    ida = serve()
    ida.server.fail("hide", Fault.hide_refused())
    ida.server.fail("hide", Fault.lost_reply())
    assert ida.hide(1, 11)["success"] is False
    with pytest.raises(httpx.TransportError):
        ida.hide(1, 12)
    assert ida.history_ids(1) == [11, 13]


def test_faults_pick_their_requests(serve):
    ida = serve()
    ida.server.fail("sessionHistory", 502, times=2, after=1, when=lambda params: params["sessionId"] == 1)
    assert [ida.history(id).status_code for id in (1, 2, 1, 1, 1)] == [200, 200, 502, 502, 200]


@pytest.mark.parametrize("fault", [Fault.reset(), Fault.cut()])
def test_broken_connections(serve, fault):
    ida = serve()
    ida.server.fail("*", fault)
    with pytest.raises(httpx.TransportError):
        ida.history(1)
    assert ida.history(1).status_code == 200


def test_limits_and_missing_calls(serve):
    ida = serve(missing_calls={"GetTask", "sessionInfo"})
    assert ida.rpc("GetTask", id=11)["error"]["code"] == -32601
    assert ida.get("sessionInfo", sessionId=1).status_code == 404
    ida.server.switches.rate_limit, ida.server.switches.retry_after = 0, 3
    assert ida.history(1).headers["Retry-After"] == "3"


def test_a_gate_orders_replies(serve):
    ida = serve()
    gate = ida.server.hold("sessionHistory", when=lambda params: params["sessionId"] == 1)
    with ThreadPoolExecutor() as pool:
        held = pool.submit(ida.history, 1)
        assert gate.arrived.wait(10)
        assert ida.history_ids(2) == [21]
        assert not held.done()
        gate.release()
        assert len(held.result().content) == ida.server.calls("sessionHistory")[0].bytes_sent
    assert ida.server.most_in_flight == 2


@pytest.mark.parametrize(("honoured", "ids"), [(True, [4, 3, 2, 1]), (False, [3, 2, 1])])
def test_signing_in_again_as_a_proxy_user(serve, honoured, ids):
    ida = serve(honour_proxy_user=honoured)
    ida.server.expire_tokens()
    assert ida.history(1).json()["code"].endswith("tokenExpired")
    given = {"clientId": ida.server.client_id, "clientSecret": ida.server.client_secret, "proxyUser": "other"}
    reply = ida.http.post("/aeolus/api/v3/openapi/jwtToken", json={"metadata": given})
    ida.http.headers["Authorization"] = f"Bearer {reply.json()['data']['jwtToken']}"
    assert ida.session_ids() == ids


def test_a_stream_follows_a_task_to_its_end(serve):
    ida = serve()
    running = ida.server.history.task(21)
    running.push(chunk(1, "乙"))
    stream = ida.subscribe("21")
    assert next(stream)["task"]["artifacts"][0]["parts"][0]["text"] == "甲乙"
    running.push(chunk(1, "丙"))
    assert next(stream)["artifactUpdate"]["artifact"]["parts"][0]["text"] == "丙"
    assert ida.rpc("CancelTask", id="21")["result"] == {"success": True}
    final, done = stream
    assert (final["statusUpdate"]["status"]["state"], done) == ("TASK_STATE_COMPLETED", "[DONE]")
    assert ida.rpc("GetTask", id="21")["result"]["task"]["status"]["state"] == "TASK_STATE_CANCELED"


def test_a_stream_can_replay_and_drop(serve):
    stream = serve(replay="start", drop_stream_after=1).subscribe("21")
    assert [*next(stream), *next(stream)] == ["task", "artifactUpdate"]
    with pytest.raises(httpx.TransportError):
        next(stream)


def test_stopping_ends_open_streams(serve):
    ida = serve()
    stream = ida.subscribe("21")
    next(stream)
    ida.server.stop()
    with pytest.raises(httpx.TransportError):
        next(stream)


def test_changes_behind_the_clients_back(serve):
    ida = serve()
    before = ida.history(1).json()["session"]["last_active_time"]
    ida.server.history.add_task(1, task(14, final_answer="只在这里"))
    ida.server.history.remove_task(11)
    ida.server.history.remove_session(2)
    assert ida.history(1).json()["session"]["last_active_time"] > before
    assert (ida.history_ids(1), ida.session_ids()) == ([12, 13, 14], [3, 1])
    [answer] = ida.get("sessionInfo", sessionId=1, needMsg=True, maxMsgCount=1).json()["data"]["messageList"]
    assert answer["content"]["content"]["deepResearchContent"]["finalAnswer"] == "只在这里"


def test_broken_input_is_served_as_given(serve):
    odd = [None, {"mystery": 1}, {"artifactUpdate": None}]
    ida = serve(History([session(1, "好\ud83d", [task(11, events=odd)])]))
    reply = ida.history(1).json()
    assert (reply["session"]["name"], reply["tasks"][0]["events"][:3]) == ("好\ud83d", odd)


def test_serving_from_its_own_process():
    command = [sys.executable, "-m", "ida_tui.demo", "--sessions", "3"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            printed = json.loads(process.stdout.readline())
            url = f"{printed['url']}/dataAgent/llm/openApi/v2/signed/agent/sessionList"
            reply = httpx.get(url, headers={"Authorization": f"Bearer {printed['token']}"}, trust_env=False)
        finally:
            process.terminate()
    assert len(reply.json()["data"]["sessionList"]) == 3
