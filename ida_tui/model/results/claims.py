"""The figures that a report states, each with the stretches of text that say what it is about."""

import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from ida_tui.model.text.folding import fold

SCALES = {"万亿": 1e12, "千亿": 1e11, "亿": 1e8, "千万": 1e7, "百万": 1e6, "万": 1e4, "千": 1e3, "w": 1e4}
SCALES |= {"trillion": 1e12, "billion": 1e9, "million": 1e6, "thousand": 1e3}
SCALES |= {"bn": 1e9, "mn": 1e6, "b": 1e9, "m": 1e6, "k": 1e3}
_POINTS = r"个?百分点|pp\b|pct\b|p?pts?\b|percentage points?|points?(?= (?:above|below|higher|lower))|percent\b|per cent\b"
_NUMBER = re.compile(
    r"(?=\d)(?:(?P<date>(?:19|20)\d\d[-/.]\d\d?[-/.]\d\d?(?!\d)|(?:19|20)\d\d[-/]\d\d?(?![\d.%])|\d+:\d\d(?::\d\d)?(?![\d.%])"
    r"|\d+(?:\.\d+){2,}|\d\d?/\d\d?(?:/\d+)?(?![\d.%])|\d\d?(?: ?[-~–至到] ?\d\d?)? ?(?:月|[日号](?!均)|季度|点(?![击评赞])))"
    r"|(?P<whole>\d{1,3}(?:,\d{3}){1,9}+(?!\d)|\d+)(?:\.(?P<fraction>\d+))?(?P<power>e[-+]?\d\d?\b)?"
    rf"(?:(?P<more>[多余])?\*{{0,2}} ?(?:(?P<percent>%|{_POINTS})|(?P<scale>万亿|千亿|亿|千万|百万|万|千(?![克米瓦卡])"
    r"|[tmb]r?illion|thousand))|(?P<letter>[bm]n|[kmbw])\b)?)",
    re.ASCII,
)
_NOT_PROSE = re.compile(
    r"^ *(```|~~~)(?s:.*?)(?:^ *\1|\Z)|https?://[!-'*-~]+|\]\([^)\]\n]*\)|\[\^?\d{1,3}\]|\[\^[^\]\n]{1,40}\]|</?[a-z][^<>\n]*>|&#\d+;"
    r"|^[ >]*+(?:#+ +\**(?:\d\d?(?:\.\d\d?)*+[.、)]|\d\d?(?:\.\d\d?)*+ (?![万亿%]))|\**\(?\d{1,3}[.、)](?!\d))",
    re.MULTILINE,
)
_SENTENCE = re.compile(r"(?:[^。!?;.]++|\.(?! |$)|(?<=\bno)\.|(?<=\bvs)\.)++")
_CLAUSE_END = re.compile(r"、|,(?!\d{3})| (?:and|but|while|whereas|versus|vs) ")
_CELL = re.compile(r"(?:\\.|[^|])+|(?<=\|)(?=\|)")
_RULE = re.compile(r"[ >]*+\|?[ :]*+-[-|: ]*+$")
_RANK = re.compile(r"排名|名次|序号|排序|编号|\brank|^\W*(?:#|no\.?)\W*$|(?<![a-z])id\b", re.ASCII)
_HEADER_UNIT = re.compile(
    r"(?:\(|单位[:为]?|[/_](?=[%万亿])|(?=[万亿]元\W*$)(?<![\d百千万]))(?: |in |人民币|rmb|usd|cny|[$¥])*+"
    r"(%|万亿|亿|千万|百万|万|千(?![克米瓦卡])|[mb]illion|thousand|[km]\b)"
)
_RANGE = re.compile(r" ?(?:[-~–—至到]|to) ?[$¥]?")

