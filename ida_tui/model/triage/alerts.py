"""What an alert has yet to report. It remembers each piece of news that it has told."""

from collections.abc import Iterable, Set

from ida_tui.model.triage.groups import Group

_LEAST_FOR_A_SUBJECT = 3  # failures. An agent often invents a column once.


def news_in(groups: Iterable[Group]) -> set[str]:
    """That each group exists, what it keeps naming, and that it has come back after a certain mark."""
    return {
        news
        for group in groups
        for news in (group.id, _reopening(group), *(group.id + each for each in _namings(group)))
        if news
    }


def is_news(group: Group, told: Set[str]) -> bool:
    if group.resolved:
        return False
    ids = (group.id, *group.name.former_ids)
    if any(told.isdisjoint(id + each for id in ids) for each in _namings(group)):
        return True
    return _reopening(group) not in told if group.reopened else told.isdisjoint(ids)


def _namings(group: Group) -> list[str]:
    repeated = {named.value for named in group.named if named.tasks >= _LEAST_FOR_A_SUBJECT}
    return [f" names {subject.value}" for subject in group.subjects if subject.value in repeated]


def _reopening(group: Group) -> str:
    mark = group.standing.reopened_after
    return f"{mark.cause or group.id} after {mark.made_ms}" if mark else ""
