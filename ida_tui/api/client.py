"""The service's calls, one method each."""

import uuid
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import NamedTuple, TypeVar

from ida_tui.api.tokens import Tokens
from ida_tui.api.transport import READ_ATTEMPTS, Call, Reply, Transport
from ida_tui.config.account import Account
from ida_tui.config.pace import Pace
from ida_tui.i18n import _
from ida_tui.model.errors import BadData, Refused, TokenInvalid, TokenRejected
from ida_tui.model.ids import is_number
from ida_tui.model.task import TaskRef
from ida_tui.model.text.jsontext import Json
from ida_tui.model.wire.asking import (
    AgentInfo,
    AgentPage,
    DefaultAgent,
    NewSession,
    SceneTree,
    session_request,
)
from ida_tui.model.wire.events import TaskObject
from ida_tui.model.wire.history import SessionInfo
from ida_tui.model.wire.packed import load_reply
from ida_tui.model.wire.replies import Envelope, Outcome, Page, content_of, session_page, task_in, task_page

T = TypeVar("T")

_API = "/dataAgent/llm/openApi/v2"
_SESSION_LIST = f"{_API}/signed/agent/sessionList"
_HISTORY = f"{_API}/a2a/sessionHistory"
_MOST_MESSAGES = 1000
LARGEST_PAGE = 100


class HideReply(NamedTuple):
    success: bool | None
    task_canceled: bool | None
    said: str
    request_id: str


class Client:
    def __init__(self, account: Account, pace: Pace, beside: "Client | None" = None) -> None:
        """`beside` another user's client, it has a token of its own, and shares the connections and the gate."""
        self.transport: Transport = beside.transport.share() if beside else Transport(account, pace)
        self.tokens = Tokens(account, self.transport)

    async def close(self) -> None:
        self.tokens.close()
        await self.transport.close()

    async def session_list(self, params: dict[str, str], other_token: str = "") -> Page:
        call = Call("GET", _SESSION_LIST, params)
        reply = await (self.transport.send(call, other_token) if other_token else self._send(call))
        return _expected(session_page(reply.body), reply, "data.sessionList")

    async def list_tasks(self, session_id: str, page_token: str = "", size: int = LARGEST_PAGE) -> Page:
        params: Json = {"sessionId": session_id, "pageSize": size}
        reply = await self._send(
            _rpc("ListTasks", params | ({"pageToken": page_token} if page_token else {}))
        )
        return _expected(task_page(reply.body), reply, "result.tasks")

    async def session_history(
        self, session_id: str, *, size: int, events: bool, offset: int = 0, page_token: str = ""
    ) -> Page:
        params = {"sessionId": session_id, "pageSize": str(size), "includeEvents": str(events).lower()}
        params |= {"pageToken": page_token} if page_token else {"offset": str(offset)}
        reply = await self._send(Call("GET", _HISTORY, params, load=load_reply))
        return _expected(task_page(reply.body), reply, "tasks")

    async def hide(self, ref: TaskRef) -> HideReply:
        session_id = int(ref.session_id) if is_number(ref.session_id) else ref.session_id
        body = {"sessionId": session_id, "taskId": ref.task_id}
        reply = await self._send(Call("DELETE", _HISTORY, body=body, attempts=1))
        outcome = Outcome.read(content_of(reply.body))
        return HideReply(
            outcome.success, outcome.task_canceled, Envelope.read(reply.body).said, reply.request_id
        )

    async def get_task(self, task_id: str) -> Json:
        reply = await self._send(_rpc("GetTask", {"id": task_id}))
        task = task_in(reply.body)
        return _expected(task if TaskObject.read(task).task_id == task_id else None, reply, "result.task")

    async def cancel_task(self, task_id: str) -> None:
        """Acceptance says nothing of the task's state."""
        reply = await self._send(_rpc("CancelTask", {"id": task_id}, attempts=1))
        if Outcome.read(content_of(reply.body)).success is False:
            said = Envelope.read(content_of(reply.body)).said
            raise Refused(
                _("The service did not accept the cancellation."), said, request_id=reply.request_id
            )

    async def subscribe(self, task_id: str) -> AsyncGenerator[Json, None]:
        token = await self.tokens.current()
        try:
            async with aclosing(
                self.transport.stream(_rpc("SubscribeToTask", {"taskId": task_id}), token)
            ) as replies:
                async for reply in replies:
                    yield content_of(reply)
        except TokenRejected:
            self.tokens.discard(token)
            raise

    async def stored_answers(self, session_id: str) -> dict[str, Json]:
        """sessionInfo's research results by task id. It has no paging, so a task may be left out."""
        params = {"sessionId": session_id, "needMsg": "true", "maxMsgCount": str(_MOST_MESSAGES)}
        reply = await self._send(Call("GET", f"{_API}/signed/agent/sessionInfo", params))
        return SessionInfo.read(content_of(reply.body)).answers

    async def agent_list(self, page: int) -> AgentPage:
        params = {"kw": "", "page": str(page), "pageSize": str(LARGEST_PAGE)}
        return AgentPage.read(await self._get("signed/agent/getAgentList", params))

    async def default_agent(self) -> AgentInfo | None:
        return DefaultAgent.read(await self._get("signed/agent/getDefaultAgent", {})).agent_info

    async def agent_info(self, agent_id: str) -> AgentInfo:
        return AgentInfo.read(await self._get("signed/agent/getAgentInfo", {"agentId": agent_id}))

    async def scenes(self, agent_id: str) -> SceneTree:
        return SceneTree.read(await self._get("a2a/skills", {"agent_id": agent_id, "agentId": agent_id}))

    async def create_session(self, agent_id: str, name: str) -> str:
        path = f"{_API}/signed/agent/createSession"
        reply = await self._send(Call("POST", path, body=session_request(agent_id, name), attempts=1))
        return _expected(NewSession.read(content_of(reply.body)).id or None, reply, "data.sessionInfo.id")

    async def ask(self, params: Json) -> AsyncGenerator[Json, None]:
        """It goes out a second time only if its very first reply was that the token had expired."""
        call, may_repeat = _rpc("SendStreamingMessage", params, call_id=str(uuid.uuid4())), True
        while True:
            token = await self.tokens.current()
            try:
                async with aclosing(self.transport.stream(call, token, patient=True)) as replies:
                    async for reply in replies:
                        may_repeat = False
                        yield content_of(reply)
                return
            except TokenRejected as error:
                if not (self.tokens.discard(token) and may_repeat) or isinstance(error, TokenInvalid):
                    raise
                may_repeat = False

    async def _get(self, path: str, params: dict[str, str]) -> Json:
        return content_of((await self._send(Call("GET", f"{_API}/{path}", params))).body)

    async def _send(self, call: Call) -> Reply:
        token = await self.tokens.current()
        try:
            return await self.transport.send(call, token)
        except TokenRejected:
            if not self.tokens.discard(token):
                raise
        # A call with a rejected token was not carried out, so even a DELETE can go again.
        return await self.transport.send(call, await self.tokens.current())


def _rpc(method: str, params: Json, attempts: int = READ_ATTEMPTS, call_id: int | str = 1) -> Call:
    body = {"jsonrpc": "2.0", "id": call_id, "method": method, "params": params}
    return Call("POST", f"{_API}/a2a/", body=body, attempts=attempts)


def _expected(content: T | None, reply: Reply, field: str) -> T:
    if content is None:
        raise BadData(
            _("The reply has no usable “{field}”.", field=field),
            _("Check the address, with its path: “ida-tui doctor” helps."),
            request_id=reply.request_id,
        )
    return content
