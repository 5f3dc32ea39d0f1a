"""What the user says of tasks: marks, notes and ratings."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from ida_tui.model.task import TaskRef

Rating = Literal["good", "bad", "unrated"]
AnnotationKind = Literal["resolved", "reopened", "note"] | Rating


class Annotation(NamedTuple):
    """It is tied to tasks, so it outlives a grouping rule."""

    id: int
    kind: AnnotationKind
    on_group: bool
    tasks: frozenset[TaskRef]
    text: str
    through_ms: int  # when the newest of its tasks began
    made_ms: int
    cause: str = ""  # the id of the group that it was made on; 0.1 recorded none

    @property
    def is_mark(self) -> bool:
        return self.kind in ("resolved", "reopened")

    @property
    def is_rating(self) -> bool:
        return self.kind in ("good", "bad", "unrated")


def ratings(annotations: Iterable[Annotation]) -> dict[TaskRef, str]:
    """`good` or `bad`. They are given oldest first, and the last one counts."""
    latest = {ref: each.kind for each in annotations if each.is_rating for ref in each.tasks}
    return {ref: rating for ref, rating in latest.items() if rating != "unrated"}


def rated(annotations: Iterable[Annotation], rating: str) -> frozenset[TaskRef]:
    return frozenset(ref for ref, given in ratings(annotations).items() if given == rating)
