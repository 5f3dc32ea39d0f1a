"""The ways in which a call can go wrong."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from http import HTTPStatus
from typing import Any, Literal

from ida_tui.demo.transport import Reply, Request, encode

MessageShape = Literal["string", "object", "message", "absent"]


class Fault:
    """What to answer in place of the right reply."""

    def __init__(self, answer: Callable[[Request, Callable[[], Reply]], Reply]) -> None:
        """`answer` gets the request, and a function that carries the call out and gives its reply."""
        self.answer = answer

    @classmethod
    def raw(
        cls,
        body: Any,
        status: int = 200,
        content_type: str = "application/json",
        headers: dict[str, str] | None = None,
    ) -> "Fault":
        """This body: bytes and strings as they are, anything else as JSON."""
        data = body if isinstance(body, bytes) else body.encode() if isinstance(body, str) else encode(body)
        return cls(lambda _request, _serve: Reply(data, status, content_type, headers or {}))

    @classmethod
    def http(cls, status: int, retry_after: int | str | None = None) -> "Fault":
        """A bare HTTP error."""
        return cls.raw({"message": HTTPStatus(status).phrase}, status, headers=_retry_header(retry_after))

    @classmethod
    def code(
        cls,
        code: str,
        text: str = "请求未能完成",
        *,
        shape: MessageShape = "string",
        status: int = 200,
        retry_after: int | None = None,
    ) -> "Fault":
        """A body `code`, whole or just its ending (`tokenExpired`), with its text in the given shape."""
        wording: dict[str, Any] = {
            "string": {"msg": text},
            "object": {"msg": {"zh_CN": text}},
            "message": {"message": text},
            "absent": {},
        }
        body = {"code": code if "/" in code else f"aeolus/openapiClient/{code}", **wording[shape]}
        return cls.raw(body, status, headers=_retry_header(retry_after))

    @classmethod
    def rpc_error(cls, code: int = -32603, text: str = "Internal error") -> "Fault":
        """A top-level JSON-RPC `error`."""
        error = {"code": code, "message": text}
        return cls(lambda request, _: Reply(encode({"jsonrpc": "2.0", "id": request.rpc_id, "error": error})))

    @classmethod
    def html(cls, status: int = 200, title: str = "Sign in") -> "Fault":
        """A gateway's page."""
        return cls.raw(
            f"<!doctype html><html><title>{title}</title><h1>{title}</h1></html>", status, "text/html"
        )

    @classmethod
    def redirect(cls, url: str, status: int = 302) -> "Fault":
        return cls.raw(b"", status, "text/html", {"Location": url})

    @classmethod
    def reset(cls) -> "Fault":
        """The connection is reset, and the call is not carried out."""
        return cls(lambda _request, _serve: Reply(delivery="reset"))

    @classmethod
    def cut(cls) -> "Fault":
        """The call is carried out, and half of its body arrives."""
        return cls(lambda _, serve: replace(serve(), delivery="cut"))

    @classmethod
    def lost_reply(cls) -> "Fault":
        """The call (a hide, say) is carried out, and the connection is reset."""
        return cls(lambda _, serve: replace(serve(), delivery="reset"))

    @classmethod
    def cut_stream(cls, after_bytes: int) -> "Fault":
        """The call is carried out, and its stream breaks after so many bytes, even inside an event."""

        def cut(frames: Iterable[bytes], left: int) -> Iterator[bytes]:
            for frame in frames if left else ():
                yield frame[:left]
                if (left := left - len(frame)) <= 0:
                    break
            raise ConnectionAbortedError

        return cls(lambda _, serve: replace(reply := serve(), stream=cut(reply.stream or (), after_bytes)))

    @classmethod
    def after_serving(cls, fault: "Fault") -> "Fault":
        """The call is carried out, and then a gateway answers with this."""
        return cls(lambda request, serve: serve() and fault.answer(request, serve))

    @classmethod
    def hide_refused(cls) -> "Fault":
        """`success: false`, and the task stays."""
        refusal = {"success": False, "taskCanceled": False}
        return cls(lambda request, _: Reply(encode(request.params | refusal)))


def _retry_header(retry_after: int | str | None) -> dict[str, str]:
    return {} if retry_after is None else {"Retry-After": str(retry_after)}


class Refusal(Exception):
    """The service's own "no": a `code` whose HTTP status depends on the switches."""

    def __init__(self, status: int, code: str, text: str) -> None:
        self.status, self.code, self.text = status, code, text


def invalid(field: str) -> Refusal:
    return Refusal(400, "llm/validationFailed", f"参数 {field} 不合法")
