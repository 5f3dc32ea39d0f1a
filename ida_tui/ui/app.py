"""The browser: its screens, and the little that they share."""

import asyncio
import weakref
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any, cast

from textual.notifications import SeverityLevel
from textual.screen import Screen
from textual.worker import Worker, WorkType

from ida_tui.config.address import Place
from ida_tui.config.folders import Folders
from ida_tui.config.settings import Settings, save_theme
from ida_tui.history.core import History
from ida_tui.history.sessions import agent_names
from ida_tui.i18n import _
from ida_tui.model.errors import IdaError
from ida_tui.model.task import Task
from ida_tui.model.text.cleaning import clean
from ida_tui.ui import keys
from ida_tui.ui.actions.hides import Hides
from ida_tui.ui.actions.notebook import Notebook
from ida_tui.ui.actions.service import Service
from ida_tui.ui.actions.syncing import Syncing
from ida_tui.ui.keyboard import KeyboardApp
from ida_tui.ui.keys import Command, bind
from ida_tui.ui.screens.base import MainScreen
from ida_tui.ui.screens.browse import BrowseScreen
from ida_tui.ui.themed import STYLES
from ida_tui.ui.widgets.search_box import SearchBox

LATER_SCREENS = ("search", "failures", "stats")
_LONGEST_FRAME_SECONDS = 0.03
_MOVING_KEYS = frozenset({"j", "k", "up", "down", "pageup", "pagedown"})


def _load_screen(name: str) -> Screen[Any]:
    screen: Screen[Any] = getattr(import_module(f"ida_tui.ui.screens.{name}"), f"{name.title()}Screen")()
    return screen


