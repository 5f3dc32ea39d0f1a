"""The browser as a whole process: its start, its tuning and its last words."""

import asyncio
import gc
import sys
from collections.abc import Awaitable, Callable
from importlib import import_module

from ida_tui.config.address import Place
from ida_tui.config.folders import Folders
from ida_tui.config.settings import Settings
from ida_tui.history.core import History
from ida_tui.model.queries.matching import readings
from ida_tui.model.text.patterns import compile_patterns
from ida_tui.render.layout.highlighting import syntax_marks
from ida_tui.ui.app import Browser


def _warm_up() -> None:
    """Load, once the first frame is drawn, what a key would otherwise wait for."""
    for module in ("building", "evidence", "timeline"):
        import_module(f"ida_tui.model.traces.{module}")
    for module in ("ida_tui.ui.widgets.editor", "pyromark", "html"):
        import_module(module)
    for language in ("sql", "python", "json"):
        syntax_marks("1", language)
    readings("字")
    compile_patterns()


class _Process(Browser):
    async def warm_up(self) -> None:
        await asyncio.to_thread(_warm_up)
        gc.freeze()  # what is loaded by now stays, and the collector need not walk it under a key
        # A collection stops every thread, and more frequent ones would take drawn lines for lasting objects.
        gc.set_threshold(12_000, 20, 20)
        self.state.work_ahead()


def run_browser(
    history: History,
    settings: Settings,
    *,
    settings_folders: Folders,
    place: Place | None = None,
    prepare: Callable[[], Awaitable[object]] | None = None,
) -> int:
    app = _Process(history, settings, settings_folders=settings_folders, place=place, prepare=prepare)
    app.run_or_raise()
    unseen = app.state.hides.parting_words
    for words in [
        *(outcome.words for outcome in unseen),
        *app.state.asking.parting_words,
        *history.storage.take_notices(),
    ]:
        print(words, file=sys.stderr)
    return app.return_code or int(any(outcome.result != "hidden" for outcome in unseen))
