"""The chart by day, over the agents and the slowest tasks."""

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content

from ida_tui.i18n import _
from ida_tui.model.triage.stats import AgentStats
from ida_tui.render.labels import agent_label, duration, rate
from ida_tui.ui.query_screen import QueryScreen
from ida_tui.ui.spans import Row, Span, dotted, padded, task_row
from ida_tui.ui.state.app_state import AppState
from ida_tui.ui.state.queries import StatsState
from ida_tui.ui.state.subject import Subject
from ida_tui.ui.stats.day_chart import DayChart, tally_line
from ida_tui.ui.widgets.lines import Lines
from ida_tui.ui.widgets.pane import ListPane
from ida_tui.ui.widgets.virtual_list import VirtualList

_COLUMN = 8


def _columns(*cells: str, style: str = "") -> list[Span]:
    return [padded(cell, _COLUMN, style, right=True) for cell in cells]


class StatsScreen(QueryScreen):
    loader: StatsState

    def __init__(self, state: AppState) -> None:
        super().__init__(StatsState(state))
        self.chart = DayChart()
        self._frame = Vertical(self.chart, id="days")
        heads = Row([], _columns(_("tasks"), _("failed"), "p50", "p95", style="muted"))
        agents = VirtualList(self.loader.agents, self._draw_agent, self.go_in)
        slowest = VirtualList(self.loader.slowest, lambda task, width: [task_row(task, width)], self.go_in)
        self.panes = [
            ListPane(agents, Lines(lambda _width: [heads], classes="heads"), loader=self.loader, id="agents"),
            ListPane(slowest, id="slowest"),
        ]

    def body(self) -> ComposeResult:
        self.panes[0].label(_("By agent"))
        self.panes[1].label(_("Slowest tasks"))
        yield from (*self.query_bar(), self._frame, Horizontal(*self.panes, classes="body"))

    def show_answer(self) -> None:
        if stats := self.loader.stats:
            self._frame.border_title = Content(
                dotted(
                    tally_line(stats.total),
                    _("{n} doubtful", n=f"{stats.doubtful:,}"),
                    _("{n} recovered", n=f"{stats.recovered:,}"),
                )
            )
            self.chart.show(stats.days)

    def pointed_at(self) -> Subject:
        slowest = self.loader.slowest
        return Subject.of(slowest.current, slowest) if self.focused is self.panes[1].view else Subject()

    def is_on_a_day(self) -> bool:
        return self.focused is self.panes[0].view and self.chart.day is not None

    def go_in(self) -> None:
        if self.pane is self.panes[0]:
            self.go_to(self.panes[1])
        else:
            self.open_task(self.loader.slowest.current)

    def _draw_agent(self, agent: AgentStats, width: int) -> list[Row]:
        name = agent_label(agent.id, agent.name) or _("unknown agent")
        tasks, failed = f"{agent.tally.tasks:,}", rate(agent.tally.failure_rate)
        return [Row([Span(name)], _columns(tasks, failed, duration(agent.p50_ms), duration(agent.p95_ms)))]
