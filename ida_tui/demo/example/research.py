"""The turns of a conversation: each one's question, research and report."""

from ida_tui.demo.events import THINK
from ida_tui.demo.example import analyses
from ida_tui.demo.example.analyses import Finding
from ida_tui.demo.example.notebook import Notebook
from ida_tui.demo.example.study import Study
from ida_tui.demo.example.topics import Dimension

OVERVIEW, SPLIT, DRILL, DETAIL, FORECAST = ANGLES = range(5)


def question(study: Study, angle: int) -> str:
    metric, (first, second, third, *_) = study.topic.metric, study.topic.dimensions
    if angle == DRILL:
        driver = study.driver(first).name
        return study.say(
            f"{driver}为什么变化这么大？按{third.label}下钻看看", f"Why did {driver} move so much?"
        )
    wordings = {
        OVERVIEW: study.say(
            f"分析一下最近 4 周的{metric}|最近{metric}的走势怎么样？各{first.label}有什么差异|"
            f"帮我看下{metric}环比变化，重点看{first.label}|{metric}这个月有没有异常？给我一份简报",
            f"How has {metric} moved over the last four weeks?|Summarise recent {metric} by {first.label}",
        ),
        SPLIT: study.say(
            f"按{second.label}拆一下|换成{second.label}维度再看看|哪个{second.label}的影响最大？",
            f"Now split it by {second.label}|Which {second.label} matters most?",
        ),
        DETAIL: study.say(f"列出{metric}最高的几条明细|把头部明细拉出来核对一下", "List the largest items"),
        FORECAST: study.say(
            f"照这个趋势，下个月{metric}会是多少？|预测一下未来 4 周", "What should we expect next month?"
        ),
    }[angle].split("|")
    asked = wordings[study.seed % len(wordings)]
    if angle == OVERVIEW and study.occasion:
        return study.say(f"我在做「{study.occasion}」。{asked}", f"For “{study.occasion}”: {asked}")
    return asked


def investigate(book: Notebook, angle: int, *, planned: bool = False) -> list[Finding]:
    study = book.study
    first, second, third, *_ = study.topic.dimensions
    if not planned:
        _plan(book, angle)
    analyses.find_data(book)
    if book.random.random() < 0.1:
        analyses.stumble(book)
    if angle == OVERVIEW:
        findings = [analyses.trend(book), analyses.breakdown(book, first)]
    elif angle == SPLIT:
        findings = [analyses.breakdown(book, second)]
    elif angle == DRILL:
        findings = drill(book, first, [third])
    elif angle == DETAIL:
        findings = [analyses.top_items(book, book.random.choice((8, 10, 60)))]
    else:
        findings = [analyses.trend(book), analyses.forecast(book)]
    if angle != DETAIL and book.random.random() < 0.5:
        analyses.top_items(book)
    if book.random.random() < 0.15:
        check_figures(book)
    points = "\n".join(f"- {each.headline}" for each in findings)
    closing = study.say("数据已经足够回答问题，可以开始写报告。要点：", "That is enough. The main points:")
    book.think(book.section(study.say("整理结论", "Sum up")), f"{closing}\n\n{points}")
    return findings


def _plan(book: Notebook, angle: int) -> None:
    study, topic = book.study, book.study.topic
    labels = study.say("、", ", ").join(each.label for each in topic.dimensions)
    text = study.say(
        f"用户想知道：{question(study, angle)}\n\n1. 先确认{topic.metric}的口径和可用的数据集；\n"
        f"2. 取 {study.day(56)} 以来的数据，可用的维度有{labels}；\n3. 核对分项与合计，再给出结论和建议。",
        f"The user asks: {question(study, angle)}\n\n1. Confirm how {topic.metric} is defined.\n"
        f"2. Query from {study.day(56)}; I can split by {labels}.\n3. Reconcile the parts, then conclude.",
    )
    book.think(0, text, study.say("理解问题", "Understand the question"))


def drill(book: Notebook, dimension: Dimension, further: list[Dimension]) -> list[Finding]:
    """Find the member that drives the change, then split that member in other ways."""
    study = book.study
    found, driver = analyses.breakdown(book, dimension), study.driver(dimension)
    section = book.section(study.say(f"下钻{driver.name}", f"Drill into {driver.name}"))
    book.think(
        section, study.say(f"变化集中在{driver.name}，继续往下拆。", "The change is concentrated here.")
    )
    return [found, *(analyses.breakdown(book, each, section, (dimension, driver)) for each in further)]


def check_figures(book: Notebook) -> None:
    """A step that the service would not display."""
    say = book.study.say
    text = say("各分项之和与合计一致，单位已统一。", "The parts add up to the total.")
    book.add(0, THINK, say("校验数字", "Check the figures"), text, display=False)


def sources_note(study: Study) -> str:
    topic = study.topic
    link = f"[{topic.dataset}](https://bi.example.com/datasets/{topic.table})"
    period = f"{study.day(28)} ~ {study.day(1)}"
    return study.say(f"数据来自{link}，统计区间 {period}。", f"From {link}, {period}.")


def write_report(book: Notebook, findings: list[Finding]) -> str:
    study, topic, say = book.study, book.study.topic, book.study.say
    lead, other = book.random.sample(topic.leads, 2)
    advice = say(
        f"1. 与业务方确认{lead}是否与这次变化同期发生。\n2. 把{other}纳入下周的跟踪项。",
        f"1. Check whether {lead} lines up with this change.\n2. Track {other} next week.",
    )
    method = say(
        f"{topic.metric}取自 `{topic.table}.{topic.column}`，按业务发生日汇总，已剔除测试数据。"
        f"“近 4 周”从 {study.day(28)} 算起，“前 4 周”从 {study.day(56)} 算起，两段各含四个周末。"
        "表中数字经过四舍五入，分项之和可能与合计略有出入。",
        f"Figures come from `{topic.table}.{topic.column}`, by event date and without test accounts. The two "
        f"periods start on {study.day(56)} and {study.day(28)}. Rounded parts may not add up to the total.",
    )
    caveat = say("以上是数据上的相关性，原因还需要业务验证。", "These are correlations, not proven causes.")
    blocks = [
        say(
            f"# {topic.metric}分析：{findings[-1].title}",
            f"# {topic.metric.capitalize()}: {findings[-1].title.lower()}",
        ),
        "\n".join(f"- {each.headline}{say('。', '.')}" for each in findings) + "[^1]",
        *(f"## {each.title}\n\n{each.body}" for each in findings),
        f"## {say('建议', 'Next steps')}\n\n{advice}",
        f"## {say('口径说明', 'Method')}\n\n{method}",
        f"> {caveat}",
        f"[^1]: {sources_note(study)}\n",
    ]
    return "\n\n".join(blocks)
