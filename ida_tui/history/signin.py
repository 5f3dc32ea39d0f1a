"""Check an account, and keep it as a profile."""

from ida_tui.config.account import Account
from ida_tui.config.address import Address
from ida_tui.config.folders import Folders
from ida_tui.config.secrets import remove_secret, store_secret
from ida_tui.config.settings import Profile, load_settings, save_profile
from ida_tui.history.access import Access
from ida_tui.history.core import History
from ida_tui.history.options import Options
from ida_tui.history.team import Missing
from ida_tui.i18n import _
from ida_tui.model.errors import StorageError


async def check_account(account: Account, folders: Folders) -> str:
    """Signs in and reads, or raises. Returns whose history it is, where the service says."""
    async with History(account, folders, Options(no_cache=True)) as history:
        await (await history.access.remote(identify=False)).sessions.identify()
        return history.user


async def check_team(account: Account, folders: Folders) -> list[Missing]:
    """Raises if the credential cannot act for others."""

    async def check(member: Access) -> None:
        await (await member.remote(identify=False)).sessions.identify()

    async with History(account, folders, Options(no_cache=True, team=True)) as history:
        return await history.team.read_each(check)


def keep_account(account: Account, folders: Folders) -> str:
    """Saves its profile and its secret. Returns why the secret was not saved, if it was not.

    If the keyring refuses, an earlier profile of that name is left as it is, with its secret.
    """
    earlier = load_settings(folders).profiles.get(account.profile)
    profile = Profile(
        account.base,
        account.client_id,
        account.proxy_user,
        account.region,
        account.app_id,
        account.agent_id,
        account.allow_http,
        account.team,
    )
    try:
        stored = store_secret(account.profile, account.base, account.secret)
        cause = "" if stored else _("There is no keyring here.")
    except StorageError as refusal:
        if earlier:
            raise refusal.reworded(
                _("{cause} The profile and its secret are as they were.", cause=refusal.message)
            ) from None
        cause = refusal.message
    save_profile(folders, account.profile, profile)
    if earlier and (base := Address.parse(earlier.address).base) != account.base:
        remove_secret(account.profile, base)
    return cause
