"""The cache as a file, and the credential that opens it."""

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ida_tui.config.account import same_user, tidy_token, user_in
from ida_tui.history.core import History
from ida_tui.i18n import _
from ida_tui.model.errors import SignInError, StorageError
from ida_tui.store import owners
from ida_tui.store.cache import cache_files


class CacheInfo(NamedTuple):
    path: Path | None  # None until the user is known
    size: int


async def cache_info(history: History) -> CacheInfo:
    await history.ready()
    path = history.cache_file
    return CacheInfo(path, await asyncio.to_thread(_size, path) if path else 0)


def _size(path: Path) -> int:
    size = 0
    for file in cache_files(path):
        with suppress(FileNotFoundError):
            size += file.stat().st_size
    return size


async def clear_cache(history: History, *, forget_user: bool = False) -> None:
    """Notes stay. Logging out also forgets whom the credential belongs to."""
    await history.ready()
    try:
        await history.erase_cache()
        if forget_user and history.account:
            owners.forget_user(history.folders, history.account)
    except OSError as error:
        raise StorageError(
            _("Could not remove {path}: {cause}", path=error.filename, cause=error.strerror)
        ) from None


async def use_token(history: History, pasted: str) -> None:
    """Go on with a new token in place of an expired one. It must be the same user's."""
    token = tidy_token(pasted)
    client = await history.connection()
    owner = user_in(token) or await client.owner_of(token)
    if owner and history.user and not same_user(owner, history.user):
        raise SignInError(
            _("That token is {other}'s, and this is {user}'s history.", other=owner, user=history.user),
            _("Paste a token of the same user, or start again with the other one."),
        )
    client.tokens.use(token)
