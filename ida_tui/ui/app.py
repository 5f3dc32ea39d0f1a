"""The browser: it joins the state, the screens and the table of commands."""

import asyncio
from collections.abc import Awaitable, Callable

from ida_tui.config.address import Place
from ida_tui.config.folders import Folders
from ida_tui.config.settings import Settings
from ida_tui.history.core import History
from ida_tui.i18n import _
from ida_tui.ui.actions.everywhere import ask_for_token
from ida_tui.ui.actions.sharing import open_link
from ida_tui.ui.browse.screen import BrowseScreen
from ida_tui.ui.commands import COMMANDS
from ida_tui.ui.failures.screen import FailuresScreen
from ida_tui.ui.keyboard import KeyboardApp
from ida_tui.ui.main_screen import MainScreen
from ida_tui.ui.search.screen import SearchScreen
from ida_tui.ui.state.app_state import AppState
from ida_tui.ui.state.changes import Crashed, Notice, ReadyToQuit, TokenNeeded
from ida_tui.ui.state.context import LONGEST_FRAME_SECONDS
from ida_tui.ui.stats.screen import StatsScreen
from ida_tui.ui.themed_app import STYLES
from ida_tui.ui.widgets.document_view import DocumentView

_LONGEST_FIRST_FRAME_SECONDS = 0.5


def _crash(error: BaseException) -> None:
    raise error


class Browser(KeyboardApp[None]):
    TITLE = "ida-tui"
    DEFAULT_MODE = "browse"
    CSS_PATH = sorted(STYLES.glob("*.tcss"))

    def __init__(
        self,
        history: History,
        settings: Settings,
        *,
        settings_folders: Folders,
        place: Place | None = None,
        prepare: Callable[[], Awaitable[object]] | None = None,
    ) -> None:
        super().__init__(settings, COMMANDS, settings.keys)
        self.state = state = AppState(history, self.keys, settings_folders)
        self._prepare = prepare
        state.longest_frame = _LONGEST_FIRST_FRAME_SECONDS
        self.add_mode("browse", lambda: BrowseScreen(state, place))
        self.add_mode("search", lambda: SearchScreen(state))
        self.add_mode("failures", lambda: FailuresScreen(state))
        self.add_mode("stats", lambda: StatsScreen(state))
        state.changed.on(Notice, lambda it: self.notify(it.text, severity=it.severity, timeout=it.seconds))
        state.changed.on(TokenNeeded, lambda it: self.call_later(ask_for_token, self.main_screen, it.error))
        state.changed.on(Crashed, lambda it: self.call_later(_crash, it.error))
        state.changed.on(ReadyToQuit, self._quit)

    @property
    def main_screen(self) -> MainScreen:
        return next(screen for screen in reversed(self.screen_stack) if isinstance(screen, MainScreen))

    def on_load(self) -> None:
        """The archive opens while the screen is being built, so that the first frame has rows."""
        self.state.jobs.start(self._start())

    async def _start(self) -> None:
        await self.state.open(self._prepare)
        await asyncio.sleep(self.state.options.pace.settle)
        await self.warm_up()
        if names := ", ".join(sorted(self.settings.keys.keys() - self.keys.keys())):
            self.state.say(_("The settings name keys that do not exist: {names}", names=names), "warning")

    async def warm_up(self) -> None:
        """Once the first frame is drawn."""

    async def on_unmount(self) -> None:
        await self.state.close()

    def post_display_hook(self) -> None:
        self.state.frame_drawn.set()
        self.state.longest_frame = LONGEST_FRAME_SECONDS

    def key_pressed(self) -> None:
        self.state.key_pressed()

    def on_document_view_link_clicked(self, event: DocumentView.LinkClicked) -> None:
        open_link(self.main_screen, event.url)

    async def action_quit(self) -> None:
        self.state.hides.quit_when_done()

    def _quit(self, _change: ReadyToQuit) -> None:
        if self.state.hides.any_hidden:  # scrubbing a large archive takes seconds, so say so first
            self.notify(_("Scrubbing hidden text from the archive…"))
            asyncio.get_running_loop().call_later(LONGEST_FRAME_SECONDS, self.exit)
        else:
            self.exit()
