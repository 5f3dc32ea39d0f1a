"""A sync behind the screens, with its progress in the footer."""

import time
from contextlib import aclosing
from typing import TYPE_CHECKING

from textual.worker import Worker

from ida_tui.i18n import _, plural
from ida_tui.ui.spans import Span

if TYPE_CHECKING:
    from ida_tui.history.sync import SyncProgress
    from ida_tui.ui.app import Browser

_BAR = 10
_RELOAD_SECONDS = 2


class Syncing:
    def __init__(self, app: "Browser") -> None:
        self._app = app
        self._worker: Worker[None] | None = None
        self._since_ms = 0
        self._progress: SyncProgress | None = None

    @property
    def running(self) -> bool:
        return self._worker is not None

    @property
    def whole(self) -> bool:
        return self.running and not self._since_ms

    @property
    def status(self) -> Span:
        progress = self._progress
        label = _("syncing 7 days") if self._since_ms else _("syncing")
        if progress is None:
            return Span(f"{label}…", "accent")
        filled = _BAR * progress.done // max(1, progress.due)
        count = f"{progress.done:,}/{progress.due:,}" + ("+" if progress.listing else "")
        label = _("rate limited") if progress.slowed else label
        return Span(
            f"{label} {'▰' * filled}{'▱' * (_BAR - filled)} {count}",
            "warning" if progress.slowed else "accent",
        )

    def toggle(self) -> None:
        stopping = self.whole
        self.stop()
        if stopping:
            self._app.notify(_("The sync is stopped. It will go on from here next time."))
        else:
            self.start()

    def stop(self) -> None:
        if self._worker:
            self._worker.cancel()
        self._worker = None
        self._app.cache_changed()

    def start(self, since_ms: int = 0) -> None:
        if not self.running:
            self._since_ms, self._progress = since_ms, None
            self._worker = self._app.attempt(self._run())
            self._app.redraw_bars()

    async def _run(self) -> None:
        from ida_tui.history.sync import sync

        app, worker, shown = self._app, self._worker, time.monotonic()
        try:
            async with aclosing(sync(app.history, since_ms=self._since_ms)) as versions:
                async for self._progress in versions:
                    app.service.answered()
                    app.redraw_bars()
                    if time.monotonic() - shown > _RELOAD_SECONDS:
                        shown = time.monotonic()
                        app.cache_changed()
        finally:
            if self._worker is worker:
                self._worker = None
                app.cache_changed(news=bool(self._progress and self._progress.due))
        app.attempt(app.load_local_data())
        if self._progress:
            self._report(self._progress)

    def _report(self, progress: "SyncProgress") -> None:
        if progress.unreadable:
            session, error = progress.unreadable[0]
            count = plural(
                "{n} session could not be read.", "{n} sessions could not be read.", len(progress.unreadable)
            )
            self._app.notify(f"{count}\n{session.id} {session.name}: {error}", severity="warning", timeout=15)
        elif not progress.list_complete:
            self._app.notify(
                _("The server's session list is out of order, so it may be incomplete."), severity="warning"
            )
        elif not self._since_ms:
            self._app.notify(
                plural("Synced. {n} session had changed.", "Synced. {n} sessions had changed.", progress.due)
            )
