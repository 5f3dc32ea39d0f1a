"""How an example task ends, and what it holds when it ends that way."""

from functools import lru_cache

from ida_tui.demo.events import Json, fallback_report, file_answer, html_report, message
from ida_tui.demo.example import analyses, failures, research
from ida_tui.demo.example.notebook import Notebook
from ida_tui.demo.example.study import Study
from ida_tui.demo.tasks import Content, Task, settings

# Each outcome's state, and how common it is.
OUTCOMES = {
    "report": ("completed", 141),
    "recovered": ("completed", 11),
    "apology": ("completed", 4),
    "disputed": ("completed", 4),
    "failed": ("failed", 17),
    "canceled": ("canceled", 5),
    "answerless": ("completed", 3),
    "stalled": ("working", 2),
    "input_required": ("input_required", 2),
    "rejected": ("rejected", 1),
    "several_reports": ("completed", 2),
    "session_info": ("completed", 2),
    "fallback": ("completed", 2),
    "html": ("completed", 2),
    "file": ("completed", 2),
}


def example_task(
    study: Study,
    id: int,
    angle: int,
    created_ms: int,
    duration_ms: int,
    outcome: str,
    cause: str | None = None,
    complains: bool = False,
) -> Task:
    """A task whose content is written when it is first read."""
    return Task(
        id,
        (_complaint(study) if complains else "") + research.question(study, angle),
        OUTCOMES[outcome][0],
        created_ms,
        None if outcome in ("stalled", "input_required") else duration_ms,
        lambda: _write(study, id, angle, created_ms, duration_ms, outcome, cause),
        cause="daily_limit" if outcome == "rejected" else failures.SAME_CAUSE_AS.get(cause or "", cause),
        outcome=outcome,
    )


def _complaint(study: Study) -> str:
    wordings = study.say(
        "不对，测试数据没有剔除。|刚才的数字和看板对不上。|你把时间范围搞错了。",
        "That's wrong: it includes test accounts. ",
    ).split("|")
    return wordings[study.seed % len(wordings)]


def input_settings(study: Study) -> Json:
    files = [study.say(f"{study.topic.tag}目标.xlsx", "targets.xlsx")] if study.seed % 4 == 0 else []
    return settings(files=files, datasets=[study.topic.dataset], web_search=study.seed % 3 == 0)


@lru_cache(maxsize=256)
def _write(
    study: Study, id: int, angle: int, created_ms: int, duration_ms: int, outcome: str, cause: str | None
) -> Content:
    book, content = Notebook(study, id), Content(settings=input_settings(study))
    if outcome == "rejected":
        content.reason = failures.fill(book, failures.REJECTION)
        return content
    if cause:
        fault = (failures.CAUSES | failures.REGRESSIONS)[cause]
        content.reason, content.reason_in = failures.fail(book, fault), fault.place
        if content.reason and content.reason_in == "message":
            content.events.append(message(content.reason, kind=None))
    elif outcome == "input_required":
        analyses.find_data(book)
        asking = study.say(
            "有两个同名的数据集，请问用正式版还是试算版？", "Two datasets have this name. Which one?"
        )
        content.events.append(message(asking, kind=None))
    elif outcome == "apology":
        content.conclude(failures.give_up(book))
    else:
        if outcome == "recovered":
            failures.recover(book)
        report = research.write_report(book, research.investigate(book, angle))
        if outcome in ("canceled", "stalled"):
            del book.notes[6:]
        _answer(book, content, outcome, report)
    content.events[:0] = book.events(created_ms, duration_ms)
    return content


def _answer(book: Notebook, content: Content, outcome: str, report: str) -> None:
    study = book.study
    if outcome in ("report", "recovered", "disputed", "several_reports"):
        content.conclude(report)
    if outcome == "several_reports":
        query = analyses.comparison_query(study, study.topic.dimensions[0].column)
        content.events.append(
            message(f"# {study.say('附录：取数口径', 'Appendix')}\n\n```sql\n{query}\n```\n")
        )
    elif outcome == "session_info":
        content.final_answer = [report]
    elif outcome == "fallback":
        content.events.append(fallback_report(report))
    elif outcome == "html":
        content.events.append(html_report(f"report-{book.serial()}"))
    elif outcome == "file":
        name = study.say(f"{study.topic.metric}分析.pdf", "analysis.pdf")
        content.events.append(file_answer(name, f"https://files.example.com/{book.serial()}.pdf"))
