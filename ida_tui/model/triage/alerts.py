"""What an alert has yet to report. It remembers each piece of news that it has told."""

from collections.abc import Iterable, Set

from ida_tui.model.triage.groups import Group


def news_in(groups: Iterable[Group]) -> set[str]:
    """That each group exists, and that it has come back after a certain mark."""
    return {news for group in groups for news in (group.id, _reopening(group)) if news}


def is_news(group: Group, told: Set[str]) -> bool:
    if group.resolved:
        return False
    if group.reopened:
        return _reopening(group) not in told
    return told.isdisjoint((group.id, *group.name.former_ids))


def _reopening(group: Group) -> str:
    mark = group.standing.reopened_after
    return f"{mark.cause or group.id} after {mark.made_ms}" if mark else ""
