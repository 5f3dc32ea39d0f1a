"""Screen 3: failed tasks, grouped by cause."""

from textual.app import ComposeResult
from textual.containers import Vertical

from ida_tui.history.searching import RECENT_MS, failures
from ida_tui.i18n import _, plural
from ida_tui.model import clock
from ida_tui.model.queries.query import Query
from ida_tui.model.task import Task, TaskRef
from ida_tui.model.triage.groups import Failure, Group
from ida_tui.render.labels import ago, moment, short_moment, sparkline, task_title
from ida_tui.render.sections import Label, Plain, Section
from ida_tui.render.task_detail import reason_origin, reason_text
from ida_tui.ui.reader.viewer import Landing
from ida_tui.ui.screens.query_screen import QueryScreen
from ida_tui.ui.screens.task_screen import Clip
from ida_tui.ui.spans import Row, Span, glyph, padded, wrapped
from ida_tui.ui.widgets.document_view import DocumentView
from ida_tui.ui.widgets.pane import ListPane, Pane
from ida_tui.ui.widgets.search_box import SearchBox
from ida_tui.ui.widgets.task_list import TaskList, task_row
from ida_tui.ui.widgets.virtual_list import VirtualList

_SHORTEST_TREND_MS = 7 * clock.DAY_MS
_RECHECK_MS = clock.MINUTE_MS


