"""Hold the keys while the server is asked for what the next dialog has to say."""

from collections.abc import Awaitable, Callable

from textual.app import ComposeResult

from ida_tui.model.errors import IdaError
from ida_tui.ui.dialogs.base import Act, Dialog
from ida_tui.ui.spans import Row, Span
from ida_tui.ui.state.context import Context
from ida_tui.ui.widgets.lines import Lines

Tell = Callable[[str], None]


class Waiting(Dialog):
    """`work` tells its progress, and returns what to do once this has closed. Closing it sooner stops the work."""

    def __init__(self, title: str, state: Context, work: Callable[[Tell], Awaitable[Act]]) -> None:
        super().__init__(title)
        self._state, self._jobs, self._work, self._progress = state, state.jobs.branch(), work, ""
        self._line = Lines(lambda _width: [Row([Span(self._progress)])])

    def content(self) -> ComposeResult:
        yield self._line

    def on_mount(self) -> None:
        self._jobs.start(self._run(), "work")

    def on_unmount(self) -> None:
        self._jobs.cancel()

    def _tell(self, progress: str) -> None:
        self._progress = progress
        self._line.redraw()

    async def _run(self) -> None:
        try:
            self.close_and(await self._work(self._tell))
        except IdaError as error:
            self.close()
            self._state.report(error)
