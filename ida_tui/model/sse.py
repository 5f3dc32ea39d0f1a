"""Server-sent events, from a connection or a saved capture.

httpx-sse cannot serve here: it has no limit of size, keeps a byte-order mark, and needs the blank lines that
captures lose.
"""

import re
from collections.abc import Iterator
from typing import Any

from ida_tui.model.errors import BadData
from ida_tui.model.text import jsontext

_LINE_END = re.compile(rb"\r\n?|\n")
_BOM = b"\xef\xbb\xbf"


class EventStream:
    def __init__(self) -> None:
        self.done = False
        self.line_number = 0
        self._line = bytearray()
        self._data: list[bytes] = []
        self._size = 0
        self._after_cr = False

    def feed(self, chunk: bytes) -> Iterator[Any]:
        """Yields each event's JSON object. Data of any other kind, such as `ping`, only keeps the line open."""
        if not chunk:
            return
        *ended, rest = _LINE_END.split(chunk.removeprefix(b"\n") if self._after_cr else chunk)
        self._after_cr = chunk.endswith(b"\r")
        self._size += len(chunk)
        for piece in ended:
            line, self._line = bytes(self._line + piece).removeprefix(_BOM).strip(), bytearray()
            self.line_number += 1
            yield from self._take(line)
        self._line += rest
        if self._size > jsontext.MAX_BYTES:
            raise jsontext.too_large()

    def _take(self, line: bytes) -> Iterator[Any]:
        if not line and self._data:
            data, self._data = self._data, []
            yield jsontext.load(b"\n".join(data))
        elif line.startswith(b"data:"):
            payload = line[5:].strip()
            if payload == b"[DONE]":
                self.done = True
            elif self._data:
                self._data.append(payload)
            elif payload.startswith(b"{"):
                # An event is nearly always one line, and captures often lose the blank line after it.
                try:
                    yield jsontext.load(payload)
                except BadData:
                    self._data.append(payload)
        if not self._data:
            self._size = 0
