"""Turn every shape of failure into one of our errors."""

import re
import ssl
from collections.abc import Callable
from email.utils import parsedate_to_datetime
from typing import Any

import httpx
from socksio import SOCKSError

from ida_tui.api.connection import proxy_for
from ida_tui.config.address import host_of
from ida_tui.i18n import _, later
from ida_tui.model import errors
from ida_tui.model.clock import now_ms, to_ms
from ida_tui.model.text import jsontext
from ida_tui.model.text.jsontext import Json
from ida_tui.model.wire.replies import Envelope

_CHECK_ADDRESS = later("Check the address, with its path: “ida-tui doctor” helps.")
_TRY_AGAIN = later("Try again in a moment.")

_Kind = tuple[type[errors.ServiceError], str, str]
_TOKEN: _Kind = (
    errors.TokenRejected,
    later("The token has expired or is not valid."),
    later("Get a new token, or run “ida-tui login” with a client id and secret so that it renews itself."),
)
_BAD_TOKEN: _Kind = (errors.TokenInvalid, *_TOKEN[1:])
_RATE: _Kind = (
    errors.RateLimited,
    later("The service is limiting the rate of requests."),
    later("The quota is shared with your other programs. Wait a little, then try again."),
)
_FORBIDDEN: _Kind = (
    errors.Forbidden,
    later("You are not permitted to do this."),
    later("Check that it is this user's, and that the client may use the API."),
)
_CREDENTIAL: _Kind = (
    errors.SignInError,
    later("The service did not accept the client id and secret."),
    later("Check them with your administrator, then run “ida-tui login”."),
)
_INVALID: _Kind = (
    errors.Invalid,
    later("The service did not accept the request."),
    later("Check the ids and filters."),
)
_MISSING: _Kind = (
    errors.NotFound,
    later("The service does not know this."),
    later("Check the id. Old tasks are purged."),
)
_UNSUPPORTED: _Kind = (
    errors.Unsupported,
    later("The service has no such call at this address."),
    _CHECK_ADDRESS,
)
_NO_PAGE: _Kind = (errors.NotData, *_UNSUPPORTED[1:])
_BLOCKED: _Kind = (
    errors.Unsupported,
    later("The gateway has blocked this call."),
    later("It keeps the call closed, or has banned this client for a while. Ask your administrator."),
)
_NOT_NOW: _Kind = (
    errors.Refused,
    later("The service cannot do this for this task."),
    later("It may have ended."),
)
_BROKEN: _Kind = (errors.Transient, later("The service failed."), _TRY_AGAIN)
_OTHER: _Kind = (
    errors.Refused,
    later("The service reported an error."),
    later("If it lasts, give support the request id."),
)

_BY_CODE_ENDING = {
    "tokenexpired": _TOKEN,
    "tokenerror": _BAD_TOKEN,
    "requestrateexcess": _RATE,
    "blocked": _BLOCKED,
    "passwordnotmatch": _CREDENTIAL,
    "validationfailed": _INVALID,
    "unauthorized": _FORBIDDEN,
    "notfound": _MISSING,
}
_BY_STATUS = {
    400: _INVALID,
    401: _TOKEN,
    403: _FORBIDDEN,
    404: _MISSING,
    405: _UNSUPPORTED,
    408: _BROKEN,
    422: _INVALID,
    429: _RATE,
    501: _UNSUPPORTED,
}
# JSON-RPC's and A2A's standard codes.
_BY_RPC_CODE = {
    -32001: _MISSING,
    -32004: _NOT_NOW,
    -32601: _UNSUPPORTED,
    -32602: _INVALID,
    -32603: _BROKEN,
}


