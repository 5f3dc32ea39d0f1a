"""A very long list of events, kept as JSON text, which takes an eighth of the memory.

It is never parsed whole, since Python seldom gives freed memory back.
"""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from operator import eq, getitem
from typing import Any, overload

import msgspec

from ida_tui.model.text import jsontext

FEWEST_EVENTS = 2000
FEWEST_COMPRESSED = 25_000  # events; for fewer it would save less memory than it costs in time
_BATCH = 100
_HOLDERS = ("history", "result", "data", "tasks")  # the ways to an entry, in a record and in a reply

_Place = tuple[str | int, ...]


class PackedEvents(jsontext.Written, Sequence[Any]):
    """Reads, compares and is written out as the list that it stands for."""

    def __init__(self, batches: Iterable[bytes], length: int) -> None:
        self._length, self._compressed = length, length >= FEWEST_COMPRESSED
        self._batches = [zlib.compress(batch, 1) if self._compressed else batch for batch in batches]
        self._open: tuple[int, list[Any]] = -1, []  # a screen's rows lie together

    def _text(self, batch: bytes) -> bytes:
        return zlib.decompress(batch) if self._compressed else batch

    def json(self) -> bytes:
        return b"[%b]" % b",".join(self._text(batch)[1:-1] for batch in self._batches)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Any]:
        for batch in self._batches:
            yield from jsontext.parse_own(self._text(batch))

    @overload
    def __getitem__(self, index: int) -> Any: ...
    @overload
    def __getitem__(self, index: slice) -> list[Any]: ...
    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return [self[at] for at in range(self._length)[index]]
        batch, at = divmod(range(self._length)[index], _BATCH)
        if (opened := self._open)[0] != batch:
            opened = self._open = batch, jsontext.parse_own(self._text(self._batches[batch]))
        return opened[1][at]

    def __eq__(self, other: object) -> bool:
        if isinstance(other, PackedEvents) and self._batches == other._batches:
            return True
        return (
            isinstance(other, list | PackedEvents) and len(self) == len(other) and all(map(eq, self, other))
        )


def parse_stored(document: bytes) -> Any:
    """As `jsontext.parse_own`."""
    return _read(document, jsontext.parse_own, lambda batch, _depth: batch)


def load_reply(document: bytes) -> Any:
    """As `jsontext.load`."""
    if len(document) < jsontext.LARGE_BYTES:
        return jsontext.load(document)

    def as_ours(batch: bytes, depth: int) -> bytes:
        """At its own depth, for the limit on nesting."""
        return jsontext.dump(jsontext.load(b"[" * depth + batch + b"]" * depth))[depth:-depth]

    return _read(document, jsontext.load, as_ours)


def _read(document: bytes, read: Callable[[bytes], Any], prepare: Callable[[bytes, int], bytes]) -> Any:
    lists: dict[_Place, list[msgspec.Raw]] = {}
    try:
        rest = _without_long_lists(msgspec.Raw(document), (), lists)
    except (ValueError, RecursionError, msgspec.DecodeError):  # `read` makes sense of it, or says why not
        lists.clear()
    if not lists or len(document) > jsontext.MAX_BYTES:
        return read(document)
    value = read(msgspec.json.encode(rest))
    for place, events in lists.items():
        batches = (msgspec.json.encode(events[at : at + _BATCH]) for at in range(0, len(events), _BATCH))
        packed = PackedEvents((prepare(batch, len(place) + 1) for batch in batches), len(events))
        reduce(getitem, place, value)["events"] = packed
    return value


def _without_long_lists(text: msgspec.Raw, place: _Place, lists: dict[_Place, list[msgspec.Raw]]) -> object:
    """They go to `lists`, by the place of the entry that held them."""
    if len(text) < jsontext.LARGE_BYTES or len(place) > len(_HOLDERS):
        return text
    if isinstance(parts := _parts(text), list):
        return [_without_long_lists(part, (*place, at), lists) for at, part in enumerate(parts)]
    if not isinstance(parts, dict):
        return text
    events = _parts(parts["events"]) if "events" in parts else None
    if isinstance(events, list) and len(events) >= FEWEST_EVENTS:
        lists[place] = events
        return parts | {"events": None}
    return parts | {
        name: _without_long_lists(parts[name], (*place, name), lists) for name in _HOLDERS if name in parts
    }


def _parts(text: msgspec.Raw) -> Any:
    """One level of it, which takes a twentieth of the time of parsing it all."""
    return msgspec.json.decode(text, type=dict[str, msgspec.Raw] | list[msgspec.Raw] | str | None)
