"""Hide from the CommonMark parser the marks that a language model means as text.

Each is swapped for a Unicode noncharacter, which the parser takes for a letter. `restore` swaps them back
in all that it returns, so code and addresses come through untouched.
"""

import re

from ida_tui.model.text.patterns import lazy_pattern

LETTER = "\ufdd0"
"""Stands for nothing. It keeps the parser from reading its neighbours as markup."""
STAR, UNDERSCORE, TILDE, ANGLE = "\ufdd1", "\ufdd2", "\ufdd3", "\ufdd4"
"""Marks that may yet be emphasis or a tag. `styling` decides, once the paragraph is known."""

_UNDECIDED = {"*": STAR, "_": UNDERSCORE, "~": TILDE, "<": ANGLE}
_LITERAL = {mark: chr(0xFDD5 + number) for number, mark in enumerate("*_~\\[]<>&#=-+(:")}
_AS_LITERAL = str.maketrans(_LITERAL)
_ORIGINAL = {LETTER: ""} | {code: mark for mark, code in (*_UNDECIDED.items(), *_LITERAL.items())}
_OURS = lazy_pattern("[\ufdd0-\ufde3]")
_DECIDED = lazy_pattern("[\ufdd0\ufdd5-\ufde3]")

_PARAGRAPH = r"(?:[^\n`$\\]|\n(?![ \t]*\n)|\\[^()\[\]`]){1,2000}+"
_FORMULA_OR_PATH = lazy_pattern(
    r"(?P<skipped>`[^`\n]++`|\\\[\^?\d++\\\]|\\\$)"
    rf"|\$\${_PARAGRAPH}\$\$|\\\[{_PARAGRAPH}\\\]|\\\({_PARAGRAPH}\\\)"
    # Two prices are no formula: `$30 to $12`.
    r"|\$(?![\d.,]++[^-+*/=^_\\<>a-z $])(?:[^\s$`][^\n$`]{0,500}+(?<!\s)| [^\n$`]{1,500}+(?<= ))\$(?!\d)"
    r"|:\\(?<=\b[A-Za-z]:\\)[^\s`|*]*+"
)
# Any other backslash belongs to a regular expression, a path or LaTeX.
_BACKSLASH = lazy_pattern(r"(?P<escape>^[ \t]*(?:\d+\\[.)] |\\[-+])|\\[*_~`|#<>$\[\]&])|\\\\?", re.M)

_BULLET = r"(?:[-*+]|\d{1,9}[.)])[ \t]+"
_AMOUNT = r"[-+]?[$¥￥€£]?\.?\d"
_AT_LINE_START = lazy_pattern(
    rf"\n(?:> )*+[ \t]*+(?:{_BULLET}(?:>(?= ?=| ?{_AMOUNT})|[-+](?= {_AMOUNT}))"  # a sign after a bullet
    rf"|(?:{_BULLET})?>(?=[^\s>*]|>> | =)"  # a comparison
    r"|(?:==?|--?|[*+])(?=[ \t]*+(?![^\n]))"  # an operator alone, which would make a heading or a bullet
    r"|#(?= of )"
    r"|(?!(##++) [^\n]* \1[ \t]*+(?![^\n]))#{1,6} [^\n]*[ \t]#(?=#*+[ \t]*+(?![^\n])))"  # `## Rank #`, not `## a ##`
)
_QUOTE = lazy_pattern(r"(?:\n *>[^\n]*+)++")
_COMPARISON = lazy_pattern(rf" *> *(?!\d{{4}}[-/ ]?[年Q]|\d{{4}}[-/]\d|\d+月|\d+[.)、] ){_AMOUNT}")
_CONTINUED_FORMULA = lazy_pattern(r"(?:\n[ \t]*+[-+*] [^\n]*+)++")
_OPEN_FORMULA = lazy_pattern(rf"(?![ \t]*(?:{_BULLET}|#|\|))[^=]*=[^:：。]*(?<![.*])")
_OPERATOR = lazy_pattern(r"(?<=\n)[ \t]*[-+*]")
# A reference list stays on the page, and `a[i](x)` is a link only if `x` is an address.
_AFTER_BRACKET = lazy_pattern(r"\](?::|\((?!<?(?:[A-Za-z]{3,}:\S|[#/]|\./)))")
_IMAGE_OR_FOOTNOTE = lazy_pattern(r"(?:!\[[^\[\]\n]*\]\(|\[\^[^\[\]\n]+\]:)\Z")
# What the parser must still see: escapes, bullets, rules, fences and addresses in angle brackets.
_STRUCTURE = lazy_pattern(
    r"(\n[ \t>]*+(?:\*(?: ?\*){2}(?: \*)*+[ \t]*+(?![^\n])|_{3,}+(?![^\n])|\*(?=[ \t])|~{3,}+(?![^\n]*~))"
    r"|\\[*_~<]|<(?=https?://[^\s<>]++>))"
)


def _literal(text: str) -> str:
    return text.translate(_AS_LITERAL)


def _last_mark(found: re.Match[str]) -> str:
    return found[0][:-1] + _literal(found[0][-1])


def _formula(found: re.Match[str]) -> str:
    is_prose = found["skipped"] or (found[0][0] == "$" and " | " in found[0] and "\\" not in found[0])
    return found[0] if is_prose else _literal(found[0])


def _quote(found: re.Match[str]) -> str:
    lines = found[0].split("\n")[1:]
    return found[0].replace(">", _LITERAL[">"]) if all(map(_COMPARISON.match, lines)) else found[0]


def _continued_formula(found: re.Match[str]) -> str:
    """`profit = sales` on one line, and `- costs` on the next."""
    above = found.string[found.string.rfind("\n", 0, found.start()) + 1 : found.start()]
    return _OPERATOR.sub(_last_mark, found[0]) if _OPEN_FORMULA.fullmatch(above) else found[0]


def _after_bracket(found: re.Match[str]) -> str:
    is_markup = _IMAGE_OR_FOOTNOTE.search(found.string, max(0, found.start() - 300), found.end())
    return found[0] if is_markup else _last_mark(found)


def undecided(text: str) -> str:
    for mark, code in _UNDECIDED.items():
        text = text.replace(mark, code)
    return text


def mend(source: str) -> str:
    source = "\n" + _OURS.sub("\ufffd", source)
    if "$" in source or "\\" in source:
        source = _FORMULA_OR_PATH.sub(_formula, source)
        source = _BACKSLASH.sub(lambda found: found["escape"] or _literal(found[0]), source)
    if ">" in source:
        source = _QUOTE.sub(_quote, source)
    source = _AT_LINE_START.sub(_last_mark, source)
    if "=" in source:
        source = _CONTINUED_FORMULA.sub(_continued_formula, source)
    if "]" in source:
        source = _AFTER_BRACKET.sub(_after_bracket, source)
    parts = _STRUCTURE.split(source)
    parts[::2] = map(undecided, parts[::2])
    return "".join(parts)[1:]


def _original(code: re.Match[str]) -> str:
    return _ORIGINAL[code[0]]


def restore(text: str) -> str:
    return _OURS.sub(_original, text)


def restore_literals(text: str) -> str:
    """Leaves the undecided marks hidden."""
    return _DECIDED.sub(_original, text)
