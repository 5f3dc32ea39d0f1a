"""The pieces of research. Each adds its steps to a notebook, and reports what they show."""

from typing import NamedTuple

from ida_tui.demo.events import INSIGHT
from ida_tui.demo.example.mistakes import SWAPPED_DIGITS, WRONG_ROW, WRONG_SHARE, swapped
from ida_tui.demo.example.notebook import Notebook
from ida_tui.demo.example.study import Row, Study, frame, table
from ida_tui.demo.example.topics import Dimension


class Finding(NamedTuple):
    title: str
    headline: str
    body: str


def comparison_query(study: Study, column: str, condition: str = "") -> str:
    value, cut = study.topic.column, study.day(28)
    return (
        f"SELECT {column},\n"
        f"       sumIf({value}, dt >= '{cut}') AS cur,\n"
        f"       sumIf({value}, dt < '{cut}') AS prev,\n"
        "       round(cur / prev - 1, 4) AS change\n"
        f"FROM {study.topic.table}\n"
        f"WHERE dt >= '{study.day(56)}'{condition}\n"
        f"GROUP BY {column} WITH TOTALS\n"
        "ORDER BY cur DESC"
    )


def _result(study: Study, columns: list[str], rows: list[Row]) -> str:
    cells = [(row.name, study.raw(row.current), study.raw(row.previous), row.change) for row in rows]
    saved = f"df_{columns[0]}_{study.seed % 10**6}"
    heading = study.say(f"共 {len(rows)} 行，已存为 `{saved}`：", f"{len(rows)} rows, kept as `{saved}`:")
    return f"{heading}\n\n{frame(columns, cells)}"


def find_data(book: Notebook) -> None:
    study, topic, say = book.study, book.study.topic, book.study.say
    section = book.section(say(f"查找{topic.tag}数据集", "Find the data"))
    columns = ", ".join(each.column for each in topic.dimensions)
    sources = {
        topic.dataset: f"{topic.table}: dt, item_id, {columns}, {topic.column}",
        say(f"{topic.metric}指标口径", f"How we define {topic.metric}"): say(
            "按业务发生日统计，剔除测试数据，次日 06:00 更新。", "By event date, without test accounts."
        ),
        say(f"{topic.tag}周会纪要 {study.day(9)}", f"Weekly notes {study.day(9)}"): say("、", "; ").join(
            topic.leads
        ),
    }
    book.search(section, say("知识库检索", "Search the knowledge base"), sources)
    book.think(
        section,
        say(
            f"「{topic.dataset}」里有 `{topic.column}`，可以直接汇总。用近 4 周对比前 4 周，避开周内波动。",
            f"`{topic.table}` has `{topic.column}`. I will compare the last four weeks with the four before.",
        ),
    )


def trend(book: Notebook) -> Finding:
    study, topic, say = book.study, book.study.topic, book.study.say
    weeks, total = study.weeks(), study.total
    section = book.section(say("看整体趋势", "Look at the trend"))
    query = (
        f"SELECT toStartOfInterval(dt, INTERVAL 7 DAY) AS week,\n       sum({topic.column}) AS cur,\n"
        "       lag(cur) OVER (ORDER BY week) AS prev,\n       round(cur / prev - 1, 4) AS change\n"
        f"FROM {topic.table}\nWHERE dt >= '{study.day(63)}'\nGROUP BY week\nORDER BY week\nLIMIT 8 OFFSET 1"
    )
    name = say(f"每周{topic.metric}", f"Weekly {topic.metric}")
    book.sql(section, name, query, _result(study, ["week", "cur", "prev", "change"], weeks))
    book.python(
        section,
        say("计算环比", "Compare the periods"),
        'before, after = weekly["cur"][:4].sum(), weekly["cur"][4:].sum()\n'
        'print(f"before={before} after={after} change={after / before - 1:.4f}")',
        f"before={study.raw(total.previous)} after={study.raw(total.current)} change={total.change:.4f}",
    )
    peak = max(weeks, key=lambda row: row.current)
    now, then, top = (study.amount(each) for each in (total.current, total.previous, peak.current))
    headline = say(
        f"近 4 周{topic.metric} **{now}**，环比{study.moved(total)}",
        f"Four-week {topic.metric} reached **{now}**, {study.moved(total)}",
    )
    prose = say(
        f"前 4 周为 {then}，近 4 周为 {now}。峰值出现在 {peak.name} 当周，达到 {top}。",
        f"It went from {then} to {now}. The peak was {top}, in the week of {peak.name}.",
    )
    header = [say("周", "Week of"), topic.metric.capitalize(), say("周环比", "Change")]
    figures = table(header, [(row.name, study.amount(row.current), f"{row.change:+z.1%}") for row in weeks])
    return Finding(say("整体趋势", "The trend"), headline, f"{prose}\n\n{figures}")


