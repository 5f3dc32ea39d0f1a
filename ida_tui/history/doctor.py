"""Check each link from the settings to the service's read calls."""

import re
from collections.abc import AsyncGenerator, Awaitable, Callable
from typing import Literal, NamedTuple

from ida_tui.api.connection import proxy_for
from ida_tui.config.account import Account
from ida_tui.history.core import History
from ida_tui.history.remote.probing import Probe
from ida_tui.i18n import _
from ida_tui.model import errors
from ida_tui.model.wire.survey import Survey

Verdict = Literal["ok", "warning", "failed", "skipped"]


class Check(NamedTuple):
    name: str
    verdict: Verdict
    detail: str
    advice: str = ""


class Doctor:
    """Its checks and findings hold no content, host or user name, so that they can go into a bug report."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._account = history.access.require_online()
        self.survey = Survey()
        self.answers: dict[str, str] = {}  # to what the documentation leaves open

    async def checks(self) -> AsyncGenerator[Check, None]:
        account = self._account
        yield Check(_("Address"), "ok", self._anonymous(account.base))
        try:
            await self._history.access.connection()
        except errors.ConfigError as error:
            yield self._failed(_("Proxy") if proxy_for(account.base) else _("Sign-in"), error)
            return
        proxy = proxy_for(account.base)
        yield Check(_("Proxy"), "ok", _("from {variable}", variable=proxy[0]) if proxy else _("none"))

        probe = Probe(self._history.access, self.survey, self.answers)
        try:
            listed = await probe.session_list()
        except errors.IdaError as error:
            for check in self._explain(error):
                yield check
            return
        yield _connected(account)
        yield _signed_in(account)
        yield Check("sessionList", "ok", listed)
        yield await self._call("ListTasks", probe.list_tasks)
        yield await self._call("sessionHistory", probe.session_history)
        yield await self._call("GetTask", probe.get_task, optional=True)
        yield await self._call("sessionInfo", probe.session_info, optional=True)
        yield await self._call("SubscribeToTask", probe.subscribe, optional=True)

    def _explain(self, error: errors.IdaError) -> list[Check]:
        """The first call tries the network, TLS and the credential at once. Its error tells which failed."""
        if isinstance(error, errors.Untrusted):
            return [self._failed("TLS", error)]
        if isinstance(error, errors.Unreachable | errors.TimedOut):
            return [self._failed(_("Connection"), error)]
        reached = [_connected(self._account)] if error.request_id else []
        signing_in = isinstance(error, errors.SignInError | errors.ConfigError)
        return [*reached, self._failed(_("Sign-in") if signing_in else "sessionList", error)]

    async def _call(self, name: str, call: Callable[[], Awaitable[str]], *, optional: bool = False) -> Check:
        try:
            detail = await call()
        except errors.IdaError as error:
            check = self._failed(name, error)
            if optional:
                return check._replace(verdict="warning", advice=_("ida-tui works without this call."))
            return check
        return Check(name, "ok", detail) if detail else Check(name, "skipped", _("no task to try it on"))

    def _failed(self, name: str, error: errors.IdaError) -> Check:
        message, _break, advice = self._anonymous(str(error)).partition("\n")
        return Check(name, "failed", message, advice)

    def _anonymous(self, text: str) -> str:
        account = self._account
        hosts = account.host, account.host.rpartition(":")[0]
        users = account.client_id, account.proxy_user, self._history.user
        for placeholder, names in (("HOST", hosts), ("USER", users)):
            for name in filter(None, names):
                text = re.sub(rf"(?<![\w-]){re.escape(name)}(?![\w-])", placeholder, text, flags=re.ASCII)
        return text


def _connected(account: Account) -> Check:
    if account.base.startswith("https:"):
        return Check("TLS", "ok", _("the certificate is trusted"))
    return Check("TLS", "skipped", _("not used: the address is plain http"))


def _signed_in(account: Account) -> Check:
    if account.client_id:
        return Check(_("Sign-in"), "ok", _("with a client id and secret; tokens renew themselves"))
    return Check(
        _("Sign-in"),
        "ok",
        _("with a pasted token, which will expire"),
        _("For a sign-in that lasts, run “ida-tui login” with a client id and secret."),
    )
