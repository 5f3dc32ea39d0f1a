"""How much of the history the cache holds."""

from sqlite3 import Connection

from ida_tui.model.queries.coverage import Coverage
from ida_tui.model.values import as_ms
from ida_tui.store.cache import fact
from ida_tui.store.sessions import Synced


def coverage(db: Connection) -> Coverage:
    counts = dict(db.execute("SELECT synced, count(*) FROM sessions WHERE gone = 0 GROUP BY synced"))
    return Coverage(
        sum(counts.values()),
        counts.get(Synced.YES, 0) + counts.get(Synced.UNSETTLED, 0),
        counts.get(Synced.UNREADABLE, 0),
        db.execute("SELECT count(*) FROM tasks WHERE traced = 1 AND gone = 0").fetchone()[0],
        as_ms(fact(db, "listed_ms")),
    )
