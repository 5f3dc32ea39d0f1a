"""The tag picker."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from textual.app import ComposeResult
from textual.content import Content

from ida_tui.i18n import _
from ida_tui.model.queries.query import Query
from ida_tui.ui.dialogs.picker import Choice, Picker
from ida_tui.ui.spans import Row, Span


class TagPicker(Picker):
    def __init__(self, counts: Counter[str], query: Query, apply: Callable[[Query], object]) -> None:
        self._ticked = dict.fromkeys(query.values("tag"))
        self._touched = bool(self._ticked)
        self._query, self._apply = query, apply
        tags = dict.fromkeys([*(tag for tag, _count in counts.most_common()), *self._ticked])
        choices = [self._choice(tag, counts[tag]) for tag in tags]
        super().__init__(_("Tags of the sessions read so far"), choices, typed=self._choice)

    def content(self) -> ComposeResult:
        keys = self.keyboard.keys
        self.empty = _("No session read so far has a tag. Press {key} and type one.", key=keys["narrow"])
        hint = _("{tick} ticks · {enter} applies · a session must have all").format_map(keys)
        self.frame.border_subtitle = Content(hint)
        yield from super().content()

    def _choice(self, tag: str, count: int = 0) -> Choice:
        return Choice(tag, partial(self._toggle, tag), note=f"{count:,}" if count else "")

    def draw(self, choice: Choice, width: int) -> list[Row]:
        tick = Span("[✓] ", "bold accent") if choice.text in self._ticked else Span("[ ] ", "muted")
        return [Row([tick, *row.left], row.right) for row in super().draw(choice, width)]

    def _toggle(self, tag: str) -> None:
        self._touched = True
        self._ticked = dict.fromkeys(t for t in [*self._ticked, tag] if t != tag or tag not in self._ticked)
        self.view.redraw()

    def double_click(self) -> None:
        self.tick()

    def tick(self) -> None:
        if choice := self.rows.current:
            choice.act()

    def accept(self) -> None:
        """With nothing ticked by hand, or a tag typed, the one under the cursor is meant."""
        choice = self.rows.current
        if choice and choice.text not in self._ticked and (not self._touched or self.focused is self.box):
            choice.act()
        self.close_and(lambda: self._apply(self._query.with_values("tag", self._ticked)))
