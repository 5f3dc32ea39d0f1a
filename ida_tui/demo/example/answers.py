"""How the demo answers a new question: with the invented research whose topic is nearest to its words."""

from collections import deque
from dataclasses import replace

from ida_tui.demo.events import Json, status
from ida_tui.demo.example import analyses, failures, research
from ida_tui.demo.example.notebook import Notebook
from ida_tui.demo.example.showcase import unfolding
from ida_tui.demo.example.study import Study
from ida_tui.demo.example.topics import SALES, TOPICS, Topic
from ida_tui.demo.history import FIRST_ASKED_TASK, Session
from ida_tui.demo.switches import Switches
from ida_tui.demo.tasks import Content, Script, Task, now_ms

QUICK_MS, RESEARCH_MS = 6_000, 24_000
_CAUSES = ("model_busy", "query_timeout", "out_of_memory")
_ANGLE_WORDS = {
    research.FORECAST: ("预测", "下个月", "未来", "forecast", "next", "expect"),
    research.DRILL: ("为什么", "原因", "下钻", "why"),
    research.DETAIL: ("明细", "列出", "核对", "list", "largest"),
}


def _topic(question: str, held: Session) -> Topic:
    for words in (question.lower(), held.name.lower()):
        for topic in TOPICS:
            if topic.metric in words or topic.tag in words:
                return topic
    return next((topic for topic in TOPICS if topic.agent_id == held.agent_id), SALES)


def answering(id: int, question: str, held: Session, settings: Json, switches: Switches) -> Task:
    topic, created_ms, words = _topic(question, held), now_ms(), question.lower()
    named = next((each for each in topic.dimensions if each.label in words), None)
    if named:
        topic = topic._replace(dimensions=(named, *(each for each in topic.dimensions if each != named)))
    angle = next((a for a, cues in _ANGLE_WORDS.items() if any(map(words.__contains__, cues))), None)
    book, quick = Notebook(Study(topic, held.id, held.created_ms), id), bool(settings.get("enableFastMode"))
    book.think(
        0,
        book.study.say(f"用户想知道：{question}", f"The user asks: {question}"),
        book.study.say("理解问题", "Understand the question"),
    )
    cause, reason, report = None, None, ""
    if switches.failing_questions and (id - FIRST_ASKED_TASK + 1) % switches.failing_questions == 0:
        cause = _CAUSES[id % len(_CAUSES)]
        reason = failures.fail(book, failures.CAUSES[cause])
    elif quick and angle is None:
        found = analyses.breakdown(book, topic.dimensions[0])
        report = f"{found.headline}\n\n{found.body}\n\n{research.sources_note(book.study)}\n"
    else:
        findings = research.investigate(book, angle or research.OVERVIEW, planned=True)
        report = research.write_report(book, findings)
    whole_ms = QUICK_MS if quick else RESEARCH_MS
    content = Content(settings=settings | {"deepResearch": not quick})
    task = Task(id, question, "working", created_ms, whole_ms, lambda: content, cause=cause, outcome="live")
    if (pace := switches.answer_pace) is None:
        return task
    timeline = [
        (0, status("working")),
        *unfolding(book, report, created_ms, whole_ms * 2 // 3, whole_ms // 3),
    ]
    script: Script = deque((at * pace / 1000, event) for at, event in timeline)
    state = "failed" if cause else "completed"
    script.append((whole_ms * pace / 1000, lambda t: t.finish(state, report=report or None, reason=reason)))
    return replace(task, script=script)


def scene_tree(agent_id: int) -> list[Json]:
    """One group, with a scene for each of the agent's topics and one that is switched off."""

    def scene(id: int, topic: Topic, enabled: bool = True) -> Json:
        study = Study(topic, id, now_ms())
        asked = [research.question(study, angle) for angle in (research.OVERVIEW, research.DETAIL)]
        return {
            "id": id,
            "category": "scene",
            "name": study.say(f"{topic.metric}分析", f"{topic.tag.capitalize()} review"),
            "isEnabled": enabled,
            "children": [],
            "recommendedQuestions": [{"question": each} for each in asked],
        }

    topics = dict.fromkeys(each.metric for each in TOPICS if each.agent_id == agent_id)
    scenes = [scene(7001 + n, next(t for t in TOPICS if t.metric == name)) for n, name in enumerate(topics)]
    children = [*scenes, scene(7099, SALES, enabled=False)]
    return [{"id": 7000, "category": "group", "name": "常用分析", "isEnabled": True, "children": children}]
