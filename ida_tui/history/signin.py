"""Check an account, keep it as a profile, and leave it."""

from ida_tui.config.account import Account
from ida_tui.config.address import Address
from ida_tui.config.folders import Folders
from ida_tui.config.secrets import remove_secret, store_secret
from ida_tui.config.settings import Profile, load_settings, save_profile
from ida_tui.history.core import History, Options
from ida_tui.model.session import Session
from ida_tui.model.values import as_dict


async def check_account(account: Account, folders: Folders) -> str:
    """Signs in and reads, or raises. Returns whose history it is, where the service says."""
    async with History(account, folders, Options(no_cache=True)) as history:
        client = await history.client(identify=False)
        rows = await client.session_list({"limit": "2"})
        await history.check_owner([Session.from_wire(as_dict(row), None) for row in rows])
        return history.user


def keep_account(account: Account, folders: Folders) -> bool:
    """Saves its profile. False where no keyring would take the secret."""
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
    save_profile(folders, account.profile, profile)
    if earlier:
        remove_secret(account.profile, Address.parse(earlier.address).base)
    return store_secret(account.profile, account.base, account.secret)
