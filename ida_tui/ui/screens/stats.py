"""Screen 4: how many tasks, how many fail, and how long they take."""

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content

from ida_tui.history.searching import stats
from ida_tui.i18n import _
from ida_tui.model.queries.query import Query
from ida_tui.model.triage.stats import AgentStats, Stats, Tally
from ida_tui.render.labels import agent_label, duration, rate
from ida_tui.ui.keys import bind
from ida_tui.ui.screens.query_screen import QueryScreen
from ida_tui.ui.spans import Row, Span, padded
from ida_tui.ui.widgets.day_chart import DayChart, tally_line
from ida_tui.ui.widgets.inked import Lines
from ida_tui.ui.widgets.pane import ListPane
from ida_tui.ui.widgets.search_box import SearchBox
from ida_tui.ui.widgets.task_list import TaskList
from ida_tui.ui.widgets.virtual_list import VirtualList

_COLUMN = 8


def _columns(*cells: str, style: str = "") -> list[Span]:
    return [padded(cell, _COLUMN, style, right=True) for cell in cells]


class StatsScreen(QueryScreen):
    BINDINGS = [
        bind("left", "earlier_day", "Earlier day", footer="earlier"),
        bind("right", "later_day", "Later day", footer="later"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.chart = DayChart()
        self.agents = VirtualList[AgentStats](self._draw_agent, lambda agent: agent.id)
        self.slowest = TaskList()
        self.box = SearchBox(
            _("filter: words, agent:430, tag:, since:7d, status:stalled"), lambda _text: self.reload()
        )
        heads = Lines(
            lambda _width: [Row([], _columns(_("tasks"), _("failed"), "p50", "p95", style="muted"))],
            classes="heads",
        )
        self.panes = [ListPane(self.agents, heads, id="agents"), ListPane(self.slowest, id="slowest")]
        self._frame = Vertical(self.chart, id="days")
        self.agents.when_chosen = self.slowest.when_chosen = self.go_in

    def body(self) -> ComposeResult:
        self.panes[0].label(_("By agent"))
        self.panes[1].label(_("Slowest tasks"))
        yield from (*self.query_bar(), self._frame, Horizontal(*self.panes, classes="body"))

    async def answer(self, query: Query, *, changed: bool) -> None:
        self._show(await stats(self.history, query), 0 if changed else None)

    def drop_hidden(self) -> None:
        self.slowest.drop(lambda task: task.ref in self.history.hidden)

    def clear_answer(self) -> None:
        self._show(Stats(Tally(0, 0, 0), [], [], []), 0)

    def _show(self, figures: Stats, cursor: int | None) -> None:
        self._frame.border_title = Content(tally_line(figures.total))
        self.chart.show(figures.days)
        self.agents.set_items(figures.agents, cursor=cursor)
        self.slowest.set_items(figures.slowest, cursor=cursor)

    def go_in(self) -> None:
        if self.pane is self.panes[0]:
            self.go_to(self.panes[1])
        else:
            self.open_task(self.slowest.current)

    def _draw_agent(self, agent: AgentStats, width: int) -> list[Row]:
        name = agent_label(agent.id, agent.name) or _("unknown agent")
        figures = (
            f"{agent.tally.tasks:,}",
            rate(agent.tally.failure_rate),
            duration(agent.p50_ms),
            duration(agent.p95_ms),
        )
        return [Row([Span(name)], _columns(*figures))]

    def action_earlier_day(self) -> None:
        self.chart.move(-1)

    def action_later_day(self) -> None:
        self.chart.move(1)
