"""The first thing that a visitor sees: a long piece of research, and a task that runs while they watch."""

from collections import deque
from dataclasses import replace
from functools import cache

from ida_tui.demo.events import MARKDOWN_REPORT, THINK, Json, artifact, chunk, step
from ida_tui.demo.example import analyses, research
from ida_tui.demo.example.analyses import Finding
from ida_tui.demo.example.mistakes import SWAPPED_DIGITS, WRONG_ROW
from ida_tui.demo.example.notebook import Note, Notebook
from ida_tui.demo.example.outcomes import input_settings
from ida_tui.demo.example.study import Study
from ida_tui.demo.example.topics import CATEGORY, CHANNEL, CUSTOMER, REGION
from ida_tui.demo.tasks import Content, Script, Task, settings

LONG_MS = 252_400
LIVE_MS = 72_000
HEAD_START_MS = 10_000
WRITING_MS = 24_000

PLAN = """要回答三个问题：

1. 增长有多大，是不是某一周的偶然波动；
2. 增长来自哪些区域、渠道和品类；
3. 下个月能不能延续。

先确认口径和数据质量，再逐层下钻，最后做预测。"""
INDUSTRY = {
    "线上零售月度观察": "以旧换新补贴带动家电需求，直播渠道的增速继续高于货架电商。",
    "区域消费趋势简报": "沿海城市的会员消费更稳定，下沉市场对价格更敏感。",
    "直播电商运营手册": "场次增加通常先抬高销售额，退款会滞后一到两周出现。",
}


def long_research(study: Study, id: int, created_ms: int) -> Task:
    @cache
    def write() -> Content:
        book = Notebook(study, id)
        report = _review(book)
        given = settings(
            files=["销售目标.xlsx"], datasets=[study.topic.dataset, "会员交易汇总"], web_search=True
        )
        content = Content(book.events(created_ms, LONG_MS), settings=given)
        content.conclude(report)
        return content

    question = "做一份完整的销售复盘：增长从哪里来，下个月能否延续？"
    return Task(id, question, "completed", created_ms, LONG_MS, write, outcome="report")


def _review(book: Notebook) -> str:
    book.mistake = ""  # the same two, below, whatever the task's id
    book.think(book.section("制定分析计划"), PLAN)
    analyses.find_data(book)
    trend = analyses.trend(book)
    region, *inside = research.drill(book, REGION, [CHANNEL, CATEGORY])
    analyses.stumble(book)
    structure = book.section("看增长的结构")
    book.mistake = WRONG_ROW
    channel = analyses.breakdown(book, CHANNEL, structure)
    category = analyses.breakdown(book, CATEGORY, structure)
    book.mistake = SWAPPED_DIGITS
    customer = analyses.breakdown(book, CUSTOMER, structure)
    items = analyses.top_items(book, 200)
    outside = book.section("对照行业情况")
    book.search(outside, "联网搜索", INDUSTRY)
    book.think(outside, "公开资料只能作为背景，口径与内部数据不同，不引用其中的数字。")
    outlook = analyses.forecast(book)
    research.check_figures(book)
    writing = book.section("撰写报告")
    chart = '{"图表": "折线图", "横轴": "week", "纵轴": "cur", "标题": "每周销售额"}'
    book.add(writing, "chart_render", "绘制趋势图", chart)
    book.think(writing, "结论先行，再按趋势、来源、结构和展望的顺序展开。")
    summary = [region, inside[0], category, outlook]
    chapters = {"增长从哪里来": [region, *inside], "增长的结构": [channel, category, customer, items]}
    return _review_report(book.study, trend, summary, chapters, outlook)


