"""Make an export and write it."""

import asyncio
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ida_tui.config.folders import make_private_folder
from ida_tui.i18n import _, plural
from ida_tui.model.errors import (
    IdaError,
    NothingToExport,
    SignInError,
    StorageError,
    TimedOut,
    Unreachable,
    UsageError,
)
from ida_tui.render.export import contents
from ida_tui.render.export.batch import Batch
from ida_tui.render.export.formats import Format, Wishes, format_for
from ida_tui.render.export.saving import Destination, export_file, refuse_empty_over
from ida_tui.ui.state.context import Context

Chosen = Mapping[str, Sequence[str]]  # task ids by session; none stands for the whole session


class PreparedFile(NamedTuple):
    files: dict[Path, bytes]
    saved_words: str
    caveat: str  # what it may lack
    folder: Path | None  # to be made

    @classmethod
    def of_file(cls, path: Path, content: bytes) -> "PreparedFile":
        return cls({path: content}, _("Saved {path}", path=path), "", None)

    async def existing(self) -> list[Path]:
        return await asyncio.to_thread(lambda: list(filter(os.path.isfile, self.files)))

    async def write(self, *, overwrite: bool) -> None:
        await asyncio.to_thread(self._write, overwrite)

    def _write(self, overwrite: bool) -> None:
        try:
            if self.folder:
                make_private_folder(self.folder)
            for path, content in self.files.items():
                with export_file(path, overwrite=overwrite) as file:
                    file.write(content)
        except OSError as error:
            words = _("Could not write {path}: {cause}", path=error.filename, cause=error.strerror)
            raise StorageError(words) from None


def _destination(typed: str, usual: Format, *, several: bool) -> tuple[Destination, Format]:
    destination = Destination.of(typed)
    format = format_for(destination.file_name, usual)
    if not several or (format.holds_several and destination.path.suffix):
        return destination, format
    if folder := destination.as_folder():
        return folder, format
    raise UsageError(
        _("In this format a file holds one session, and these are several."),
        _("Give a folder, or choose JSON Lines."),
    )


async def make_export(
    context: Context,
    chosen: Chosen,
    typed: str,
    usual: Format,
    wishes: Wishes,
    *,
    notes: bool,
    progress: Callable[[int], object],
) -> PreparedFile:
    """`typed` is a file or a folder; its suffix outranks `usual`. `progress` gets how many sessions are done."""
    several, caveats, unread = len(chosen) > 1, list[str](), dict[str, IdaError]()
    destination, format = await asyncio.to_thread(_destination, typed, usual, several=several)
    format.require_fitting(wishes)
    batch, pieces = Batch(format, wishes, caveats.append, several=several), dict[Path, list[bytes]]()
    for done, (session_id, task_ids) in enumerate(chosen.items()):
        progress(done)
        try:
            # A task that is saved by its id is one that the user is looking at, gone or not.
            bundle = await context.history.exports.of_session(
                session_id, task_ids, notes=notes, gone=bool(task_ids)
            )
        except IdaError as error:
            if isinstance(error, Unreachable | TimedOut | SignInError):  # as the rest would
                raise
            unread[session_id] = error
            continue
        path = destination.path_for(bundle, format).absolute()
        if not (bundle.traces or several):
            await asyncio.to_thread(refuse_empty_over, path)
        if (content := await asyncio.to_thread(batch.content, bundle)) is not None:
            pieces.setdefault(path, []).append(content)
    if not pieces:
        raise next(
            iter(unread.values()), NothingToExport(batch.passed_over_words or _("No tasks were found."))
        )
    caveats += (
        batch.passed_over_words,
        contents.gone_included(batch.gone),
        contents.gone_left_out(batch.left_out),
    )
    place = destination.path.absolute() if len(pieces) > 1 else next(iter(pieces))
    return PreparedFile(
        {path: b"".join(each) for path, each in pieces.items()},
        batch.saved_words(place) if several else _("Saved {path}", path=place),
        " ".join(filter(None, [_unread_words(unread), *caveats])),
        destination.path if several and destination.is_folder else None,
    )


def _unread_words(unread: Mapping[str, IdaError]) -> str:
    count = plural("{n} session could not be read.", "{n} sessions could not be read.", len(unread))
    return (
        f"{count} {' '.join(f'#{each}' for each in unread)}: {next(iter(unread.values()))}" if unread else ""
    )
