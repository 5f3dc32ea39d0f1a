"""The service's address, from whatever the user has at hand."""

import ipaddress
import re
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import parse_qs, urlsplit

from ida_tui.i18n import _
from ida_tui.model.errors import ConfigError, UsageError
from ida_tui.model.text.cleaning import remember_secret
from ida_tui.model.text.patterns import lazy_pattern

_SAAS_PATHS = {"console.volcengine.com": "/bi/datawind"}
_BELOW_THE_BASE = lazy_pattern(r"/(?:data-agent|dataAgent|aeolus/api)(?:/.*)?$")
_PAGE_PROXY = lazy_pattern(r"^/api/abi(?=/bi/datawind)")  # through which the console shows pages, not the API
_DEFAULT_PORTS = {"http": 80, "https": 443}
_PLACE = lazy_pattern(r"(\d{1,19})(?:/([\w-]{1,64}))?/?", re.ASCII)


class Address(NamedTuple):
    """A pasted web URL also tells the rest."""

    base: str
    session_id: str = ""
    app_id: str = ""
    region: str = ""

    @classmethod
    def parse(cls, text: str) -> "Address":
        text = text.strip().strip("\"'")
        try:
            url = urlsplit(text if "://" in text else f"https://{text}")
            host, port = url.hostname or "", url.port
        except ValueError:
            url, host, port = urlsplit(""), "", None
        found = {
            key: values[0]
            for key, values in parse_qs(f"{url.query}&{url.fragment.partition('?')[2]}").items()
        }
        remember_secret(found.get("jwtToken", ""))
        # The text is not quoted back: it may hold a token or a password.
        if (
            url.scheme not in _DEFAULT_PORTS
            or not re.fullmatch(r"[\w.:-]+", host)
            or url.username is not None
        ):
            raise ConfigError(
                _("The address is not a host name or an http(s) URL."),
                _("It looks like https://console.volcengine.com/bi/datawind or https://HOST/bi."),
            )
        path = _SAAS_PATHS.get(host) or _PAGE_PROXY.sub("", _BELOW_THE_BASE.sub("", url.path)).rstrip("/")
        place = (f"[{host}]" if ":" in host else host) + (
            f":{port}" if port not in (None, _DEFAULT_PORTS[url.scheme]) else ""
        )
        return cls(
            f"{url.scheme}://{place}{path}", *(found.get(k, "") for k in ("sessionId", "appId", "region"))
        )


def host_of(base: str) -> str:
    return urlsplit(base).netloc


def is_loopback(base: str) -> bool:
    host = urlsplit(base).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Place(NamedTuple):
    """What `SESSION`, `SESSION/TASK` or a web URL names."""

    session_id: str
    task_id: str = ""
    address: Address | None = None

    @classmethod
    def parse(cls, text: str) -> "Place":
        if found := _PLACE.fullmatch(normalize("NFKC", text).strip()):
            return cls(found[1], found[2] or "")
        if "://" in text or "sessionId=" in text:
            address = Address.parse(text)
            if not _PLACE.fullmatch(address.session_id):
                raise UsageError(_("That URL names no session."), _("Copy it while a session is open."))
            return cls(address.session_id, "", address)
        raise UsageError(_("“{text}” is not SESSION, SESSION/TASK or a web URL.", text=text))
