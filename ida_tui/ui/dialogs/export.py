"""Save a task or a whole session as a file."""

import asyncio
import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Literal

from textual.app import ComposeResult
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Button

from ida_tui.history.exporting import file_name, gather, write_export
from ida_tui.i18n import _
from ida_tui.model.errors import IdaError
from ida_tui.render.export.document import export_document
from ida_tui.ui.dialogs.base import Choose, Form, labelled
from ida_tui.ui.dialogs.confirm import Confirm
from ida_tui.ui.widgets.options import Options
from ida_tui.ui.widgets.search_box import TextField

_FORMATS: dict[Literal["md", "html", "json"], str] = {"md": "Markdown", "html": "HTML", "json": "JSON"}


class ExportDialog(Form):
    def __init__(self, session_id: str, task_id: str) -> None:
        super().__init__(_("Save as a file"))
        self._session_id, self._task_id = session_id, task_id
        scopes = [_("Task {id}", id=task_id)] if task_id else []
        self._scope = Options([*scopes, _("Whole session {id}", id=session_id)])
        self._format = Options(list(_FORMATS.values()))
        self._extras = Options([_("Steps"), _("My notes")], several=True)
        self._path = TextField(placeholder=_("a file or a folder; empty for this folder"))
        self._busy, self._caveat = False, ""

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
        if not self._busy:
            self._busy = True
            self.frame.border_subtitle = Content(_("saving…"))
            self.work("save", self._save)

    async def _save(self) -> None:
        typed = self._path.value.strip()
        suffix = Path(typed).suffix.lower()[1:]
        form = next((form for form in _FORMATS if form == suffix), list(_FORMATS)[min(self._format.ticked)])
        try:
            task_id = self._task_id if 0 in self._scope.ticked else ""
            bundle = await gather(self.history, self._session_id, task_id, notes=1 in self._extras.ticked)
            content = await asyncio.to_thread(export_document, form, bundle, steps=0 in self._extras.ticked)
            path = await asyncio.to_thread(_destination, typed, file_name(bundle, form))
        except IdaError as error:
            self.complain(error)
            self.browser.service.failed(error)
        else:
            self._caveat = bundle.caveat
            await self._write(path, content, overwrite=False)
        self._busy, self.frame.border_subtitle = False, None

    async def _write(self, path: Path, content: bytes, *, overwrite: bool) -> None:
        try:
            await asyncio.to_thread(write_export, path, content, overwrite=overwrite)
        except FileExistsError:

            def replace() -> None:
                self.work("overwrite", partial(self._write, path, content, overwrite=True))

            self.app.push_screen(
                Confirm(_("Overwrite this file?"), [(str(path), "bold")], _("Overwrite"), replace)
            )
        except IdaError as error:
            self.complain(error)
        else:
            saved = f"{_('Saved {path}', path=path)}\n{self._caveat}".strip()
            self.app.notify(saved, severity="warning" if self._caveat else "information", timeout=10)
            self.action_close()


def _destination(typed: str, name: str) -> Path:
    path = Path(os.path.expanduser(typed)).absolute()
    return path / name if os.path.isdir(path) or typed.endswith(("/", os.sep)) else path
