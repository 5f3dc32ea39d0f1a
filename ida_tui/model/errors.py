"""Every failure that the user is told about. Each says what happened and what to do."""

from typing import Self

from ida_tui.i18n import _
from ida_tui.model.text.cleaning import clean


class IdaError(Exception):
    def __init__(self, message: str, advice: str = "", *, request_id: str = "") -> None:
        self.message = clean(message)
        self.advice = clean(advice)
        self.request_id = request_id
        super().__init__(self.message)

    def reworded(self, message: str) -> Self:
        return type(self)(message, self.advice, request_id=self.request_id)

    def __str__(self) -> str:
        request = _("Request id: {id}", id=self.request_id) if self.request_id else ""
        return "\n".join(line for line in (self.message, self.advice, request) if line)


class NothingToExport(IdaError):
    """The tasks hold nothing of what the format is for."""


class UsageError(IdaError):
    """A query or an argument that cannot be understood."""


class ConfigError(IdaError):
    """Settings that cannot work."""


class NotConfigured(ConfigError):
    """There is no account at all."""


class BadData(IdaError):
    """A reply or a file that cannot be read, or that is past a limit."""


class TooLarge(BadData):
    """Past the limit of size. A smaller page may not be."""


class StorageError(IdaError):
    """The user's own files cannot be read or written."""


class NotAllowed(IdaError):
    """Refused by this program: read-only, offline, or an opened file."""


class ServiceError(IdaError):
    """A call failed."""

    status: int | None = None  # HTTP's
    detail = ""  # the service's own code and words, which the message includes


class Transient(ServiceError):
    """A failure that may pass. A change that met one may or may not have been made."""


class Unreachable(Transient):
    """No connection was made, so nothing was sent."""


class TimedOut(Transient):
    pass


class RateLimited(Transient):
    retry_after: float | None = None


class Untrusted(ServiceError):
    """No secure connection could be made, so nothing was sent."""


class Refused(ServiceError):
    """The service understood, and said no."""


class Invalid(Refused):
    """The service did not accept a parameter."""


class NotFound(Refused):
    pass


class NotInHistory(NotFound):
    """The session's history was read to its end, and this task is not in it."""


class Forbidden(Refused):
    pass


class NotData(Refused):
    """A page, a redirect or a bare 404 came in place of a reply. The address may be wrong."""


class Unsupported(Refused):
    """This deployment lacks the call, or its gateway keeps it closed."""


class SignInError(ServiceError):
    """The credential does not work. No other call will either."""


class TokenRejected(SignInError):
    """The token has expired or is wrong; a new one would do."""


class TokenInvalid(TokenRejected):
    """For another reason than its age."""
