"""Save tasks or whole sessions as files."""

from collections.abc import Mapping, Sequence
from functools import partial

from textual.app import ComposeResult
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Button

from ida_tui.i18n import _, plural
from ida_tui.model.errors import IdaError
from ida_tui.render.export.formats import FORMATS, Wishes
from ida_tui.render.export.results import SeveralResults, TaskResult
from ida_tui.render.results import size_words
from ida_tui.render.step_detail import step_title
from ida_tui.ui.dialogs.base import Choose, Form, labelled
from ida_tui.ui.dialogs.confirm import Confirm
from ida_tui.ui.dialogs.picker import Choice, Picker
from ida_tui.ui.spans import Span
from ida_tui.ui.state.context import Context
from ida_tui.ui.state.saving import Chosen, Export, make_export
from ida_tui.ui.widgets.options import Options
from ida_tui.ui.widgets.search_box import TextField


class ExportDialog(Form):
    def __init__(self, state: Context, scopes: Mapping[str, Chosen], result: str = "") -> None:
        """`scopes` are by their labels. `result` names the one that the user is looking at, as `--step` does."""
        super().__init__(_("Save as a file"))
        self._scopes, self._scope, self._result = list(scopes.values()), Options(list(scopes)), result
        self._format = Options(
            [*(format.label for format in FORMATS.values()), _("Report only, as a page")],
            [list(FORMATS).index("csv") if result else 0],
        )
        self._extras = Options([_("Steps"), _("My notes")], several=True)
        self._path = TextField(placeholder=_("a file or a folder; empty for this folder"))
        self._state, self._jobs, self._busy = state, state.jobs.branch(), False

    def content(self) -> ComposeResult:
        yield labelled(_("File"), self._path)
        yield labelled(_("What"), self._scope)
        yield labelled(_("Format"), self._format)
        yield labelled(_("Include"), self._extras)

    def buttons(self) -> Sequence[Button]:
        return [self.cancel, Choose(_("Save"), self.accept, "primary")]

    def first_focus(self) -> Widget:
        return self._path

    def accept(self) -> None:
        self._start_saving()

    def _start_saving(self, step: str = "") -> None:
        if not self._busy:
            self._busy = True
            self.frame.border_subtitle = Content(_("saving…"))
            self._jobs.start(self._save(step), "save")

    def on_unmount(self) -> None:
        self._jobs.cancel()

    def _choose_among(self, results: list[TaskResult]) -> None:
        if self._result and 0 in self._scope.ticked:
            self._start_saving(self._result)
            return
        choices = [
            Choice(
                step_title(it.result.step),
                partial(self._start_saving, it.name),
                detail=it.name,
                note=size_words(it.result.table),
            )
            for it in results
        ]
        self.app.push_screen(Picker(_("Which result?"), choices))

    async def _save(self, step: str) -> None:
        report_only, several = len(FORMATS) in self._format.ticked, None
        chosen = FORMATS["html"] if report_only else list(FORMATS.values())[min(self._format.ticked)]
        what = self._scopes[min(self._scope.ticked)]
        wishes = Wishes(0 in self._extras.ticked, report_only, step)
        typed, notes = self._path.value.strip(), 1 in self._extras.ticked

        def progress(done: int) -> None:
            if done:
                words = _("{done} of {total} sessions read", done=done, total=len(what))
                self.frame.border_subtitle = Content(words)

        try:
            export = await make_export(
                self._state, what, typed, chosen, wishes, notes=notes, progress=progress
            )
        except SeveralResults as error:
            if len(what) > 1:
                self.complain(error.message)
            else:
                several = error.results
        except IdaError as error:
            self.complain(error)
            self._state.service_failed(error)
        else:
            await self._write_or_ask(export)
        self._busy, self.frame.border_subtitle = False, None
        if several:
            self._choose_among(several)

    async def _write_or_ask(self, export: Export) -> None:
        if not (existing := await export.existing()):
            await self._write(export, overwrite=False)
            return
        lines = [Span(str(existing[0]), "bold")]
        lines += [Span(_("and {n} more", n=len(existing) - 1))] if existing[1:] else []
        title = plural("Overwrite this file?", "Overwrite {n} files?", len(existing))
        replace = self._jobs.later(partial(self._write, export, overwrite=True))
        self.app.push_screen(Confirm(title, lines, _("Overwrite"), replace))

    async def _write(self, export: Export, *, overwrite: bool) -> None:
        try:
            await export.write(overwrite=overwrite)
        except IdaError as error:
            self.complain(error)
        else:
            saved = f"{export.saved_words}\n{export.caveat}".strip()
            self._state.say(saved, "warning" if export.caveat else "information", 10)
            self.close()
