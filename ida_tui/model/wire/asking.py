"""What asking sends and reads: agents, scenes, a new session and the message."""

from collections.abc import Iterator
from typing import Any

from pydantic import AliasChoices, AliasPath, Field

from ida_tui.i18n import language
from ida_tui.model.asking import Agent, Question, Scene, Switches
from ida_tui.model.ids import is_number
from ida_tui.model.text.cleaning import one_line
from ida_tui.model.text.jsontext import Json
from ida_tui.model.wire import editing
from ida_tui.model.wire.base import Flag, Id, Many, Maybe, RawList, Text, Wire
from ida_tui.model.wire.events import Event, TaskObject
from ida_tui.model.wire.history import InputSettings

_FAST = "enableFastMode"
_REPEATABLE = (_FAST, "enableLarkQA", "enableAeolusAssetSearch", "enableSlideGeneration")


class AgentInfo(Wire):
    id: Id = ""
    name: Text = ""
    status: Id = ""
    mtime: Text = ""
    is_deep_research_open: Flag = None

    @property
    def usable(self) -> bool:
        return bool(self.id) and self.status in ("1", "")

    @property
    def agent(self) -> Agent:
        return Agent(self.id, one_line(self.name), self.is_deep_research_open, self.mtime)


class AgentPage(Wire):
    agents: Many[AgentInfo] = Field((), alias="list")
    total: Maybe[int] = None


class DefaultAgent(Wire):
    agent_info: Maybe[AgentInfo] = None


class _Suggestion(Wire):
    question: Text = ""
    question_en: Text = ""


class SceneTree(Wire):
    """The reply, or any node of it."""

    id: Id = ""
    name: Text = ""
    name_en: Text = ""
    category: Text = ""
    is_enabled: Flag = None
    recommended_questions: Many[_Suggestion] = ()
    children: RawList = Field(default_factory=list, validation_alias=AliasChoices("children", "scenes"))

    def scenes(self) -> Iterator[Scene]:
        if self.is_enabled is False:
            return
        if self.category == "scene" and self.id:
            asked = (_worded(each.question, each.question_en) for each in self.recommended_questions)
            yield Scene(self.id, one_line(_worded(self.name, self.name_en)), tuple(filter(None, asked)))
        for child in self.children:
            yield from SceneTree.read(child).scenes()


def _worded(chinese: str, english: str) -> str:
    return (chinese or english) if language() == "zh" else (english or chinese)


class NewSession(Wire):
    id: Id = Field("", validation_alias=AliasPath("sessionInfo", "id"))


def _number(identifier: str) -> int | str:
    return int(identifier) if is_number(identifier) else identifier


def session_request(agent_id: str, name: str) -> Json:
    return {"agentId": _number(agent_id), "name": name, "source": "openapi", "version": "v5"}


def message_request(question: Question, waiting_task_id: str = "") -> Json:
    """The body that is known to have worked, with only the switches that were chosen added to it."""
    switches = question.switches
    metadata: Json = {
        "sessionId": question.session_id,
        "version": "v5",
        "enableKnowledgeQA": not switches.research,
        _FAST: True,
        **dict(switches.inherited),
    }
    if switches.research:
        del metadata[_FAST]
    if switches.web is not None:
        metadata["enableWebSearch"] = switches.web
    if switches.scene_id:
        metadata["sceneId"] = _number(switches.scene_id)
    message: Json = {"role": "ROLE_USER", "parts": [{"text": question.text}], "metadata": metadata}
    if waiting_task_id:
        message |= {"taskId": waiting_task_id, "contextId": question.session_id}
    return {"message": message}


def switches_in(settings: Json) -> Switches:
    """Those of a question in history that can be sent back."""
    given = InputSettings.read(settings)
    research = bool(given.deep_research) if given.knowledge_qa is None else not given.knowledge_qa
    others = tuple((name, value) for name in _REPEATABLE if isinstance(value := settings.get(name), bool))
    return Switches(research, given.web_search, given.scene_id, others)


def task_named_by(sent: Json) -> str:
    body = Event.read(sent).body
    return body.task_id if body else ""


def first_entry(question: str, task_id: str, now_ms: int) -> Json:
    """Stands for a new task's history entry. The stream gives no times, so it is dated by our clock."""
    task: dict[str, Any] = {"id": task_id, "metadata": {"createTime": now_ms}}
    return resumed(editing.entry_asking(task, question))


def resumed(entry: Json) -> Json:
    return editing.entry_with(entry, task=editing.task_of(entry) | {"status": {"state": "submitted"}})


def still_waiting(sent: Json) -> bool:
    """A stream may open with the task as it was before it was answered."""
    task: TaskObject | None = Event.read(sent).task
    return task is not None and task.state == "input_required"
