"""JSON in and out, within our limits.

pydantic_core is imported on use, because the first frame does not need it.
"""

import json
import re
from typing import Any

from ida_tui.i18n import _
from ida_tui.model.errors import BadData
from ida_tui.model.text.cleaning import clean, clean_json, needs_cleaning

MAX_BYTES = 128 * 2**20
MAX_DEPTH = 200  # the parser's own limit

_SURROGATE_HINT = re.compile(rb"\\u[dD][89a-fA-F]")
_ESCAPE = re.compile(rb"\\\\|\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|(\\u[dD][89a-fA-F]\w\w)")
_WIDE_ESCAPES = re.compile(r"(?:\\{1,2}u(?!00[0-7])[0-9a-fA-F]{4})+")


def too_large() -> BadData:
    return BadData(_("The data is larger than the limit of {size} MiB.", size=MAX_BYTES // 2**20))


def parse(document: bytes) -> Any:
    """Parse without cleaning, for the reply that holds a token."""
    from pydantic_core import from_json

    if len(document) > MAX_BYTES:
        raise too_large()
    if _SURROGATE_HINT.search(document):  # half a pair would fail the whole document
        document = _ESCAPE.sub(lambda escape: rb"\ufffd" if escape[1] else escape[0], document)
    try:
        return from_json(document)
    except ValueError as error:
        if "recursion limit" in str(error):
            raise BadData(_("The data is nested deeper than the limit of {n} levels.", n=MAX_DEPTH)) from None
        raise BadData(_("This is not valid JSON: {cause}", cause=error)) from None


def parse_own(document: bytes) -> Any:
    """For what we stored, which wraps data that may already have been at the limit of nesting."""
    try:
        return parse(document)
    except BadData:
        return json.loads(document)


def load(document: bytes) -> Any:
    """The one way in for JSON from a server or a file."""
    value = parse(document)
    return clean_json(value) if needs_cleaning(document) else value


def dump(value: object, *, indent: int | None = None) -> bytes:
    from pydantic_core import to_json

    return to_json(value, indent=indent, inf_nan_mode="strings")


def pretty(value: object) -> str:
    return dump(value, indent=2).decode()


def readable(text: str) -> str:
    r"""Turn the `\u534e` escapes of JSON that a tool printed back into characters."""
    return clean(_WIDE_ESCAPES.sub(_unescape, text)) if "\\u" in text else text


def _unescape(escapes: re.Match[str]) -> str:
    return bytes.fromhex(re.sub(r"\\+u", "", escapes[0])).decode("utf-16-be", "replace")
