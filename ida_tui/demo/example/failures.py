"""Why example tasks fail. A cause comes in several wordings and wrappers, with other names and numbers."""

import json
from typing import NamedTuple

from ida_tui.demo.events import INSIGHT, PYTHON, SEARCH, SQL, THINK
from ida_tui.demo.example.analyses import comparison_query, find_data
from ida_tui.demo.example.notebook import Notebook
from ida_tui.demo.example.study import frame
from ida_tui.demo.tasks import ReasonPlace


class Cause(NamedTuple):
    step_type: str
    place: ReasonPlace
    wordings: tuple[str, ...]


_FRAMES = (
    'Traceback (most recent call last):\n  File "<cell>", line {small}, in <module>\n'
    '  File "/opt/sandbox/pandas/core/frame.py", line {medium}, in groupby\n    return DataFrameGroupBy(\n'
)
_UNKNOWN_COLUMN = (
    "Code: 47. DB::Exception: Unknown expression identifier `{column}`. In scope {query}. (UNKNOWN_IDENTIFIER)",
    "Code: 47. DB::Exception: Unknown expression or function identifier `{column}`. "
    "Maybe you meant: ['{good_column}']. In scope {query}. (UNKNOWN_IDENTIFIER)",
    "SQL执行失败：Code: 47, e.displayText() = DB::Exception: Missing columns: '{column}' "
    "while processing query: '{query}' (version 21.8.{small}.1)",
)
# fmt: off
CAUSES = {
    "query_timeout": Cause(SQL, "status", (
        "查询超时：扫描 {large} 行后仍未完成（query_id={uuid}）",
        "查询超时：扫描{large}行后仍未完成，请缩小时间范围",
    )),
    "no_permission": Cause(SQL, "message", (
        "没有数据集「{dataset}」的查看权限，请联系管理员开通（申请单 {large}）",
        "没有数据集{dataset}的查看权限",
    )),
    "unknown_column": Cause(SQL, "step", _UNKNOWN_COLUMN),
    "python_error": Cause(PYTHON, "step", (
        _FRAMES + "KeyError: '{column}'",
        "执行失败：" + _FRAMES + "KeyError: '{column}'",
    )),
    "out_of_memory": Cause(PYTHON, "event", ("Sandbox killed: used {medium} MB, over the limit of 2048 MB",)),
    "model_busy": Cause(THINK, "status", ("模型服务繁忙，请在 {time} 之后重试（request_id={uuid}）", "模型服务繁忙")),
    "search_down": Cause(SEARCH, "event", ("知识库检索失败：索引「{table}」在 {medium} 毫秒内没有响应",)),
    "unexplained": Cause(INSIGHT, "status", ()),
    "dataset_syncing": Cause(SQL, "status", ("数据集{dataset}正在同步，请稍后再试", "数据集{dataset}正在同步")),
    "too_many_connections": Cause(SQL, "event", (
        "(pymysql.err.OperationalError) (1040, 'Too many connections')\n[SQL: {query}]",
        "ERROR 1040 (08004): Too many connections",
    )),
    "not_a_number": Cause(PYTHON, "status", (_FRAMES + "ValueError: could not convert string to float: '{member}'",)),
}
# What an agent's change brings: a new cause, and a new bad column within an old one.
REGRESSIONS = {
    "undefined_metric": Cause(SQL, "status", ("指标{metric}的口径未定义，请检查智能体的语义配置",)),
    "renamed_column": Cause(SQL, "step", tuple(each.replace("{column}", "{renamed}") for each in _UNKNOWN_COLUMN)),
}
# fmt: on
SAME_CAUSE_AS = {"renamed_column": "unknown_column"}
RENAMED_COLUMN = "user_tier"
REJECTION = "今日深度分析次数已达上限（{small} 次），请明天再试"
# Errors that a second try gets past.
_SETBACKS = (
    *_UNKNOWN_COLUMN,
    "Code: 241. DB::Exception: Query memory limit exceeded: would use {medium} MiB, maximum: 2.00 GiB: "
    "While executing AggregatingTransform. (MEMORY_LIMIT_EXCEEDED)",
    "Code: 159. DB::Exception: Timeout exceeded: elapsed 6{medium} ms, maximum: 60000 ms. (TIMEOUT_EXCEEDED)",
)


