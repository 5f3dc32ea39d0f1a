"""Save tasks or whole sessions as files."""

from collections.abc import Mapping
from functools import partial

from textual.app import ComposeResult
from textual.content import Content

from ida_tui.i18n import _
from ida_tui.model.errors import IdaError
from ida_tui.render.export.formats import FORMATS, Wishes
from ida_tui.render.export.results import SeveralResults, TaskResult
from ida_tui.render.results import size_words
from ida_tui.render.step_detail import step_title
from ida_tui.ui.dialogs.base import labelled
from ida_tui.ui.dialogs.picker import Choice, Picker
from ida_tui.ui.dialogs.save import SaveForm
from ida_tui.ui.state.context import Context
from ida_tui.ui.state.saving import Chosen, make_export
from ida_tui.ui.widgets.options import OptionRows


class ExportDialog(SaveForm):
    def __init__(self, state: Context, scopes: Mapping[str, Chosen], result: str = "") -> None:
        """`scopes` are by their labels. `result` names the one that the user is looking at, as `--step` does."""
        super().__init__(state, _("Save as a file"))
        self._scopes, self._scope, self._result = list(scopes.values()), OptionRows(list(scopes)), result
        self._format = OptionRows(
            [*(format.label for format in FORMATS.values()), _("Report only, as a page")],
            [list(FORMATS).index("csv") if result else 0],
        )
        self._extras = OptionRows([_("Steps"), _("My notes")], several=True)

    def content(self) -> ComposeResult:
        yield labelled(_("File"), self._path)
        yield labelled(_("What"), self._scope)
        yield labelled(_("Format"), self._format)
        yield labelled(_("Include"), self._extras)

    def accept(self) -> None:
        self._start_saving()

    def _start_saving(self, step: str = "") -> None:
        if not self._busy:
            self._busy = True
            self.frame.border_subtitle = Content(_("saving…"))
            self._jobs.start(self._save(step), "save")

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
