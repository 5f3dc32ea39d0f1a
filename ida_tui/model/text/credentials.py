"""Find credentials in text by what they are. A word such as `token` nearby is never enough."""

import base64
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote

from ida_tui.model.text.patterns import lazy_pattern

# Masking a shorter secret would blank out ordinary words.
_SHORTEST_SECRET = 8
_SHORTEST_FRAGMENT = 4
_LONGEST_TOKEN = 8000

# A URL, JSON, HTML or Markdown may each have escaped a JWT's punctuation.
_DOT = r"(?:\\?\.|%(?:25)*2[eE]|\\+u002[eE]|&\#(?:46|x2[eE]);)"
_LETTERS = r"(?:[\w-]++|\\[_-]|%(?:25)*(?:2[dD]|5[fF]))"
_SEGMENT = rf"{_LETTERS}*+(?:={{1,2}}(?={_DOT}))?"
# A near miss matches too, without `rest`, so that the search never reads it twice.
_JWT = lazy_pattern(
    rf"eyJ(?P<header>{_SEGMENT})"
    rf"(?P<rest>(?:{_DOT}{_SEGMENT}){{2}}(?:{_DOT}(?=[\w-]{{8}}){_SEGMENT}){{2}}"  # encrypted
    rf"|{_DOT}(?=[\w-]{{6}}){_SEGMENT}{_DOT}{_SEGMENT})?",
    re.ASCII,
)
_JWT_IN_BASE64 = lazy_pattern(r"ZXlK[\w+/-]{20,}+={0,2}", re.ASCII)
_UNFINISHED_JWT = lazy_pattern(r"eyJ[\w.%-]*+", re.ASCII)

_NAME = r"(?:(?:jwt|access|refresh|auth|id|x)[_-]?token|(?:client|app)[_-]?secret|api[_-]?key|secret[_-]?key)"
CREDENTIAL_NAME = lazy_pattern(rf"(?ai)(?:x-)?{_NAME}|(?:proxy-)?authorization")
_EQUALS = r"(?:=|%(?:25)*3D|\\+u003d)"
_VALUE = r"(?P<value>(?:[\w.~+/-]|%(?!(?:25)*26))++=*+)"
_PARAMETER = lazy_pattern(
    rf"(?ai)(?:[?&#]|&amp;|%(?:25)*(?:3F|26)|\\u0026)(?:(?P<certain>{_NAME}|password|secret)|token|(?:access[_-]?)?key){_EQUALS}{_VALUE}"
)
_ASSIGNED = lazy_pattern(rf"""(?ai)(?:{_NAME}\\?["']? ?(?::|{_EQUALS}) ?\\?["']?|\bbearer ){_VALUE}""")
_HEADER = lazy_pattern(
    rf"""(?ai)authorization\\?["']? ?[:=] ?\\?["']?(?:bearer|basic(?= \S*[\d=])) {_VALUE}"""
)
# People leave `@` and `#` unescaped in a password, so it runs to the last `@`. A port is none.
_PASSWORD_IN_URL = lazy_pattern(
    r"(?a)://[\w.%+-]*+:(?P<value>(?![$%]|\*\*\*@|\d++[?#])[\w.~%!$&*+=^@#?-]{1,200})@"
)
_QUERY_START = lazy_pattern(r"(?i)(?:\?|(?<=\S)#|%(?:25)*3F)\S*\Z")
# Also the wildcards of SQL's LIKE, and the slots of a format string.
_PLACEHOLDER = lazy_pattern(
    r"(?i)[a-z_.-]*(?:token|key|jwt|secret|xxx)[a-z_.-]*|none|null|(?:[._]|%(?:25|[sd])?+)++"
)

_RUN = lazy_pattern(r"[A-Za-z0-9]{12,}")
_CHANGE = lazy_pattern(r"\d(?=[A-Za-z])|[A-Za-z](?=\d)")
_UUID = lazy_pattern(r"(?i)[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}")
_WORD = lazy_pattern(r"[\w.~+/=-]+", re.ASCII)
_HINTS = ("token", "secret", "key", "bearer", "authoriz", "password")

