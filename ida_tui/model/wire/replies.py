"""What surrounds the content of a reply: envelopes, pages, and the shapes of failure."""

from typing import Any, NamedTuple

from pydantic import AliasPath, Field

from ida_tui.model.text.cleaning import one_line
from ida_tui.model.text.jsontext import Json, dump
from ida_tui.model.wire.base import Flag, Id, RawObject, Text, Wire
from ida_tui.model.wire.events import TaskObject

_OK_CODES = ("llm/ok", "aeolus/ok")


class Envelope(Wire):
    """The gateway's `{code, data, msg}` or JSON-RPC's `{result, error}`. Any call can fail in either."""

    code: Any = None
    error: Any = None
    msg: Any = None
    message: Any = None
    data: Any = None
    result: Any = None
    error_code: Id = Field("", validation_alias=AliasPath("error", "code"))
    inner_code: Id = Field("", validation_alias=AliasPath("error", "data", "code"))
    error_message: Text = Field("", validation_alias=AliasPath("error", "message"))

    @property
    def failed(self) -> bool:
        return bool(self.error) or not (self.code is None or self.code in _OK_CODES)

    @property
    def codes(self) -> list[str]:
        """The outermost first."""
        outer = str(self.code) if isinstance(self.code, str | int) else ""
        return [code for code in (outer, self.error_code, self.inner_code) if code]

    @property
    def said(self) -> str:
        """The service's own words, which may be in several places and shapes."""
        for said in (self.msg, self.message, self.error_message, self.error):
            if isinstance(said, dict):
                texts = dict.fromkeys(text for text in said.values() if text and isinstance(text, str))
                said = " / ".join(texts) or (said and dump(said).decode())
            if said:
                return one_line(str(said))
        return ""


def content_of(reply: Json) -> Json:
    """What is inside the envelope, if there is one."""
    return next((inner for name in ("result", "data") if isinstance(inner := reply.get(name), dict)), reply)


class _PageObject(Wire):
    next_page_token: Id = ""
    session: RawObject = Field(default_factory=dict)


class Page(NamedTuple):
    entries: list[Any]  # as they were sent
    stated: bool  # a list that a reply leaves out may be empty, but is no proof that anything is gone
    next_token: str
    session: Json


def read_page(reply: Json, list_name: str) -> Page | None:
    """None for a reply of another shape, which must not pass for an empty list."""
    content = content_of(reply)
    listed, stated = content.get(list_name), list_name in content
    if not isinstance(listed, list | None):
        return None
    if not stated:
        empty_envelope = any(reply.get(name, False) is None for name in ("result", "data"))
        renamed = any(value and isinstance(value, list) for value in content.values())
        if renamed or (content is reply and not empty_envelope and "session" not in reply):
            return None
    page = _PageObject.read(content)
    return Page(listed or [], stated, page.next_page_token, page.session)


def session_page(reply: Json) -> Page | None:
    return read_page(reply, "sessionList")


def task_page(reply: Json) -> Page | None:
    """Of ListTasks or sessionHistory."""
    return read_page(reply, "tasks")


def task_in(reply: Json) -> Json:
    """GetTask's task, which A2A sends bare and the service inside `task`."""
    content = content_of(reply)
    return task if isinstance(task := content.get("task"), dict) else content


def prepare_models() -> None:
    """A model is built on first use. These are the ones that nearly every run needs."""
    for model in (Envelope, _PageObject, TaskObject):
        model.read({})


class Outcome(Wire):
    """Of a hide or a cancellation."""

    success: Flag = None
    task_canceled: Flag = None


class Grant(Wire):
    """The reply to the token call."""

    jwt_token: Text = ""
    proxy_user: Id = ""
