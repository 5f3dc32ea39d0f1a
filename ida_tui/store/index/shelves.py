"""Where each task's text and tokens are in the index, and which tables a deletion has left remnants in."""

from collections.abc import Iterable
from sqlite3 import Connection

from ida_tui.store import scrubbing
from ida_tui.store.index.schema import SHELVES, fact, set_fact

_RUN = 256  # tasks that are indexed together share a shelf, and a small index uses few
SHELF_OF_TASK = f"t.key / {_RUN} % {len(SHELVES)}"


def shelf_of(key: int) -> int:
    return key // _RUN % len(SHELVES)


def in_use(db: Connection) -> range:
    return SHELVES[: db.execute("SELECT coalesce(max(key), 0) FROM tasks").fetchone()[0] // _RUN + 1]


def _owed(db: Connection) -> set[str]:
    return set((fact(db, "unscrubbed") or "").split())


def owe_scrub(db: Connection, tables: Iterable[str]) -> None:
    set_fact(db, "unscrubbed", " ".join(_owed(db).union(tables)))


def scrub(db: Connection) -> bool:
    """False if some remnant stays."""
    owed, through, tables = _owed(db), fact(db, "through"), []
    for table in owed:
        if table.startswith("grams"):  # deleted tokens stay until a merge
            db.execute(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
        tables += [f"{table}_data", f"{table}_idx"] if table.startswith("grams") else [table]
    if not scrubbing.scrub(db, tables):
        return False
    # Another copy of the program may have deleted more meanwhile.
    db.execute(
        "DELETE FROM facts WHERE name = 'unscrubbed' AND (SELECT value FROM facts WHERE name = 'through') = ?",
        (through,),
    )
    return True
