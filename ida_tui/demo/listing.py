"""Which sessions and tasks a request's filters and cursors select."""

import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from operator import attrgetter
from zlib import crc32

from ida_tui.demo.events import Json
from ida_tui.demo.faults import invalid
from ida_tui.demo.history import History, Session
from ida_tui.demo.switches import Order, Switches
from ida_tui.demo.tasks import Task
from ida_tui.demo.wire import Wire

SESSION_TYPES = ("normal", "deep_research")  # `sessionType` is an index into these: our own guess.
LARGEST_PAGE = 100


def number(params: Json, *names: str, default: int | None = None, least: int = 0) -> int:
    """The first of these parameters that is given. With no default, one is required."""
    name = next((each for each in names if params.get(each) is not None), names[0])
    try:
        value = int(str(params.get(name, default)))
    except ValueError:
        raise invalid(name) from None
    if value < least:
        raise invalid(name)
    return value


def flag(params: Json, name: str, default: bool = False) -> bool:
    value = str(params.get(name, default)).lower()
    if value not in ("true", "false"):
        raise invalid(name)
    return value == "true"


def visible_to(user: str, session: Session, team: Sequence[str]) -> bool:
    if session.owner or not team:
        return session.owner in (None, user)
    # Unevenly, as in life: the first has the most.
    return user == team[int(len(team) * (crc32(b"%d" % session.id) / 2**32) ** 1.5)]


def session_page(history: History, user: str, params: Json, wire: Wire) -> list[Session]:
    switches = wire.switches
    limit = number(params, "limit", default=20, least=1)
    if switches.limit_cap is not None and limit > switches.limit_cap:
        if switches.over_cap == "refuse":
            raise invalid("limit")
        limit = switches.limit_cap
    found = _from_cursor(history, number(params, "before", default=-1, least=-1), switches)
    for wanted in _filters(params, wire):
        found = filter(wanted, found)
    return list(islice((each for each in found if visible_to(user, each, switches.team)), limit))


def _from_cursor(history: History, before: int, switches: Switches) -> Iterable[Session]:
    from_top = before == -1 or switches.before == "ignored"
    inclusive = switches.before == "inclusive"
    if switches.session_order == "id":
        return history.descending(None if from_top else before + inclusive)
    ordered = sorted(history.descending(), key=attrgetter("last_active_ms"), reverse=True)
    place = next((index for index, each in enumerate(ordered) if each.id == before), len(ordered))
    return ordered if from_top else ordered[place + (not inclusive) :]


def _filters(params: Json, wire: Wire) -> list[Callable[[Session], bool]]:
    def equals(field: str, value: object) -> Callable[[Session], bool]:
        return lambda session: bool(getattr(session, field) == value)

    numbers = {"agentId": "agent_id", "appId": "app_id"}
    flags = {"isMixed": "mixed", "isKnowledgeQA": "knowledge_qa", "isNewAgent": "new_agent"}
    filters = [equals(field, number(params, name)) for name, field in numbers.items() if name in params]
    filters += [equals(field, flag(params, name)) for name, field in flags.items() if name in params]
    if "source" in params:
        filters.append(equals("source", params["source"]))
    if "sessionType" in params:
        filters.append(equals("type", dict(enumerate(SESSION_TYPES)).get(number(params, "sessionType"))))
    if words := params.get("fuzzySearch", "").casefold():
        filters.append(lambda session: words in session.name.casefold())
    if tag := params.get("customTag"):
        filters.append(lambda session: tag in session.tags)
    if day := params.get("startDate"):
        if not re.fullmatch(r"\d{4}-\d\d-\d\d", day):
            raise invalid("startDate")
        moment = attrgetter("created_ms" if wire.switches.start_date == "created" else "last_active_ms")
        filters.append(lambda session: wire.date(moment(session)) >= day)
    return filters


def task_page(
    session: Session, params: Json, order: Order, switches: Switches, *, with_hidden: bool = False
) -> tuple[list[Task], Json]:
    """A page of tasks, and the `nextPageToken` field if there is to be one."""
    size = number(params, "pageSize", "limit", default=20, least=1)
    if size > LARGEST_PAGE:
        raise invalid("pageSize")
    offset = _offset(params)
    slots = [each for each in session.tasks if with_hidden or not (each.hidden and switches.offsets_shift)]
    if order == "newest":
        slots.reverse()
    elif order == "shuffled":
        slots.sort(key=lambda each: hash((each.id, session.id)))
    page = [each for each in slots[offset : offset + size] if with_hidden or not each.hidden]
    if switches.repeat_page_token:
        return page, _next_page(size)
    return page, _next_page(offset + size) if offset + size < len(slots) else {}


def _next_page(offset: int) -> Json:
    return {"nextPageToken": b64encode(b"at:%d" % offset).decode()}


def _offset(params: Json) -> int:
    token = str(params.get("pageToken") or "")
    if not token or token.isdecimal():
        return number(params, "pageToken" if token else "offset", default=0)
    try:
        return int(b64decode(token).removeprefix(b"at:"))
    except ValueError:
        raise invalid("pageToken") from None
