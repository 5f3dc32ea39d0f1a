"""A dialog that is there to be read."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.content import Content
from textual.widget import Widget

from ida_tui.i18n import _
from ida_tui.render.sections import Section
from ida_tui.ui.dialogs.base import Choose, Dialog
from ida_tui.ui.widgets.document_view import DocumentView


class PageDialog(Dialog):
    def __init__(self, title: str, sections: Sequence[Section]) -> None:
        super().__init__(title)
        self.cancel = Choose(_("Close"), self.close)
        self.document = DocumentView()
        self.document.show(sections, "page")
        self.frame.add_class("-tall")

    def content(self) -> ComposeResult:
        yield self.document

    def first_focus(self) -> Widget:
        return self.document

    def update(self, title: str, sections: Sequence[Section]) -> None:
        self.frame.border_title = Content(title)
        self.document.show(list(sections), "page")
