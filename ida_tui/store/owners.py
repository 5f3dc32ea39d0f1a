"""Keep each address's and user's files apart, and find them again before the first request."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from ida_tui.config.account import Account, user_in
from ida_tui.config.folders import Folders, make_private_folder, write_atomically


def _digest(*parts: str) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


def cache_path(folders: Folders, account: Account, user: str) -> Path:
    return folders.cache / f"{_digest(account.base, account.region, user)}.sqlite"


def notes_path(folders: Folders, account: Account, user: str) -> Path:
    return folders.data / f"{_digest(account.base, account.region, user)}.notes.sqlite"


def _owner_path(folders: Folders, account: Account) -> Path:
    credential = account.client_id or account.secret
    return folders.cache / f"{_digest(account.base, account.region, credential, account.proxy_user)}.owner"


def known_user(folders: Folders, account: Account) -> str:
    """Whom the token names, or whom the server has named for this credential before."""
    if not account.client_id and not account.proxy_user and (user := user_in(account.secret)):
        return user
    if not account.client_id and account.proxy_user == user_in(account.secret) != "":
        return account.proxy_user
    try:
        return _owner_path(folders, account).read_text(encoding="utf-8")
    except (OSError, ValueError):
        return ""


def remember_user(folders: Folders, account: Account, user: str) -> None:
    with suppress(OSError):  # the server can name the user again
        make_private_folder(folders.cache)
        write_atomically(_owner_path(folders, account), user.encode())


def forget_user(folders: Folders, account: Account) -> None:
    _owner_path(folders, account).unlink(missing_ok=True)
