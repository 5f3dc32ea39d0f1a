"""Which call a request is."""

import json
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import parse_qsl

from ida_tui.demo import asking
from ida_tui.demo.service import Service
from ida_tui.demo.transport import Reply, Request

API = "/dataAgent/llm/openApi/v2"
RPC = "JSON-RPC"
PATHS = {
    ("POST", "/aeolus/api/v3/openapi/jwtToken"): "jwtToken",
    ("GET", f"{API}/signed/agent/sessionList"): "sessionList",
    ("GET", f"{API}/signed/agent/sessionInfo"): "sessionInfo",
    ("GET", f"{API}/signed/agent/getAgentList"): "getAgentList",
    ("GET", f"{API}/signed/agent/getDefaultAgent"): "getDefaultAgent",
    ("GET", f"{API}/signed/agent/getAgentInfo"): "getAgentInfo",
    ("POST", f"{API}/signed/agent/createSession"): "createSession",
    ("GET", f"{API}/a2a/skills"): "skills",
    ("GET", f"{API}/a2a/sessionHistory"): "sessionHistory",
    ("POST", f"{API}/a2a/sessionHistory"): "sessionHistory",
    ("DELETE", f"{API}/a2a/sessionHistory"): "hide",
    ("POST", f"{API}/a2a/"): RPC,
}
RPC_METHODS: dict[str, Callable[[Service], Reply]] = {
    "ListTasks": Service.list_tasks,
    "GetTask": Service.get_task,
    "SubscribeToTask": Service.subscribe,
    "CancelTask": Service.cancel_task,
    "SendStreamingMessage": asking.send_message,
}
HANDLERS = RPC_METHODS | {
    "sessionList": Service.session_list,
    "sessionHistory": Service.session_history,
    "hide": Service.hide,
    "sessionInfo": Service.session_info,
    "getAgentList": Service.agent_list,
    "getDefaultAgent": asking.default_agent,
    "getAgentInfo": asking.describe_agent,
    "createSession": asking.create_session,
    "skills": asking.skills,
}


def identify(request: Request, base_path: str) -> None:
    """Fill in the request's call and parameters. An unknown JSON-RPC method is the call `JSON-RPC`."""
    path, _, query = request.target.partition("?")
    if path.startswith(base_path):
        request.call = PATHS.get((request.method, path.removeprefix(base_path)), request.call)
    if request.method == "GET":
        request.params = dict(parse_qsl(query))
        return
    with suppress(ValueError):
        match json.loads(request.body):
            case {"jsonrpc": "2.0", "id": id, "method": str(name), "params": dict(params)} if (
                request.call == RPC
            ):
                request.call = name if name in RPC_METHODS else RPC
                request.rpc_id, request.params = id, params
            case dict(params):
                request.params = params
