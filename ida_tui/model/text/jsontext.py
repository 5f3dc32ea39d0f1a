"""JSON in and out, within our limits, with every number spelled as it was sent.

The libraries are imported on use, because the first frame does not need them.
"""

import json
import re
from typing import Any

from ida_tui.i18n import _
from ida_tui.model.errors import BadData, TooLarge
from ida_tui.model.text.cleaning import clean, clean_json, needs_cleaning
from ida_tui.model.text.patterns import lazy_pattern

Json = dict[str, Any]

MAX_BYTES = 128 * 2**20
MAX_DEPTH = 200
LARGE_BYTES = 4 * 2**20  # from here on, `wire/packed.py` may keep a part as text

_SURROGATE_HINT = lazy_pattern(rb"\\u[dD][89a-fA-F]")
_ESCAPE = lazy_pattern(rb"\\\\|\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|(\\u[dD][89a-fA-F]\w\w)")
_WIDE_ESCAPES = lazy_pattern(r"(?:\\{1,2}u(?!00[0-7])[0-9a-fA-F]{4})+")


def too_large() -> TooLarge:
    return TooLarge(_("The data is larger than the limit of {size} MiB.", size=MAX_BYTES // 2**20))


class Number(float):
    """A number with a fraction or an exponent, which prints as it was written: `1200.50`."""

    __slots__ = ("text",)
    text: str

    def __repr__(self) -> str:
        return self.text


class Written:
    """A value that `dump` asks for its text."""

    def json(self) -> bytes:
        raise NotImplementedError


def _number(text: str) -> Number:
    number = Number(text)
    number.text = text
    return number


_WITH_NAN = json.JSONDecoder(parse_float=_number, parse_constant=_number)


def _too_deep() -> BadData:
    return BadData(_("The data is nested deeper than the limit of {n} levels.", n=MAX_DEPTH))


def parse(document: bytes) -> Any:
    """Parse without cleaning, for the reply that holds a token."""
    if len(document) > MAX_BYTES:
        raise too_large()
    if _SURROGATE_HINT.search(document):  # half a pair cannot be written out again
        document = _ESCAPE.sub(lambda escape: rb"\ufffd" if escape[1] else escape[0], document)
    value = parse_own(document)
    level: list[Any] = [[value]] if len(document) > 2 * MAX_DEPTH else []
    for _depth in range(MAX_DEPTH + 1):
        if not level:
            break
        level = [
            inner
            for outer in level
            for inner in (outer.values() if isinstance(outer, dict) else outer)
            if type(inner) is dict or type(inner) is list
        ]
    if level:
        raise _too_deep()
    return value


def parse_own(document: bytes) -> Any:
    """For what we stored, which wraps data that may already have been at the limit of nesting."""
    import msgspec

    try:
        return msgspec.json.Decoder(float_hook=_number).decode(document)
    except (ValueError, RecursionError, msgspec.DecodeError):
        pass
    try:
        return _WITH_NAN.decode(document.decode())  # at half the speed; a server in Python may send NaN
    except (ValueError, RecursionError) as error:
        raise _explained(document, error) from None


def _explained(document: bytes, error: Exception) -> BadData:
    """pydantic's parser rounds numbers, but it tells a text that was cut short (EOF) from a wrong one."""
    from pydantic_core import from_json

    try:
        from_json(document)
    except ValueError as clearer:
        error = clearer
    if "recursion" in str(error):
        return _too_deep()
    return BadData(_("This is not valid JSON: {cause}", cause=error))


def load(document: bytes) -> Any:
    """The one way in for JSON from a server or a file."""
    value = parse(document)
    return clean_json(value) if needs_cleaning(document) else value


def dump(value: object, *, indent: int | None = None) -> bytes:
    """Compact by default. An indent of 0 gives one line with spaces."""
    import msgspec

    def as_written(number: object) -> msgspec.Raw:
        if isinstance(number, Written):
            return msgspec.Raw(number.json())
        if not isinstance(number, Number):
            raise TypeError(type(number))
        return msgspec.Raw(
            number.text if number.text[-1].isdigit() else f'"{number.text}"'
        )  # JSON has no NaN

    document = msgspec.json.encode(value, enc_hook=as_written)
    return document if indent is None else msgspec.json.format(document, indent=indent)


def pretty(value: object) -> str:
    return dump(value, indent=2).decode()


def readable(text: str) -> str:
    r"""Turn the `\u534e` escapes of JSON that a tool printed back into characters."""
    has_escapes = "\\" in text and "\\u" in text  # one character is found many times as fast
    return clean(_WIDE_ESCAPES.sub(_unescape, text)) if has_escapes else text


def _unescape(escapes: re.Match[str]) -> str:
    return bytes.fromhex(re.sub(r"\\+u", "", escapes[0])).decode("utf-16-be", "replace")
