"""Choose from a list."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from textual.app import ComposeResult
from textual.widget import Widget
from textual.widgets import Button

from ida_tui.i18n import _
from ida_tui.model.queries.matching import Closeness, match_name
from ida_tui.ui.dialogs.base import Act, Choose, Dialog
from ida_tui.ui.spans import Row, Span, padded
from ida_tui.ui.state.item_list import ItemList
from ida_tui.ui.widgets.search_box import SearchBox
from ida_tui.ui.widgets.virtual_list import VirtualList

_FRAME_ROWS = 5


class Choice(NamedTuple):
    text: str
    act: Act
    style: str = ""
    detail: str = ""  # after the text
    lead: str = ""  # before it
    note: str = ""  # at the right
    alias: str = ""  # unseen, but it can be typed


class Picker(Dialog):
    """`typed` makes a further choice out of whatever is typed into the filter. With `typing`, that has the focus."""

    def __init__(
        self,
        title: str,
        choices: Sequence[Choice],
        empty: str = "",
        *,
        cursor: int = 0,
        typed: Callable[[str], Choice] | None = None,
        typing: bool = False,
    ) -> None:
        super().__init__(title)
        self.choices, self.empty, self._typed, self._typing = choices, empty, typed, typing
        self.rows = ItemList[Choice](lambda choice: choice.text)
        self.rows.set_items(choices, cursor=cursor)
        self.view = VirtualList(self.rows, self.draw, self.double_click, self._empty)
        self.box = self.takes_stray_letters = SearchBox(_("narrow the list"), self._narrow, self.rows)
        self.frame.add_class("-tall")
        self.frame.styles.height = max(3, len(choices) + bool(typed)) + _FRAME_ROWS

    def content(self) -> ComposeResult:
        yield from (self.box, self.view)

    def buttons(self) -> Sequence[Button]:
        return [self.cancel, Choose(_("OK"), self.accept, "primary")]

    def first_focus(self) -> Widget:
        return self.box if self._typing else self.view

    def draw(self, choice: Choice, width: int) -> list[Row]:
        lead = [padded(f"{choice.lead} ", 8, "tag")] if choice.lead else []
        detail = Span(f"  {choice.detail[:300]}" if choice.detail else "", "muted")
        return [Row([*lead, Span(choice.text[:300], choice.style), detail], [Span(choice.note, "muted")])]

    def _empty(self) -> Span:
        return Span(_("Nothing matches.") if self.choices else self.empty, "muted")

    def _narrow(self, text: str) -> None:
        text = text.removeprefix("/")  # pressed out of habit
        words = text.split()
        named = ((c, f"{c.lead} {c.text[:200]} {c.detail[:200]} {c.alias}") for c in self.choices)
        kept = [choice for choice, name in named if match_name(name, words, Closeness.PINYIN)]
        if self._typed and words and not any(choice.text == text.strip() for choice in kept):
            kept.append(self._typed(text.strip()))
        self.rows.set_items(kept, cursor=0)

    def accept(self) -> None:
        if choice := self.rows.current:
            self.close_and(choice.act)

    def double_click(self) -> None:
        self.accept()