def breakdown(
    book: Notebook, dimension: Dimension, parent: int = 0, within: tuple[Dimension, Row] | None = None
) -> Finding:
    """Split the total, or the one row given in `within`, by a dimension."""
    study, metric, say, label = book.study, book.study.topic.metric, book.study.say, dimension.label
    whole, scope = (within[1], within[1].name) if within else (study.total, "")
    rows, driver = study.by(dimension, whole), study.driver(dimension, whole)
    contrary = min(rows, key=lambda row: row.delta * whole.delta)
    share = round(driver.delta / whole.delta, 4)
    title = say(f"{scope}按{label}拆分", f"By {label}")
    section = book.section(title, parent)
    book.sql(
        section,
        say(f"{scope}各{label}{metric}", f"{metric.capitalize()} by {label}"),
        comparison_query(study, dimension.column, f" AND {within[0].column} = '{scope}'" if within else ""),
        _result(
            study, [dimension.column, "cur", "prev", "change"], [*rows, whole._replace(name=study.total.name)]
        ),
    )
    insight = say(
        f"{driver.name}变动 {study.raw(driver.delta)}，贡献度 {share}；{contrary.name}与整体方向相反。",
        f"{driver.name} moved by {study.raw(driver.delta)}, a share of {share}. {contrary.name} bucked it.",
    )
    book.add(section, INSIGHT, say("贡献度分析", "Contribution"), insight)
    mistake, book.mistake = book.mistake, ""
    if mistake == WRONG_SHARE:  # of the rows that moved the same way, and not of the net change
        share = driver.delta / (whole.delta - contrary.delta)
    headline = say(
        f"{scope and scope + '内部，'}**{driver.name}**{study.moved(driver)}，贡献了 {share:.1%} 的变化",
        f"**{driver.name}** is {study.moved(driver)} and explains {share:.1%} of the change",
    )
    standing = say(
        "它也是体量最大的一项。" if driver == rows[0] else f"体量最大的仍是{rows[0].name}。",
        "It is also the largest." if driver == rows[0] else f"{rows[0].name} remains the largest.",
    )
    reached, gap = study.amount(driver.current), study.amount(driver.delta)
    if mistake == WRONG_ROW:
        reached = study.amount(rows[rows.index(driver) + 1].current)
    elif mistake == SWAPPED_DIGITS:
        reached = swapped(reached)
    prose = say(
        f"{driver.name}近 4 周为 {reached}，比前 4 周{'多' if driver.delta > 0 else '少'} {gap}，{standing}"
        f"{contrary.name}逆势{study.moved(contrary)}，值得单独留意。",
        f"{driver.name} moved by {gap}, to {reached}. {standing} {contrary.name} is {study.moved(contrary)}.",
    )
    header = [
        label.capitalize(),
        *say("近 4 周/前 4 周/环比", "Last 4 weeks/4 weeks before/Change").split("/"),
    ]
    cells = [
        (row.name, study.amount(row.current), study.amount(row.previous), f"{row.change:+z.1%}")
        for row in rows
    ]
    return Finding(title, headline, f"{prose}\n\n{table(header, cells)}")


