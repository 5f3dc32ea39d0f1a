"""What the user's notes, marks and ratings mean for a query. No index holds them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ida_tui.model.task import TaskRef
from ida_tui.model.text.folding import fold
from ida_tui.model.triage.annotations import Annotation


class Noted(NamedTuple):
    rated_bad: frozenset[TaskRef] = frozenset()
    filters: Sequence[tuple[frozenset[TaskRef], bool]] = ()  # tasks, and whether they are kept or left out
    words: Mapping[str, Mapping[TaskRef, str]] = {}  # for a folded word, each task's note that holds it


def notes_holding(words: Iterable[str], annotations: Sequence[Annotation]) -> dict[str, dict[TaskRef, str]]:
    return {
        word: found
        for word in map(fold, words)
        if (
            found := {ref: note.text for note in annotations if word in fold(note.text) for ref in note.tasks}
        )
    }
