"""Make outside text safe to show and to store: no control characters, no credentials."""

import json
import re
from bisect import bisect_right
from itertools import accumulate, pairwise
from typing import Any

from ida_tui.model.text import credentials
from ida_tui.model.text.credentials import CREDENTIAL_NAME, Extent, find_credentials, looks_generated
from ida_tui.model.text.credentials import remember_secret as remember_secret
from ida_tui.model.text.patterns import lazy_pattern

MASK = "***"

_CONTROL = lazy_pattern("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_SCHEME = lazy_pattern(r"(?ai)(?:bearer|basic) \S+")
_MCP_FIELD = lazy_pattern(r"(?ai)\w*mcp(?:[_-]?(?:server|config|setting|tool)\w*|s)?")
_MCP_IN_TEXT = lazy_pattern(r'(?ai)mcp[\w-]{0,30}\\*"\s*:')
_MCP_SECRET_FIELD = lazy_pattern(r"(?i)auth|token|secret|key|passw|credential|cookie|header|^env$|^args$")
_URL_SECRETS = lazy_pattern(r"(?<=://)[^/@\s]+(?=@)|(?<==)[^&\s]+")
_PATH_SEGMENT = lazy_pattern(r"(?<=[^/]/)[^/?#\s]+")
# JSON that holds none of these, in lower case, has nothing for `clean_json` to change.
_SUSPECT_BYTES = lazy_pattern(rb"\\(?:[bfr]|u00[0-9]|u202[89a-e]|u206[6-9])")
_SUSPECT_RAW = (re.compile(rb"\xc2[\x80-\x9f]"), re.compile(rb"\xe2(?:\x80[\xa8-\xae]|\x81[\xa6-\xa9])"))
_SUSPECT_MCP = lazy_pattern(rb'mcp[\w-]{0,30}\\*"\s*:(?!\s*(?:\[\s*\]|null|false|true))')
_SUSPECT_WORDS = (b"\x7f", b"eyj", b"zxlk", b"bearer", b"secret", b"authoriz", b"password")
_SUSPECT_NAMES = (
    re.compile(rb"token(?<!pagetoken)"),
    re.compile(rb"key(?:[=%\\]|(?<=apikey)|(?<=api[_-]key))"),
    re.compile(rb":\\?/\\?/[\w.%+-]*+:[^\s/@]{1,200}+@"),
)


def _visible(control: re.Match[str]) -> str:
    character = control[0]
    if character in "\r\u2028\u2029":
        return "\n"
    return chr(0x2400 + ord(character)) if character < " " else "\ufffd"


def strip_controls(text: str) -> str:
    """Show control characters as pictures (ESC as ␛). Newlines and tabs stay."""
    if _CONTROL.search(text) is None:
        return text
    return _CONTROL.sub(_visible, text.replace("\r\n", "\n"))


def clean(text: str) -> str:
    if found := find_credentials(text):
        text = _mask_pieces([text], found)[0]
    return strip_controls(text)


def clean_pieces(pieces: list[str]) -> list[str]:
    """Mask the secrets that straddle the chunks of one text. With none, the same list comes back."""
    text = "".join(pieces)
    found = find_credentials(text)
    if MASK in text:  # a chunk that held enough of a secret was masked on arrival
        seams = [at for at in accumulate(map(len, pieces)) if text.endswith(MASK, 0, at)]
        rests = filter(None, [credentials.rest_of_credential(text, at) for at in seams])
        found = sorted([*found, *(Extent(rest.start - len(MASK), rest.end) for rest in rests)])
    return _mask_pieces(pieces, found) if found else pieces


def mask_unfinished(text: str) -> str:
    """For showing a text that is still arriving, and may end in the first part of a secret."""
    start = credentials.unfinished_credential(text)
    return text if start is None else text[:start] + MASK


def _mask_pieces(pieces: list[str], found: list[Extent]) -> list[str]:
    """Each mask goes in the piece where its secret starts."""
    text, bounds = "".join(pieces), [0, *accumulate(map(len, pieces))]
    kept: list[list[str]] = [[] for _ in pieces]
    done = 0
    for start, end in [*found, Extent(len(text), len(text))]:
        if start >= done:
            first, last = bisect_right(bounds, done) - 1, bisect_right(bounds, start) - 1
            for index, (left, right) in enumerate(pairwise(bounds[first : last + 2]), first):
                kept[index].append(text[max(left, done) : min(right, start)])
            if end > start:
                kept[last].append(MASK)
        done = max(done, end)
    return ["".join(parts) for parts in kept]


def one_line(text: str, limit: int = 500) -> str:
    """The start of a text, fit for a row or a title."""
    return " ".join(text[:limit].split())


def needs_cleaning(document: bytes) -> bool:
    """A quick look at JSON text that saves walking most replies."""
    lowered = document.lower()
    return (
        any(word in lowered for word in _SUSPECT_WORDS)
        or any(p.search(lowered) for p in (_SUSPECT_BYTES, _SUSPECT_MCP, *_SUSPECT_NAMES, *_SUSPECT_RAW))
        # JSON may escape a secret's slashes and equals signs, so look for its longest plain run.
        or any(max(re.split(r"(?a)\W", s), key=len).encode() in document for s in credentials.own_secrets())
    )


def clean_json(value: Any, *, in_mcp: bool = False) -> Any:
    if isinstance(value, str):
        return clean(_clean_mcp_text(value, in_mcp))
    if isinstance(value, list):
        return [clean_json(item, in_mcp=in_mcp) for item in value]
    if isinstance(value, dict):
        return {clean(key): _clean_field(key, item, in_mcp) for key, item in value.items()}
    return value


def _clean_mcp_text(text: str, in_mcp: bool) -> str:
    """MCP settings keep keys in addresses, and may themselves come as JSON inside a string."""
    if text.startswith(("{", "[")) and (in_mcp or _MCP_IN_TEXT.search(text)):
        try:
            settings = json.loads(text)
            cleaned = clean_json(settings, in_mcp=in_mcp)
        except (ValueError, RecursionError):
            pass
        else:
            return text if cleaned == settings else json.dumps(cleaned, ensure_ascii=False)
    if not in_mcp:
        return text
    text = _PATH_SEGMENT.sub(lambda part: MASK if looks_generated(part[0]) else part[0], text)
    return _URL_SECRETS.sub(MASK, text)


def _is_credential_field(key: str, value: object) -> bool:
    if not (isinstance(value, str) and CREDENTIAL_NAME.fullmatch(key)):
        return False
    return looks_generated(value) or bool(_SCHEME.fullmatch(value))


def _clean_field(key: str, value: Any, in_mcp: bool) -> Any:
    if not value or not isinstance(value, str | list | dict):
        return value
    if _is_credential_field(key, value) or (in_mcp and _MCP_SECRET_FIELD.search(key)):
        return _masked(value)
    if key == "nextPageToken":  # opaque, and may look like a JWT
        return strip_controls(value) if isinstance(value, str) else clean_json(value)
    return clean_json(value, in_mcp=in_mcp or bool(_MCP_FIELD.fullmatch(key)))


def _masked(value: Any) -> Any:
    if isinstance(value, dict):
        return {clean(key): _masked(item) for key, item in value.items()}
    return [_masked(item) for item in value] if isinstance(value, list) else MASK