_NAME_BEFORE = re.compile(
    r"(?:第|双|#|top[- ]?|[图表]|编号:?|[单账]号:?|\b(?:no\.|id:?|rank(?:ed|s)?|table|figure|step|section|week|tier|version|q|fy)"
    r"|排名|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?) ?$",
    re.ASCII,
)
_MONTH_AFTER = re.compile(
    r" (?:jan|febr)uary| march| april| may\b| ju(?:ne|ly)| august| october| (?:sept|nov|dec)ember"
)
_CHOICE_BEFORE = re.compile(r"(?:[前后]|\b(?:first|last|past|next|bottom|previous)) ?$")
_SIGNIFICANCE = re.compile(r"(?<![a-z])p值? ?[<≤] ?$")
_GLUED = re.compile(r"[A-Za-z][A-Za-z\d]*[-_]?$|_$")
_MEASURE = re.compile(r"\** ?(?:[元块套件单人次笔户台辆吨倍]|美元|个(?!月))")
_PERIOD = re.compile(
    r"\**(?:[-~–] ?\d+)?[- ]?(?:个?(?:月|小时|季度|工作日|交易日)|[年天日周岁期]|分钟|(?:day|week|month|year|quarter|hour|minute)s?\b)"
)
_COUNTED = re.compile(
    r"\** ?[个种类项条大步家款名位次级档成折线张份轮]|\**[ -](?!(?:in|for|and|at|from|to)\b)[a-z]|\)"
)
_ABOUT = re.compile(
    r"(?:约|近|大概|超过?|逾|不足|不到|突破|[高低大小]于|[~≈<>≥≤]|\b(?:about|around|roughly|approximately|nearly|almost|over|above|under|below|than))"
    r"[为了]?[ *$¥]*$"
)
_ABOUT_AFTER = re.compile(r"[*元 ]*(?:左右|上下|以[上下内]|[多余+])")
_UP = re.compile(
    r"(?:(?<!负)增长|[上回提]升|上涨|增加|提高|[+↑▲⬆]\ufe0f?"
    r"|(?<!make )(?<!makes )(?<!made )\b(?:up|rose|grew|increased|climbed)(?: by)?)了?[ *$¥]*$"
)
_DOWN = re.compile(
    r"(?:下[降滑跌]|减少|降低|回落|萎缩|负增长|[↓▼⬇]\ufe0f?|(?:[(|为:]|[环同]比)[ *]*[-−]"
    r"|\b(?:down|fell|dropped|declined|decreased|shrank)(?: by)?)了?[ *$¥]*$"
)
_PROPOSAL = re.compile(
    r"建议|目标|假设|如果|若|计划|争取|力争|阈值|置信|下一步|\b(?:recommend|suggest|should|target|aim|if|assum|next steps|confidence)"
)
_LONGEST_FIGURE = 40
_LONGEST_ROW = 3000
_REACH = 300  # how far the words of a sentence bear on a figure


class Stretch(NamedTuple):
    start: int
    end: int


NOWHERE = Stretch(0, 0)


@dataclass(slots=True)
class Claim:
    text: str  # as written
    start: int
    end: int
    number: float  # without its sign and its unit
    places: int
    scale: float
    percent: bool
    tolerance: float  # of `number`
    implied_scales: tuple[float, ...] = ()  # of a bare figure: the units that the text around it gives
    direction: int = 0  # 1 where the words say that it rose, -1 that it fell
    incidental: bool = False  # "3 reasons", "7 days", a proposal: a claim only if the data holds it
    clause: Stretch = NOWHERE  # in a table, its cell
    sentence: Stretch = NOWHERE  # in a table, its row
    header: Stretch = NOWHERE  # of its column in a table
    setting: tuple[Stretch, ...] = ()  # its paragraph so far, the line that leads to it, and its heading

    @property
    def steps(self) -> float:
        """How many steps of its last digit it is large. The more, the less it can match by chance."""
        return self.number / (2 * self.tolerance)


def folded(text: str) -> str:
    """A Chinese comma separates numbers; folded as it is, it would join them."""
    return fold(text.replace("，", "、"))


