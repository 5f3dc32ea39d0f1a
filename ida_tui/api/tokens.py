"""The token that calls carry: pasted, or got and renewed with a client id and secret."""

import asyncio
from contextvars import Context

from ida_tui.api.transport import Call, Transport
from ida_tui.config.account import Account, proxy_not_honoured, same_user, tidy_token, user_in
from ida_tui.i18n import _
from ida_tui.model.errors import NotData, Refused, SignInError, TokenRejected, Unsupported
from ida_tui.model.text import jsontext
from ida_tui.model.wire.replies import Grant, content_of


class Tokens:
    def __init__(self, account: Account, transport: Transport) -> None:
        self._account = account
        self._transport = transport
        self._token = "" if account.client_id else account.secret
        self._renewal: asyncio.Task[str] | None = None

    @property
    def user(self) -> str:
        return user_in(self._token)

    def use(self, token: str) -> None:
        self._token = token

    async def current(self) -> str:
        if self._token:
            return self._token
        if not self._account.client_id:
            raise TokenRejected(_("There is no token."), _("Export JWT_TOKEN, or run “ida-tui login”."))
        if not self._account.secret:
            raise SignInError(
                _("There is no secret for this client id."),
                _("Export IDA_CLIENT_SECRET, or run “ida-tui login”."),
            )
        if self._renewal is None or self._renewal.done():
            # In a context of its own: the user may come to wait for a renewal that a sync began.
            self._renewal = asyncio.create_task(self._fetch(), context=Context())
            self._renewal.add_done_callback(lambda done: done.cancelled() or done.exception())
        return await asyncio.shield(self._renewal)  # one renewal serves every call that waits

    def discard(self, rejected: str) -> bool:
        """Whether there is, or can be, another token to try."""
        if self._account.client_id and self._token == rejected:
            self._token = ""
        return self._token != rejected

    def close(self) -> None:
        if self._renewal:
            self._renewal.cancel()

    async def _fetch(self) -> str:
        account = self._account
        metadata = {"clientId": account.client_id, "clientSecret": account.secret}
        if account.proxy_user:
            metadata["proxyUser"] = account.proxy_user
        path = "/aeolus/api/v3/openapi/jwtToken"
        try:
            reply = await self._transport.send(
                Call("POST", path, body={"metadata": metadata}, load=jsontext.parse)
            )
        except (Unsupported, NotData):
            raise
        except (Refused, TokenRejected) as error:
            raise SignInError(
                _("Could not sign in. {cause}", cause=error.message),
                _("Check the address, the client id and the secret."),
                request_id=error.request_id,
            ) from None
        grant = Grant.read(content_of(reply.body))
        token = tidy_token(grant.jwt_token)
        if not token:
            raise SignInError(_("The sign-in reply holds no token."), request_id=reply.request_id)
        granted = grant.proxy_user or user_in(token)
        if account.proxy_user and granted and not same_user(granted, account.proxy_user):
            raise proxy_not_honoured(account.proxy_user, granted)
        self._token = token
        return token
