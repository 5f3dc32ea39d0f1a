"""What sessionHistory and sessionInfo say about one task."""

from typing import Any

from pydantic import AliasChoices, AliasPath, Field

from ida_tui.model.task import Problem
from ida_tui.model.text.cleaning import one_line
from ida_tui.model.text.jsontext import Json, Written, dump
from ida_tui.model.wire.base import Events, Flag, Id, Many, Maybe, RawList, RawObject, Text, Wire
from ida_tui.model.wire.events import Event, Message, TaskObject


class Input(Wire):
    message: Maybe[Message] = None
    settings: RawObject = Field(
        default_factory=dict,
        validation_alias=AliasPath("message", "metadata", "content", "content", "config"),
    )


class HistoryEntry(Wire):
    """One task in a sessionHistory reply."""

    unused = "summary"

    task: Maybe[TaskObject] = None
    input: Maybe[Input] = None
    events: Events = Field(default_factory=list)  # read one at a time, so that they are not held twice

    @property
    def task_id(self) -> str:
        """Its events still name the task when its task object is damaged."""
        bodies = (Event.read(event).body for event in self.events)
        named = self.task.task_id if self.task else ""
        return named or next((body.task_id for body in bodies if body and body.task_id), "")

    @property
    def state(self) -> str:
        return self.task.state if self.task else "unknown"

    @property
    def settings(self) -> Json:
        return self.input.settings if self.input else {}

    @property
    def question(self) -> str:
        asked = self.input.message.text if self.input and self.input.message else ""
        return asked or (text if isinstance(text := self.settings.get("content"), str) else "")

    @staticmethod
    def wrong_field(raw: Json) -> Problem:
        kinds: dict[Problem, Any] = {"task": dict, "input": dict, "events": list | Written}
        return next((name for name, kind in kinds.items() if not isinstance(raw.get(name), kind | None)), "")


class Attachment(Wire):
    name: Text = Field(
        "",
        validation_alias=AliasChoices(
            "name", "fileName", "file_name", "datasetName", "dataSetName", "title", "url"
        ),
    )

    @classmethod
    def name_of(cls, raw: object) -> str:
        return one_line(raw if isinstance(raw, str) else cls.read(raw).name or dump(raw).decode())


def _attached(name: str) -> Any:
    return Field(
        default_factory=list, validation_alias=AliasChoices(AliasPath("generalAgentInfo", name), name)
    )


class InputSettings(Wire):
    """What a question was asked with."""

    files: RawList = _attached("fileList")
    datasets: RawList = _attached("datasetList")
    lark_files: RawList = _attached("larkFileList")
    reports: RawList = _attached("reportList")
    related_datasets: RawList = _attached("relatedQueryDataSetIdList")
    skills: RawList = _attached("enableSkills")
    links: RawList = _attached("linkEmbed")
    web_search: Flag = Field(None, alias="enableWebSearch")
    knowledge_qa: Flag = Field(None, alias="enableKnowledgeQA")
    asset_search: Flag = Field(None, alias="enableAeolusAssetSearch")
    lark_qa: Flag = Field(None, alias="enableLarkQA")
    deep_research: Flag = None
    scene_id: Id = ""

    @property
    def attached(self) -> tuple[str, ...]:
        """The names of all that came with the question and that the API has no field for."""
        kinds = self.files, self.datasets, self.lark_files, self.reports, self.related_datasets, self.skills
        return tuple(
            dict.fromkeys(Attachment.name_of(each) for kind in (*kinds, self.links) for each in kind)
        )


class StoredAnswer(Wire):
    """sessionInfo's `deepResearchContent`."""

    task_id: Id = ""
    final_answer: Any = None  # a list of strings, or one
    final_report: Any = None  # references that no call resolves

    @property
    def texts(self) -> list[str]:
        given = self.final_answer if isinstance(self.final_answer, list) else [self.final_answer]
        return [text for text in given if isinstance(text, str) and text.strip()]

    @property
    def kept(self) -> Json:
        """What a record keeps of it."""
        given = {"finalAnswer": self.final_answer, "finalReport": self.final_report}
        return {name: value for name, value in given.items() if value}


class ChatMessage(Wire):
    text: Text = Field("", validation_alias=AliasPath("content", "content"))
    settings_text: Text = Field("", validation_alias=AliasPath("content", "content", "config", "content"))
    answer: Maybe[StoredAnswer] = Field(
        None, validation_alias=AliasPath("content", "content", "deepResearchContent")
    )


class SessionInfo(Wire):
    """The `data` of a sessionInfo reply."""

    message_list: Many[ChatMessage] = ()
    session_info: RawObject = Field(default_factory=dict)
    tasks: RawList = Field(default_factory=list)

    @property
    def answers(self) -> dict[str, Json]:
        """By task id."""
        answers: dict[str, Json] = {}
        for message in self.message_list:
            if message.answer and message.answer.task_id:
                answers.setdefault(message.answer.task_id, {}).update(message.answer.kept)
        return answers

    @property
    def questions(self) -> dict[str, str]:
        """By task id: the last thing that was said before the task's answer."""
        questions, asked = dict[str, str](), ""
        for message in self.message_list:
            asked = message.text or message.settings_text or asked
            if message.answer and message.answer.task_id:
                questions.setdefault(message.answer.task_id, asked)
                asked = ""
        return questions
