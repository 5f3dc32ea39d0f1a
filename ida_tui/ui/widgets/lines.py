"""Widgets that draw spans, on Textual's line API."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import accumulate

from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from ida_tui.render.layout.painting import Palette
from ida_tui.ui.spans import Row, Span, lay_out
from ida_tui.ui.widgets.role_styles import role_styles

Draw = Callable[[int], Sequence[Row]]


class SpanWidget(Widget):
    """Its `palette` gives the style of each role in the present theme."""

    ALLOW_SELECT = False

    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self._look: Hashable = None
        self.palette = Palette({})

    def render_lines(self, crop: Region) -> list[Strip]:
        app, background = self.app, self.background_colors[1]
        if (look := (app.theme, self.rich_style, background)) != self._look:
            roles = role_styles(app.theme_variables, background, colour=not app.no_color)
            self.palette = Palette({**roles, "bold": "bold", "italic": "italic"}, self.rich_style)
            self._look = look
        return super().render_lines(crop)

    def strip(self, spans: Iterable[Span], under: str = "", width: int | None = None) -> Strip:
        """A `width` that is known saves measuring the text again."""
        segments = [Segment(it.text, self.palette[under, *it.style.split()]) for it in spans if it.text]
        return Strip(segments, width)


class Lines(SpanWidget):
    """A few rows, drawn for the width at hand. With none, it takes no room."""

    def __init__(self, draw: Draw, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self._draw = draw
        self._drawn: tuple[int, Sequence[Row]] | None = None

    def redraw(self) -> None:
        """Repaints only if something changed, and lays the screen out again only if the height did."""
        if self._drawn is None:  # not on screen yet
            return
        width, before = self._drawn
        self._drawn = width, self._draw(width)
        if self._drawn[1] != before:
            self.refresh(layout=len(self._drawn[1]) != len(before) and self.styles.is_auto_height)

    def _rows(self, width: int) -> Sequence[Row]:
        if self._drawn is None or self._drawn[0] != width:
            self._drawn = width, self._draw(width)
        return self._drawn[1]

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._rows(width))

    def _spans(self, y: int) -> list[Span]:
        rows = self._rows(self.size.width)
        return lay_out(rows[y] if y < len(rows) else Row(()), self.size.width)

    def render_line(self, y: int) -> Strip:
        return self.strip(self._spans(y))

    def on_click(self, event: events.Click) -> None:
        if at := event.get_content_offset(self):
            spans = self._spans(at.y)
            edges = zip(spans, accumulate(cell_len(span.text) for span in spans), strict=True)
            if act := next((span.on_click for span, edge in edges if at.x < edge), None):
                event.stop()
                act()
