"""A session, as a row of sessionList or, with other spellings, as the head of sessionHistory."""

from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import AliasChoices, Field
from pydantic.alias_generators import to_snake

from ida_tui.model.clock import HOUR_MS, QUARTER_HOUR_MS, as_ms
from ida_tui.model.session import Session
from ida_tui.model.text.cleaning import one_line
from ida_tui.model.text.jsontext import Json, dump, parse_own
from ida_tui.model.wire.base import Flag, Id, Maybe, RawList, Text, Wire, epoch_ms

_WIDEST_OFFSET_MS = 14 * HOUR_MS
_VENDOR_OFFSET_MS = 8 * HOUR_MS
_TAG_NAMES = ("name", "tagName", "tag", "label", "title", "value", "text")
_CLOCK = ("serverTime", "server_time")


def _either(camel: str, default: object = None) -> Any:
    return Field(default, validation_alias=AliasChoices(camel, to_snake(camel)))


class AgentRow(Wire):
    unused = "agentType avatar creatorPrefix description detail isPersonal privilegeType"

    id: Id = ""
    name: Text = ""
    is_new_agent: Flag = None
    mtime: Any = None


class SessionRow(Wire):
    unused = "dataSetId"

    id: Id = Field("", validation_alias=AliasChoices("id", "contextId"))
    name: Maybe[Annotated[str, Field(coerce_numbers_to_str=True)]] = None
    custom_tag: Any = None
    agent_id: Id = ""
    agent_info: Maybe[AgentRow] = None
    email_prefix: Id = ""
    latest_task_status: Id = _either("latestTaskStatus", "")
    session_type: Id = _either("sessionType", "")
    create_time: Any = _either("createTime")
    last_active_time: Any = _either("lastActiveTime")
    server_time: Any = _either("serverTime")
    is_expired: Flag = _either("isExpired")
    is_mixed: Flag = _either("isMixed")
    is_knowledge_qa: Flag = _either("isKnowledgeQA")
    files: RawList = Field(default_factory=list, alias="file_list")


def read_session(raw: object, now_ms: int | None) -> Session:
    """`now_ms` is when the row was sent; for a saved file that is not known."""
    row = SessionRow.read(raw)
    agent, offset = row.agent_info, _server_offset(row.server_time, now_ms)
    tags = row.custom_tag if isinstance(row.custom_tag, list) else [row.custom_tag]
    status = row.latest_task_status or None
    return Session(
        id=row.id,
        name=one_line(row.name or "", 2000),
        tags=tuple(dict.fromkeys(filter(None, map(_tag_name, tags)))),
        status=status,
        created_ms=_instant(row.create_time, offset),
        active_ms=_instant(row.last_active_time, offset),
        agent_id=(agent and agent.id) or row.agent_id,
        agent_name=one_line(agent.name) if agent else "",
        type=row.session_type,
        expired=bool(row.is_expired),
        mixed=row.is_mixed,
        knowledge_qa=row.is_knowledge_qa,
        new_agent=agent.is_new_agent if agent else None,
        user=row.email_prefix,
        stamp=f"{row.last_active_time}|{status}" if row.last_active_time else "",
        raw=dump(without_clock(raw)).decode(),
    )


def agent_changed_ms(session: Session, listed: str) -> int | None:
    """`listed` is the agent list's `mtime`, if it has one. The session's own dates tell the server's zone."""
    row = SessionRow.read(parse_own(session.raw.encode()))
    wall = None if epoch_ms(row.create_time) else _instant(row.create_time, 0)
    offset = wall - session.created_ms if wall and session.created_ms else _VENDOR_OFFSET_MS
    return _instant(listed or (row.agent_info and row.agent_info.mtime), offset)


def without_clock(raw: object) -> Json:
    """So that a session that has not changed compares equal."""
    return {name: value for name, value in raw.items() if name not in _CLOCK} if isinstance(raw, dict) else {}


def _tag_name(tag: object) -> str:
    if isinstance(tag, dict):
        tag = next((tag[name] for name in _TAG_NAMES if tag.get(name) not in (None, "")), tag or None)
    return "" if tag is None else one_line(tag if isinstance(tag, str) else dump(tag).decode())


def _instant(given: Any, offset_ms: int) -> int | None:
    """Date strings are the server's local time, with no zone."""
    if ms := epoch_ms(given):
        return ms
    try:
        moment = datetime.fromisoformat(given)
    except (TypeError, ValueError):
        return None
    return as_ms(moment.replace(tzinfo=UTC).timestamp() * 1000 - offset_ms)


def _server_offset(server_time: object, now_ms: int | None) -> int:
    wall = _instant(server_time, 0)
    if wall is None or now_ms is None:
        return _VENDOR_OFFSET_MS
    offset = round((wall - now_ms) / QUARTER_HOUR_MS) * QUARTER_HOUR_MS
    return offset if abs(offset) <= _WIDEST_OFFSET_MS else _VENDOR_OFFSET_MS
