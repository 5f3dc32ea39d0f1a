"""The JSON values in text that was saved with curl: one reply or many, with headers, or an event stream."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from ida_tui.i18n import _
from ida_tui.model.errors import BadData
from ida_tui.model.sse import EventStream
from ida_tui.model.text import jsontext

_DATA_LINE = re.compile(r"^[ \t]*data:", re.MULTILINE)
_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")  # from `jq -C` or `grep --color`; JSON never holds a bare ESC
# Blank space, the byte-order marks of joined files, and the headers that `curl -i` prints.
_BETWEEN_VALUES = re.compile(r"(?:[\s\ufeff]++|HTTP/[\d.]+ \d{3}.*+(?:\n[\w-]++:.*+)*+)*+")


class Found(NamedTuple):
    line: int
    value: Any


class Values(NamedTuple):
    found: list[Found]
    cut_at: int = 0  # the line in the middle of which a capture ends


def at_line(line: int, error: BadData) -> BadData:
    return BadData(_("Line {line}: {cause}", line=line, cause=error.message), error.advice)


def values_in(text: str) -> Values:
    with suppress(BadData):
        return Values([Found(1, jsontext.load(text.encode()))])
    text = _COLOUR.sub("", text).replace("\r\n", "\n").replace("\r", "\n")
    return _events(text) if _DATA_LINE.search(text) else Values(list(_replies(text)))


def _events(text: str) -> Values:
    stream, found = EventStream(), []
    try:
        for event in stream.feed(text.replace("\n\ufeff", "\n").encode() + b"\n\n"):
            found.append(Found(stream.line_number, event))
    except BadData as error:
        read = found[-1].line if found else 0
        rest = enumerate(text.split("\n")[read:], read + 1)
        unread = [number for number, line in rest if _DATA_LINE.match(line) and "[DONE]" not in line[:16]]
        if len(unread) == 1 and found and ("EOF" in error.message or not text.endswith("\n")):
            return Values(found, cut_at=unread[0])
        raise at_line(unread[0] if unread else stream.line_number, error) from None
    return Values(found)


def _replies(text: str) -> Iterator[Found]:
    decoder, line, done, end = json.JSONDecoder(), 1, 0, 0
    while (gap := _BETWEEN_VALUES.match(text, end)) and (start := gap.end()) < len(text):
        line, done = line + text.count("\n", done, start), start
        try:
            end = _end_of_value(decoder, text, start)
            yield Found(line, jsontext.load(text[start:end].encode()))
        except json.JSONDecodeError as error:
            raise _not_json(error) from None
        except BadData as error:
            raise at_line(line, error) from None


def _end_of_value(decoder: json.JSONDecoder, text: str, start: int) -> int:
    if text[start] == "<":
        raise BadData(
            _("This is a web page, not a reply of the service."),
            _("It is probably a sign-in page: check the address and the token, then save it again."),
        )
    try:
        return decoder.raw_decode(text, start)[1]
    except json.JSONDecodeError:
        raise
    except (RecursionError, ValueError):  # past a limit, which our own parser names
        return len(text)


def _not_json(error: json.JSONDecodeError) -> BadData:
    place = {"line": error.lineno, "column": error.colno}
    if error.msg.startswith("Unterminated") or not error.doc[error.pos :].strip():
        return BadData(
            _("Line {line}, column {column}: the JSON is cut short.", **place), _("Save the reply again.")
        )
    return BadData(
        _("Line {line}, column {column}: this is not valid JSON ({cause}).", **place, cause=error.msg)
    )
