"""Which rows the words around a figure name."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from ida_tui.model.results.aliases import DATED, aliases
from ida_tui.model.results.claims import NOWHERE, Claim, Stretch
from ida_tui.model.results.columns import is_total
from ida_tui.model.results.sheets import SMALL, Sheet, words

_LONGEST_LABEL = 120
_OPENING = itemgetter(slice(2))
_SPAN = re.compile(r"q[1-4]|.季度|.半年")  # of several months, which another result may hold as one row
_DIGIT = re.compile(r"\d")
_ANOTHER = re.compile(
    r"其[余他它]|整体|总体|全[国部站网平公]|大盘|行业|平均水平|均值|中位|除|剩|非(?!常)|第[二三四五]|其次|次之|最[低小少后]|末|[前后] ?[\d两三五十]"
    r"|\b(?:others?|overall|rest|remain\w+|second|third|next|lowest|smallest|all|median|company|top|excluding)\b"
)
_MAY_BE_ANOTHER = re.compile(rf"{_ANOTHER.pattern}|[最另某]|榜首|冠军|\b(?:most|\w+est|another|one)\b")
# All that a clause may hold and still be about the subject of the clause before.
_SEQUEL = re.compile(
    r"(?:[\W\d_]|[同环占]比|[增涨降跌][长加幅速低]|[上下][升涨降滑跌]|提升|减少|达到?|[为是约较比了的其至到率额量仅共]|[上本去][期月周年]|贡献"
    r"|[一-鿿]{2,3}[率额量数价]|\b(?:gmv|roi|explains|accounts? for|makes up|grew|rose|fell|now|it|its|the)\b"
    r"|\b(?:up|down|an?|of|by|to|from|or|at|is|was|with|share|growth|change|increase|decrease|reaching)\b)*+"
)
_ATTACHED = re.compile(r"[^\d、,]{0,12}?(?: (?:in|for|from|at|on) (?:the )?|来自于?)\**|[元*]*的\**| ?\(")
_COMPARED = re.compile(r"(?:(?<![同环占])[比较]|[高低]于|^仅?[是为]|\bthan |\bagainst )\**$")
_ARRIVAL = re.compile(r"[元人单*]*(?:[上下提回]?[升降涨跌增落滑]长?[至到]| to )")
_TO_SEMICOLON = re.compile(r"[^\n。;]{0,20};")
_LIST_NUMBER = re.compile(r"^\W*\d\d?[.)] ")
_RESPECTIVELY = re.compile(r"分别|依次|respectively")

Rows = dict[Sheet, list[int]]


class Mention(NamedTuple):
    start: int
    end: int
    label: str


@dataclass(slots=True)
class ClaimSubject:
    """What a figure is about, by the labels that stand near it."""

    labels: list[str]
    firm: bool  # it can be about nothing else, so another row's value is a mistake
    sentence: list[str]
    setting: list[str]  # named in the paragraph, the heading or the question
    lead: str  # the words that lead up to the figure, and its unit
    is_span: bool = False  # of several months
    holds: bool = False  # firm, or goes on from a firm one: firm as to the other rows of its table


def _is_word(character: str) -> bool:
    return character.isascii() and character.isalnum()


def _narrowest(mentions: list[Mention], low: str) -> list[Mention]:
    """ "Q4的11月" is about November alone."""
    spans = {each.start for each in mentions if _SPAN.fullmatch(each.label)}
    dates = {each.start: each.end for each in mentions if DATED.fullmatch(each.label)} if spans else {}
    wider = {
        start
        for (start, end), (following, _end) in pairwise(dates.items())
        if start in spans and following not in spans and not _DIGIT.search(low, end, following)
    }
    return [each for each in mentions if each.start not in wider]


class Names:
    """The labels of some sheets, where a report and its question mention them."""

    def __init__(self, sheets: list[Sheet], low: str, question: str) -> None:
        self._low = low
        known: set[str] = set()
        self._short: dict[str, set[str]] = defaultdict(set)
        for sheet in sheets:
            for labels in sheet.labels.values():
                known.update(labels)
                for alias, label in aliases(labels) if len(labels) <= SMALL else ():
                    self._short[alias].add(label)
        known.update(self._short)
        lengths: dict[str, list[int]] = defaultdict(list)
        for opening, length in sorted(set(zip(map(_OPENING, known), map(len, known), strict=True)))[::-1]:
            if 0 < length <= _LONGEST_LABEL:
                lengths[opening].append(length)
        self._mentions = _narrowest(list(self._scan(low, known, lengths)), low)
        self._starts = [mention.start for mention in self._mentions]
        self._asked = [mention.label for mention in self._scan(question, known, lengths)]
        self._chosen: dict[tuple[tuple[str, ...], tuple[str, ...]], Rows] = {}
        self._rows: dict[str, dict[tuple[Sheet, int], list[int]]] = defaultdict(lambda: defaultdict(list))
        named = {*self._asked, *(mention.label for mention in self._mentions)}
        for sheet in sheets:
            for column, labels in sheet.labels.items():
                for row in [row for row, label in enumerate(labels) if label in named]:
                    self._rows[labels[row]][sheet, column].append(row)

    def _scan(self, low: str, known: set[str], lengths: dict[str, list[int]]) -> Iterator[Mention]:
        """The longest label at each place, unless it is part of a longer word or number."""
        reached, firsts = 0, {opening[0] for opening in lengths}
        for at in [at for at, character in enumerate(low) if character in firsts]:
            if at < reached or (at and _is_word(low[at]) and (_is_word(low[at - 1]) or low[at - 1] == ".")):
                continue
            for length in (*lengths.get(low[at : at + 2], ()), 1):
                label, after = low[at : at + length], low[at + length : at + length + 2]
                if label not in known or (_is_word(label[-1]) and _is_word(after[:1])):
                    continue
                if not any(map(str.isalpha, label)) and (
                    len(label) < 4 or re.match(r"[.,]\d| ?[%万亿元]", after)
                ):
                    continue
                if length == 1 and (label in "ai" and after[1:].isascii() and after[1:].isalpha()):
                    continue
                if length == 1 and not label.isascii() and (low[at - 1 : at] + after[:1]).strip(" |*:、\n"):
                    continue
                reached = at + length
                yield from (
                    Mention(at, reached, each) for each in sorted({label, *self._short.get(label, ())})
                )
                break

    def _within(self, start: int, end: int) -> list[Mention]:
        return self._mentions[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def _labels(self, *stretches: Stretch) -> list[str]:
        return list({mention.label: None for each in stretches for mention in self._within(*each)})

    def wording(self, claim: Claim) -> str:
        """The words of a clause before a figure, less the names of rows."""
        start = claim.clause.start
        parts = []
        for mention in self._within(start, claim.start):
            parts.append(self._low[start : mention.start])
            start = mention.end
        return _LIST_NUMBER.sub("", " ".join([*parts, self._low[start : claim.start]]))

    def covers(self, claim: Claim) -> bool:
        """Whether a number is part of a name, as in "18-24岁"."""
        at = bisect_left(self._starts, claim.start + 1) - 1
        return at >= 0 and self._mentions[at].end >= claim.end

    def subjects(self, claims: list[Claim]) -> Iterator[ClaimSubject]:
        """One for each claim. A clause that names no row carries on about the row named before it."""
        before, reached = ClaimSubject([], False, [], [], ""), 0
        for at, claim in enumerate(claims):
            if reached <= claim.sentence.start:
                is_part = before.holds and _TO_SEMICOLON.fullmatch(self._low, reached, claim.sentence.start)
                before = replace(before, firm=False) if is_part else ClaimSubject([], False, [], [], "")
                reached = claim.sentence.start
            start = reached
            following = claims[at + 1].start if at + 1 < len(claims) else len(self._low)
            lead = self._low[max(reached, claim.clause.start) : min(claim.end + 2, claim.clause.end)]
            if (
                _ARRIVAL.match(lead) and reached > claim.clause.start
            ):  # "毛利率从22%降到20%" is of 毛利率 twice
                lead = re.sub("[从由]|from", "", before.lead)
            if claim.header != NOWHERE:
                lead = f"{self._low[slice(*claim.header)]} {lead}"
                labels = self._labels(Stretch(claim.sentence.start, claim.clause.end), claim.header)
                firm, reached = True, claim.end
            else:
                labels, firm, reached = self._in_prose(claim, reached, following, before)
                labels = self._in_turn(claims, at) or labels
            is_span = any(map(_SPAN.fullmatch, labels)) and any(map(DATED.fullmatch, labels))
            firm = firm and not all(map(is_total, labels)) and not is_span
            sentence, setting = self._labels(claim.sentence), self._labels(*claim.setting) + self._asked
            turns_away = "百分点" not in lead and _MAY_BE_ANOTHER.search(lead)
            goes_on = before.holds and labels == before.labels and not turns_away
            subject = ClaimSubject(labels, firm, sentence, setting, lead, is_span, firm or goes_on)
            if claim.incidental and claim.header == NOWHERE:
                reached = start  # what it stands among belongs to the next figure
            else:
                before = self._carried_on(claim, start, subject, before)
            yield subject

    def _carried_on(
        self, claim: Claim, start: int, subject: ClaimSubject, before: ClaimSubject
    ) -> ClaimSubject:
        """After "华东比华南高5%" a sentence goes on about 华东."""
        opening = max(start, claim.clause.start)
        named = self._within(opening, claim.start)
        compared = {each.label for each in named if _COMPARED.search(self._low[opening : each.start])}
        if own := [label for label in subject.labels if label not in compared]:
            return replace(subject, labels=own) if compared else subject
        return before if compared and before.labels else subject

    def _in_prose(
        self, claim: Claim, start: int, following: int, before: ClaimSubject
    ) -> tuple[list[str], bool, int]:
        """The labels, whether they are firm, and how far the text is used up."""
        low, opening, end = self._low, max(start, claim.clause.start), claim.end
        after = self._within(claim.end, min(following, claim.clause.end))
        if after and _ATTACHED.fullmatch(low, claim.end, after[0].start):
            end = after[0].end
        if following < claim.clause.end:
            after = [mention for mention in after if mention.end <= end]
        own = self._labels(Stretch(opening, claim.start)) + [mention.label for mention in after]
        earlier = self._labels(Stretch(start, opening))
        wording = low[opening : claim.start]
        for label in own:
            wording = wording.replace(label, "")
        firm = not _ANOTHER.search(wording) and not _ANOTHER.search(
            low, claim.end, min(following, claim.clause.end)
        )
        if self._within(opening, claim.start) or end > claim.end:
            return earlier + own, firm, end
        goes_on = start > claim.clause.start or bool(_SEQUEL.fullmatch(wording))
        is_sequel = goes_on and (bool(earlier) or before.firm)
        return before.labels + earlier + own, firm and is_sequel, end

    def _in_turn(self, claims: list[Claim], at: int) -> list[str]:
        """ "A and B are 1 and 2 respectively" pairs them off."""
        sentence = claims[at].sentence
        if not _RESPECTIVELY.search(self._low, *sentence):
            return []
        listed = [each for each in claims[max(0, at - 9) : at + 10] if each.sentence == sentence]
        labels = self._labels(sentence)
        is_list = not self._within(listed[0].start, sentence.end) and len(labels) == len(listed)
        alike = len({each.percent for each in listed}) == 1
        return [labels[listed.index(claims[at])]] if is_list and alike else labels

    def rows(self, labels: Iterable[str], narrowed_by: Iterable[str] = ()) -> Rows:
        """In each sheet, the rows that have one of the labels in every column that holds any."""
        key = tuple(labels), tuple(narrowed_by)
        if key not in self._chosen:
            self._chosen[key] = self._choose(*key)
        return self._chosen[key]

    def _choose(self, labels: Iterable[str], narrowed_by: Iterable[str]) -> Rows:
        found: dict[Sheet, dict[int, list[int]]] = defaultdict(dict)
        for label in dict.fromkeys(labels):
            for (sheet, column), rows in self._rows.get(label, {}).items():
                found[sheet][column] = found[sheet].get(column, []) + rows
        further: dict[Sheet, dict[int, list[int]]] = defaultdict(dict)
        for label in narrowed_by:
            for (sheet, column), rows in self._rows.get(label, {}).items():
                if sheet in found and column not in found[sheet]:
                    further[sheet][column] = further[sheet].get(column, []) + rows
        return {
            sheet: _common([*columns.values(), *further[sheet].values()]) for sheet, columns in found.items()
        }


def _common(choices: list[list[int]]) -> list[int]:
    rows = choices[0]
    for others in map(set, choices[1:]):
        rows = [row for row in rows if row in others] or rows
    return rows


def resembling(sheets: list[Sheet], text: str) -> list[tuple[float, Sheet, int]]:
    """The rows whose labels share words with a text, the most alike first."""
    said = words(text)
    alike = [
        (len(shared) ** 1.5 / len(label), sheet, row)
        for sheet in sheets
        for row, label in enumerate(sheet.row_words)
        if (shared := said & label) and (len(shared) == len(label) or not all(map(str.isdigit, shared)))
    ]
    return sorted(alike, key=lambda each: -each[0])
