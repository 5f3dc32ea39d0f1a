"""Ask for one line of text."""

from collections.abc import Awaitable, Callable, Sequence

from textual.app import ComposeResult
from textual.widget import Widget
from textual.widgets import Button

from ida_tui.model.errors import IdaError
from ida_tui.ui.dialogs.base import Choose, Form, paragraphs
from ida_tui.ui.spans import Span
from ida_tui.ui.state.jobs import Jobs
from ida_tui.ui.widgets.search_box import TextField

Use = Callable[[str], Awaitable[object]]


class Prompt(Form):
    """If `use` fails, the dialog says why and keeps what was typed, unless that is a secret."""

    def __init__(self, title: str, about: str, verb: str, use: Use, jobs: Jobs, *, secret: bool = False):
        super().__init__(title)
        self.field = TextField(password=secret)
        self._about, self._verb, self._use, self._jobs = about, verb, use, jobs
        self._busy = False

    def content(self) -> ComposeResult:
        yield from (paragraphs([Span(self._about, "muted"), Span("")]), self.field)

    def buttons(self) -> Sequence[Button]:
        return [self.cancel, Choose(self._verb, self.accept, "primary")]

    def first_focus(self) -> Widget:
        return self.field

    def accept(self) -> None:
        if self.field.value.strip() and not self._busy:
            self._busy = True
            self._jobs.start(self._submit(self.field.value.strip()))

    async def _submit(self, text: str) -> None:
        try:
            await self._use(text)
        except IdaError as error:
            if self.app.screen is not self:
                raise
            self.complain(error)
            if self.field.password:  # it cannot be seen, so it cannot be corrected
                self.field.clear()
        else:
            self.close()
        finally:
            self._busy = False
