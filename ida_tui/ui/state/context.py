"""What every part of the state works with: the history, the signal, the jobs, and how the service is doing."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress

from ida_tui.history.core import History
from ida_tui.i18n import _
from ida_tui.model.errors import IdaError, SignInError, TimedOut, TokenRejected, Unreachable
from ida_tui.render.labels import team_label
from ida_tui.ui.state.changes import Crashed, Notice, Severity, Signal, StatusChanged, TokenNeeded
from ida_tui.ui.state.jobs import Jobs

LONGEST_FRAME_SECONDS = 0.03


class Context:
    def __init__(self, history: History, keys: Mapping[str, str]) -> None:
        self.history, self.account, self.options = history, history.account, history.options
        self.online, self.team = history.online, history.team.names
        self.keys = keys  # for hints: each command's first key, by its name
        self.changed = Signal()
        self.jobs = Jobs(self._job_failed)
        self.frame_drawn = asyncio.Event()
        self.longest_frame = LONGEST_FRAME_SECONDS
        self.trouble: IdaError | None = None  # until the service next answers
        self.may_ask_for_token = True  # once, until the user refreshes

    @property
    def whose(self) -> str:
        if self.account is None:
            return _("opened files")
        who = team_label(self.team) or self.history.user
        return f"{who} @ {self.account.host}" if who else self.account.host

    def owner_of(self, session_id: str) -> str:
        """Empty without --team."""
        return self.history.team.whose(session_id)

    @property
    def unread_users(self) -> list[str]:
        return [name for name in self.team if name in self.history.team.unread]

    def say(self, text: str, severity: Severity = "information", seconds: float | None = None) -> None:
        self.changed.send(Notice(text, severity, seconds))

    async def painted(self) -> None:
        """Wait for the next frame, so that what has changed is seen before slower work begins."""
        self.frame_drawn.clear()
        with suppress(TimeoutError):  # nothing may have changed
            async with asyncio.timeout(self.longest_frame):
                await self.frame_drawn.wait()

    def service_answered(self) -> None:
        self.trouble = None
        self.changed.send(StatusChanged())

    def service_failed(self, error: IdaError) -> bool:
        """True if the user is now asked for a new token, and so has been told of the error."""
        if isinstance(error, Unreachable | TimedOut | SignInError):
            self.trouble = error
            self.changed.send(StatusChanged())
        pasted_token = self.account is not None and not self.account.client_id
        if ask := isinstance(error, TokenRejected) and pasted_token and self.may_ask_for_token:
            self.may_ask_for_token = False
            self.changed.send(TokenNeeded(error))
        return ask

    def report(self, error: IdaError) -> None:
        if not self.service_failed(error):
            self.say(str(error), "error", 12)

    def _job_failed(self, error: BaseException) -> None:
        if isinstance(error, IdaError):
            self.report(error)
        else:
            self.changed.send(Crashed(error))
