"""A whole session as one read: each question, then its answer."""

from collections.abc import Callable

from ida_tui.i18n import _, plural
from ida_tui.model.traces.trace import Trace
from ida_tui.render.labels import moment, state_look, task_title
from ida_tui.render.sections import Label, Plain, Section
from ida_tui.render.task_detail import answer_sections, diagnosis_sections, task_facts
from ida_tui.ui.reader.pane import Reader
from ida_tui.ui.reader.tabs import DocumentTab
from ida_tui.ui.spans import dotted
from ida_tui.ui.state.reading import ConversationState


class Conversation(Reader):
    def __init__(self, loader: ConversationState, tab_shown: Callable[[], object]) -> None:
        super().__init__(loader, tab_shown)
        self.loader, self.desk.reading = loader, loader.session_id
        self.tab = DocumentTab(self.desk, "conversation", "", self._sections)
        self.tabs = [self.tab]
        self._turns: dict[Trace, list[Section]] = {}

    def labels(self) -> tuple[str, str]:
        loader = self.loader
        title = f"{loader.name} · " + plural("{n} turn", "{n} turns", len(loader.version.value))
        if loader.loading:
            return title, _("loading…") if loader.state.online else _("some turns are not in the archive")
        return title, loader.freshness(fresh=loader.version.fresh, checking=False)

    def _turn(self, trace: Trace) -> list[Section]:
        task = trace.task
        question = [Plain(trace.question)] if trace.question.strip() not in ("", task_title(task)) else []
        facts = [f"{state_look(task.state).glyph} {task.id}", *task_facts(trace), moment(task.began_ms)]
        outcome = [*diagnosis_sections(trace), *answer_sections(trace, self.loader.state.account)]
        return [*question, Plain(dotted(*facts), "muted"), *outcome]

    def _sections(self) -> list[Section]:
        known, self._turns = self._turns, {}
        sections: list[Section] = []
        for number, trace in enumerate(self.loader.version.value, 1):
            turn = self._turns[trace] = known.get(trace) or self._turn(trace)
            sections += [Label(f"❯ {number}. {task_title(trace.task)}", level=1), *turn]
        empty = "" if self.loader.error else _("This session has no tasks.")
        return sections or [Plain(_("Loading tasks…") if self.loader.loading else empty, "muted")]
