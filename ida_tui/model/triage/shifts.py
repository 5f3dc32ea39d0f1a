"""Whether a rate has changed by more than chance would explain."""

from math import exp, inf, lgamma
from typing import NamedTuple

_CHANCE = 0.025  # in each direction
_FEWEST = 5
_LEAST_FACTOR = 1.25


class Share(NamedTuple):
    hits: int
    tasks: int

    @property
    def rate(self) -> float | None:
        return self.hits / self.tasks if self.tasks else None


def exceeds(higher: Share, lower: Share) -> bool:
    """By Fisher's exact test, and never on a handful."""
    if higher.hits < _FEWEST or not lower.tasks or (higher.rate or 0) < (lower.rate or 0) * _LEAST_FACTOR:
        return False
    hits = higher.hits + lower.hits
    every_way = _log_ways(higher.tasks + lower.tasks, hits)
    chance = sum(
        exp(_log_ways(higher.tasks, here) + _log_ways(lower.tasks, hits - here) - every_way)
        for here in range(higher.hits, min(hits, higher.tasks) + 1)
    )
    return chance < _CHANCE


def _log_ways(among: int, chosen: int) -> float:
    if chosen > among:
        return -inf
    return lgamma(among + 1) - lgamma(chosen + 1) - lgamma(among - chosen + 1)
