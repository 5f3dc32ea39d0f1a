"""How long we wait for things, in seconds."""

from typing import NamedTuple


class Pace(NamedTuple):
    settle: float = 0.15  # the cursor or the typing rests this long before the server is asked
    backoff: float = 0.25  # before the first retry; it doubles
    timeout: float = 30.0  # of silence from the server
    poll: float = 3.0  # between reads of a running task, where there is no stream
    rest: float = 300.0  # before a call that the deployment seems to lack is tried again
    redraw: float = 0.1  # between versions of something that changes fast
    silence: float = 120.0  # that is allowed on a question's own stream
