"""Ask where to save something, and write it there."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import partial

from textual.app import ComposeResult
from textual.widget import Widget
from textual.widgets import Button

from ida_tui.i18n import _, plural
from ida_tui.model.errors import IdaError
from ida_tui.render.export.formats import Format
from ida_tui.ui.dialogs.base import Choose, Form, labelled
from ida_tui.ui.dialogs.confirm import Confirm
from ida_tui.ui.spans import Span
from ida_tui.ui.state.context import Context
from ida_tui.ui.state.saving import PreparedFile
from ida_tui.ui.widgets.options import OptionRows
from ida_tui.ui.widgets.search_box import TextField


class SaveForm(Form):
    def __init__(self, state: Context, title: str) -> None:
        super().__init__(title)
        self._path = TextField(placeholder=_("a file or a folder; empty for this folder"))
        self._state, self._jobs, self._busy = state, state.jobs.branch(), False

    def buttons(self) -> Sequence[Button]:
        return [self.cancel, Choose(_("Save"), self.accept, "primary")]

    def first_focus(self) -> Widget:
        return self._path

    def on_unmount(self) -> None:
        self._jobs.cancel()

    async def _write_or_ask(self, export: PreparedFile) -> None:
        if not (existing := await export.existing()):
            await self._write(export, overwrite=False)
            return
        lines = [Span(str(existing[0]), "bold")]
        lines += [Span(_("and {n} more", n=len(existing) - 1))] if existing[1:] else []
        title = plural("Overwrite this file?", "Overwrite {n} files?", len(existing))
        replace = self._jobs.later(partial(self._write, export, overwrite=True))
        self.app.push_screen(Confirm(title, lines, _("Overwrite"), replace))

    async def _write(self, export: PreparedFile, *, overwrite: bool) -> None:
        try:
            await export.write(overwrite=overwrite)
        except IdaError as error:
            self.complain(error)
        else:
            saved = f"{export.saved_words}\n{export.caveat}".strip()
            self._state.say(saved, "warning" if export.caveat else "information", 10)
            self.close()


class SaveAs(SaveForm):
    """For something that leaves only its format to choose."""

    def __init__(
        self,
        state: Context,
        title: str,
        formats: Iterable[Format],
        make: Callable[[str, Format], Awaitable[PreparedFile]],
    ) -> None:
        super().__init__(state, title)
        self._formats, self._make = list(formats), make
        self._format = OptionRows([format.label for format in self._formats])

    def content(self) -> ComposeResult:
        yield from (labelled(_("File"), self._path), labelled(_("Format"), self._format))

    def accept(self) -> None:
        if not self._busy:
            self._busy = True
            self._jobs.start(self._save(), "save")

    async def _save(self) -> None:
        try:
            export = await self._make(self._path.value.strip(), self._formats[min(self._format.ticked)])
            await self._write_or_ask(export)
        except IdaError as error:
            self.complain(error)
        self._busy = False
