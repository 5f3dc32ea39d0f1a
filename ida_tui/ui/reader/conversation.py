"""A whole session as one read: each question, then its answer."""

from contextlib import aclosing

from ida_tui.history.sessions import cached_session
from ida_tui.history.traces import read_conversation
from ida_tui.i18n import _, plural
from ida_tui.model.errors import IdaError
from ida_tui.model.traces.trace import Trace
from ida_tui.model.version import Version
from ida_tui.render.labels import moment, state_look, task_title
from ida_tui.render.sections import Label, Plain, Section
from ida_tui.render.task_detail import answer_sections, diagnosis_sections, task_facts
from ida_tui.ui.reader.reader import Reader
from ida_tui.ui.reader.tabs import DocumentTab
from ida_tui.ui.widgets.pane import freshness


class Conversation(Reader):
    def __init__(self, session_id: str) -> None:
        super().__init__()
        self.session_id = self.subject = self._session_name = session_id
        self.tab = DocumentTab(self, "conversation", "", self._sections)
        self.tabs = [self.tab]
        self._turns: dict[Trace, list[Section]] = {}
        self._version: Version[list[Trace]] = Version([], fresh=False, partial=True)

    @property
    def traces(self) -> list[Trace]:
        return [trace for trace in self._version.value if trace.task.ref not in self.history.hidden]

    def load(self) -> None:
        self.set_error(None)
        self.show_tab(self.tab)
        self.work("conversation", self._read)

    async def _read(self) -> None:
        try:
            if (session := await cached_session(self.history, self.session_id)) and session.name:
                self._session_name = session.name
            async with aclosing(read_conversation(self.history, self.session_id)) as versions:
                async for self._version in versions:
                    self.show_tab(self.tab)
        except IdaError as error:
            self.set_error(error)
            self.show_tab(self.tab)

    def labels(self) -> tuple[str, str]:
        version = self._version
        title = f"{self._session_name} · " + plural("{n} turn", "{n} turns", len(self.traces))
        if version.partial and not self.error:
            return title, _("loading…") if self.history.online else _("some turns are not in the cache")
        return title, freshness(self.history, fresh=version.fresh, checking=False)

    def _turn(self, trace: Trace) -> list[Section]:
        task = trace.task
        question = (
            [Plain(trace.question)] if trace.question and task_title(task) != trace.question.strip() else []
        )
        facts = [f"{state_look(task.state).glyph} {task.id}", *task_facts(trace), moment(task.began_ms)]
        outcome = [*diagnosis_sections(trace), *answer_sections(trace, self.history.account)]
        return [*question, Plain(" · ".join(filter(None, facts)), "muted"), *outcome]

    def _sections(self) -> list[Section]:
        known, self._turns = self._turns, {}
        sections: list[Section] = []
        for number, trace in enumerate(self.traces, 1):
            turn = self._turns[trace] = known.get(trace) or self._turn(trace)
            sections += [Label(f"❯ {number}. {task_title(trace.task)}", level=1), *turn]
        loading = self._version.partial and not self.error
        return sections or [
            Plain(
                _("Loading tasks…") if loading else "" if self.error else _("This session has no tasks."),
                "muted",
            )
        ]
