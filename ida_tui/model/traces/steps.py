"""Steps, and the tree that their parent ids describe."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from ida_tui.model.task import UNTIMED, Timing
from ida_tui.model.text.jsontext import Json, pretty, readable
from ida_tui.model.text.patterns import lazy_pattern
from ida_tui.model.traces.assets import StepContents

if TYPE_CHECKING:
    from ida_tui.model.wire.events import Metadata

THINKING = "executor_think"
SHORT_TYPES = {
    THINKING: "think",
    "use_ai_search_tool": "search",
    "sql_sandbox": "sql",
    "python_sandbox": "python",
    "table_insight": "insight",
}

_NO_CONTENTS = StepContents([], [], [])
_TRACEBACK = "Traceback (most recent call last):"
_AFTER_FRAMES = lazy_pattern(r"\n(\S[^\n]*)")
_EXCEPTION = lazy_pattern(
    r"DB::Exception|SQLSTATE|\bSQL ?Exception|\bERROR \d{4} \(|\berrCode ?= ?\d+, ?detailMessage|\[Error \d{5}\]"
    r"|^[ \t]*+(?:(?:[\w.]{0,80}|[A-Z][A-Za-z/ ]{1,20} )(?:Error|Exception)|ERROR|FATAL|FAILED|(?:ORA|ODPS)-\d{5,7})[:：]"
    r"|^[ \t]*+(?:\([\w.]{1,80}(?:Error|Exception|\.errors\.\w{1,60})\) |\([1-5]\d{3}, b?['\"]|[\w.]{1,40}\.errors\.\w{1,60}:)"
    r"|^[ \t]*+(?:\[[A-Z]{2,30}_[A-Z_.]{2,90}\] [A-Z]|Trino\w{1,20}Error\(|Query \(?#?\w{1,40}\)? failed)"
    r"|(?:执行|查询|调用)(?:失败|出错|报错|异常|超时)[:：]|(?:[Ee]xecution|[Qq]uery) failed:",
    re.MULTILINE,
)
_ERROR_HINTS = (
    "rror",
    "xception",
    "ERROR",
    "SQLSTATE",
    "Traceback",
    "失败",
    "错",
    "异常",
    "超时",
    "failed",
    "errCode",
    "FATAL",
    "FAILED",
    "ORA-",
    "ODPS-",
)


class StepError(NamedTuple):
    text: str
    suspected: bool  # recognised only from the step's text


@dataclass
class Step:
    key: str  # the artifact's id, unique in its trace
    id: str
    parent_id: str  # as the service gave it; empty for a root
    type: str
    name: str
    description: str
    raw_text: str
    raw_metadata: Json
    parts: list[Any]
    has_contents: bool
    displayed: bool
    timing: Timing
    arrival: int
    depth: int = 0
    parent: int | None = None  # an index in tree order
    end: int = 0  # one past its last descendant, in tree order
    broken_link: Literal["", "orphan", "cycle"] = ""

    @property
    def short_type(self) -> str:
        return SHORT_TYPES.get(self.type, self.type)

    @property
    def tool(self) -> str:
        return self.timing.tool or self.short_type

    @property
    def metadata(self) -> "Metadata":
        from ida_tui.model.wire.events import Metadata  # the first frame must not load the models

        return Metadata.read(self.raw_metadata)

    @property
    def odd_status(self) -> str:
        """Only 1 is known, on finished steps; nobody says what the others mean."""
        status = self.metadata.step_status
        return "" if status == "1" else status

    @property
    def is_timed(self) -> bool:
        return self.timing != UNTIMED

    @property
    def text(self) -> str:
        return readable(self.raw_text)

    @property
    def contents(self) -> StepContents:
        return self._contents if self.has_contents else _NO_CONTENTS

    @cached_property
    def _contents(self) -> StepContents:
        from ida_tui.model.wire.parts import step_contents

        return step_contents(self.metadata, self.parts)

    @cached_property
    def prose(self) -> str:
        """The text, less the code and results that its assets repeat."""
        text = self.raw_text
        for asset in self.contents.assets:
            if asset.language:
                code, result = asset.code, asset.raw_result.strip()
                for repeated in (f"```{asset.language}\n{code}\n```", asset.content.strip(), result):
                    text = _without_lines(text, repeated)
        return readable(text).strip("\n") if text.strip() else ""

    @property
    def all_text(self) -> str:
        """Everything in it that a person might search for."""
        texts = [self.name, self.description, self.raw_text]
        assets, files, unknown = self.contents
        for it in assets:
            texts += [
                it.title,
                it.url,
                it.content,
                it.raw_result,
                it.executed_sql,
                it.rewritten_sql,
                it.error,
            ]
            texts += [] if it.language or it.is_source else [pretty(it.raw)]
        texts += [file.name for file in files] + [pretty(other) for other in unknown]
        if self.type not in SHORT_TYPES:
            texts.append(pretty(self.metadata.unknown))
        return readable("\n".join([*texts, self._stated_error]))

    @property
    def _stated_error(self) -> str:
        from ida_tui.model.wire.events import stated_error

        return stated_error(self.raw_metadata)

    @property
    def queries(self) -> list[str]:
        return [asset.code for asset in self.contents.assets if asset.language == "sql"]

    @property
    def error(self) -> StepError | None:
        return self._error_and_text[0]

    @property
    def whole_error(self) -> str:
        """`error` has one line of what a tool printed. This goes on to the end."""
        return self._error_and_text[1]

    @cached_property
    def _error_and_text(self) -> tuple[StepError | None, str]:
        assets = self.contents.assets
        if reported := next(filter(None, [self._stated_error, *(asset.error for asset in assets)]), ""):
            return StepError(reported, suspected=False), reported
        for text in (*(asset.result for asset in assets if not asset.is_source), self.prose):
            if line := _error_line(text, tracebacks_only=self.type == THINKING):
                is_wrapped = _TRACEBACK in text or text.lstrip().startswith("{")
                return StepError(line, suspected=True), text if is_wrapped else text[text.find(line) :]
        return None, ""


def _without_lines(text: str, repeated: str) -> str:
    """Remove a passage that ends its line, so that a result of `42` is not cut out of `1420`."""
    if len(repeated) > len(text):
        return text
    padded = f"\n{text}\n"
    for fenced in (f"\n```\n{repeated}\n```\n", f"\n```text\n{repeated}\n```\n", f"\n{repeated}\n"):
        if repeated and fenced in padded:
            return padded.replace(fenced, "\n", 1)[1:-1]
    return text.replace(repeated, "", 1) if len(repeated) > 20 else text


def _error_line(text: str, *, tracebacks_only: bool) -> str:
    if not (text.startswith(("(", "[")) or any(hint in text for hint in _ERROR_HINTS)):
        return ""
    if (start := text.rfind(_TRACEBACK)) >= 0 and (raised := _AFTER_FRAMES.search(text, start)):
        return raised[1].strip()
    if tracebacks_only or not (found := _EXCEPTION.search(text)):
        return ""
    line = text[text.rfind("\n", 0, found.start()) + 1 :].partition("\n")[0].strip()
    return "" if line.startswith("|") else line  # a row of data about errors is not an error


def in_tree_order(steps: list[Step]) -> list[Step]:
    """Every step exactly once, each after its parent. Sets depth, parent, end and broken_link."""
    first = {step.id: step.arrival for step in reversed(steps)}
    parents = [first.get(step.parent_id) if step.parent_id else None for step in steps]
    _cut_cycles(steps, parents)
    children: dict[int | None, list[Step]] = {}
    for step, parent in zip(steps, parents, strict=True):
        if parent is None and step.parent_id and not step.broken_link:
            step.broken_link = "orphan"
        children.setdefault(parent, []).append(step)

    ordered: list[Step] = []
    pending = children.get(None, [])[::-1]
    while pending:
        step = pending.pop()
        for child in reversed(children.get(step.arrival, ())):
            child.parent, child.depth = len(ordered), step.depth + 1
            pending.append(child)
        ordered.append(step)
        step.end = len(ordered)
    for step in reversed(ordered):
        if step.parent is not None and ordered[step.parent].end < step.end:
            ordered[step.parent].end = step.end
    return ordered


def _cut_cycles(steps: list[Step], parents: list[int | None]) -> None:
    reached_from = [-1] * len(steps)
    for start in range(len(steps)):
        at: int | None = start
        while at is not None and reached_from[at] < 0:
            reached_from[at] = start
            at = parents[at]
        if at is not None and reached_from[at] == start:
            parents[at] = None
            steps[at].broken_link = "cycle"