def _review_report(
    study: Study, trend: Finding, summary: list[Finding], chapters: dict[str, list[Finding]], outlook: Finding
) -> str:
    region = study.driver(REGION).name
    rows = study.by(REGION)
    laggard = min(rows, key=lambda row: row.change).name
    blocks = [
        "# 电商平台销售复盘",
        f"> {trend.headline}。[^口径] 增长集中在少数区域和渠道，下个月有望延续，但增速会放缓。",
        "## 核心结论",
        "\n".join(f"{place}. {each.headline}。" for place, each in enumerate(summary, 1)),
    ]
    for title, findings in chapters.items():
        blocks += [f"## {title}", *(f"### {each.title}\n\n{each.body}" for each in findings)]
    blocks += [
        f"## {trend.title}\n\n{trend.body}",
        "![每周销售额](https://bi.example.com/charts/weekly-gmv.png)",
        f"## {outlook.title}\n\n{outlook.body}",
        "## 行动建议",
        f"- **巩固{region}**\n  - 提前为头部单品备货，避免断货\n  - 跟踪退款，它通常*滞后*于销售[^退款]\n"
        f"- **排查{laggard}**\n  - 核对到货节奏与活动档期\n  - 两周后用同一口径复查",
        "- [x] 核对指标口径与空值\n- [x] 分项与合计对账\n- [ ] 扣除退款后重算净销售额",
        "---",
        f"## 附录：取数 SQL\n\n```sql\n{analyses.comparison_query(study, REGION.column)}\n```",
        f"[^口径]: {research.sources_note(study)}",
        "[^退款]: 参见[直播电商运营手册](https://wiki.example.com/live-commerce)。\n",
    ]
    return "\n\n".join(blocks)


def running_task(study: Study, id: int, now_ms: int, moving: bool) -> Task:
    created_ms = now_ms - HEAD_START_MS
    book = Notebook(study, id)
    report = research.write_report(book, research.investigate(book, research.DRILL))
    timeline = unfolding(book, report, created_ms, LIVE_MS - WRITING_MS, WRITING_MS)
    content = Content(
        [event for at, event in timeline if at <= HEAD_START_MS], settings=input_settings(study)
    )
    script: Script = deque(
        ((at - HEAD_START_MS) / 1000, event) for at, event in timeline if at > HEAD_START_MS
    )
    script.append(((LIVE_MS - HEAD_START_MS) / 1000, lambda task: task.finish(report=report)))
    question = research.question(study, research.DRILL)
    return Task(
        id,
        question,
        "working",
        created_ms,
        LIVE_MS,
        lambda: content,
        outcome="live",
        script=script if moving else None,
    )


def unfolding(
    book: Notebook, report: str, created_ms: int, working_ms: int, writing_ms: int
) -> list[tuple[int, Json]]:
    """The events of a task as it runs, each with its milliseconds from the start."""
    timeline = [
        moment
        for note, start, length in book.schedule(working_ms)
        for moment in _unfold(note, created_ms, start, length)
    ]
    if report:
        opening = artifact("report", "", name="分析报告", metadata={"type": MARKDOWN_REPORT}, last=False)
        timeline.append((working_ms, opening))
    for at, piece, last in _typed(report, working_ms, writing_ms):
        timeline.append((at, artifact("report", piece, append=True, last=last)))
    return timeline


def _unfold(note: Note, created_ms: int, start: int, length: int) -> list[tuple[int, Json]]:
    """A thought is typed out. A tool is announced, and later changed to hold its result."""
    if note.type == THINK:
        pieces = [
            (at, chunk(note.id, piece, last=last)) for at, piece, last in _typed(note.text, start, length)
        ]
        return [(start, replace(note, text="").event(0, 0)), *pieces]
    announced = step(note.id, note.parent, note.type, note.name, last=False)
    return [(start, announced), (start + length, note.event(created_ms + start, length, "step_changed"))]


def _typed(text: str, start: int, length: int, size: int = 6) -> list[tuple[int, str, bool]]:
    return [
        (start + length * place // len(text), text[place : place + size], place + size >= len(text))
        for place in range(0, len(text), size)
    ]
