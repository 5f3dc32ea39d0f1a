"""The causes, over the selected one's tasks and the selected task's details."""

from textual.app import ComposeResult
from textual.containers import Vertical

from ida_tui.i18n import _, plural
from ida_tui.model import clock
from ida_tui.model.errors import UsageError
from ida_tui.model.queries.query import Query
from ida_tui.model.task import Task
from ida_tui.model.triage.groups import ANSWERED_KINDS, Group
from ida_tui.render.asking import retries_words
from ida_tui.render.group_detail import (
    affected,
    dated_subject_words,
    evidence_words,
    flags,
    quiet_since,
    subject_words,
)
from ida_tui.render.labels import (
    ago,
    group_title,
    moment,
    short_moment,
    some_names,
    sparkline,
    state_look,
    task_title,
)
from ida_tui.render.sections import Label, Plain, Section
from ida_tui.render.task_detail import reason_origin
from ida_tui.ui.query_screen import QueryScreen
from ida_tui.ui.spans import Row, Span, dotted, glyph, padded, task_row
from ida_tui.ui.state.app_state import AppState
from ida_tui.ui.state.queries import FailuresState
from ida_tui.ui.state.subject import Landing, Subject
from ida_tui.ui.widgets.document_view import DocumentView
from ida_tui.ui.widgets.pane import ListPane, Pane
from ida_tui.ui.widgets.virtual_list import VirtualList

_SUBJECT_LINES = 6
_SUBJECTS_IN_A_ROW = 8
_USERS_NAMED = 12


