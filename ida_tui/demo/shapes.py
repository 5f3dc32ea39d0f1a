"""Extreme inputs for benchmarks. Give a text to `task(report=...)` and events to `task(events=...)`."""

from collections.abc import Callable
from random import Random

from ida_tui.demo.events import SQL, Json, chunk, step
from ida_tui.demo.example import analyses, research
from ida_tui.demo.example.notebook import Notebook
from ida_tui.demo.example.outcomes import example_task
from ida_tui.demo.example.study import Study, table
from ida_tui.demo.example.topics import CHANNEL, REGION, SALES, TOPICS
from ida_tui.demo.history import Session, session
from ida_tui.demo.tasks import RECENTLY_MS

ASKED_MS = 1_780_000_000_000
CHINESE_TOPICS = [topic for topic in TOPICS if not topic.english]


def _study(number: int) -> Study:
    return Study(CHINESE_TOPICS[number % len(CHINESE_TOPICS)], number, ASKED_MS)


def _repeat(piece: Callable[[int], str], size: int) -> str:
    """Numbered pieces, up to the first that reaches `size` bytes."""
    pieces: list[str] = []
    while size > 0:
        pieces.append(piece(len(pieces) + 1))
        size -= len(pieces[-1].encode())
    return "".join(pieces)


def _sentence(number: int) -> str:
    study = _study(number)
    lead = study.topic.leads[number % len(study.topic.leads)]
    amount = study.amount(study.total.current)
    return (
        f"第 {number} 期{study.topic.metric}为 {amount}，环比{study.moved(study.total)}，可能与{lead}有关。"
    )


def _query(number: int) -> str:
    study = _study(number)
    return f"-- 查询 {number}\n{analyses.comparison_query(study, study.topic.dimensions[0].column)};\n"


def markdown_report(size: int) -> str:
    """Chinese prose, lists, tables and SQL: `size` bytes, rounded up to a whole section."""

    def section(number: int) -> str:
        study = _study(number)
        found = analyses.breakdown(Notebook(study, number), study.topic.dimensions[0])
        prose = "".join(_sentence(number * 10 + each) for each in range(4))
        points = "\n".join(f"- {each}" for each in (found.headline, *study.topic.leads[:2]))
        heading = f"## {number}. {study.topic.metric}{found.title}"
        return f"{heading}\n\n{prose}\n\n{points}\n\n{found.body}\n\n```sql\n{_query(number)}```\n\n"

    return _repeat(section, size)


def long_paragraph(size: int = 1_000_000) -> str:
    return _repeat(_sentence, size)


def long_table(rows: int = 20_000) -> str:
    random = Random(0)
    cells = (
        (
            f"SKU-{number:06}",
            random.choice(REGION.members),
            random.choice(CHANNEL.members),
            f"{random.uniform(1e3, 1e7):,.2f}",
            f"{random.uniform(-0.3, 0.3):+.1%}",
        )
        for number in range(1, rows + 1)
    )
    return table(["商品", "区域", "渠道", "销售额", "环比"], cells) + "\n"


def long_code_block(size: int = 1_000_000) -> str:
    return f"```sql\n{_repeat(_query, size)}```\n"


def wide_trace(steps: int) -> list[Json]:
    """Sections of ten steps: a heading, then thoughts and timed queries by turns."""

    def one(id: int) -> Json:
        heading = id - (id - 1) % 10
        if id == heading:
            return step(id, 0, name=f"分析 {id}")
        if id % 2:
            return step(id, heading, name=f"思考 {id}", text=_sentence(id))
        text = f"```sql\n{_query(id)}```"
        return step(
            -id, heading, SQL, f"查询 {id}", text, start_ms=ASKED_MS + id * 500, duration_ms=100 + id % 800
        )

    return [one(id) for id in range(1, steps + 1)]


def deep_chain(depth: int = 5000) -> list[Json]:
    return [step(id, id - 1, name=f"第 {id} 层", text=f"继续下钻 {id}") for id in range(1, depth + 1)]


def many_appends(appends: int = 100_000) -> list[Json]:
    """One step, then this many chunks of its text."""
    chunks = (chunk(1, f"片段{number}，", last=number == appends) for number in range(1, appends + 1))
    return [step(1, last=False), *chunks]


def long_session(tasks: int = 2000, id: int = 1) -> Session:
    """A session with a turn every minute, whose task ids count up from `id * 100_000 + 1`."""
    study = Study(SALES, id, RECENTLY_MS - tasks * 60_000)
    turns = [
        example_task(
            study,
            id * 100_000 + turn + 1,
            turn % len(research.ANGLES),
            study.asked_ms + turn * 60_000,
            40_000,
            "report",
        )
        for turn in range(tasks)
    ]
    return session(id, "销售日报", turns)
