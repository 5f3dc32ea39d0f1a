"""Make an export and write it."""

import asyncio
from pathlib import Path
from typing import NamedTuple

from ida_tui.model.task import TaskRef
from ida_tui.render.export import contents
from ida_tui.render.export.formats import Format, Wishes, format_for
from ida_tui.render.export.saving import Destination, export_file, refuse_empty_over
from ida_tui.ui.state.context import Context


class Export(NamedTuple):
    path: Path
    content: bytes
    caveat: str  # what it may lack

    async def write(self, *, overwrite: bool) -> None:
        def write() -> None:
            with export_file(self.path, overwrite=overwrite) as file:
                file.write(self.content)

        await asyncio.to_thread(write)


async def make_export(
    context: Context, what: TaskRef, typed: str, chosen: Format, wishes: Wishes, *, notes: bool
) -> Export:
    """With no task id, the whole session. `typed` is a file or a folder; its suffix outranks `chosen`."""
    destination = await asyncio.to_thread(Destination.of, typed)
    format = format_for(destination.file_name, chosen)
    format.require_fitting(wishes)
    # A task that is saved by itself is one that the user is looking at, gone or not.
    tasks = [what.task_id] if what.task_id else []
    bundle = await context.history.exports.of_session(what.session_id, tasks, notes=notes, gone=bool(tasks))
    path = destination.path_for(bundle, format).absolute()
    if not bundle.traces:
        await asyncio.to_thread(refuse_empty_over, path)
    gone = contents.gone_included(sum(trace.task.gone for trace in bundle.traces))
    content = await asyncio.to_thread(format.write, bundle, wishes)
    left_out = contents.gone_left_out(bundle.gone_left_out)
    caveats = contents.caveat(bundle), gone, left_out, format.caveat(bundle, wishes)
    return Export(path, content, " ".join(filter(None, caveats)))