_secrets: set[str] = set()


class Extent(NamedTuple):
    start: int
    end: int


def remember_secret(secret: str) -> None:
    """Mask this value wherever it turns up from now on, such as echoed in an error."""
    if len(secret) >= _SHORTEST_SECRET:
        in_url = quote(secret, safe="", errors="replace")
        _secrets.update((secret, in_url, quote(in_url), secret.replace("/", "\\/")))


def own_secrets() -> tuple[str, ...]:
    return tuple(_secrets)  # a copy, since another thread may add one


def looks_generated(value: str) -> bool:
    """Whether a machine drew this at random, where a person would have joined words: `rate_24h`."""
    return bool(_UUID.search(value)) or any(
        len(_CHANGE.findall(run)) >= 3
        or (len(run) >= 20 and 0.3 < sum(map(str.isupper, run)) / len(run) < 0.7)
        for run in _RUN.findall(value)
    )


def find_credentials(text: str) -> list[Extent]:
    """In order of their start. They may overlap."""
    found: list[Extent] = []
    for secret in own_secrets():
        if secret in text:
            found += [Extent(*match.span()) for match in re.finditer(re.escape(secret), text)]
    if "eyJ" in text:
        found += [Extent(*match.span()) for match in _JWT.finditer(text) if _is_jwt(match)]
    if "ZXlK" in text:
        found += [Extent(*match.span()) for match in _JWT_IN_BASE64.finditer(text) if _holds_jwt(match[0])]
    if "@" in text:
        found += [Extent(*match.span("value")) for match in _PASSWORD_IN_URL.finditer(text)]
    lowered = text.encode(errors="replace").lower()
    if any(hint.encode() in lowered for hint in _HINTS):
        found += [Extent(*match.span("value")) for match in _named_credentials(text)]
    return sorted(found)


def _is_jwt(match: re.Match[str]) -> bool:
    return bool(match["rest"]) and len(match["header"]) >= 6


def _holds_jwt(encoded: str) -> bool:
    encoded = encoded.rstrip("=")
    decoded = base64.urlsafe_b64decode(encoded[: len(encoded) // 4 * 4]).decode("latin-1")
    return any(map(_is_jwt, _JWT.finditer(decoded)))


def _named_credentials(text: str) -> Iterator[re.Match[str]]:
    for match in _PARAMETER.finditer(text):
        secret = not _PLACEHOLDER.fullmatch(match["value"]) and match["certain"]
        in_url = _QUERY_START.search(text, max(0, match.start() - 500), match.start("value"))
        if in_url and (secret or looks_generated(match["value"])):
            yield match
    yield from (match for match in _ASSIGNED.finditer(text) if looks_generated(match["value"]))
    yield from (match for match in _HEADER.finditer(text) if not _PLACEHOLDER.fullmatch(match["value"]))


def rest_of_credential(text: str, at: int) -> Extent | None:
    """What stands at `at`, if it may be the end of a credential whose start is already masked."""
    word = _WORD.match(text, at, at + _LONGEST_TOKEN)
    if word is None:
        return None
    for secret in own_secrets():
        for start in range(1, len(secret)):
            if text.startswith(secret[start:], at) and len(secret) - start >= min(
                len(word[0]), _SHORTEST_FRAGMENT
            ):
                return Extent(at, at + len(secret) - start)
    return Extent(*word.span()) if looks_generated(word[0]) else None


def unfinished_credential(text: str) -> int | None:
    """Where the text ends in the first part of one of our own secrets or of a JWT."""
    earliest = max(0, len(text) - _LONGEST_TOKEN)
    starts = [match.start() for match in _UNFINISHED_JWT.finditer(text, earliest) if match.end() == len(text)]
    for secret in own_secrets():
        opening = secret[:_SHORTEST_FRAGMENT]
        at = text.find(opening, max(0, len(text) - len(secret)))
        while at >= 0 and not secret.startswith(text[at:]):
            at = text.find(opening, at + 1)
        starts += [at] if at >= 0 else []
    return min(starts, default=None)
