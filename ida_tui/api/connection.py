"""The HTTP client's settings: trust store, proxy and timeouts."""

import ipaddress
import os
import ssl
from contextlib import suppress
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx
import truststore

from ida_tui import __version__
from ida_tui.config.account import Account
from ida_tui.config.address import is_loopback
from ida_tui.i18n import _
from ida_tui.model.errors import ConfigError

_CONNECT_TIMEOUT = 10.0


def proxy_for(base: str) -> tuple[str, str] | None:
    """Where a proxy for this address is named, and its URL.

    We choose it ourselves, since httpx fails on settings that do not even concern our host.
    """
    url, proxies = urlsplit(base), getproxies()
    if (
        is_loopback(base)
        or proxy_bypass(url.netloc)
        or _in_networks(url.hostname or "", proxies.get("no", ""))
    ):
        return None
    for scheme in (url.scheme, "all"):
        if proxy := proxies.get(scheme):
            named = (name for name in os.environ if name.lower() == f"{scheme}_proxy")
            return max(named, default=_("the system's settings")), proxy  # lower case comes first
    return None


def _in_networks(host: str, no_proxy: str) -> bool:
    for entry in no_proxy.split(","):
        with suppress(ValueError):
            if ipaddress.ip_address(host) in ipaddress.ip_network(entry.strip(), strict=False):
                return True
    return False


def open_http(account: Account, timeout: float) -> httpx.AsyncClient:
    variable, proxy = proxy_for(account.base) or ("", "")
    proxy = proxy.replace("socks://", "socks5://") if "://" in proxy or not proxy else f"http://{proxy}"
    headers = {"user-agent": f"ida-tui/{__version__}", "accept-encoding": "gzip"}
    if account.region:
        headers["x-vedi-region"] = account.region
    trust = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if os.environ.get("SSL_CERT_FILE"):  # truststore reads it only on Linux
        trust.set_default_verify_paths()
    try:
        return httpx.AsyncClient(
            headers=headers,
            verify=trust,
            proxy=proxy or None,
            trust_env=False,
            timeout=httpx.Timeout(timeout, connect=min(timeout, _CONNECT_TIMEOUT)),
        )
    except (ValueError, httpx.InvalidURL):
        # The value is not quoted back: it may hold a password.
        raise ConfigError(
            _("The proxy in {variable} is not an http, https or socks5 URL.", variable=variable)
        ) from None
