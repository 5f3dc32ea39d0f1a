"""Check an account, and keep it as a profile."""

from ida_tui.config.account import Account
from ida_tui.config.address import Address
from ida_tui.config.folders import Folders
from ida_tui.config.secrets import remove_secret, store_secret
from ida_tui.config.settings import Profile, load_settings, save_profile
from ida_tui.history.core import History
from ida_tui.history.options import Options


async def check_account(account: Account, folders: Folders) -> str:
    """Signs in and reads, or raises. Returns whose history it is, where the service says."""
    async with History(account, folders, Options(no_cache=True)) as history:
        await (await history.access.remote(identify=False)).sessions.identify()
        return history.user


def keep_account(account: Account, folders: Folders) -> bool:
    """Saves its profile. False where there is no keyring. If the keyring refuses, nothing is changed."""
    earlier = load_settings(folders).profiles.get(account.profile)
    profile = Profile(
        account.base,
        account.client_id,
        account.proxy_user,
        account.region,
        account.app_id,
        account.agent_id,
        account.allow_http,
    )
    in_keyring = store_secret(account.profile, account.base, account.secret)
    save_profile(folders, account.profile, profile)
    if earlier and (base := Address.parse(earlier.address).base) != account.base:
        remove_secret(account.profile, base)
    return in_keyring
