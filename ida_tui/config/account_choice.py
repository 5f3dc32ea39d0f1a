"""Choose the account: the named profile, else the environment, else the default profile."""

from collections.abc import Mapping
from dataclasses import replace

from ida_tui.config.account import Account
from ida_tui.config.address import Address, host_of
from ida_tui.config.secrets import read_secret
from ida_tui.config.settings import Profile, Settings
from ida_tui.config.team_list import split_names
from ida_tui.i18n import _
from ida_tui.model.errors import ConfigError, NotConfigured, StorageError
from ida_tui.model.text.cleaning import remember_secret

Environment = Mapping[str, str]


def choose_account(
    settings: Settings, environ: Environment, profile: str = "", link: Address | None = None
) -> Account:
    """A `link` to another host selects a profile for that host, or is refused."""
    environ = {name: value.strip() for name, value in environ.items()}
    for name in ("JWT_TOKEN", "IDA_CLIENT_SECRET"):
        remember_secret(environ.get(name, ""))
    if link is None:
        return _usual(settings, environ, profile)

    accounts = [_usual(settings, environ, profile)] if profile or environ.get("IDA_DOMAIN") else []
    for name in [] if profile else sorted(settings.profiles, key=lambda n: n != settings.default_profile):
        if host_of(Address.parse(settings.profiles[name].address).base) == host_of(link.base):
            accounts.append(from_profile(name, settings.profiles[name], environ))
    for account in accounts:
        same_region = account.region == link.region or not (account.region and link.region)
        if account.host == host_of(link.base) and same_region:
            return replace(account, app_id=link.app_id or account.app_id)
    raise ConfigError(
        _(
            "That link is to {host}, and no account here matches it.",
            host=f"{host_of(link.base)} {link.region}".strip(),
        ),
        _("Add a profile for it with: ida-tui login"),
    )


def _usual(settings: Settings, environ: Environment, name: str) -> Account:
    if not name and environ.get("IDA_DOMAIN"):
        return _from_environment(environ)
    name = name or settings.default_profile or next(iter(settings.profiles), "")
    if not name:
        raise NotConfigured(
            _("No account is set up."),
            _(
                "Run “ida-tui login”, or export IDA_DOMAIN and JWT_TOKEN. To look around first: ida-tui --demo"
            ),
        )
    if name not in settings.profiles:
        raise ConfigError(
            _("There is no profile “{name}”.", name=name),
            _(
                "Saved profiles: {names}. Add one with: ida-tui login",
                names=", ".join(settings.profiles) or "–",
            ),
        )
    return from_profile(name, settings.profiles[name], environ)


def _from_environment(environ: Environment) -> Account:
    client_id, client_secret = environ.get("IDA_CLIENT_ID", ""), environ.get("IDA_CLIENT_SECRET", "")
    token = environ.get("JWT_TOKEN", "")
    if token and not client_secret:
        client_id = ""
    address = Address.parse(environ["IDA_DOMAIN"])
    return Account(
        address.base,
        lambda: client_secret if client_id else token,
        client_id,
        environ.get("IDA_PROXY_USER", ""),
        environ.get("IDA_REGION") or address.region,
        environ.get("IDA_APP_ID") or address.app_id,
        environ.get("IDA_AGENT_ID", ""),
        allows_http(environ),
        team=split_names(environ.get("IDA_TEAM", "")),
    )


def allows_http(environ: Environment) -> bool:
    return environ.get("IDA_ALLOW_HTTP", "").lower() in ("1", "true", "yes")


def from_profile(name: str, profile: Profile, environ: Environment) -> Account:
    base = Address.parse(profile.address).base

    def exported() -> str:
        """Unless the environment shows that it belongs to another account."""
        if profile.client_id:
            ours = environ.get("IDA_CLIENT_ID", "") in ("", profile.client_id)
            return environ.get("IDA_CLIENT_SECRET", "") if ours else ""
        ours = not environ.get("IDA_DOMAIN") or Address.parse(environ["IDA_DOMAIN"]).base == base
        return environ.get("JWT_TOKEN", "") if ours else ""

    def secret() -> str:
        try:
            return read_secret(name, base) or exported()
        except StorageError as error:
            if exported():
                return exported()
            raise ConfigError(error.message, error.advice) from None

    return Account(
        base,
        secret,
        profile.client_id,
        profile.proxy_user,
        profile.region,
        profile.app_id,
        profile.agent_id,
        profile.allow_http or allows_http(environ),
        name,
        split_names(environ.get("IDA_TEAM", "")) or profile.team,
    )
