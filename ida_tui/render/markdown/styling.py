"""Which asterisks, underscores, tildes and tags in a paragraph are styling. In doubt they are text.

CommonMark would take the operators out of `a*b*c`, and the stars out of a masked phone number.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ida_tui.model.text.patterns import lazy_pattern
from ida_tui.render.markdown.hidden_marks import ANGLE, STAR, TILDE, UNDERSCORE, restore, undecided

_LONGEST = 1000
_MARKS = lazy_pattern(f"{STAR}+|{TILDE}+|{UNDERSCORE}+")
_ROLES = {
    STAR: ("emphasis",),
    STAR * 2: ("strong",),
    STAR * 3: ("strong", "emphasis"),
    UNDERSCORE: ("emphasis",),
    UNDERSCORE * 2: ("strong",),
    TILDE * 2: ("struck",),
}
_NEVER_FIRST = "，。、；：！？）】」』》”’,;:!?)]}/&@|^"
_NEVER_LAST = "（【「『《“‘([{=/@^"
_PAUSES = "，、；,;"
_CLAUSE_BREAK = lazy_pattern(r"[\s，。、；;+=/]|,(?!\d)")
_AMOUNT_OR_LABEL = lazy_pattern(r"[\d,.]+[^\W\d]+|.*[:：.]")
_OPERAND_BEFORE = lazy_pattern(r"[A-Za-z0-9)\]]")
_OPERAND_AFTER = lazy_pattern(r"[A-Za-z0-9(]|[-.]\d")
_IDENTIFIER = lazy_pattern(f"[\\w.{UNDERSCORE}]+", re.ASCII)
# `张**和李**` is two masked names.
_SURNAMES = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董潘袁蔡蒋余杜叶程魏苏吕丁卢姚沈钟姜崔谭陆范汪廖贾夏韦邹孟熊秦邱江尹薛闫段雷侯陶贺顾毛郝龚邵钱"

_TAG = lazy_pattern(
    rf"{ANGLE}(/?)([A-Za-z][A-Za-z0-9]*)((?:\s+[\w-]+\s*=\s*(?:\"[^\"]*\"|'[^']*'|[^\s>{ANGLE}]+))*+)\s*/?>"
)
_ADDRESS = lazy_pattern(r"""href\s*=\s*["']?(https?://[^\s"']+)""", re.I)
_TAG_ROLES = {
    **dict.fromkeys(["b", "strong", "mark", "summary", "h1", "h2", "h3", "h4", "h5", "h6"], ("strong",)),
    **dict.fromkeys(["i", "em", "u", "ins", "cite"], ("emphasis",)),
    **dict.fromkeys(["s", "del", "strike"], ("struck",)),
    **dict.fromkeys(["code", "kbd"], ("code",)),
    **dict.fromkeys(["font", "span", "small", "big", "sup", "sub", "a", "p", "div", "ul", "li"], ()),
}
_LONE_TAGS = {"br": "\n", "details": "", "center": ""}
_ON_THEIR_OWN_LINE = {"p", "div", "li", "summary", "h1", "h2", "h3", "h4", "h5", "h6"}


class Markup(NamedTuple):
    """A stretch of the text that is not shown, and what it does."""

    start: int
    end: int
    shown: str = ""
    roles: tuple[str, ...] = ()
    link: str = ""
    closes: int | None = None
    """The start of the markup whose roles and link end here."""


def markup_in(text: str) -> list[Markup]:
    """In order and apart. Only marks that are `undecided` count."""
    tags = sorted(_tags(text)) if ANGLE in text else []
    if not tags:
        return sorted(_emphasis(text))
    outside: list[str] = []
    done = 0
    for tag in tags:  # the marks in a tag's attributes are not emphasis
        outside += text[done : tag.start], "…" * (tag.end - tag.start)
        done = tag.end
    return sorted([*tags, *_emphasis("".join(outside) + text[done:])])


def without_styling(text: str) -> str:
    kept: list[str] = []
    text, done = undecided(text), 0
    for markup in markup_in(text):
        kept += text[done : markup.start], markup.shown
        done = markup.end
    return restore("".join(kept) + text[done:])


def _emphasis(text: str) -> Iterator[Markup]:
    waiting: dict[str, re.Match[str]] = {}
    for run in _MARKS.finditer(text):
        mark, (start, end) = run[0], run.span()
        if mark == STAR * 3 and mark not in waiting and STAR * 2 in waiting:  # `**a *b***`
            if (inner := waiting.pop(STAR, None)) and _is_pair(text, inner, start, end):
                yield from _pair(inner, start)
            mark, start = STAR * 2, start + 1
        opener = waiting.get(mark)
        if opener and _is_pair(text, opener, start, end):
            yield from _pair(waiting.pop(mark), start)
        elif mark in _ROLES and _may_open(text, run):
            if not (opener and _is_operator(text, start, end)):
                waiting[mark] = run
        elif len(mark) == 1:
            waiting.pop(mark, None)


def _pair(opener: re.Match[str], closer_start: int) -> tuple[Markup, Markup]:
    closer = Markup(closer_start, closer_start + len(opener[0]), closes=opener.start())
    return Markup(*opener.span(), roles=_ROLES[opener[0]]), closer


def _is_operator(text: str, start: int, end: int) -> bool:
    return bool(start and _OPERAND_BEFORE.match(text, start - 1) and _OPERAND_AFTER.match(text, end))


def _may_open(text: str, run: re.Match[str]) -> bool:
    mark, (start, end) = run[0], run.span()
    before, first = text[start - 1] if start else "\n", text[end : end + 1]
    if not first.strip() or first in _NEVER_FIRST:
        return False
    if mark == UNDERSCORE:
        return before == "\n"
    if mark in (STAR * 2, TILDE * 2):
        return not (before.isdigit() and first.isdigit())
    if mark == STAR and (first in ".=+-" or "=" in text[max(0, start - 60) : start].rpartition("\n")[2]):
        return False
    return not before.isalnum() and before not in ")]}）】%.=/\\^'\"-"


def _is_pair(text: str, opener: re.Match[str], start: int, end: int) -> bool:
    if start - opener.end() > _LONGEST:
        return False
    mark, inner, after = opener[0], text[opener.end() : start], text[end : end + 1]
    before = text[opener.start() - 1] if opener.start() else "\n"
    if inner[-1] in _NEVER_LAST or (inner[-1].isspace() and not inner.rstrip().endswith((":", "："))):
        return False
    if mark[0] == UNDERSCORE and (_IDENTIFIER.fullmatch(inner) or (len(mark) == 1 and after.strip("\n"))):
        return False
    if mark not in (STAR * 2, TILDE * 2):
        is_operand = after.isalnum() or after in ("(", "（")
        return "\n" not in inner and inner[-1] not in _PAUSES and (len(mark) == 3 or not is_operand)
    if before in _SURNAMES and (inner[-1] in _SURNAMES or _pairs_follow(text, mark, opener.end())):
        return False
    if before.isalnum() and inner[-1] in _PAUSES and after.isalnum():  # this mark opens: `n**次，**注意**`
        return False
    if inner[0].isdigit() and after.isdigit() and not _AMOUNT_OR_LABEL.fullmatch(inner):  # `长**2+宽**2`
        return False
    if _is_operator(text, *opener.span()):  # `x**2`, but not `GMV**120万**`
        return not (_is_operator(text, start, end) or _CLAUSE_BREAK.search(inner))
    # In `**x**2 is small**` this mark is a power.
    return not (after.isdigit() and _is_operator(text, start, end) and not _pairs_follow(text, mark, end))


def _pairs_follow(text: str, mark: str, end: int) -> bool:
    """Whether the rest of the line holds only whole pairs of the mark."""
    rest = text[end : end + _LONGEST].partition("\n")[0]
    return _MARKS.findall(rest).count(mark) % 2 == 0


def _tags(text: str) -> Iterator[Markup]:
    """A tag counts only with its closing tag, so that `List<b>` and `a<i>c` stay as typed."""
    waiting: dict[str, list[re.Match[str]]] = {}
    for tag in _TAG.finditer(text):
        name = tag[2].lower()
        if name in _LONE_TAGS:
            yield Markup(*tag.span(), _LONE_TAGS[name])
        elif not tag[1]:
            if name in _TAG_ROLES and (name != "div" or tag[3]):
                waiting.setdefault(name, []).append(tag)
        elif waiting.get(name):
            opener = waiting[name].pop()
            address = _ADDRESS.search(restore(opener[3])) if name == "a" else None
            link = _unescaped(address[1]) if address else ""
            yield Markup(*opener.span(), _opening(name, opener), _TAG_ROLES[name], link)
            following = text[tag.end() : tag.end() + 4]
            breaks = (
                name in _ON_THEIR_OWN_LINE and following[:1] != "\n" and not following.startswith(f"{ANGLE}/")
            )
            yield Markup(*tag.span(), "\n" * breaks, closes=opener.start())


def _opening(name: str, tag: re.Match[str]) -> str:
    """A terminal cannot raise or lower a figure, and 10<sup>2</sup> must not read 102."""
    before, first = tag.string[tag.start() - 1 : tag.start()], tag.string[tag.end()]
    if name == "sup" and (first.isalnum() or first in "-+−"):
        return "^"
    if name == "sub" and before.isdigit():
        return "_"
    return "• " if name == "li" else ""


def _unescaped(address: str) -> str:
    from html import unescape  # its table of entities is not for the first frame

    return unescape(address)