def top_items(book: Notebook, count: int = 8) -> Finding:
    study, topic, say = book.study, book.study.topic, book.study.say
    items = []
    for place in range(count):
        value = int(study.total.current * 0.12 / (place + book.random.uniform(3, 3.9)))
        items.append(Row(f"{topic.item}-{book.serial()}", value, int(value * book.random.uniform(0.75, 1.2))))
    section = book.section(say("核对明细", "Check the detail"))
    query = comparison_query(study, "item_id").replace(" WITH TOTALS", "") + f"\nLIMIT {count}"
    result = _result(study, ["item_id", "cur", "prev", "change"], items)
    book.sql(section, say(f"{topic.metric} Top {count}", f"Top {count} items"), query, result)
    book.think(
        section, say("头部记录没有重复，也没有空值，可以直接引用。", "No duplicates or nulls at the top.")
    )
    first = f"`{items[0].name}`"
    headline = say(
        f"{first} 排名第一，为 **{study.amount(items[0].current)}**",
        f"{first} leads with **{study.amount(items[0].current)}**",
    )
    lines = [
        f"{place}. `{row.name}`{say('：', ': ')}{study.amount(row.current)} ({row.change:+z.1%})"
        for place, row in enumerate(items[:5], 1)
    ]
    return Finding(say("头部明细", "The largest items"), headline, "\n".join(lines))


def forecast(book: Notebook) -> Finding:
    study, say = book.study, book.study.say
    middle = int(study.total.current * (1 + study.total.change / 2))
    low, high = int(middle * 0.955), int(middle * 1.045)
    section = book.section(say("预测未来 4 周", "Forecast four weeks"))
    book.think(section, say("只有 8 个观测点，用阻尼趋势更稳妥。", "Eight points only, so I damp the trend."))
    source = (
        "from statsmodels.tsa.holtwinters import Holt\n\n"
        'model = Holt(weekly["cur"], damped_trend=True).fit()\n'
        "paths = model.simulate(4, repetitions=2000).sum()\n"
        "print(paths.quantile([0.1, 0.5, 0.9]))"
    )
    output = f"0.1    {study.raw(low)}\n0.5    {study.raw(middle)}\n0.9    {study.raw(high)}"
    book.python(section, say("阻尼趋势模型", "Damped trend model"), source, output)
    headline = say(
        f"未来 4 周预计为 **{study.amount(middle)}**",
        f"Four more weeks should bring **{study.amount(middle)}**",
    )
    body = say(
        f"八成的模拟结果落在 {study.amount(low)}到 {study.amount(high)}之间。模型没有考虑节假日。",
        f"Four in five simulations fall between {study.amount(low)} and {study.amount(high)}.",
    )
    return Finding(say("走势预测", "Outlook"), headline, f"{body}\n\n```python\n{source}\n```")


def stumble(book: Notebook) -> None:
    """A query that fails, and is put right."""
    study, topic, say = book.study, book.study.topic, book.study.say
    section = book.section(say("检查数据质量", "Check data quality"))
    query = f"SELECT count() AS n, countIf({topic.column} IS NULL) AS missing\nFROM {topic.table}\nWHERE "
    since = f" >= '{study.day(56)}'"
    error = "Code: 47. DB::Exception: Missing columns: 'stat_date' while processing query"
    book.sql(section, say("统计空值", "Count nulls"), f"{query}stat_date{since}", error)
    book.think(
        section, say("日期字段叫 `dt`，不是 `stat_date`，改正后重试。", "The date column is `dt`. Retrying.")
    )
    book.sql(
        section,
        say("统计空值（重试）", "Count nulls again"),
        f"{query}dt{since}",
        frame(["n", "missing"], [(book.serial(), 0)]),
    )
