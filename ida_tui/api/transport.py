"""One request: its id, its place in the queue, its size limit and its retries."""

import asyncio
import random
import uuid
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import contextmanager
from http.cookiejar import DefaultCookiePolicy
from typing import Any, NamedTuple

import httpx
from socksio import SOCKSError

from ida_tui.api.connection import open_http
from ida_tui.api.gate import Gate, in_background
from ida_tui.api.replies import check_reply, network_error, read_reply
from ida_tui.config.account import Account
from ida_tui.config.pace import Pace
from ida_tui.i18n import _
from ida_tui.model.errors import BadData, IdaError, RateLimited, TimedOut, Transient
from ida_tui.model.sse import EventStream
from ida_tui.model.text import jsontext
from ida_tui.model.text.jsontext import Json
from ida_tui.model.wire.replies import prepare_models

READ_ATTEMPTS = 4
_PATIENT_ATTEMPTS = 8  # for background work that meets a rate limit
_LONGEST_PAUSE = 60.0
_TIMEOUTS_PER_REPLY = 10  # a reply that only trickles in must end too
_WORTH_A_THREAD = 256 * 1024


class Call(NamedTuple):
    method: str
    path: str
    params: dict[str, str] | None = None
    body: Json | None = None
    attempts: int = READ_ATTEMPTS
    load: Callable[[bytes], Any] = jsontext.load


class Reply(NamedTuple):
    body: Json
    request_id: str


class Transport:
    def __init__(self, account: Account, pace: Pace) -> None:
        self.gate = Gate()
        self._base = account.base
        self._pace, self._is_first = pace, True
        self._http = open_http(account, pace.timeout)

    def share(self) -> "Transport":
        """For several users. A cookie that was set for one must not go with another's token."""
        self._http.cookies.jar.set_policy(DefaultCookiePolicy(allowed_domains=[]))
        self._http.cookies.clear()
        return self

    async def close(self) -> None:
        await self._http.aclose()

    async def send(self, call: Call, token: str = "") -> Reply:
        attempt = 0
        while True:
            try:
                async with self.gate.place():
                    return await self._once(call, token, self._pace.backoff * 2**attempt)
            except Transient as error:
                attempt += 2 if isinstance(error, TimedOut) else 1
                limited = isinstance(error, RateLimited)
                patient = limited and in_background.get() and call.attempts > 1
                if attempt >= (_PATIENT_ATTEMPTS if patient else call.attempts):
                    raise
                if isinstance(error, RateLimited) and (error.retry_after or 0) > _LONGEST_PAUSE:
                    raise
                if not limited:  # the gate does the waiting for a rate limit
                    await asyncio.sleep(self._pace.backoff * 2 ** (attempt - 1) * random.uniform(0.8, 1.2))

    async def _once(self, call: Call, token: str, pause: float) -> Reply:
        request_id = str(uuid.uuid4())
        with self._explained(request_id, pause):
            async with asyncio.timeout(self._pace.timeout * _TIMEOUTS_PER_REPLY):
                response = await self._http.send(self._request(call, token, request_id), stream=True)
                try:
                    body = await _body(response)
                finally:
                    await response.aclose()
            if len(body) > _WORTH_A_THREAD:
                reply = await asyncio.to_thread(read_reply, response, body, call.load)
            else:
                reply = read_reply(response, body, call.load)
        self.gate.succeeded()
        return Reply(reply, request_id)

    async def stream(self, call: Call, token: str, *, patient: bool = False) -> AsyncGenerator[Json, None]:
        """It is never tried again."""
        request_id = str(uuid.uuid4())
        request = self._request(call, token, request_id)
        request.headers["accept"] = "text/event-stream"
        if patient:
            request.extensions["timeout"] = {**request.extensions["timeout"], "read": self._pace.silence}
        with self._explained(request_id, self._pace.backoff):
            async with self.gate.place():
                response = await self._http.send(request, stream=True)
            try:
                if not response.is_success or "event-stream" not in response.headers.get("content-type", ""):
                    yield read_reply(response, await _body(response), call.load)
                    return
                events = EventStream()
                async for chunk in response.aiter_bytes():
                    for event in events.feed(chunk):
                        yield check_reply(event, response)
                    if events.done:
                        return
            finally:
                await response.aclose()

    def _request(self, call: Call, token: str, request_id: str) -> httpx.Request:
        headers = {"x-request-id": request_id, "request-id": request_id}
        if "/a2a/" in call.path:
            headers["a2a-version"] = "1.0"
        if token:
            headers["authorization"] = f"Bearer {token}"
        url = self._base + call.path
        request = self._http.build_request(
            call.method, url, params=call.params, json=call.body, headers=headers
        )
        if self._is_first:
            self._is_first, request.extensions["trace"] = False, _prepare_while_waiting
        return request

    @contextmanager
    def _explained(self, request_id: str, pause: float) -> Iterator[None]:
        try:
            try:
                yield
            except (httpx.HTTPError, httpx.InvalidURL, SOCKSError, OSError) as error:
                raise network_error(error, self._base) from None
        except IdaError as error:
            error.request_id = request_id
            if isinstance(error, RateLimited):
                asked = error.retry_after
                self.gate.rate_limited(asked if asked is not None and asked <= _LONGEST_PAUSE else pause)
            raise


async def _prepare_while_waiting(event: str, _details: object) -> None:
    if event.endswith("receive_response_headers.started"):
        prepare_models()


async def _body(response: httpx.Response) -> bytes:
    if "," in response.headers.get("content-encoding", ""):  # it could inflate past any limit in one step
        raise BadData(_("The reply is compressed more than once."))
    chunks, size = [], 0
    async for chunk in response.aiter_bytes():
        chunks.append(chunk)
        size += len(chunk)
        if size > jsontext.MAX_BYTES:
            raise jsontext.too_large()
    return b"".join(chunks)
