"""How one run treats a history."""

from typing import NamedTuple

from ida_tui.config.pace import Pace
from ida_tui.model.triage.groups import DEFAULT_STALL_MS


class Options(NamedTuple):
    offline: bool = False
    read_only: bool = False
    no_cache: bool = False
    stall_ms: int = DEFAULT_STALL_MS
    label: str = ""  # shown beside the account, such as "example data"
    team: bool = False  # read the account's team, and change nothing
    pace: Pace = Pace()
