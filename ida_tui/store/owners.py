"""Keep each address's and user's files apart, and remember whom the server named for a credential."""

import hashlib
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ida_tui.config.account import Account, same_user
from ida_tui.config.folders import Folders, make_private_folder, write_atomically
from ida_tui.store.database import is_held, with_side_files


@dataclass(frozen=True)
class UserFiles:
    archive: Path
    index: Path
    notes: Path
    old_caches: tuple[Path, ...] = ()  # of ida-tui 0.1, which the archive takes over


def digest(account: Account, *parts: str) -> str:
    return hashlib.sha256(json.dumps((account.base, account.region, *parts)).encode()).hexdigest()[:32]


def _named(folders: Folders, account: Account, user: str) -> UserFiles:
    name = digest(account, user)
    return UserFiles(
        folders.data / f"{name}.archive.sqlite",
        folders.cache / f"{name}.index.sqlite",
        folders.data / f"{name}.notes.sqlite",
        (folders.cache / f"{name}.sqlite",),
    )


def user_files(folders: Folders, account: Account, user: str, claims: Iterable[str]) -> UserFiles:
    """ida-tui 0.1 named files for whomever a token claimed, so those are looked for under the `claims` too."""
    files, old_caches = _named(folders, account, user), []
    for name in dict.fromkeys(filter(None, [user, *claims])):
        earlier = _named(folders, account, name)
        if name not in (user, account.client_id) and earlier.archive.exists():  # a user in their own right
            continue
        if (old_cache := earlier.old_caches[0]).exists():
            from ida_tui.store.archive.old_cache import owner_of  # loads the models

            if not same_user(owner_of(old_cache) or user, user) and not account.proxy_user:
                continue
            old_caches.append(old_cache)
        if earlier.notes.exists() and not files.notes.exists():
            if is_held(earlier.notes):  # a later run moves them
                files = replace(files, notes=earlier.notes)
                continue
            for old, new in zip(with_side_files(earlier.notes), with_side_files(files.notes), strict=True):
                with suppress(OSError):
                    os.rename(old, new)
    return replace(files, old_caches=tuple(old_caches))


def has_files(folders: Folders, account: Account, user: str) -> bool:
    files = _named(folders, account, user)
    return bool(user) and any(path.exists() for path in (files.archive, files.notes, *files.old_caches))


def _credential(account: Account) -> str:
    return digest(account, account.client_id or account.secret, account.proxy_user)


def _owner_path(folders: Folders, account: Account) -> Path:
    return folders.data / "credentials" / digest(account) / _credential(account)


def _old_owner_path(folders: Folders, account: Account) -> Path:
    return folders.cache / f"{_credential(account)}.owner"


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8")
    except (OSError, ValueError):
        return ""


def confirmed_user(folders: Folders, account: Account) -> str:
    """Whom the server has named for this very credential."""
    return _read(_owner_path(folders, account))


def earlier_claim(folders: Folders, account: Account) -> str:
    """Whom ida-tui 0.1 took this credential for."""
    return _read(_old_owner_path(folders, account))


def remember_user(folders: Folders, account: Account, user: str) -> None:
    path = _owner_path(folders, account)
    with suppress(OSError):  # the server can name the user again
        make_private_folder(path.parent)
        write_atomically(path, user.encode())


def forget_user(folders: Folders, account: Account, user: str) -> None:
    """For every credential that they have had at this address."""
    _old_owner_path(folders, account).unlink(missing_ok=True)
    for path in _owner_path(folders, account).parent.glob("*"):
        if _read(path) == user:
            path.unlink()
