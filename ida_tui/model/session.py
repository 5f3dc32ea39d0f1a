"""A conversation, as the session list or a history reply describes it."""

import json
from datetime import UTC, datetime
from typing import NamedTuple

from ida_tui.model.clock import HOUR_MS, QUARTER_HOUR_MS
from ida_tui.model.task import state_name
from ida_tui.model.text.cleaning import one_line
from ida_tui.model.values import Json, as_dict, as_flag, as_id, as_list, as_ms, as_text, rank

_WIDEST_OFFSET_MS = 14 * HOUR_MS
_VENDOR_OFFSET_MS = 8 * HOUR_MS
TAG_NAME_FIELDS = ("name", "tagName", "tag", "label", "title", "value", "text")


class Session(NamedTuple):
    id: str
    name: str = ""
    tags: tuple[str, ...] = ()
    status: str | None = None  # the latest task's, in the service's word
    created_ms: int | None = None
    active_ms: int | None = None
    agent_id: str = ""
    agent_name: str = ""
    type: str = ""
    expired: bool = False
    mixed: bool | None = None
    knowledge_qa: bool | None = None
    new_agent: bool | None = None
    user: str = ""
    stamp: str = ""  # changes when the session does
    raw: str = "{}"

    @classmethod
    def from_wire(cls, row: Json, now_ms: int | None) -> "Session":
        """`now_ms` is when the row was sent; for a saved file that is not known."""

        def either(camel: str, snake: str) -> object:
            return row.get(camel, row.get(snake))

        offset = _server_offset(either("serverTime", "server_time"), now_ms)
        agent = as_dict(row.get("agentInfo"))
        active = either("lastActiveTime", "last_active_time")
        status = as_id(either("latestTaskStatus", "latest_task_status")) or None
        tags = row.get("customTag")
        # The clock is left out so that a row that has not changed compares equal.
        lasting = {key: value for key, value in row.items() if key not in ("serverTime", "server_time")}
        return cls(
            id=as_id(row.get("id")) or as_id(row.get("contextId")),
            name=one_line(as_text(row.get("name")) or as_id(row.get("name")), 2000),
            tags=tuple(dict.fromkeys(filter(None, map(_tag_name, as_list(tags) or [as_text(tags)])))),
            status=status,
            created_ms=_instant(either("createTime", "create_time"), offset),
            active_ms=_instant(active, offset),
            agent_id=as_id(agent.get("id")) or as_id(row.get("agentId")),
            agent_name=one_line(as_text(agent.get("name"))),
            type=as_id(either("sessionType", "session_type")),
            expired=bool(as_flag(either("isExpired", "is_expired"))),
            mixed=as_flag(either("isMixed", "is_mixed")),
            knowledge_qa=as_flag(either("isKnowledgeQA", "is_knowledge_qa")),
            new_agent=as_flag(agent.get("isNewAgent")),
            user=as_id(row.get("emailPrefix")),
            stamp=f"{active}|{status}" if active else "",
            raw=json.dumps(lasting, ensure_ascii=False, separators=(",", ":")),
        )

    @property
    def state(self) -> str | None:
        return state_name(self.status) if self.status else None

    @property
    def rank(self) -> int:
        return rank(self.id)


def _tag_name(tag: object) -> str:
    if isinstance(tag, dict):
        tag = next((tag[field] for field in TAG_NAME_FIELDS if as_id(tag.get(field))), tag)
    if tag is None:
        return ""
    return one_line(tag if isinstance(tag, str) else json.dumps(tag, ensure_ascii=False))


def _instant(wire: object, offset_ms: int) -> int | None:
    """Date strings are the server's local time, with no zone."""
    if ms := as_ms(wire):
        return ms
    try:
        moment = datetime.fromisoformat(as_text(wire))
    except ValueError:
        return None
    if moment.tzinfo:
        return as_ms(moment.timestamp() * 1000)
    return as_ms(moment.replace(tzinfo=UTC).timestamp() * 1000 - offset_ms)


def _server_offset(server_time: object, now_ms: int | None) -> int:
    wall = _instant(server_time, 0)
    if wall is None or now_ms is None:
        return _VENDOR_OFFSET_MS
    offset = round((wall - now_ms) / QUARTER_HOUR_MS) * QUARTER_HOUR_MS
    return offset if abs(offset) <= _WIDEST_OFFSET_MS else _VENDOR_OFFSET_MS
