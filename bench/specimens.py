"""Large and awkward tasks, with words planted in them that tell when a view has been drawn."""

from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from bench.environments import digest
from ida_tui.demo import History, Session, artifact, fallback_report, session, shapes, step, task

REVISION = digest([Path(__file__)])
FIRST, LAST, NEEDLE, FOUND, PARKED = "FIRSTWORD", "LASTWORD", "zqneedle", "zqneedleFOUND", "PARKEDHERE"
LONG_SESSION, PRACTICE_TASKS, LIVE_TASK, LIVE_STEPS = 90, 50, 1, 200
_HOUR_MS = 3_600_000


def _planted(text: str, separator: str, seed: int, plant: str, head: int = 0, tail: int = 1) -> str:
    """Shuffles the pieces between the head and the tail, and plants a word at each end and far down."""
    pieces = text.split(separator)
    body = pieces[head:-tail]
    Random(seed).shuffle(body)
    body.insert(len(body) * 9 // 10, plant.format(FOUND))
    return separator.join([*pieces[:head], plant.format(FIRST), *body, plant.format(LAST), *pieces[-tail:]])


def report(size: int, seed: int) -> str:
    return _planted(f"\n{shapes.markdown_report(size)}\n## 完", "\n## ", seed, "小结\n\n{}\n", head=1)


def _report(size: int, seed: int) -> dict[str, Any]:
    return {"report": report(size, seed)}


def _paragraph(size: int, seed: int) -> dict[str, Any]:
    return {"report": _planted(shapes.long_paragraph(size), "。", seed, " {} ")}


def _table(rows: int, seed: int) -> dict[str, Any]:
    return {"report": _planted(shapes.long_table(rows), "\n", seed, "| {} | 华东 | 门店 | 1.00 | +1.0% |", 2)}


def _code(size: int, seed: int) -> dict[str, Any]:
    queries = shapes.long_code_block(size).removeprefix("```sql\n").removesuffix("```\n")
    return {"report": "```sql\n" + _planted(queries, ";\n", seed, "SELECT {}") + "```\n"}


def steps(count: int, seed: int) -> list[Any]:
    events = shapes.wide_trace(count)
    sections = [events[start : start + 10] for start in range(200, count, 10)]
    Random(seed).shuffle(sections)
    sections.insert(len(sections) * 9 // 10, [step(count + 1, text=FOUND)])
    middle = [event for section in sections for event in section]
    return [step(count + 2, name=FIRST), *events[:200], *middle, step(count + 3, name=LAST)]


def _steps(count: int, seed: int) -> dict[str, Any]:
    return {"events": steps(count, seed)}


def _appends(count: int, seed: int) -> dict[str, Any]:
    """To the answer, where End has somewhere to go."""
    text = _planted("".join(f"片段{n}，\0" for n in range(count)), "\0", seed, " {} ")
    opening, *pieces = text.split("\0")
    chunks = (artifact("final-fallback-1", each, append=True, last=not each) for each in pieces)
    return {"events": [fallback_report(opening), *chunks]}


class Specimen(NamedTuple):
    """The first task of a session of its own, whose latest task is a small one to start from."""

    session: int
    words: str
    make: Callable[[int, int], dict[str, Any]]
    size: int

    @property
    def place(self) -> str:
        return f"{self.session}/{self.session * 10}"


REPORT_10KB = Specimen(1, "10 KB report", _report, 10_000)
REPORT_100KB = Specimen(2, "100 KB report", _report, 100_000)
REPORT_1MB = Specimen(3, "1 MB report", _report, 1_000_000)
STEPS_1000 = Specimen(4, "1,000 steps", _steps, 1000)
STEPS_10000 = Specimen(5, "10,000 steps", _steps, 10_000)
_SHAPES = [
    ("one paragraph of {:,} bytes", _paragraph, 1_000_000),
    ("one table of {:,} rows", _table, 20_000),
    ("one code block of {:,} bytes", _code, 1_000_000),
    ("{:,} appends to one artifact", _appends, 100_000),
]


def odd_shapes(quick: bool) -> list[Specimen]:
    shrink = 10 if quick else 1
    return [
        Specimen(number, words.format(size // shrink), make, size // shrink)
        for number, (words, make, size) in enumerate(_SHAPES, start=10)
    ]


def long_session_tasks(quick: bool) -> int:
    return 200 if quick else 2000


def history(quick: bool, seed: int, now_ms: int) -> History:
    def parked(id: int) -> Any:
        return task(id, report=PARKED, created_ms=now_ms - _HOUR_MS)

    chosen = [REPORT_10KB, REPORT_100KB, STEPS_1000, *odd_shapes(quick)]
    sessions = [
        _long_session(long_session_tasks(quick), now_ms),
        session(LONG_SESSION + 1, tasks=[parked(1)]),
    ]
    for each in chosen if quick else [*chosen, REPORT_1MB, STEPS_10000]:
        big = task(each.session * 10, created_ms=now_ms - 2 * _HOUR_MS, **each.make(each.size, seed))
        sessions.append(session(each.session, each.words, [big, parked(big.id + 1)]))
    return History(sessions)


def _long_session(count: int, now_ms: int) -> Session:
    turns = shapes.long_session(count, LONG_SESSION).tasks
    for turn, each in enumerate(turns):
        each.created_ms = now_ms - _HOUR_MS - (count - turn) * 60_000
    for turn, word in ((0, FIRST), (count // 2, FOUND), (-1, LAST)):
        turns[turn].question = f"{word} {turns[turn].question}"
    return session(LONG_SESSION, "销售日报", turns)


def numbered_steps(count: int) -> list[Any]:
    return [step(n, name=f"S{n:04}", text=f"第 {n} 步：核对口径。") for n in range(1, count + 1)]


def practice_session(id: int, now_ms: int) -> Session:
    """Its tasks, steps and report lines are numbered, so that each cursor key has a text to wait for."""
    lines = "".join(f"- L{n:04} 华东销售额环比上升 **{n}%**\n" for n in range(1, 200))
    text, events = f"{lines}\n{shapes.markdown_report(5000)}", numbered_steps(60)
    turns = [
        task(n + 10, f"T{n:04} 销售额是多少？", report=text, events=events, created_ms=now_ms - _HOUR_MS + n)
        for n in range(1, PRACTICE_TASKS + 1)
    ]
    return session(id, "按键练习", turns)


def live_history(_seed: int, _now_ms: int) -> History:
    events = [*numbered_steps(LIVE_STEPS), step(LIVE_STEPS + 1, name=LAST, last=False)]
    return History([session(LIVE_TASK, tasks=[task(LIVE_TASK, state="working", events=events)])])
