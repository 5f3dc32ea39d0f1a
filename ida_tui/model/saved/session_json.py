"""A session as the archive and exports keep it: the service's row, and what the row alone cannot tell."""

from ida_tui.model.clock import as_ms
from ida_tui.model.session import Session
from ida_tui.model.text.jsontext import Json, parse_own
from ida_tui.model.wire.sessions import read_session


def session_to_json(session: Session) -> Json:
    return {
        "id": session.id,
        "agent_id": session.agent_id,
        # The row's dates have no zone, and only the live service's clock told us which.
        "created_ms": session.created_ms,
        "active_ms": session.active_ms,
        "row": parse_own(session.raw.encode()),
    }


def session_from_json(saved: Json) -> Session:
    return read_session(saved["row"], None)._replace(
        id=saved["id"],
        agent_id=saved["agent_id"],
        created_ms=as_ms(saved["created_ms"]),
        active_ms=as_ms(saved["active_ms"]),
    )