def read_reply(response: httpx.Response, body: bytes, load: Callable[[bytes], Any]) -> Json:
    status = response.status_code
    if response.is_redirect or 300 <= status < 400:
        target = re.match(r"(?:\w+:)?//(?:[^/@]*@)?([^/?#]+)", response.headers.get("location", ""))
        where = target[1] if target else _("another page")
        raise errors.NotData(
            _("The address looks wrong: it redirects to {host}.", host=where), _(_CHECK_ADDRESS)
        )
    body = body.removeprefix(b"\xef\xbb\xbf")
    if body[:200].lstrip()[:1] != b"{":
        if status >= 400:
            raise _failure(_NO_PAGE if status == 404 else _by_status(status), f"HTTP {status}", response)
        if not body.strip():
            raise errors.Transient(_("The service sent an empty reply."), _(_TRY_AGAIN))
        raise errors.NotData(
            _("The address looks wrong: it answers with a web page or other text, not data."),
            _(_CHECK_ADDRESS),
        )
    try:
        reply = load(body) if status < 400 else jsontext.load(body)
    except errors.BadData as error:
        if status >= 400:
            raise _failure(_by_status(status), f"HTTP {status}", response) from None
        if "EOF" in error.message:
            raise errors.Transient(_("The reply was cut short."), _(_TRY_AGAIN)) from None
        raise
    return check_reply(reply, response)


def check_reply(reply: Json, response: httpx.Response) -> Json:
    status, envelope = response.status_code, Envelope.read(reply)
    if status < 400 and not envelope.failed:
        return reply
    codes, words = envelope.codes, [*envelope.codes, envelope.error_message]
    named = (kind for word in words for ending, kind in _BY_CODE_ENDING.items() if _ends(word, ending))
    numbers = (int(code) for code in codes if re.fullmatch(r"-?\d{3,5}", code))
    numbered = (_BY_RPC_CODE.get(number) or _BY_STATUS.get(number) for number in numbers)
    kind = next(named, None) or (
        _TOKEN if status == 401 else next(filter(None, numbered), _by_status(status))
    )
    label = " ".join(filter(None, (f"HTTP {status}" if status >= 400 else "", *codes[:1])))
    raise _failure(kind, ": ".join(filter(None, (label, envelope.said))), response)


def _ends(code: str, ending: str) -> bool:
    return code.lower().endswith(ending) and (ending != "blocked" or " " not in code)


def _by_status(status: int) -> _Kind:
    return _BY_STATUS.get(status, _BROKEN if status >= 500 else _OTHER)


def _failure(kind: _Kind, detail: str, response: httpx.Response) -> errors.ServiceError:
    error = kind[0](f"{_(kind[1])} ({detail})" if detail else _(kind[1]), _(kind[2]))
    error.status, error.detail = response.status_code, detail
    if isinstance(error, errors.RateLimited):
        error.retry_after = _retry_after(response.headers.get("retry-after", ""))
    return error


def _retry_after(header: str) -> float | None:
    if re.fullmatch(r"\d{1,9}(?:\.\d+)?", header):
        return float(header)
    try:
        return max(0.0, (to_ms(parsedate_to_datetime(header)) - now_ms()) / 1000)
    except (ValueError, OverflowError):
        return None


def network_error(error: BaseException, base: str) -> errors.ServiceError:
    host = host_of(base)
    cause: BaseException | None = error
    while cause and not isinstance(cause, ssl.SSLCertVerificationError):
        cause = cause.__cause__ or cause.__context__
    if cause:
        return errors.Untrusted(
            _(
                "The TLS certificate of {host} is not trusted: {cause}",
                host=host,
                cause=getattr(cause, "verify_message", cause),
            ),
            _("Add your company's CA to the system trust store, or name its file in SSL_CERT_FILE."),
        )
    detail = str(error) or type(error).__name__
    proxy = proxy_for(base)
    if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout | httpx.ProxyError | SOCKSError):
        if "WRONG_VERSION_NUMBER" in detail or "RECORD_LAYER_FAILURE" in detail:
            return errors.Untrusted(
                _("{host} does not speak TLS.", host=host),
                _("Check the port, or begin the address with http://."),
            )
        if proxy:
            return errors.Unreachable(
                _(
                    "Could not reach {host} through the proxy in {variable}: {cause}",
                    host=host,
                    variable=proxy[0],
                    cause=detail,
                )
            )
        return errors.Unreachable(
            _("Could not reach {host}: {cause}", host=host, cause=detail),
            _("Check the address and your network or VPN."),
        )
    if proxy:  # either of the two may be at fault
        host = _("{host} (through the proxy in {variable})", host=host, variable=proxy[0])
    if isinstance(error, httpx.TimeoutException | TimeoutError):
        return errors.TimedOut(_("{host} did not answer in time.", host=host), _(_TRY_AGAIN))
    return errors.Transient(
        _("The connection to {host} broke: {cause}", host=host, cause=detail), _(_TRY_AGAIN)
    )
