"""What screens with a reader share: its keys, and what `y` copies from it."""

from collections.abc import Sequence
from functools import partial

from ida_tui.i18n import _
from ida_tui.model.task import Task
from ida_tui.model.traces.trace import Trace
from ida_tui.model.version import Version
from ida_tui.render.sections import Code
from ida_tui.ui.keys import bind
from ida_tui.ui.reader.reader import Reader
from ida_tui.ui.reader.tabs import ListTab
from ida_tui.ui.reader.viewer import Viewer
from ida_tui.ui.screens.task_screen import Clip, TaskScreen
from ida_tui.ui.widgets.document_view import DocumentView

_KEEP_THE_FOCUS = ("next_tab", "previous_tab")


class ReaderScreen(TaskScreen):
    """The reader's keys work from every pane."""

    BINDINGS = [
        bind("right_square_bracket", "reader('next_tab')", "Next tab", footer="tab"),
        bind("left_square_bracket", "reader('previous_tab')", "Previous tab"),
        bind("O", "reader('outline')", "Outline", footer="outline"),
        bind("E", "reader('evidence')", "Evidence: sources, queries and inputs", footer="evidence"),
        bind("number_sign", "reader('figures')", "Find the steps that a figure appears in", footer="figures"),
        bind("W", "reader('time')", "Where the time went"),
        bind("space", "reader('fold')", "Fold or unfold the step", footer="fold"),
        bind("minus", "reader('fold_all')", "Fold all steps"),
        bind("plus", "reader('unfold_all')", "Unfold all steps"),
        bind("less_than_sign", "reader('fold_more')", "Fold one level more"),
        bind("greater_than_sign", "reader('fold_less')", "Unfold one level more"),
        bind("e", "reader('next_error')", "Next error", footer="error"),
        bind("F", "reader('filter_steps')", "Filter steps…", footer="filter"),
        bind("H", "reader('undisplayed')", "Show or leave out undisplayed steps"),
    ]
    FIRST_HINTS = (
        "enter",
        "back",
        "find",
        "tags",
        "filters",
        "next_tab",
        "cancel",
        "fold",
        "next_error",
        "outline",
        "figures",
        "evidence",
        "hide",
    )

    reader: Reader

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "reader":
            return self.reader.can(str(parameters[0]))
        return super().check_action(action, parameters)

    def offers(self, name: str) -> bool:
        if hasattr(self.reader, f"do_{name}"):
            about_steps = name in ("next_error", "filter_steps")
            return self.pane is self.reader and (not about_steps or self.reader.tab.name == "steps")
        return super().offers(name)

    def shows(self) -> Sequence[Task]:
        """The tasks without which this screen has nothing to show."""
        return ()

    def catch_up(self) -> None:
        super().catch_up()
        if self.app.screen is self and any(task.ref in self.history.hidden for task in self.shows()):
            self.app.pop_screen()

    def action_reader(self, name: str) -> None:
        if self.pane is not self.reader and (name not in _KEEP_THE_FOCUS or self.has_class("-single")):
            self.go_to(self.reader)
        getattr(self.reader, f"do_{name}")()

    def on_document_view_link_clicked(self, event: DocumentView.LinkClicked) -> None:
        from ida_tui.ui.actions.sharing import open_link

        open_link(self.browser, event.url)

    def clips(self) -> list[Clip]:
        if self.pane is not self.reader:
            return super().clips()
        reader, kinds = self.reader, {"table": _("table as TSV"), "code": _("code"), "link": _("link")}
        parts = reader.document.copyables()
        on_screen = [
            Clip(f"{kinds[part.kind]}: {part.label}", partial(getattr, part, "text")) for part in parts
        ]
        sections = reader.document.sections
        whole = Clip(
            reader.tab.title or _("conversation"), lambda: "\n\n".join(section.text for section in sections)
        )
        first = self.main_clips() or [whole]
        if isinstance(reader.tab, ListTab):
            code = next((section for section in sections if isinstance(section, Code)), None)
            first = [Clip(code.language.upper() or _("code"), lambda: code.text), whole] if code else [whole]
            if self.focused is reader.document:  # reading a result
                first = [clip for clip, part in zip(on_screen, parts, strict=True) if part.kind == "table"][
                    :1
                ] + first
        return list(dict.fromkeys([*first, *on_screen, *super().clips()]))

    def main_clips(self) -> list[Clip]:
        return []


class ViewerScreen(ReaderScreen):
    reader: Viewer

    @property
    def selected(self) -> Task | None:
        task = self.reader.shown_task if self.pane is self.reader else super().selected
        return (
            None if task and task == Task(*task.ref) else task
        )  # an id that was typed, and is not found yet

    def main_clips(self) -> list[Clip]:
        from ida_tui.model.text.jsontext import pretty

        trace = self.reader.trace
        if trace is None:
            return TaskScreen.clips(self)
        if self.reader.tab is self.reader.raw:
            return [Clip("JSON", lambda: pretty(trace.record.history))]
        question = Clip(_("question"), lambda: trace.question)
        return (
            [Clip(_("report"), lambda: trace.answer.markdown or ""), question] if trace.answer.reports else []
        )

    def link(self) -> str:
        trace, account = self.reader.trace, self.history.account
        if account and trace and trace.answer.html_keys and self.pane is self.reader:
            return account.report_url(trace.answer.html_keys[-1])
        return super().link()

    def trace_changed(self, trace: Trace) -> None:
        if self.reader.subject == trace.task.ref:
            self.reader.apply(Version(trace, fresh=True))
            self.reader.load()

    def cache_changed(self) -> None:
        self.reader.relabel()
