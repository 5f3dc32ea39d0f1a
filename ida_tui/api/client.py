"""The service's calls, one method each."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any, NamedTuple

from ida_tui.api.replies import said_in
from ida_tui.api.tokens import Tokens
from ida_tui.api.transport import READ_ATTEMPTS, Call, Reply, Transport
from ida_tui.config.account import Account
from ida_tui.config.pace import Pace
from ida_tui.i18n import _
from ida_tui.model.errors import BadData, Refused, TokenRejected
from ida_tui.model.task import TaskRef
from ida_tui.model.values import Json, as_dict, as_flag, as_id, as_list, dig, is_number

_API = "/dataAgent/llm/openApi/v2"
_SESSION_LIST = f"{_API}/signed/agent/sessionList"
_HISTORY = f"{_API}/a2a/sessionHistory"
_OPTIONAL_ATTEMPTS = 2
_MOST_MESSAGES = 1000
LARGEST_PAGE = 100


class Unstated(list[Any]):
    """A list that a reply leaves out. It may be empty, but that is no proof that anything is gone."""


class Page(NamedTuple):
    entries: list[Any]
    next_token: str
    session: Json


class Hidden(NamedTuple):
    success: bool | None
    task_canceled: bool | None
    said: str
    request_id: str


class Client:
    def __init__(self, account: Account, pace: Pace) -> None:
        self.transport = Transport(account, pace)
        self.tokens = Tokens(account, self.transport)

    async def close(self) -> None:
        self.tokens.close()
        await self.transport.close()

    async def session_list(self, params: dict[str, str]) -> list[Any]:
        reply = await self._send(Call("GET", _SESSION_LIST, params))
        return _listed(reply, "data", "sessionList")

    async def owner_of(self, token: str) -> str:
        """Whose sessions another token lists."""
        reply = await self.transport.send(Call("GET", _SESSION_LIST, {"limit": "2"}), token)
        return next((as_id(dig(row, "emailPrefix")) for row in _listed(reply, "data", "sessionList")), "")

    async def list_tasks(self, session_id: str, page_token: str = "") -> Page:
        params: Json = {"sessionId": session_id, "pageSize": LARGEST_PAGE}
        reply = await self._send(
            _rpc("ListTasks", params | ({"pageToken": page_token} if page_token else {}))
        )
        return Page(_listed(reply, "result", "tasks"), as_id(dig(reply.body, "result", "nextPageToken")), {})

    async def session_history(
        self, session_id: str, *, size: int, events: bool, offset: int = 0, page_token: str = ""
    ) -> Page:
        params = {"sessionId": session_id, "pageSize": str(size), "includeEvents": str(events).lower()}
        params |= {"pageToken": page_token} if page_token else {"offset": str(offset)}
        reply = await self._send(Call("GET", _HISTORY, params))
        body = as_dict(reply.body.get("data")) or reply.body
        return Page(
            _listed(reply._replace(body=body), "tasks"),
            as_id(body.get("nextPageToken")),
            as_dict(body.get("session")),
        )

    async def hide(self, ref: TaskRef) -> Hidden:
        session_id = int(ref.session_id) if is_number(ref.session_id) else ref.session_id
        body = {"sessionId": session_id, "taskId": ref.task_id}
        reply = await self._send(Call("DELETE", _HISTORY, body=body, attempts=1))
        result = as_dict(reply.body.get("data")) or reply.body
        success, canceled = as_flag(result.get("success")), as_flag(result.get("taskCanceled"))
        return Hidden(success, canceled, said_in(reply.body), reply.request_id)

    async def get_task(self, task_id: str) -> Json:
        reply = await self._send(_rpc("GetTask", {"id": task_id}, _OPTIONAL_ATTEMPTS))
        task = as_dict(dig(reply.body, "result", "task")) or as_dict(reply.body.get("result"))
        if as_id(task.get("id")) != task_id:
            raise _unexpected(reply, "result.task")
        return task

    async def cancel_task(self, task_id: str) -> None:
        """Acceptance says nothing of the task's state."""
        reply = await self._send(_rpc("CancelTask", {"id": task_id}, attempts=1))
        if dig(reply.body, "result", "success") is False:
            said = said_in(as_dict(reply.body.get("result")))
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
                    yield as_dict(reply.get("result")) or reply
        except TokenRejected:
            self.tokens.discard(token)
            raise

    async def stored_answers(self, session_id: str) -> dict[str, Json]:
        """sessionInfo's research results by task id. It has no paging, so a task may be left out."""
        params = {"sessionId": session_id, "needMsg": "true", "maxMsgCount": str(_MOST_MESSAGES)}
        call = Call("GET", f"{_API}/signed/agent/sessionInfo", params, attempts=_OPTIONAL_ATTEMPTS)
        answers: dict[str, Json] = {}
        for message in as_list(dig((await self._send(call)).body, "data", "messageList")):
            research = as_dict(dig(message, "content", "content", "deepResearchContent"))
            kept = {key: research[key] for key in ("finalAnswer", "finalReport") if research.get(key)}
            answers.setdefault(as_id(research.get("taskId")), {}).update(kept)
        return answers

    async def _send(self, call: Call) -> Reply:
        token = await self.tokens.current()
        try:
            return await self.transport.send(call, token)
        except TokenRejected:
            if not self.tokens.discard(token):
                raise
        # A call with a rejected token was not carried out, so even a DELETE can go again.
        return await self.transport.send(call, await self.tokens.current())


def _rpc(method: str, params: Json, attempts: int = READ_ATTEMPTS) -> Call:
    body = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    return Call("POST", f"{_API}/a2a/", body=body, attempts=attempts)


def _listed(reply: Reply, *path: str) -> list[Any]:
    """Null is an empty list. A reply of another shape is not: it would mark everything as gone."""
    holder, listed = dig(reply.body, *path[:-1]), dig(reply.body, *path)
    expected = path[0] in reply.body or "session" in reply.body
    readable = isinstance(holder, dict | None) and isinstance(listed, list | None)
    renamed = path[-1] not in as_dict(holder) and any(map(as_list, as_dict(holder).values()))
    if not (expected and readable) or renamed:
        raise _unexpected(reply, ".".join(path))
    return (listed or []) if path[-1] in as_dict(holder) else Unstated()


def _unexpected(reply: Reply, field: str) -> BadData:
    return BadData(
        _("The reply has no usable “{field}”.", field=field),
        _("Check the address, with its path: “ida-tui doctor” helps."),
        request_id=reply.request_id,
    )
