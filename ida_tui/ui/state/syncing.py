"""A sync, or the building of the index, behind the screens, with its progress in the footer."""

import time
from contextlib import aclosing

from ida_tui.history.archived import IndexProgress
from ida_tui.history.sync_progress import SyncProgress
from ida_tui.i18n import _, plural
from ida_tui.render.labels import some_names
from ida_tui.render.outcomes import missing_words, stage_words
from ida_tui.ui.spans import Span
from ida_tui.ui.state.changes import StatusChanged, StoredChanged
from ida_tui.ui.state.context import Context

_BAR = 10
_RELOAD_SECONDS = 2


def _bar(label: str, done: int, total: int, tone: str = "accent", more: str = "") -> Span:
    filled = _BAR * done // max(1, total)
    return Span(f"{label} {'▰' * filled}{'▱' * (_BAR - filled)} {done:,}/{total:,}{more}", tone)


class Syncing:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._run: object | None = None  # tells the present sync from a stopped one that is still ending
        self._since_ms = 0
        self._whole_was_begun = False
        self._progress: SyncProgress | None = None
        self._indexing: IndexProgress | None = None

    @property
    def running(self) -> bool:
        return self._run is not None

    @property
    def whole(self) -> bool:
        return self.running and not self._since_ms

    @property
    def status(self) -> Span | None:
        progress = self._progress
        label = _("syncing 7 days") if self._since_ms else _("syncing")
        if not self.running:
            return self._indexing and _bar(stage_words("indexing"), *self._indexing)
        if progress is None:
            return Span(f"{label}…", "accent")
        label = label if progress.stage == "sessions" else stage_words(progress.stage)
        label, tone = (_("rate limited"), "warning") if progress.slowed else (label, "accent")
        return _bar(label, progress.stage_done, progress.stage_total, tone, "+" * progress.listing)

    def index(self) -> None:
        self._context.jobs.start(self._index(), "index")

    async def _index(self) -> None:
        try:
            async with aclosing(self._context.history.search.indexing()) as steps:
                async for step in steps:
                    if step.done:  # a few tasks are not worth a word
                        self._indexing = step
                        self._context.changed.send(StatusChanged())
        finally:
            if self._indexing:
                self._indexing = None
                self._context.changed.send(StatusChanged())

    def toggle(self) -> None:
        stopping = self.whole
        self.stop()
        if stopping:
            self._context.say(_("The sync is stopped. It will go on from here next time."))
        else:
            self.start()

    def start_unasked(self) -> None:
        """The whole history, but only once: not again after one has failed, or the user has stopped it."""
        if self._context.online and not self._whole_was_begun:
            self._run = None  # a sync of recent days gives way
            self.start()

    def stop(self) -> None:
        self._context.jobs.cancel("sync")
        self._run = None
        self._context.changed.send(StoredChanged())

    def start(self, since_ms: int = 0) -> None:
        if not self.running:
            self._run, self._since_ms, self._progress = object(), since_ms, None
            self._whole_was_begun |= not since_ms
            self._context.jobs.start(self._sync(self._run), "sync")
            self._context.changed.send(StatusChanged())

    async def _sync(self, run: object) -> None:
        context, shown = self._context, time.monotonic()
        try:
            async with aclosing(context.history.sync.run(since_ms=self._since_ms)) as versions:
                async for self._progress in versions:
                    context.service_answered()
                    if time.monotonic() - shown > _RELOAD_SECONDS:
                        shown = time.monotonic()
                        context.changed.send(StoredChanged())
        finally:
            if self._run is run:
                self._run = None
                context.changed.send(StoredChanged(on_server=bool(self._progress and self._progress.due)))
        if self._progress:
            self._report(self._progress)

    def _report(self, progress: SyncProgress) -> None:
        say = self._context.say
        if missing := progress.missing:
            names = _("Missing: {names}", names=some_names([each.user for each in missing]))
            say(f"{names}\n{missing_words(missing[0])}", "warning", 15)
        elif failed := progress.failed:
            session, error, _as_before = failed[0]
            count = plural("{n} session could not be read.", "{n} sessions could not be read.", len(failed))
            say(f"{count}\n{session.id} {session.name}: {error}", "warning", 15)
        elif not progress.list_complete:
            say(_("The server's session list is out of order, so it may be incomplete."), "warning")
        elif not self._since_ms:
            say(plural("Synced. {n} session had changed.", "Synced. {n} sessions had changed.", progress.due))