class FailuresScreen(QueryScreen):
    FIRST_HINTS = ("enter", "back", "find", "doubtful", "mark", "retry", "note", "bug_report", "hide")

    loader: FailuresState

    def __init__(self, state: AppState) -> None:
        loader = FailuresState(state)
        super().__init__(loader, loader.groups)
        self.groups, self.tasks = loader.groups, loader.tasks
        self.details = DocumentView()
        self.details.can_focus = False
        groups = VirtualList(self.groups, self._draw_group, self.go_in, self._empty, row_height=2)
        tasks = ListPane(VirtualList(self.tasks, self._draw_task, self.go_in), self.details, id="members")
        self.panes = [ListPane(groups, loader=loader, id="groups"), tasks]

    def body(self) -> ComposeResult:
        yield from (*self.query_bar(), Vertical(*self.panes, classes="body"))

    def arranged(self) -> None:
        if self.loader.on_groups != (self.pane is self.panes[0]):
            self.loader.on_groups = not self.loader.on_groups
            self.show_answer()

    def next_view(self) -> None:
        """Failures, then doubtful answers, then recovered errors. The rest of the query stays."""
        try:
            query = Query.parse(self.box.value)
        except UsageError:
            query = Query()
        statuses = (
            [] if query.names("recovered") else ["recovered" if query.names("doubtful") else "doubtful"]
        )
        self.box.set_text(str(query.with_values("status", statuses + ["gone"] * query.wants_gone)))
        self.go_to(self.panes[0])

    def crumbs(self) -> list[tuple[str, Pane]]:
        return [(_("Causes"), self.panes[0]), (_("Tasks"), self.panes[1])]

    def pointed_at(self) -> Subject:
        subject = Subject.of(self.tasks.current, self.tasks if self.focused is self.panes[1].view else None)
        return subject._replace(group=self.groups.current, on_group=self.loader.on_groups)

    def go_in(self) -> None:
        if self.loader.on_groups and self.groups.current:
            self.go_to(self.panes[1])
        elif task := self.tasks.current:
            diagnosis = self.loader.members[task.ref].diagnosis
            figure = diagnosis.reason.partition(" ≠ ")[0] if diagnosis.source == "conflict" else ""
            self.open_task(task, Landing(diagnosis.step_key, figure))

    def show_answer(self) -> None:
        loader, group, task = self.loader, self.groups.current, self.tasks.current
        causes = plural("{n} open cause", "{n} open causes", loader.open_causes)
        tasks = plural("{n} task", "{n} tasks", loader.open_tasks)
        days = -((loader.trend_from_ms - loader.trend_to_ms) // clock.DAY_MS)
        title = f"{causes} · {tasks}" if loader.trend_to_ms and not loader.error else _("Causes")
        views = [state_look(kind).word for kind in sorted(ANSWERED_KINDS) if loader.query.names(kind)]
        self.panes[0].label(dotted(*views, title), _("trend: last {n} days", n=days) if group else "")
        self.panes[1].label(_("Tasks {count}", count=f"{len(loader.members):,}") if group else _("Tasks"))
        self.details.show(
            self._details(group, task) if group and task else [],
            (task and task.ref, group and group.id, loader.on_groups),
        )

    def _details(self, group: Group, task: Task) -> list[Section]:
        failure = self.loader.members[task.ref]
        diagnosis = failure.diagnosis
        facts = dotted(task.user, str(task.ref), moment(task.began_ms), failure.agent, failure.session_name)
        sections: list[Section] = []
        if group.subjects and (self.loader.on_groups or self.one_at_a_time):
            named = list(map(dated_subject_words, group.subjects))
            lines = (
                "\n".join(named)
                if len(named) <= _SUBJECT_LINES and not self.one_at_a_time
                else " · ".join(named)
            )
            sections += [Label(_("Subjects"), "muted"), Plain(lines)]
        sections += [Plain(task_title(task)), Plain(facts, "muted")]
        caption = _("Evidence") if failure.kind == "doubtful" else _("Reason")
        sections += [Label(caption, "muted"), Plain(evidence_words(group, failure), "error")]
        sections += [Plain(origin, "muted")] if (origin := reason_origin(diagnosis)) else []
        if (users := affected(group)) and self.loader.on_groups:
            sections += [Label(users, "muted"), Plain(some_names(group.users, _USERS_NAMED))]
        for note in group.notes:
            if note.on_group or task.ref in note.tasks:
                on = _("Note on this cause, {when}") if note.on_group else _("Note, {when}")
                sections += [Label("✎ " + on.format(when=short_moment(note.made_ms))), Plain(note.text)]
        return sections

    def _draw_group(self, group: Group, width: int) -> list[Row]:
        quiet = group.resolved or group.kind == "canceled"
        badges = [Span(f"{word} ", tone) for word, tone in flags(group)]
        badges += [Span(f"✎{len(group.notes)} ", "tag")] if group.notes else []
        retries = retries_words(self.state.notebook.retries_of(each.task for each in group.failures))
        counts = group.trend(self.loader.trend_from_ms, self.loader.trend_to_ms, min(30, width // 7))
        trend = Span(sparkline(counts), "muted" if quiet else "error")
        mark = Span("✓ ", "success") if group.resolved else glyph(group.kind)
        head, seen = [mark, padded(f"{len(group.failures):,} ", 5, "bold", right=True)], ""
        if group.first_ms and group.last_ms:
            seen = _("first {first}, last {last}", first=ago(group.first_ms), last=ago(group.last_ms))
        agents = ", ".join(group.agents[:2]) + (f" +{len(group.agents) - 2}" if len(group.agents) > 2 else "")
        subjects = group.subjects[:_SUBJECTS_IN_A_ROW]
        fresh = "".join(f"{subject_words(each)} · " for each in subjects if each.new and not quiet)
        known = ", ".join(subject_words(each) for each in subjects if quiet or not each.new)
        facts = dotted(
            affected(group),
            quiet_since(group),
            seen,
            known,
            agents,
            "" if subjects else task_title(group.failures[0].task),
        )
        return [
            Row([*head, Span(" " + group_title(group)[:400], "muted" if quiet else "")], [*badges, trend]),
            Row(
                [Span(" " * 8 + fresh, "warning"), Span(facts, "muted")],
                [Span(f"↻ {retries}", "tag")] if retries else [],
            ),
        ]

    def _draw_task(self, task: Task, width: int) -> list[Row]:
        group, failure = self.groups.current, self.loader.members[task.ref]
        row = task_row(task, width, state=failure.kind)
        resolved = group is not None and task.ref in group.resolved_tasks
        return [Row(row.left, [Span(_("resolved") + " ", "success"), *row.right]) if resolved else row]

    def _empty(self) -> Span:
        if self.loader.error or self.loader.coverage is None or self.state.syncing.running:
            return Span("" if self.loader.error else _("Looking for failures…"), "muted")
        if self.loader.coverage.complete or self.state.account is None:
            return Span(_("No failures match.") if self.loader.query else _("No failures."), "success")
        return Span(_("No failures among the synced tasks. Part of the history is not synced."), "warning")
