"""Save a task or a whole session as a file."""

from textual.app import ComposeResult
from textual.content import Content

from ida_tui.i18n import _
from ida_tui.model.errors import IdaError
from ida_tui.model.task import TaskRef
from ida_tui.render.export.formats import FORMATS, Wishes
from ida_tui.ui.dialogs.base import labelled
from ida_tui.ui.dialogs.save import SaveForm
from ida_tui.ui.state.context import Context
from ida_tui.ui.state.saving import make_export
from ida_tui.ui.widgets.options import Options


class ExportDialog(SaveForm):
    def __init__(self, state: Context, session_id: str, task_id: str) -> None:
        super().__init__(state, _("Save as a file"))
        self._session_id, self._task_id = session_id, task_id
        scopes = [_("Task {id}", id=task_id)] if task_id else []
        self._scope = Options([*scopes, _("Whole session {id}", id=session_id)])
        self._format = Options([format.label for format in FORMATS.values()])
        self._extras = Options([_("Steps"), _("My notes")], several=True)

    def content(self) -> ComposeResult:
        yield labelled(_("File"), self._path)
        yield labelled(_("What"), self._scope)
        yield labelled(_("Format"), self._format)
        yield labelled(_("Include"), self._extras)

    def accept(self) -> None:
        if not self._busy:
            self._busy = True
            self.frame.border_subtitle = Content(_("saving…"))
            self._jobs.start(self._save(), "save")

    async def _save(self) -> None:
        what = TaskRef(self._session_id, self._task_id if 0 in self._scope.ticked else "")
        typed, chosen = self._path.value.strip(), list(FORMATS.values())[min(self._format.ticked)]
        wishes, notes = Wishes(steps=0 in self._extras.ticked), 1 in self._extras.ticked
        try:
            export = await make_export(self._state, what, typed, chosen, wishes, notes=notes)
        except IdaError as error:
            self.complain(error)
            self._state.service_failed(error)
        else:
            await self._write(export, overwrite=False)
        self._busy, self.frame.border_subtitle = False, None