def numbers_in(text: str, low: str, start: int = 0, end: int | None = None) -> Iterator[Claim]:
    """Every number that is not a date or part of a name. `low` is the text, folded."""
    for found in _NUMBER.finditer(low, start, len(low) if end is None else end):
        at, to = found.span()
        if found["date"] or to - at > _LONGEST_FIGURE:
            continue
        whole, fraction, unit = found["whole"], found["fraction"] or "", found["scale"] or found["letter"]
        measured = bool(unit or found["percent"] or "," in whole)
        if glued := at and low[at - 1] not in " |" and _GLUED.search(text, max(0, at - 20), at):
            is_metric = len(glued[0]) > 2 and glued[0].isupper() and glued[0].isalpha()
            is_amount = (measured and not found["letter"]) or (
                is_metric and (fraction or _MEASURE.match(low, to))
            )
            if not is_amount or glued[0].endswith("_"):
                continue
        if not fraction and len(whole) > 1 and whole[0] == "0":
            continue
        if not (measured or fraction) and "a" <= low[to : to + 1] <= "z" and low[to] != "x":
            continue
        power = float("1" + (found["power"] or ""))
        number, tolerance = float(f"{whole.replace(',', '')}.{fraction}0"), 0.5 * 10 ** -len(fraction)
        scale = SCALES.get(unit, 1) * power
        yield Claim(text[at:to], at, to, number, len(fraction), scale, bool(found["percent"]), tolerance)


def claims_in(
    report: str, low: str, pause: Callable[[], object] = lambda: None, most: int = sys.maxsize
) -> list[Claim]:
    """The first `most`. Code, links, list numbers, years, ordinals and ids hold no claim."""
    marked, low = low, _NOT_PROSE.sub(lambda found: " " * len(found[0]), low)
    claims: list[Claim] = []
    heading = lead_in = above = NOWHERE
    headers: list[Stretch] = []
    scales: tuple[float, ...] = ()
    for found in re.finditer(r"[^\n]+", low):
        pause()
        line, text = Stretch(*found.span()), found[0]
        if "|" in text and _RULE.match(text):
            headers = _cells(low, above)
            units = (unit for each in (above, lead_in, heading) for unit in _HEADER_UNIT.findall(low, *each))
            scales = tuple({SCALES[unit]: None for unit in units if unit != "%"})
            while claims and claims[-1].start >= above.start:
                claims.pop()
        elif not (room := most - len(claims)):
            break
        elif headers and "|" in text and len(text) < _LONGEST_ROW:
            claims += islice(_row_claims(report, low, line, headers, (lead_in, heading), scales), room)
        else:
            headers, ending = [], Stretch(max(line.start, line.end - _REACH), line.end)
            claims += islice(_prose_claims(report, low, line, (lead_in, heading)), room)
            if marked.startswith("#", line.start):
                heading, lead_in = ending, NOWHERE
            elif "|" not in text and (text.rstrip("* ").endswith(":") or text[0] not in " -*+"):
                lead_in = ending
        above = line
    return claims


def _with_ranges(numbers: Iterator[Claim], low: str) -> Iterator[Claim]:
    """In "3~5万" the unit may be of both ends."""
    first = next(numbers, None)
    while first:
        second = next(numbers, None)
        if second and first.scale == 1 != second.scale and _RANGE.fullmatch(low, first.end, second.start):
            first.implied_scales = (second.scale,)
        yield first
        first = second


def _cells(low: str, line: Stretch) -> list[Stretch]:
    return [Stretch(*cell.span()) for cell in _CELL.finditer(low, *line)]


