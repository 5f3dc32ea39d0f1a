"""One export of one or several sessions, for the save dialog and for `export`."""

from collections.abc import Callable

from ida_tui.history.bundle import Bundle
from ida_tui.i18n import plural
from ida_tui.model.errors import NothingToExport
from ida_tui.render.export import contents
from ida_tui.render.export.formats import Format, Wishes


class Batch:
    """It counts what is written and what is not. `warn` is told what a file lacks."""

    def __init__(
        self, format: Format, wishes: Wishes, warn: Callable[[str], object], *, several: bool
    ) -> None:
        self.format, self.several, self._wishes, self._warn = format, several, wishes, warn
        self.tasks = self.gone = self.left_out = self.passed_over = 0

    def content(self, bundle: Bundle) -> bytes | None:
        """None for one of several sessions that has nothing to write."""
        self.left_out += bundle.gone_left_out
        if bundle.caveat and not self.several:
            self._warn(contents.caveat(bundle))
        if self.several and not bundle.traces:
            return None
        try:
            content = self.format.write(bundle, self._wishes)
        except NothingToExport:
            if not self.several:
                raise
            self.passed_over += 1
            return None
        if words := self.format.caveat(bundle, self._wishes):
            self._warn(f"{bundle.session.id}: {words}" if self.several else words)
        self.tasks += len(bundle.traces)
        self.gone += sum(trace.task.gone for trace in bundle.traces)
        return content

    def saved_words(self, place: object) -> str:
        return plural("Saved {n} task to {path}", "Saved {n} tasks to {path}", self.tasks, path=place)

    @property
    def passed_over_words(self) -> str:
        words = plural(
            "{n} session had nothing for this format.",
            "{n} sessions had nothing for this format.",
            self.passed_over,
        )
        return words if self.passed_over else ""
