"""`query.py index|scan FILE WORD` prints the seconds that one search takes on a new connection, and its hits."""

import sqlite3
import sys
import time

import msgspec  # noqa: F401  (the product loads it on first use, which is not the query's time)

from ida_tui.history.search import PAGE
from ida_tui.model.queries.query import Query
from ida_tui.model.text.patterns import compile_patterns
from ida_tui.model.triage.groups import DEFAULT_STALL_MS
from ida_tui.store.index import task_queries

if __name__ == "__main__":
    way, path, word = sys.argv[1:]
    db = sqlite3.connect(path)
    compile_patterns()  # as the browser does once it is idle
    began = time.perf_counter()
    if way == "index":
        query = Query.parse(word)
        hits = task_queries.hits(
            db, query, task_queries.search(db, query, DEFAULT_STALL_MS, PAGE, None)[:PAGE]
        )
    else:
        hits = db.execute("SELECT key FROM texts WHERE instr(folded, ?)", (word,)).fetchall()
    print(time.perf_counter() - began, len(hits))
