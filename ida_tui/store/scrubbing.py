"""Leave no remnant of deleted rows in a SQLite file, at a cost that is a fraction of the file's size.

Secure deletion alone misses the copies that a row leaves when it moves between the pages of its table. Emptying the table
zeroes all those pages. So bulky text is spread over several tables, its *shelves*, and a scrub refills only those it must.
"""

import re
import sqlite3
from collections.abc import Iterable

from ida_tui.store import database

_MOST_FREE = 0.25  # of a file, before it is worth making smaller


def scrub(db: sqlite3.Connection, tables: Iterable[str]) -> bool:
    """False if another program's reading keeps some remnant in the log."""
    free, pages = (db.execute(f"PRAGMA {count}").fetchone()[0] for count in ("freelist_count", "page_count"))
    if free > _MOST_FREE * pages or not _refilled(db, tables):
        database.rewrite(db)
    return database.empty_the_log(db)


def _refilled(db: sqlite3.Connection, tables: Iterable[str]) -> bool:
    try:
        with database.transaction(db):
            for table in tables:
                _refill(db, table)
    except sqlite3.OperationalError as error:
        if database.error_code(error) != sqlite3.SQLITE_ERROR:
            raise
        return False  # a defensive build of SQLite lets no one write to the tables of FTS5
    return True


def _refill(db: sqlite3.Connection, table: str) -> None:
    """The copy, which is in memory, has the same indexes, so SQLite moves the rows without decoding them."""
    definitions = "SELECT sql FROM main.sqlite_master WHERE tbl_name = ? AND sql NOT NULL ORDER BY type DESC"
    for (sql,) in db.execute(definitions, (table,)).fetchall():
        db.execute(re.sub("^CREATE (TABLE|INDEX) ", r"\g<0>temp.", sql))
    db.execute(f"INSERT INTO temp.{table} SELECT * FROM main.{table}")
    db.execute(f"DELETE FROM main.{table}")
    db.execute(f"INSERT INTO main.{table} SELECT * FROM temp.{table}")
    db.execute(f"DROP TABLE temp.{table}")