def fill(book: Notebook, wording: str) -> str:
    random, topic = book.random, book.study.topic
    return wording.format(
        small=random.randrange(2, 40),
        medium=random.randrange(2100, 9000),
        large=random.randrange(10**7, 10**9),
        uuid="-".join(f"{random.getrandbits(4 * digits):0{digits}x}" for digits in (8, 4, 4, 4, 12)),
        time=f"{random.randrange(9, 22):02}:{random.randrange(60):02}:{random.randrange(60):02}",
        column=_column(book, "{column}"),
        renamed=RENAMED_COLUMN,
        good_column=topic.dimensions[0].column,
        query=" ".join(comparison_query(book.study, _column(book, wording)).split()),
        member=random.choice(topic.dimensions[0].members),
        metric=topic.metric,
        dataset=topic.dataset,
        table=topic.table,
    )


def _column(book: Notebook, wording: str) -> str:
    """The column that the failing code used."""
    if "{renamed}" in wording:
        return RENAMED_COLUMN
    return book.study.topic.dimensions[0].column + ("_name" if "{column}" in wording else "")


def _wrapped(book: Notebook, reason: str) -> str:
    envelope = {"success": False, "error": {"message": reason}, "log_id": f"{book.random.getrandbits(64):x}"}
    return book.random.choice(
        (reason, reason, f"工具调用失败：{reason}", json.dumps(envelope, ensure_ascii=False))
    )


def fail(book: Notebook, cause: Cause) -> str | None:
    """Write the steps up to the failing one, and give the reason."""
    study, say, dimension = book.study, book.study.say, book.study.topic.dimensions[0]
    wording = book.random.choice(cause.wordings or ("",))
    reason, column = fill(book, wording), _column(book, wording)
    output = reason if cause.place == "step" else ""
    find_data(book)
    section = book.section(say(f"按{dimension.label}汇总", f"Total by {dimension.label}"))
    if cause.step_type == SQL:
        name = say(f"各{dimension.label}{study.topic.metric}", "Run the query")
        book.sql(section, name, comparison_query(study, column), output)
    elif cause.step_type == PYTHON:
        source = f'detail = load("{study.topic.table}")\nprint(detail.groupby("{column}").sum())'
        book.python(section, say("汇总明细", "Aggregate the detail"), source, output)
    elif cause.step_type == SEARCH:
        book.search(section, say("检索历史报告", "Search earlier reports"), {})
    elif cause.step_type == THINK:
        book.think(section, say("先确认各分项的口径是否一致，然后", "First I will check that the parts"))
    else:
        book.add(section, cause.step_type, say("贡献度分析", "Contribution"), "")
    if not reason:
        return None
    return _wrapped(book, reason) if cause.place in ("status", "event") else reason


def recover(book: Notebook) -> None:
    """A query that fails, and a smaller one that works."""
    study, say, dimension = book.study, book.study.say, book.study.topic.dimensions[0]
    wording = book.random.choice(_SETBACKS)
    section = book.section(say(f"试查{dimension.label}", f"Try by {dimension.label}"))
    query = comparison_query(study, _column(book, wording))
    book.sql(section, say("试查", "Try the query"), query, fill(book, wording))
    book.think(
        section,
        say("查询没有成功，先确认这个维度有哪些取值。", "That did not work. I will list the values first."),
    )
    values = f"SELECT DISTINCT {dimension.column}\nFROM {study.topic.table}\nWHERE dt = '{study.day(1)}'"
    found = frame([dimension.column], [(member,) for member in dimension.members])
    book.sql(section, say("列出取值", "List the values"), values, found)


def give_up(book: Notebook) -> str:
    """Steps that find nothing, and the apology that stands for the answer."""
    study, topic, say = book.study, book.study.topic, book.study.say
    find_data(book)
    column = topic.dimensions[0].column
    query = comparison_query(study, column, " AND is_settled = 1")
    section = book.section(say("取数", "Fetch the data"))
    book.sql(
        section,
        say(f"查询{topic.metric}", "Run the query"),
        query,
        frame([column, "cur", "prev", "change"], []),
    )
    apologies = say(
        f"抱歉，没有查到符合条件的{topic.metric}数据。请确认时间范围，或换一种问法。|很抱歉，我暂时无法完成这项分析。",
        f"Sorry, I couldn't find any {topic.metric} data for that period.",
    )
    return book.random.choice(apologies.split("|"))