class FailuresScreen(QueryScreen):
    FIRST_HINTS = ("enter", "back", "find", "mark", "note", "bug_report", "hide")

    def __init__(self) -> None:
        super().__init__()
        self.groups = VirtualList[Group](self._draw_group, lambda group: group.cause, row_height=2)
        self.tasks = TaskList(self._draw_task)
        self.details = DocumentView()
        self.details.can_focus = False
        self.box = SearchBox(
            _("filter: words, agent:430, tag:, since:7d, status:stalled"),
            lambda _text: self.reload(),
            self.groups,
        )
        self.panes = [ListPane(self.groups, id="groups"), ListPane(self.tasks, self.details, id="members")]
        self._members: dict[TaskRef, Failure] = {}
        self._trend = (0, 1)
        self._synced_ms = 0
        self.groups.when_moved, self.tasks.when_moved = self._show_group, self._show_details
        self.groups.when_chosen = self.tasks.when_chosen = self.go_in
        self.groups.placeholder = self._draw_placeholder

    def body(self) -> ComposeResult:
        self.panes[0].label(_("Causes"))
        self.panes[1].label(_("Tasks"))
        yield from (*self.query_bar(), Vertical(*self.panes, classes="body"))

    def on_screen_resume(self) -> None:
        if self.history.online and clock.now_ms() - self._synced_ms > _RECHECK_MS:
            self.check_for_news()

    def check_for_news(self) -> None:
        self._synced_ms = clock.now_ms()
        self.browser.syncing.start(since_ms=self._synced_ms - RECENT_MS)

    def refresh_data(self) -> None:
        super().refresh_data()
        if self.history.online:
            self.check_for_news()

    async def answer(self, query: Query, *, changed: bool) -> None:
        groups, now = await failures(self.history, query), clock.now_ms()
        earliest = min(filter(None, (group.first_ms for group in groups)), default=now)
        self._trend = min(earliest, now - _SHORTEST_TREND_MS), now
        current = self.groups.current
        # A cause that was just resolved sinks, and the next one to work on takes its place.
        sank = (
            current
            and not current.resolved
            and self._on_group
            and any(g.resolved and g.cause == current.cause for g in groups)
        )
        self.groups.set_items(groups, cursor=0 if changed else self.groups.cursor if sank else None)
        pending = [group for group in groups if not group.resolved and group.kind != "canceled"]
        tasks = sum(len(group.failures) - len(group.resolved_tasks) for group in pending)
        title = (
            plural("{n} open cause", "{n} open causes", len(pending))
            + " · "
            + plural("{n} task", "{n} tasks", tasks)
        )
        self.panes[0].label(
            title, _("trend: last {n} days", n=-((self._trend[0] - now) // clock.DAY_MS)) if groups else ""
        )
        self._show_group(keep=not changed)

    def drop_hidden(self) -> None:
        self.tasks.drop(lambda task: task.ref in self.history.hidden)
        self._show_details()

    def clear_answer(self) -> None:
        self.groups.set_items([])
        self.panes[0].label(_("Causes"))
        self._show_group()

    def crumbs(self) -> list[tuple[str, Pane]]:
        return [(_("Causes"), self.panes[0]), (_("Tasks"), self.panes[1])]

    def _show_group(self, *, keep: bool = False) -> None:
        group = self.groups.current
        self._members = {failure.task.ref: failure for failure in group.failures} if group else {}
        self.tasks.marked = {
            ref: task for ref, task in self.tasks.marked.items() if task.ref in self._members
        }
        self.tasks.set_items([failure.task for failure in self._members.values()], cursor=None if keep else 0)
        self.panes[1].label(_("Tasks {count}", count=f"{len(self._members):,}") if group else _("Tasks"))
        self._show_details()

    def _show_details(self) -> None:
        group, task = self.groups.current, self.tasks.current
        sections: list[Section] = []
        if group and task:
            failure = self._members[task.ref]
            diagnosis = failure.diagnosis
            reason = (
                reason_text(diagnosis) if failure.kind == "failed" or diagnosis.reason else group.signature
            )
            facts = " · ".join(
                filter(None, (str(task.ref), moment(task.began_ms), failure.agent, failure.session_name))
            )
            sections = [
                Plain(task_title(task)),
                Plain(facts, "muted"),
                Label(_("Reason"), "muted"),
                Plain(reason, "error"),
            ]
            sections += [Plain(origin, "muted")] if (origin := reason_origin(diagnosis)) else []
            for note in group.notes:
                if note.on_group or task.ref in note.tasks:
                    on = (
                        _("Note on this cause, {when}", when=short_moment(note.made_ms))
                        if note.on_group
                        else _("Note, {when}", when=short_moment(note.made_ms))
                    )
                    sections += [Label(f"✎ {on}"), Plain(note.text)]
        self.details.show(sections, task and task.ref)

    @property
    def _on_group(self) -> Group | None:
        return self.groups.current if self.pane is self.panes[0] else None

    @property
    def selected(self) -> Task | None:
        return self.tasks.current

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        on_one_task = action in ("hide", "cancel", "compare")
        return not (on_one_task and self._on_group) and super().check_action(action, parameters)

    def clips(self) -> list[Clip]:
        group = self._on_group
        return [Clip(_("cause"), lambda: group.signature), *super().clips()] if group else super().clips()

    def go_in(self) -> None:
        if self._on_group:
            self.go_to(self.panes[1])
        elif task := self.tasks.current:
            self.open_task(task, Landing(self._members[task.ref].diagnosis.step_key))

    def action_mark(self) -> None:
        group = self.groups.current
        assert group
        tasks = self.tasks.items if self._on_group else self.chosen
        resolved = all(task.ref in group.resolved_tasks for task in tasks)
        self.browser.notebook.mark(tasks, resolved=not resolved, on_group=bool(self._on_group))

    async def action_note(self) -> None:
        if group := self._on_group:
            await self.browser.notebook.ask_for_note(self.tasks.items, cause=group.signature)
        else:
            await super().action_note()

    def action_undo(self) -> None:
        self.browser.notebook.undo(self.tasks.items if self._on_group else self.chosen)

    def _draw_group(self, group: Group, width: int) -> list[Row]:
        quiet = group.resolved or group.kind == "canceled"
        flags = [Span(_("resolved") + " ", "success")] if group.resolved else []
        flags += [Span(_("reopened") + " ", "warning")] if group.reopened else []
        flags += [Span(f"✎{len(group.notes)} ", "tag")] if group.notes else []
        trend = Span(sparkline(group.trend(*self._trend, min(30, width // 7))), "muted" if quiet else "error")
        head = [
            Span("✓ ", "success") if group.resolved else glyph(group.kind),
            padded(f"{len(group.failures):,} ", 5, "bold", right=True),
        ]
        seen = (
            _("first {first}, last {last}", first=ago(group.first_ms), last=ago(group.last_ms))
            if group.first_ms and group.last_ms
            else ""
        )
        agents = ", ".join(group.agents[:2]) + (f" +{len(group.agents) - 2}" if len(group.agents) > 2 else "")
        facts = " · ".join(filter(None, (seen, agents, task_title(group.failures[0].task))))
        return [
            Row([*head, Span(" " + group.signature[:400], "muted" if quiet else "")], [*flags, trend]),
            Row([Span(" " * 8 + facts, "muted")], [Span(" " * len(trend.text))]),
        ]

    def _draw_task(self, task: Task, width: int) -> list[Row]:
        group, failure = self.groups.current, self._members[task.ref]
        row = task_row(task, width, state=failure.kind)
        resolved = group is not None and task.ref in group.resolved_tasks
        return [Row(row.left, [Span(_("resolved") + " ", "success"), *row.right]) if resolved else row]

    def _draw_placeholder(self, width: int) -> list[Row]:
        if self.panes[0].error:
            return []
        if self.coverage is None or self.browser.syncing.running:
            return wrapped(_("Looking for failures…"), width, "muted")
        if self.coverage.complete or self.history.account is None:
            return wrapped(_("No failures match.") if self.applied else _("No failures."), width, "success")
        return wrapped(
            _("No failures among the synced tasks. Part of the history is not synced."), width, "warning"
        )
