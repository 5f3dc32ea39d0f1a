"""Why example tasks fail. The same cause comes with other ids, numbers, times and names each time."""

from typing import NamedTuple

from ida_tui.demo.events import INSIGHT, PYTHON, SEARCH, SQL, THINK
from ida_tui.demo.example.analyses import comparison_query, find_data
from ida_tui.demo.example.notebook import Notebook
from ida_tui.demo.tasks import ReasonPlace


class Cause(NamedTuple):
    step_type: str
    place: ReasonPlace
    wording: str | None


TRACEBACK = (
    "Traceback (most recent call last):\n  File \"<cell>\", line {small}, in <module>\nKeyError: '{column}'"
)
CAUSES = {
    "query_timeout": Cause(SQL, "status", "查询超时：扫描 {large} 行后仍未完成（query_id={uuid}）"),
    "no_permission": Cause(
        SQL, "message", "没有数据集「{dataset}」的查看权限，请联系管理员开通（申请单 {large}）"
    ),
    "unknown_column": Cause(
        SQL, "step", "Code: 47. DB::Exception: Unknown identifier '{column}' in '{table}'"
    ),
    "python_error": Cause(PYTHON, "step", TRACEBACK),
    "out_of_memory": Cause(PYTHON, "event", "Sandbox killed: used {medium} MB, over the limit of 2048 MB"),
    "model_busy": Cause(THINK, "status", "模型服务繁忙，请在 {time} 之后重试（request_id={uuid}）"),
    "search_down": Cause(SEARCH, "event", "知识库检索失败：索引「{table}」在 {medium} 毫秒内没有响应"),
    "unexplained": Cause(INSIGHT, "status", None),
}
REJECTION = "今日深度分析次数已达上限（{small} 次），请明天再试"


def fill(book: Notebook, wording: str) -> str:
    random, topic = book.random, book.study.topic
    return wording.format(
        small=random.randrange(2, 40),
        medium=random.randrange(2100, 9000),
        large=random.randrange(10**7, 10**9),
        uuid="-".join(f"{random.getrandbits(4 * digits):0{digits}x}" for digits in (8, 4, 4, 4, 12)),
        time=f"{random.randrange(9, 22):02}:{random.randrange(60):02}:{random.randrange(60):02}",
        column=_stale_column(book),
        dataset=topic.dataset,
        table=topic.table,
    )


def _stale_column(book: Notebook) -> str:
    return f"{book.study.topic.dimensions[0].column}_name"


def fail(book: Notebook, cause: Cause) -> str | None:
    """Write the steps up to the failing one, and give the reason."""
    study, say, dimension = book.study, book.study.say, book.study.topic.dimensions[0]
    reason = cause.wording and fill(book, cause.wording)
    output = reason if reason and cause.place == "step" else ""
    find_data(book)
    section = book.section(say(f"按{dimension.label}汇总", f"Total by {dimension.label}"))
    if cause.step_type == SQL:
        query = comparison_query(study, _stale_column(book) if output else dimension.column)
        book.sql(section, say(f"各{dimension.label}{study.topic.metric}", "Run the query"), query, output)
    elif cause.step_type == PYTHON:
        source = f'detail = load("{study.topic.table}")\nprint(detail.groupby("{_stale_column(book)}").sum())'
        book.python(section, say("汇总明细", "Aggregate the detail"), source, output)
    elif cause.step_type == SEARCH:
        book.search(section, say("检索历史报告", "Search earlier reports"), {})
    elif cause.step_type == THINK:
        book.think(section, say("先确认各分项的口径是否一致，然后", "First I will check that the parts"))
    else:
        book.add(section, cause.step_type, say("贡献度分析", "Contribution"), "")
    return reason
