"""Make an export and write it."""

import asyncio
import os
from pathlib import Path
from typing import Literal, NamedTuple

from ida_tui.ui.state.context import Context

Format = Literal["md", "html", "json"]
FORMATS: dict[Format, str] = {"md": "Markdown", "html": "HTML", "json": "JSON"}


class Export(NamedTuple):
    path: Path
    content: bytes
    caveat: str  # why it may not be the whole session

    async def write(self, *, overwrite: bool) -> None:
        from ida_tui.history.exporting import write_export

        await asyncio.to_thread(write_export, self.path, self.content, overwrite=overwrite)


async def make_export(
    context: Context, session_id: str, task_id: str, typed: str, chosen: Format, *, steps: bool, notes: bool
) -> Export:
    """`typed` is a file or a folder. A suffix on it outranks the chosen format."""
    from ida_tui.history.exporting import file_name, gather
    from ida_tui.render.export.document import export_document

    form = next((form for form in FORMATS if form == Path(typed).suffix.lower()[1:]), chosen)
    bundle = await gather(context.history, session_id, task_id, notes=notes)
    content = await asyncio.to_thread(export_document, form, bundle, steps=steps)
    path = await asyncio.to_thread(_destination, typed, file_name(bundle, form))
    return Export(path, content, bundle.caveat)


def _destination(typed: str, name: str) -> Path:
    path = Path(os.path.expanduser(typed)).absolute()
    return path / name if os.path.isdir(path) or typed.endswith(("/", os.sep)) else path
