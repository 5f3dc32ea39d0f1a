"""Remember a hide that the disk would not take, so that a later run removes the task's text.

Each is an empty file, which even a full disk has room for, in the first place that can be written.
"""

import os
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, unquote

from ida_tui.config.folders import make_private_folder
from ida_tui.model.task import TaskRef
from ida_tui.store.owners import UserFiles


def _places(files: UserFiles) -> list[Path]:
    # Not `tempfile.gettempdir`, whose answer depends on what can be written at the moment.
    temporary = Path(os.environ.get("TMPDIR") or os.environ.get("TEMP") or "/tmp")
    return [files.archive.parent, files.index.parent, temporary / f"ida-tui-{files.archive.stem}"]


def _markers(files: UserFiles) -> list[Path]:
    found = [marker for place in _places(files) for marker in place.glob(f"{files.archive.stem}.hide=*")]
    # Anyone can write to the temporary folder of a Unix system.
    return [marker for marker in found if os.name == "nt" or marker.stat().st_uid == os.geteuid()]


def owe(files: UserFiles, ref: TaskRef) -> bool:
    """False if there is nowhere to note it."""
    name = "=".join([f"{files.archive.stem}.hide", *(quote(part, safe="") for part in ref)])
    for place in _places(files):
        with suppress(OSError):
            make_private_folder(place)
            (place / name).touch(mode=0o600)
            return True
    return False


def owed(files: UserFiles) -> set[TaskRef]:
    with suppress(OSError):
        ids = (marker.name.split("=")[1:] for marker in _markers(files))
        return {TaskRef(*map(unquote, parts)) for parts in ids if len(parts) == len(TaskRef._fields)}
    return set()


def settle(files: UserFiles) -> None:
    with suppress(OSError):
        for marker in _markers(files):
            marker.unlink()
