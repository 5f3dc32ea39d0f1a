"""The one view for reports, step details and raw JSON. It lays out only what is on screen."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.selection import Selection
from textual.strip import Strip

from ida_tui.i18n import _
from ida_tui.render.layout import copying
from ida_tui.render.layout.copying import Copyable
from ida_tui.render.layout.document import Heading, TextPlace
from ida_tui.render.layout.reading import Reading
from ida_tui.render.layout.viewport import Screenful
from ida_tui.render.sections import Section
from ida_tui.ui.widgets.document_painter import BAR_WIDTH, Painter, bar_extent, selected_range, thumb_rows
from ida_tui.ui.widgets.lines import SpanWidget

_WHEEL_LINES = 3


class DocumentView(SpanWidget, can_focus=True):
    ALLOW_SELECT = True
    DEFAULT_CSS = "DocumentView { height: 1fr; }"

    @dataclass
    class Moved(Message):
        """The `position` has changed."""

        position: str

    @dataclass
    class LinkClicked(Message):
        url: str

    def __init__(self) -> None:
        super().__init__()
        self._reading = Reading()
        self._announced = ""
        self._painted_size = Size()
        self._dragging_bar = False

    def show(self, sections: Sequence[Section], key: Hashable = None) -> None:
        """Each key has its own place. Under the same key, new or grown sections move nothing."""
        other_document = key != self._reading.key
        if self._reading.show(sections, key):
            if other_document and self.is_attached and self.text_selection:
                self.screen.clear_selection()
            self._changed()

    @property
    def key(self) -> Hashable:
        return self._reading.key

    @property
    def sections(self) -> list[Section]:
        return [part.section for part in self._reading.document.parts]

    def find(self, needle: str) -> int:
        """Highlight every match and count them, without moving. An empty needle clears."""
        self._reading.find(needle)
        self._changed()
        return self.match_count

    @property
    def match_count(self) -> int:
        return self._reading.finder.count

    @property
    def match_index(self) -> int | None:
        return self._reading.match_index

    def go_to_match(self, index: int) -> None:
        self._fitted().go_to_match(index)
        self._changed()

    def next_match(self, direction: int = 1) -> None:
        self._fitted().next_match(direction)
        self._changed()

    def outline(self) -> list[Heading]:
        return self._reading.document.outline()

    @property
    def place(self) -> TextPlace:
        return self._reading.viewport.bookmark.place

    def go_to(self, place: TextPlace) -> None:
        self._fitted().go_to(place)
        self._changed()

    def reveal_figure(self, section: int, start: int, end: int) -> None:
        """From where it is in the section's source."""
        if place := self._reading.document.place_of_figure(section, start, end):
            self._fitted().viewport.reveal(place, end - start)
            self._changed()

    @property
    def position(self) -> str:
        frame = self._frame
        if frame.at_top:
            return "" if frame.at_end else _("Top")
        if frame.at_end:
            return _("End")
        return f"{min(99, max(1, round(100 * bar_extent(self._reading.document, frame)[0])))}%"

    def visible_text(self) -> str:
        return copying.visible_text(self._reading.document, self._frame.rows)

    def copyables(self) -> list[Copyable]:
        return copying.copyables(self._reading.document, self._frame.rows)

    def _fitted(self) -> Reading:
        width, height = self.size if self.is_attached else (0, 0)
        self._reading.resize(width - BAR_WIDTH, height)
        return self._reading

    @cached_property
    def _frame(self) -> Screenful:
        return self._fitted().frame()

    @cached_property
    def _strips(self) -> list[Strip]:
        reading, selection = self._reading, self.text_selection
        selected = selected_range(reading.document, selection) if selection else None
        painter = Painter(reading.document, self.palette, reading.finder, reading.match_index, selected)
        thumb, width = thumb_rows(reading.document, self._frame), max(0, self.size.width - BAR_WIDTH)
        return [
            painter.with_bar(painter.strip(row, width), y, thumb) for y, row in enumerate(self._frame.rows)
        ]

    def _changed(self) -> None:
        vars(self).pop("_frame", None)
        self._repaint()
        if self.is_attached and self.size.area and self.position != self._announced:
            self._announced = self.position
            self.post_message(self.Moved(self._announced))

    def _repaint(self) -> None:
        vars(self).pop("_strips", None)
        self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        # A paint can come before the resize event, and a change of padding sends none.
        if self.size != self._painted_size:
            self._painted_size = self.size
            vars(self).pop("_frame", None)
            vars(self).pop("_strips", None)
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        return self._strips[y] if y < len(self._strips) else Strip.blank(self.size.width, self.rich_style)

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._repaint()

    def selection_updated(self, selection: Selection | None) -> None:
        self._repaint()

    def get_selection(self, selection: Selection) -> tuple[str, str]:
        document = self._reading.document
        return document.text_between(*selected_range(document, selection)), "\n"

    def on_resize(self) -> None:
        self._changed()

    def on_show(self) -> None:
        self._changed()

    def on_click(self, event: events.Click) -> None:
        if (url := event.style.meta.get("link")) and event.chain == 1 and self.text_selection is None:
            self.post_message(self.LinkClicked(url))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        at = event.get_content_offset(self)
        if at and at.x == self.size.width - 1 and self.position:
            self._dragging_bar = True
            self.screen.clear_selection()
            self.capture_mouse()
            self.on_mouse_move(event)

    def on_mouse_move(self, event: events.MouseEvent) -> None:
        if self._dragging_bar:
            share = event.get_content_offset_capture(self).y / max(1, self.size.height - 1)
            self.go_to(self._reading.document.place_at_share(min(1, share)) if share > 0 else TextPlace())

    def on_mouse_up(self) -> None:
        if self._dragging_bar:
            self._dragging_bar = False
            self.release_mouse()

    def _wheel(self, event: events.MouseEvent, direction: int, *, sideways: bool) -> None:
        event.stop()
        self.move(lines=0 if sideways else direction * _WHEEL_LINES, columns=direction if sideways else 0)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._wheel(event, 1, sideways=event.shift)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._wheel(event, -1, sideways=event.shift)

    def on_mouse_scroll_right(self, event: events.MouseScrollRight) -> None:
        self._wheel(event, 1, sideways=True)

    def on_mouse_scroll_left(self, event: events.MouseScrollLeft) -> None:
        self._wheel(event, -1, sideways=True)

    def move(self, lines: int = 0, columns: int = 0) -> None:
        self._fitted().move(lines, columns)
        self._changed()

    def turn_page(self, pages: int) -> None:
        self.move(pages * max(1, self.size.height - 1))

    def go_to_start(self) -> None:
        self.go_to(TextPlace())

    def go_to_end(self) -> None:
        self.go_to(TextPlace(len(self._reading.document.parts)))
