"""Everything that went wrong in a whole history, sorted by cause. A filter then only chooses among it."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from ida_tui.model.clock import DAY_MS, now_ms
from ida_tui.model.task import TaskRef
from ida_tui.model.triage.annotations import Annotation
from ida_tui.model.triage.causes.learning import Cause, Causes
from ida_tui.model.triage.groups import ANSWERED_KINDS, Failure, Group, GroupName, Named, Standing
from ida_tui.model.triage.shifts import Share, exceeds

_RECENT_MS = 7 * DAY_MS
_BASELINE_MS = 28 * DAY_MS


@dataclass
class _Entry:
    name: GroupName
    failures: dict[TaskRef, Failure] = field(default_factory=dict)  # oldest first, gone ones included
    subjects: dict[str, list[TaskRef]] = field(default_factory=dict)
    times: list[int] = field(default_factory=list)

    def began_ms(self, ref: TaskRef) -> int:
        return self.failures[ref].task.created_ms or 0


class Catalogue:
    """The rows may come from any number of indexes. They include gone tasks, so that a purge changes no id.

    `task_times` are when the tasks that ran to an end were created, whether they failed or not.
    A `partial` history is one of which much is not synced.
    """

    def __init__(self, failures: Iterable[Failure], task_times: Iterable[int], *, partial: bool) -> None:
        self._times, self._partial = sorted(task_times), partial
        self._entries: dict[str, _Entry] = {}
        rows = sorted(failures, key=lambda failure: failure.task.turn_order)
        causes = {"failed": Causes(), "recovered": Causes()}
        # A cause goes on learning its wording, so titles and subjects are read once it has seen every fault.
        placed = [(row, causes[row.kind].add(row.fault) if row.fault else None) for row in rows]
        for row, cause in placed:
            id, ref = _group_id(row, cause.id if cause else ""), row.task.ref
            entry = self._entries.get(id) or self._entries.setdefault(id, _Entry(_name(id, row, cause)))
            if entry.failures.setdefault(ref, row) is row and row.task.created_ms:
                entry.times.append(row.task.created_ms)
            for subject in cause.subjects(row.fault) if cause and row.fault else ():
                entry.subjects.setdefault(subject, []).append(ref)
        self._by_any_id = self._entries | {
            former: entry for entry in self._entries.values() for former in entry.name.former_ids
        }

    def resolved(self, annotations: Sequence[Annotation]) -> frozenset[TaskRef]:
        """The one rule. A mark on a cause also covers its older failures that were synced after the mark."""
        resolved: set[TaskRef] = set()
        for mark in filter(lambda each: each.is_mark, annotations):
            covered = set(mark.tasks)
            if entry := self._by_any_id.get(mark.cause):
                covered.update(ref for ref in entry.failures if 0 < entry.began_ms(ref) < mark.through_ms)
            if mark.kind == "resolved":
                resolved |= covered
            else:
                resolved -= covered
        return frozenset(resolved)

    def groups(
        self,
        annotations: Sequence[Annotation],
        among: Collection[TaskRef] | None = None,
        also: Collection[str] = (),
    ) -> list[Group]:
        """Of the tasks `among`, or all that are not gone. `also` names the `ANSWERED_KINDS` that are wanted.

        Open groups come first, the latest to occur on top; cancelled tasks come last.
        """
        resolved, now, groups = self.resolved(annotations), now_ms(), []
        for entry in self._entries.values():
            if entry.name.kind in ANSWERED_KINDS and entry.name.kind not in also:
                continue
            kept = {
                ref: failure
                for ref, failure in reversed(entry.failures.items())
                if (not failure.task.gone if among is None else ref in among)
            }
            if kept:
                standing = self._standing(entry, self._about(entry, annotations), resolved, now)
                named = self._named(entry, now, is_old=not standing.new)
                groups.append(
                    Group(entry.name, [*kept.values()], resolved.intersection(kept), standing, named)
                )
        return sorted(groups, key=lambda it: (it.kind == "canceled", it.resolved, -(it.last_ms or 0), it.id))

    def _about(self, entry: _Entry, annotations: Sequence[Annotation]) -> list[Annotation]:
        """A failure's note or mark goes wherever it does. A task that completed can be in two groups at once."""

        def is_about(each: Annotation) -> bool:
            made_on = self._by_any_id.get(each.cause)
            is_other_kind = made_on and each.is_mark and made_on.name.kind != entry.name.kind
            if made_on and (made_on is entry or is_other_kind or entry.name.kind in ANSWERED_KINDS):
                return made_on is entry
            return not entry.failures.keys().isdisjoint(each.tasks)

        return list(filter(is_about, annotations))

    def _standing(
        self, entry: _Entry, annotations: list[Annotation], resolved: frozenset[TaskRef], now: int
    ) -> Standing:
        first_ms = next(iter(entry.times), None)
        marks = [each for each in annotations if each.is_mark]
        verdict = next((each for each in reversed(marks) if each.on_group or each.kind == "reopened"), None)
        overturned = verdict if verdict and _has_recurred(entry, verdict, resolved) else None
        new = self._is_new(first_ms, len(entry.times), now)
        recent = self._share(entry, now - _RECENT_MS, now + 1)
        rising = not new and exceeds(
            recent, self._share(entry, now - _RECENT_MS - _BASELINE_MS, now - _RECENT_MS)
        )
        since = len(self._times) - bisect_left(self._times, marks[-1].made_ms) if marks else None
        return Standing(first_ms, new, rising, overturned, since, annotations)

    def _share(self, entry: _Entry, start_ms: int, end_ms: int) -> Share:
        hits, tasks = (
            bisect_left(ms, end_ms) - bisect_left(ms, start_ms) for ms in (entry.times, self._times)
        )
        return Share(hits, max(hits, tasks))

    def _is_new(self, first_ms: int | None, count: int, now: int) -> bool:
        """Only where the history reaches back far enough to tell: at its start, everything is seen first."""
        if not (first_ms and self._times):
            return False
        before = bisect_left(self._times, first_ms)
        if self._partial and not exceeds(
            Share(count, max(count, len(self._times) - before)), Share(0, before)
        ):
            return False  # a rare cause is likely to be in what is not synced
        return now - first_ms <= min(_RECENT_MS, first_ms - self._times[0])

    def _named(self, entry: _Entry, now: int, *, is_old: bool) -> dict[Named, frozenset[TaskRef]]:
        named = {}
        for value, refs in entry.subjects.items():
            first_ms = next(filter(None, map(entry.began_ms, refs)), None)
            new = is_old and self._is_new(first_ms, len(refs), now)
            named[Named(value, len(refs), first_ms, new)] = frozenset(refs)
        return named


def _has_recurred(entry: _Entry, mark: Annotation, resolved: frozenset[TaskRef]) -> bool:
    """A mark that names no id of the group was made under another rule, and says nothing of the tasks that ran before it."""
    after_ms = 0 if mark.cause in (entry.name.id, *entry.name.former_ids) else mark.made_ms
    return mark.kind == "resolved" and any(
        ref not in resolved and not failure.task.gone and entry.began_ms(ref) >= after_ms
        for ref, failure in entry.failures.items()
    )


def _group_id(row: Failure, cause_id: str) -> str:
    if cause_id:
        return cause_id if row.kind == "failed" else f"{row.kind}-{cause_id}"
    if row.kind == "doubtful":
        return row.diagnosis.source
    return row.kind if row.diagnosis.answer_checked else "unchecked"


def _name(id: str, row: Failure, cause: Cause | None) -> GroupName:
    if cause is None:
        return GroupName(id, row.kind)
    former_ids = tuple(_group_id(row, each) for each in cause.fault_ids[1:])
    return GroupName(id, row.kind, cause.title, cause.step_type, former_ids)
