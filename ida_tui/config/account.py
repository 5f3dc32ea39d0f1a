"""An account: an address, a credential, and whom it acts for. It is chosen whole."""

import base64
import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import urlencode

from ida_tui.config.address import host_of, is_loopback
from ida_tui.i18n import _
from ida_tui.model.errors import ConfigError, SignInError
from ida_tui.model.text.cleaning import clean, remember_secret

_PAGES = "/data-agent/analytics-agent/pages/agent"


@dataclass(frozen=True)
class Account:
    base: str
    # Gives the client secret, or without a client id the token. It may have to wait for the keyring.
    find_secret: Callable[[], str] = field(repr=False, compare=False)
    client_id: str = ""
    proxy_user: str = ""
    region: str = ""
    app_id: str = ""
    agent_id: str = ""
    allow_http: bool = False
    profile: str = ""
    team: tuple[str, ...] = ()  # whom --team reads

    def __post_init__(self) -> None:
        if self.base.startswith("http:") and not (self.allow_http or is_loopback(self.base)):
            raise ConfigError(
                _(
                    "{address} is plain http, which would send your credential unencrypted.",
                    address=self.base,
                ),
                _("Use https, or allow it with IDA_ALLOW_HTTP=1 (in a profile: allow_http = true)."),
            )
        if not re.fullmatch(r"[\w.-]*", self.region, re.ASCII):
            raise ConfigError(_("“{region}” is not a region such as cn-beijing.", region=self.region))

    @cached_property
    def secret(self) -> str:
        secret = self.find_secret().strip()
        remember_secret(secret)
        return secret if self.client_id else tidy_token(secret)

    @property
    def host(self) -> str:
        return host_of(self.base)

    def session_url(self, session_id: str, agent_id: str = "") -> str:
        known = {"agentId": agent_id or self.agent_id, "appId": self.app_id, "region": self.region}
        return self._page("session", **known, sessionId=session_id, forceSwitchToShowAgent="true")

    def report_url(self, key: str) -> str:
        return self._page("report/html", region=self.region, reportKey=key)

    def _page(self, page: str, **parameters: str) -> str:
        return f"{self.base}{_PAGES}/{page}?{urlencode({k: v for k, v in parameters.items() if v})}"


def tidy_token(pasted: str) -> str:
    """Without the `Bearer`, quotes and line breaks that come along when one is copied."""
    bare = re.sub(r"(?i)^(?:authorization:\s*)?bearer\s+", "", pasted.strip().strip("\"'"))
    token = "".join(bare.split())
    remember_secret(token)
    if not (token.isascii() and token.isprintable()):
        raise ConfigError(_("The token holds characters that no token has."), _("Copy it again."))
    return token


def user_in(token: str) -> str:
    """Whom a JWT names. An opaque token names nobody."""
    try:
        claims = json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "==="))
        names = [claims.get(claim) for claim in ("proxyUser", "proxy_user", "username")]
    except (IndexError, ValueError, RecursionError, AttributeError):
        return ""
    return clean(
        next(("".join(str(name).split()) for name in names if name and isinstance(name, str | int)), "")
    )


def same_user(one: str, other: str) -> bool:
    """The session list gives only the part of an email address before the @."""
    one, other = one.casefold(), other.casefold()
    return one == other or one == other.partition("@")[0] or other == one.partition("@")[0]


def proxy_not_honoured(asked: str, got: str) -> SignInError:
    return SignInError(
        _(
            "The service did not honour the proxy user {asked}: this sign-in is {got}'s.",
            asked=asked,
            got=got,
        ),
        _("A proxy user needs a system client id and secret. Use those, or remove the proxy user."),
    )
