import random
import sqlite3
from contextlib import closing

import pytest

from ida_tui.store import database, scrubbing


@pytest.fixture
def littered(tmp_path):
    """A file from which a tenth of the rows were securely deleted, and the words in it that should be gone."""
    path, luck = tmp_path / "file.sqlite", random.Random(0)
    with closing(database.connect(path)) as db:
        db.executescript(
            "CREATE TABLE said (key INTEGER PRIMARY KEY, text); CREATE INDEX by_text ON said (text)"
        )
        keys = luck.sample(range(5000), 5000)
        with database.transaction(db):
            db.executemany(
                "INSERT INTO said VALUES (?, ?)", [(n, f"<{n}>" + "." * luck.randrange(300)) for n in keys]
            )
            db.executemany("DELETE FROM said WHERE key = ?", zip(keys[:500]))
        database.empty_the_log(db)

        def remnants():
            content = b"".join(file.read_bytes() for file in (path, path.with_name(f"{path.name}-wal")))
            return [n for n in keys[:500] if f"<{n}>".encode() in content]

        yield db, remnants


@pytest.mark.parametrize("defensive", [False, True])
def test_a_scrub_takes_what_secure_deletion_leaves(littered, monkeypatch, defensive):
    db, remnants = littered
    rows = db.execute("SELECT * FROM said").fetchall()
    assert remnants()
    if defensive:
        monkeypatch.setattr(scrubbing, "_refill", lambda db, _table: db.execute("DELETE FROM sqlite_master"))
    assert scrubbing.scrub(db, ["said"])
    assert (remnants(), db.execute("SELECT * FROM said").fetchall()) == ([], rows)
    assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_a_file_that_is_mostly_empty_is_made_smaller(littered):
    db, _remnants = littered
    db.execute("DELETE FROM said WHERE key > 10")
    assert scrubbing.scrub(db, ["said"])
    assert db.execute("PRAGMA page_count").fetchone()[0] < 10


def test_another_programs_reading_is_reported(littered, tmp_path):
    db, _remnants = littered
    db.execute("PRAGMA busy_timeout = 0")
    with closing(sqlite3.connect(tmp_path / "file.sqlite", isolation_level=None)) as other:
        other.execute("BEGIN")
        other.execute("SELECT count(*) FROM said").fetchall()
        assert not scrubbing.scrub(db, ["said"])
