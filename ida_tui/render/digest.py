"""A digest as sections, as Markdown for a chat, and as a page with charts."""

from collections.abc import Iterator
from html import escape

from ida_tui.i18n import _, later, plural
from ida_tui.model.clock import local
from ida_tui.model.triage.digest import Digest, Movement, Period, Trend, trend
from ida_tui.model.triage.shifts import Share
from ida_tui.render.export.html import element, sections_html, text
from ida_tui.render.export.markdown import sections_markdown
from ida_tui.render.export.page import whole_page
from ida_tui.render.group_detail import subject_words
from ida_tui.render.labels import agent_label, duration, group_title, rate
from ida_tui.render.sections import DataTable, Label, Plain, Section

_TRENDS: dict[Trend, str] = {
    "new": later("New"),
    "worse": later("Worse"),
    "better": later("Better"),
    "gone": later("No longer seen"),
    "unclear": later("No clear change"),
}
_MOST_SUBJECTS = 3
_MOST_UNCLEAR = 5
_MOST_BARS = 10


def _minute(ms: int) -> str:
    return local(ms).strftime("%Y-%m-%d %H:%M")


def _share(share: Share) -> str:
    return f"{rate(share.rate)} ({share.hits:,})"


def _table(*rows: list[str]) -> DataTable:
    return DataTable("\n".join("\t".join(row) for row in rows), list(rows))


def digest_sections(digest: Digest) -> list[Section]:
    return [*_overview(digest), *_causes(digest)]


def _overview(digest: Digest) -> Iterator[Section]:
    periods = before, after = digest.before, digest.after
    for name, period in ((_("Before"), before), (_("After"), after)):
        yield Plain(
            _("{label}: {value}", label=name, value=f"{_minute(period.start_ms)} – {_minute(period.end_ms)}"),
            "muted",
        )
    if narrowed := digest.query.at_any_time():
        yield Plain(_("Only: {query}", query=narrowed), "muted")

    def shares(name: str, was: Share, now: Share) -> list[str]:
        moved = trend(was, now)
        return [name, _share(was), _share(now), _(_TRENDS["better" if moved == "gone" else moved])]

    yield _table(
        ["", _("Before"), _("After"), ""],
        [_("Tasks"), *(f"{each.tally.tasks:,}" for each in periods), ""],
        shares(_("Failure rate"), before.failed, after.failed),
        shares(_("Doubtful answers"), before.doubtful, after.doubtful),
        [f"{_('Duration')} p50", *(duration(each.p50_ms) or "–" for each in periods), ""],
        [f"{_('Duration')} p95", *(duration(each.p95_ms) or "–" for each in periods), ""],
    )
    for change in digest.changes:
        agent, when = agent_label(change.id, change.name), _minute(change.changed_ms)
        yield Plain(_("{agent} was last changed at {time}.", agent=agent, time=when), "warning")


def _causes(digest: Digest) -> Iterator[Section]:
    for kind, heading in _TRENDS.items():
        if moved := [each for each in digest.causes if each.trend == kind]:
            shown = moved[:_MOST_UNCLEAR] if kind == "unclear" else moved
            yield Label(_(heading), level=1)
            rows = ([_cause(each, digest.after), _share(each.before), _share(each.after)] for each in shown)
            yield _table([_("Cause"), _("Before"), _("After")], *rows)
            if rest := len(moved) - len(shown):
                yield Plain(plural("And {n} more cause.", "And {n} more causes.", rest), "muted")


def _cause(movement: Movement, period: Period) -> str:
    """With the subjects that first appeared in the period."""
    subjects = movement.group.subjects
    fresh = [
        each._replace(new=False)
        for each in subjects
        if period.start_ms <= (each.first_ms or 0) < period.end_ms
    ]
    named = ", ".join(map(subject_words, sorted(fresh, key=lambda each: -each.tasks)[:_MOST_SUBJECTS]))
    return " · ".join(
        filter(
            None, (group_title(movement.group), named and _("{label}: {value}", label=_("new"), value=named))
        )
    )


def digest_markdown(digest: Digest, basis: str) -> str:
    """`basis` says whose history it rests on, and how much of it."""
    return f"# {_('Digest')}\n\n{sections_markdown([*digest_sections(digest), Plain(basis, 'muted')])}\n"


def digest_page(digest: Digest, basis: str) -> str:
    before, after = digest.before, digest.after
    overall = [
        (_("Failure rate"), before.failed, after.failed),
        (_("Doubtful answers"), before.doubtful, after.doubtful),
    ]
    by_cause = [(group_title(each.group), each.before, each.after) for each in digest.causes[:_MOST_BARS]]
    parts = (
        sections_html(_overview(digest)) + _chart(overall),
        _chart(by_cause) + sections_html(_causes(digest)),
    )
    articles = (element("article", element("div", part, "report digest")) for part in parts if part)
    header = element("header", text("h1", _("Digest")) + text("p", basis, "facts"))
    return whole_page(_("Digest"), "\n".join([header, *articles]))


def _chart(rows: list[tuple[str, Share, Share]]) -> str:
    """A pair of bars for each row, on one scale."""
    peak = max((share.rate or 0 for _name, *shares in rows for share in shares), default=0) or 1

    def bar(share: Share, name: str, colour: str, y: int) -> str:
        width = max(0.3, (share.rate or 0) / peak * 65)
        return (
            f'<rect y="{y}" width="{width:.1f}%" height="14" rx="2" fill="var(--{colour})"/>'
            f'<text x="{width + 1:.1f}%" y="{y + 12}" font-size="12" fill="currentColor">{escape(name)} {_share(share)}</text>'
        )

    return "".join(
        text("p", name, "facts")
        + f'<svg width="100%" height="36">{bar(was, _("Before"), "muted", 0)}{bar(now, _("After"), "accent", 18)}</svg>'
        for name, was, now in rows
    )
