"""Every event, in the order that it came."""

from collections.abc import Sequence
from typing import Any

from ida_tui.i18n import _
from ida_tui.model.text.cleaning import one_line
from ida_tui.model.text.jsontext import pretty, readable
from ida_tui.render.sections import Code, Section
from ida_tui.ui.reader.tabs import Desk, ListTab
from ida_tui.ui.spans import Row, Span, padded, with_matches
from ida_tui.ui.state.reading import TraceState

_STYLES = {"artifact": "accent", "message": "success", "status": "warning", "unknown": "italic"}


class EventsTab(ListTab[int]):
    def __init__(self, desk: Desk, loader: TraceState) -> None:
        super().__init__(desk, "events", _("Events"))
        self._loader = loader
        self._events: Sequence[Any] = ()

    def show(self) -> None:
        self._events = self._loader.trace.events if self._loader.trace else ()
        super().show()

    def items(self) -> Sequence[int]:
        return range(len(self._events))

    def draw(self, item: int, width: int) -> Sequence[Row]:
        from ida_tui.model.traces.timeline import summarise_event  # the first frame must not load the models

        kind, action, name, text = summarise_event(self._events[item])
        action, style = action or _("unknown"), _STYLES[kind]
        number = padded(f"{item + 1} ", len(str(len(self._events))) + 1, "muted", right=True)
        needles = [self.desk.needle]
        named = with_matches(one_line(name, 100), needles)
        start = with_matches(one_line(text, 200), needles, "muted")
        return [Row([number, padded(f"{action[:24]} ", 13, style), *named, Span("  "), *start])]

    def details(self, item: int) -> Sequence[Section]:
        return [Code(readable(pretty(event)), "json") for event in self._events[item : item + 1]]

    def empty_text(self) -> str:
        return _("This task has no events.") if self._loader.trace else self._loader.waiting_text