def _row_claims(
    report: str,
    low: str,
    line: Stretch,
    headers: list[Stretch],
    setting: tuple[Stretch, ...],
    scales: tuple[float, ...],
) -> Iterator[Claim]:
    for cell, header in zip(_cells(low, line), headers, strict=False):
        for claim in _with_ranges(numbers_in(report, low, *cell), low):
            name = low[header.start : header.end]
            if claim.text.isdigit() and _RANK.search(name):
                continue
            if claim.scale == 1 and not claim.percent and (unit := _HEADER_UNIT.search(name)):
                claim.percent, claim.scale = unit[1] == "%", SCALES.get(unit[1], 1)
            elif claim.scale == 1 and not claim.percent:
                claim.implied_scales += scales
            claim.clause, claim.sentence, claim.header, claim.setting = cell, line, header, setting
            if _read_around(claim, low):
                yield claim


def _prose_claims(report: str, low: str, line: Stretch, setting: tuple[Stretch, ...]) -> Iterator[Claim]:
    for sentence in _SENTENCE.finditer(low, *line):
        for claim in _with_ranges(numbers_in(report, low, *sentence.span()), low):
            start, end = max(sentence.start(), claim.start - _REACH), min(sentence.end(), claim.end + _REACH)
            opening = max(
                (
                    each.end()
                    for each in _CLAUSE_END.finditer(low, start, claim.start + 3)
                    if each.end() <= claim.start
                ),
                default=start,
            )
            closing = _CLAUSE_END.search(low, claim.end, end)
            claim.clause = Stretch(opening, closing.start() if closing else end)
            claim.sentence = Stretch(start, end)
            claim.setting = (Stretch(max(line.start, start - _REACH), start), *setting)
            if _read_around(claim, low):
                yield claim


def _read_around(claim: Claim, low: str) -> bool:
    """Take in what the words next to a number say of it. False if they show that it is no claim."""
    before = low[max(claim.sentence.start, claim.start - 16) : claim.start]
    is_significance, is_about, direction = _said_by(before[max(0, before.rfind("|")) :])
    if is_significance:
        return False
    if claim.text.isdigit():
        measured = _MEASURE.match(low, claim.end) or before.endswith(("$", "¥", "€", "£"))
        is_year = len(claim.text) == 4 and (1980 <= claim.number < 2040 or low.startswith("年", claim.end))
        is_stamp = len(claim.text) in (6, 8) and re.fullmatch(
            r"20[123]\d(?:0\d|1[012])(?:[0-3]\d)?", claim.text
        )
        if _NAME_BEFORE.search(before) and not (measured and claim.number > 31):
            return False
        if (is_year and not measured) or len(claim.text) > 15 or _MONTH_AFTER.match(low, claim.end):
            return False
        if claim.number <= 100 and _CHOICE_BEFORE.search(before):
            return False
        claim.incidental = bool(
            _PERIOD.match(low, claim.end)
            or (claim.number <= 12 and _COUNTED.match(low, claim.end))
            or (not measured and is_stamp)
            or (
                claim.text == "618"
                and re.match(r" ?(?:大促|期间|活动|当天|年中|购物)", low[claim.end : claim.end + 4])
            )
        )
    digits = str(round(claim.number * 10**claim.places))
    zeros = 0 if claim.places else len(digits) - len(digits.rstrip("0") or "0")
    if is_about or _ABOUT_AFTER.match(low, claim.end) or "多" in claim.text or "余" in claim.text:
        claim.tolerance = min(2 * claim.tolerance * 10**zeros, max(claim.tolerance, claim.number / 8))
    if len(digits) - zeros <= 2:
        is_whole = claim.percent and claim.number == 100
        proposed = any(
            _PROPOSAL.search(low, *each) for each in (claim.sentence, claim.header, *claim.setting[-1:])
        )
        claim.incidental |= is_whole or proposed
    claim.direction = direction if claim.number else 0
    return True


@lru_cache(maxsize=256)  # most figures stand first in a cell
def _said_by(before: str) -> tuple[bool, bool, int]:
    direction = 1 if _UP.search(before) else -1 if _DOWN.search(before) else 0
    return bool(_SIGNIFICANCE.search(before)), bool(_ABOUT.search(before)), direction
