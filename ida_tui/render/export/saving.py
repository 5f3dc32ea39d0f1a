"""Where an export goes, and writing it there all or nothing."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ida_tui.config.folders import atomic_file
from ida_tui.history.bundle import Bundle
from ida_tui.i18n import _
from ida_tui.model.errors import StorageError
from ida_tui.render.export.formats import Format

_LONGEST_STEM = 60  # at four bytes a character, still under the 255 bytes that disks allow


class Destination(NamedTuple):
    path: Path
    is_folder: bool

    @classmethod
    def of(cls, typed: str) -> "Destination":
        path = Path(os.path.expanduser(typed))
        return cls(path, os.path.isdir(path) or typed.endswith(("/", os.sep)))

    @property
    def file_name(self) -> str:
        return "" if self.is_folder else self.path.name

    def as_folder(self) -> "Destination | None":
        """For a file a session. None if it names a file."""
        names_file = not self.is_folder and (self.path.exists() or self.path.suffix[1:2].isalpha())
        return None if names_file else self._replace(is_folder=True)

    def named(self, usual_name: str) -> Path:
        return self.path / usual_name if self.is_folder else self.path

    def path_for(self, bundle: Bundle, format: Format) -> Path:
        return self.named(_name_for(bundle, format))


def _name_for(bundle: Bundle, format: Format) -> str:
    """The prefix keeps it from being a hidden file, an option or a device such as CON."""
    words = re.findall(r"\w+", f"ida {bundle.session.id} {bundle.task_id} {bundle.session.name}")
    return f"{'-'.join(words)[:_LONGEST_STEM].rstrip('-')}.{format.name}"


def refuse_empty_over(path: Path) -> None:
    if os.path.lexists(path):
        raise StorageError(_("There is no task to export, so {path} was left as it is.", path=path))


@contextmanager
def export_file(path: Path, *, overwrite: bool) -> Iterator[BinaryIO]:
    """Raises FileExistsError rather than overwrite unasked."""
    try:
        if path.exists() and not path.is_file():  # renaming onto a device would replace it
            raise StorageError(_("{path} is not a regular file.", path=path))
        if os.name == "nt" and ":" in path.name:  # it would name a hidden stream of another file
            raise StorageError(_("{path} is not a regular file.", path=path))
        with atomic_file(path.resolve(), overwrite=overwrite) as file:
            yield file
    except FileExistsError:
        raise
    except OSError as error:
        raise StorageError(_("Could not write {path}: {cause}", path=path, cause=error.strerror)) from None
