"""Where each task's text and tokens are in the index, and which tables a deletion has left remnants in."""

from collections.abc import Iterable
from sqlite3 import Connection

from ida_tui.store import scrubbing
from ida_tui.store.database import transaction
from ida_tui.store.index.grams import tokens
from ida_tui.store.index.schema import SHELVES, fact, set_fact

_RUN = 256  # tasks that are indexed together share a shelf, and a small index uses few
SHELF_OF_TASK = f"t.key / {_RUN} % {len(SHELVES)}"
_STRUCTURE, _EMPTY_LEVEL = 10, b"\0\0"  # see "Structure Record Format" in the manual of FTS5


def shelf_of(key: int) -> int:
    return key // _RUN % len(SHELVES)


def in_use(db: Connection) -> range:
    return SHELVES[: db.execute("SELECT coalesce(max(key), 0) FROM tasks").fetchone()[0] // _RUN + 1]


def _owed(db: Connection) -> set[str]:
    return set((fact(db, "unscrubbed") or "").split())


def owe_scrub(db: Connection, tables: Iterable[str]) -> None:
    set_fact(db, "unscrubbed", " ".join(_owed(db).union(tables)))


def _drop_deleted_tokens(db: Connection, grams: str) -> None:
    """FTS5 drops them only in a merge into its top level, which `optimize` can miss on a small shelf."""
    with transaction(db):
        db.execute(f"INSERT INTO {grams} ({grams}) VALUES ('optimize')")
        (structure,) = db.execute(f"SELECT block FROM {grams}_data WHERE id = {_STRUCTURE}").fetchone()
        if structure.endswith(_EMPTY_LEVEL):
            db.execute(f"INSERT INTO {grams} ({grams}) VALUES ('delete-all')")
            texts = db.execute(f"SELECT key, folded FROM {grams.replace('grams', 'texts')}")
            rows = ((key, tokens(folded)) for key, folded in texts)
            db.executemany(f"INSERT INTO {grams} (rowid, tokens) VALUES (?, ?)", rows)


def scrub(db: Connection) -> bool:
    """False if some remnant stays."""
    through, tables = fact(db, "through"), []  # first, so that it covers no debt that is not read below
    for table in _owed(db):
        if table.startswith("grams"):
            _drop_deleted_tokens(db, table)
        tables += [f"{table}_data", f"{table}_idx"] if table.startswith("grams") else [table]
    if not scrubbing.scrub(db, tables):
        return False
    # Another copy of the program may have deleted more meanwhile.
    db.execute(
        "DELETE FROM facts WHERE name = 'unscrubbed' AND (SELECT value FROM facts WHERE name = 'through') = ?",
        (through,),
    )
    return True
