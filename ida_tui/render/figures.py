"""The check of a report's figures, in words."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ida_tui.i18n import _, later, plural
from ida_tui.model.text.patterns import lazy_pattern
from ida_tui.render.sections import Tone
from ida_tui.render.step_detail import step_title

if TYPE_CHECKING:  # the first frame does not need the check
    from ida_tui.model.results.verdicts import Finding, Source, Verdict

_REACH = 40
_MARKUP = lazy_pattern(r"\*\*|`|\[\^[^\]]*\]|^[\s>#|]*(?:[-*+] |\d+\. )?")
_PART_OF_A_WORD = lazy_pattern(r"[\w.,%]*", re.ASCII)
_LOOKS: dict[Verdict, tuple[str, str, Tone]] = {
    "found": ("✓", later("found"), "success"),
    "derived": ("=", later("derived"), "success"),
    "given": ("·", later("given"), "muted"),
    "conflict": ("✗", later("conflict"), "error"),
    "unsupported": ("?", later("unsupported"), "warning"),
    "unchecked": ("…", later("unchecked"), "warning"),
}
_ORIGINS = {
    "question": later("It comes from the question."),
    "query": later("It comes from a query."),
    "earlier_turn": later("It comes from an earlier turn."),
}
_MISTAKES = {
    "wrong_row": later("{figure} is another row's value. The data gives {right}."),
    "wrong_sign": later("{figure} has the wrong direction. The data gives {right}."),
    "slip": later("{figure} looks like a slip of the pen. The data gives {right}."),
    "differs": later("{figure} differs from the data, which gives {right}."),
}


class Surroundings(NamedTuple):
    before: str
    after: str


def verdict_label(verdict: Verdict) -> tuple[str, Tone]:
    glyph, word, tone = _LOOKS[verdict]
    return f"{glyph} {_(word)}", tone


def tally(verdicts: Counter[Verdict]) -> str:
    count = plural("{n} figure", "{n} figures", verdicts.total() - verdicts["unchecked"])
    flagged = verdicts["conflict"] + verdicts["unsupported"]
    words = f"{count} · {_('{n} flagged', n=f'{flagged:,}') if flagged else _('none flagged')}"
    return _("Only partly checked: {tally}", tally=words) if verdicts["unchecked"] else words


def flagged_first(findings: Sequence[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: not finding.flagged)


def shown(finding: Finding) -> str:
    return finding.text.replace("*", "")


def surroundings(report: str, finding: Finding, before: int = _REACH, after: int = _REACH) -> Surroundings:
    """About so many characters of its line. No number is cut, as a part of one would be another number."""
    _lines, at_start, lead = report[max(0, finding.start - before) : finding.start].rpartition("\n")
    rest, at_end, _lines = report[finding.end : finding.end + after].partition("\n")
    if not at_start and finding.start > before:
        lead = "…" + _PART_OF_A_WORD.sub("", lead, count=1)
    if not at_end and finding.end + after < len(report):
        rest = _PART_OF_A_WORD.sub("", rest[::-1], count=1)[::-1] + "…"
    lead, rest = _MARKUP.sub("", lead), _MARKUP.sub("", f"x{rest}")[1:].rstrip("| ")
    return Surroundings(*(re.sub(r"\s+", " ", text) for text in (lead, rest)))


def source_words(source: Source) -> str:
    """Its step, row and column."""
    return " › ".join(filter(None, (step_title(source.output.step), row_label(source), source.column_name)))


def row_label(source: Source) -> str:
    return source.row_name or ("" if source.row is None else _("row {n}", n=source.row + 1))


def explanation(finding: Finding) -> str:
    """Why it got its verdict, in a sentence or two."""
    if finding.verdict == "conflict":
        exact = finding.formula or finding.expected
        right = finding.correction if exact == finding.correction else f"{finding.correction} ({exact})"
        return _(_MISTAKES[finding.mistake], figure=shown(finding), right=right)
    if finding.verdict == "unsupported":
        words = _("Nothing that the steps returned gives {figure}.", figure=shown(finding))
        rest = _("A result was cut short, so it may lie in the rest.")
        return f"{words} {rest}" if finding.may_be_in_rest else words
    if finding.verdict == "unchecked":
        from ida_tui.model.results.verdicts import MOST_FIGURES

        return _(
            "The check stops after {n} numbers. This figure and all after it were not checked.",
            n=f"{MOST_FIGURES:,}",
        )
    if finding.verdict == "given":
        return _(_ORIGINS[finding.origin])
    if finding.formula:
        return _("It matches the data: {formula}", formula=finding.formula)
    return _("It matches the data.")


def challenge(report: str, finding: Finding) -> str:
    """The opening of a follow-up about a figure, if the data puts it in doubt."""
    if not finding.in_doubt:
        return ""
    before, after = surroundings(report, finding)
    said = _("Your report says: “{quote}”", quote=f"{before}{shown(finding)}{after}".strip())
    source = _("Source: {place}", place=source_words(finding.source)) if finding.source else ""
    return "\n".join(filter(None, (said, explanation(finding), source, _("Please check this figure."))))