class Browser(KeyboardApp[None]):
    TITLE = "ida-tui"
    DEFAULT_MODE = "browse"
    CSS_PATH = sorted(STYLES.glob("*.tcss"))
    ENABLE_COMMAND_PALETTE = False  # ours has buttons, pinyin and our own words
    BINDINGS = [
        bind("1", "screen('browse')", "Go to Browse"),
        bind("2", "screen('search')", "Go to Search"),
        bind("3", "screen('failures')", "Go to Failures"),
        bind("4", "screen('stats')", "Go to Stats"),
        bind("r", "refresh", "Refresh"),
        bind("S", "sync", "Sync the whole history, or stop"),
        bind("K", "cache", "The cache: size, place, clear…"),
        bind("T", "pick_theme", "Choose a theme…"),
        bind("ctrl+p", "palette", "Command palette"),
        bind("question_mark", "help", "Help", footer="help"),
        bind("q,ctrl+c", "quit", "Quit", footer="quit"),
    ]

    def __init__(
        self,
        history: History,
        settings: Settings,
        *,
        settings_folders: Folders,
        place: Place | None = None,
        prepare: Callable[[], Awaitable[None]] | None = None,
    ) -> None:
        super().__init__(settings)
        self.history = history
        self.notebook, self.syncing, self.hides = Notebook(self), Syncing(self), Hides(self)
        self.prepared = asyncio.Event()
        self.agents: dict[str, str] = {}
        self.to_compare: Task | None = None
        self.changes = self.news = 0  # counted, so that a screen at the back can catch up
        self._settings_folders, self._prepare = settings_folders, prepare
        self._frame_drawn = asyncio.Event()
        self.service = Service(self)
        self.add_mode("browse", partial(BrowseScreen, place))
        for name in LATER_SCREENS:
            self.add_mode(name, partial(_load_screen, name))

    def on_mount(self) -> None:
        self.attempt(self._start())

    async def _start(self) -> None:
        try:
            if self.settings.keys:
                self.set_keymap(self.settings.keys)
            if self._prepare:
                await self._prepare()
        finally:
            self.prepared.set()
        await self.history.ready()
        await self.painted()
        await self.load_local_data()
        await asyncio.sleep(self.history.options.pace.settle)
        await self.warm_up()
        if unknown := self.settings.keys and sorted(self.settings.keys.keys() - keys.every_name().keys()):
            self.notify(
                _("The settings name keys that do not exist: {names}", names=", ".join(unknown)),
                severity="warning",
            )

    async def warm_up(self) -> None:
        """Once the first frame is drawn."""

    async def painted(self) -> None:
        """Wait for the next frame, so that what has changed is seen before slower work begins."""
        self._frame_drawn.clear()
        with suppress(TimeoutError):  # nothing may have changed
            await asyncio.wait_for(self._frame_drawn.wait(), _LONGEST_FRAME_SECONDS)

    def post_display_hook(self) -> None:
        self._frame_drawn.set()

    async def on_unmount(self) -> None:
        self.workers.cancel_all()
        await self.history.close()

    async def load_local_data(self) -> None:
        self.service.user = self.history.user
        self.agents |= await agent_names(self.history)
        await self.notebook.load()

    @property
    def main_screen(self) -> MainScreen | None:
        return next(
            (screen for screen in reversed(self.screen_stack) if isinstance(screen, MainScreen)), None
        )

    def before_key(self, key: str) -> None:
        self.history.make_way()
        if (
            isinstance(self.screen, MainScreen)
            and key not in _MOVING_KEYS
            and not isinstance(self.focused, SearchBox)
        ):
            self.screen.settle()

    async def run_command(self, command: Command) -> None:
        if screen := self.main_screen:
            screen.settle()
        await self.run_action(command.binding.action, command.node)

    def key_for(self, name: str) -> str:
        return keys.key_for(name, self.settings.keys)

    def attempt(self, work: Coroutine[Any, Any, object]) -> Worker[None]:
        """Do something that outlives any screen. A failure becomes a message."""

        async def guarded() -> None:
            try:
                await work
            except IdaError as error:
                self.service.report(error)

        weakref.finalize(guarded, work.close)  # it may be cancelled before it starts
        return self.run_worker(cast("WorkType[None]", guarded), description="")

    def notify(
        self,
        message: str,
        *,
        title: str = "",
        severity: SeverityLevel = "information",
        timeout: float | None = None,
        markup: bool = False,
    ) -> None:
        """A new message takes the place of earlier good news, and of its own twin."""
        self.drop_good_news(twin=message)
        super().notify(clean(message)[:1000], title=title, severity=severity, timeout=timeout, markup=False)

    def drop_good_news(self, twin: str = "") -> None:
        for earlier in list(self._notifications):
            if earlier.severity == "information" or earlier.message == twin:
                self._unnotify(earlier)

    def redraw_bars(self) -> None:
        if self.is_running and (screen := self.main_screen):
            screen.redraw_bars()

    def cache_changed(self, *, news: bool = False) -> None:
        """With `news`, the server's lists have changed too."""
        self.news += news
        self.changes += 1
        if self.is_running and (screen := self.main_screen):
            screen.catch_up()

    async def action_screen(self, name: str) -> None:
        while name == self.current_mode and len(self.screen_stack) > 1:
            await self.pop_screen()
        await self.switch_mode(name)

    async def action_quit(self) -> None:
        if self.hides.hold_up_quitting():
            return
        if self.hides.any_hidden:  # which takes seconds in a large cache
            self.notify(_("Scrubbing hidden text from the cache…"))
            self.set_timer(_LONGEST_FRAME_SECONDS, self.exit)
        else:
            self.exit()

    def action_refresh(self) -> None:
        self.service.may_ask_for_token = True
        if screen := self.main_screen:
            screen.refresh_data()

    def action_sync(self) -> None:
        self.syncing.toggle()

    def action_cache(self) -> None:
        from ida_tui.ui.actions.upkeep import show_cache

        self.attempt(show_cache(self))

    async def action_pick_theme(self) -> None:
        from ida_tui.ui.dialogs.picker import Choice, Picker

        def choose(name: str) -> None:
            self.theme = name
            self.attempt(asyncio.to_thread(save_theme, self._settings_folders, name))

        names = sorted(self.available_themes, key=lambda name: (not name.startswith("ida"), name))
        choices = [Choice(name, partial(choose, name)) for name in names]
        await self.push_screen(Picker(_("Theme"), choices, cursor=names.index(self.theme)))

    async def action_palette(self) -> None:
        from ida_tui.ui.dialogs.palette import Palette

        assert self.main_screen
        await self.push_screen(Palette(self.main_screen))

    async def action_help(self) -> None:
        from ida_tui.ui.dialogs.help import help_page

        assert self.main_screen
        await self.push_screen(help_page(self.main_screen))
