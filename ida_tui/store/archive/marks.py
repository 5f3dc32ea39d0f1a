"""What a sync remembers about a session, so that the next one knows whether to read it again."""

from typing import NamedTuple

from ida_tui.model.clock import DAY_MS

_CHECKS_IN_A_ROW = 5

MOST_ASKS = 5  # of GetTask or sessionInfo about one task, where they fail


class SyncMark(NamedTuple):
    stamp: str  # the session's, when it was read
    readable: bool = True
    # A reply that looked odd, such as one that lacked a task, may have been passing nonsense or the lasting
    # truth. The next few syncs look again, and later ones each time that the doubt's age has doubled.
    doubts: int = 0
    doubted_ms: int = 0
    checked_ms: int = 0

    def is_due(self, stamp: str, now_ms: int) -> bool:
        if not stamp or stamp != self.stamp:
            return True
        aged = now_ms - self.checked_ms > max(self.checked_ms - self.doubted_ms, DAY_MS)
        return self.doubts > 0 and (self.doubts <= _CHECKS_IN_A_ROW or aged)

    def after_a_while(self, stamp: str, now_ms: int) -> "SyncMark":
        """For what is usually the truth, such as a task with no answer: it is first checked a day later."""
        since = self.doubted_ms if self.doubts and stamp == self.stamp else now_ms
        return SyncMark(stamp, True, _CHECKS_IN_A_ROW + 1, since, now_ms)

    def again(self, stamp: str, now_ms: int, *, readable: bool, doubtful: bool, news: bool) -> "SyncMark":
        """The mark after another reading. `news` is whether that reading changed what we hold."""
        if not doubtful:
            return SyncMark(stamp, readable)
        if news or not self.doubts or stamp != self.stamp:
            return SyncMark(stamp, readable, 1, now_ms, now_ms)
        return SyncMark(stamp, readable, self.doubts + 1, self.doubted_ms or now_ms, now_ms)
