"""Read the rows of a SQLite file from its bytes, for when SQLite cannot find its way to them."""

import struct
from collections.abc import Iterator
from contextlib import suppress

_PAGE = 4096
_TABLE_LEAF = 0x0D
# How much of a row stays on its own page, from SQLite's description of its file format.
_MOST_LOCAL, _LEAST_LOCAL = _PAGE - 35, (_PAGE - 12) * 32 // 255 - 23


def raw_rows(file: bytes) -> Iterator[bytes]:
    """Of every table, undecoded and unchecked."""
    for page in range(_PAGE, len(file) - _PAGE + 1, _PAGE):
        if file[page] == _TABLE_LEAF:
            (cells,) = struct.unpack_from(">H", file, page + 3)
            for (cell,) in struct.iter_unpack(">H", file[page + 8 : page + _PAGE][: 2 * cells]):
                with suppress(IndexError):
                    yield _row_at(file, page + cell)


def _varint(file: bytes, at: int) -> tuple[int, int]:
    """Its value, and where it ends."""
    value = 0
    for end in range(at + 1, at + 10):
        value = value << 7 | file[end - 1] & 0x7F
        if file[end - 1] < 0x80:
            break
    return value, end


def _row_at(file: bytes, cell: int) -> bytes:
    size, at = _varint(file, cell)
    _rowid, at = _varint(file, at)
    if size <= _MOST_LOCAL:
        return file[at : at + size]
    local = _LEAST_LOCAL + (size - _LEAST_LOCAL) % (_PAGE - 4)
    local = local if local <= _MOST_LOCAL else _LEAST_LOCAL
    pieces, link, seen = [file[at : at + local]], at + local, set()
    while (following := int.from_bytes(file[link : link + 4])) and following not in seen:
        seen.add(following)
        link = (following - 1) * _PAGE
        pieces.append(file[link + 4 : link + _PAGE])
    return b"".join(pieces)[:size]
