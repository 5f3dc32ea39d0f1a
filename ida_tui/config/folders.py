"""Where our files live, and how they are written."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

import platformdirs


class Folders(NamedTuple):
    config: Path
    cache: Path
    data: Path

    @classmethod
    def of_user(cls) -> "Folders":
        places = platformdirs.PlatformDirs("ida-tui", appauthor=False)
        return cls(places.user_config_path, places.user_cache_path, places.user_data_path)

    @classmethod
    def under(cls, root: Path) -> "Folders":
        return cls(root / "config", root / "cache", root / "data")


def make_private_folder(folder: Path) -> None:
    if folder.parent != folder and not folder.parent.is_dir():  # a drive may be missing
        make_private_folder(folder.parent)
    folder.mkdir(mode=0o700, exist_ok=True)


def write_atomically(path: Path, content: bytes, *, overwrite: bool = True) -> None:
    with atomic_file(path, overwrite=overwrite) as file:
        file.write(content)


@contextmanager
def atomic_file(path: Path, *, overwrite: bool) -> Iterator[BinaryIO]:
    """All or nothing, readable by its owner alone. Raises FileExistsError rather than overwrite unasked."""
    # Not `tempfile`, which on Windows tries two billion names in a folder that it may not write to.
    draft = path.parent / f".ida-tui-{os.urandom(8).hex()}"
    with ExitStack() as undo:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            undo.callback(draft.unlink, missing_ok=True)
            yield file
            file.flush()
            os.fsync(file.fileno())
        if not overwrite:
            path.touch(mode=0o600, exist_ok=False)  # claims the name; hard links are missing on some disks
        os.replace(draft, path)
        undo.pop_all()
