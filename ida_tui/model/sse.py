"""Server-sent events, from a connection or a saved capture."""

from collections.abc import Iterator
from typing import Any

from ida_tui.model.errors import BadData
from ida_tui.model.text import jsontext


class EventStream:
    def __init__(self) -> None:
        self.done = False
        self.line_number = 0
        self._line = bytearray()
        self._data: list[bytes] = []
        self._size = 0

    def feed(self, chunk: bytes) -> Iterator[Any]:
        *ended, rest = chunk.split(b"\n")
        self._size += len(chunk)
        for piece in ended:
            line, self._line = bytes(self._line + piece).strip(), bytearray()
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
            elif payload:
                # An event is nearly always one line, and captures often lose the blank line after it.
                try:
                    yield jsontext.load(payload)
                except BadData:
                    self._data.append(payload)
        if not self._data:
            self._size = 0
