"""An entry of the archive as frames that each say what they are, and can be found again in a damaged file.

SQLite keeps a short value in one piece, so a frame survives whatever happens to the tables around it.
"""

import json
import re
import struct
import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

_MAGIC = b"\x89IDA\r\n"
_HEADER = struct.Struct("<QIIHH")  # change, part, parts, length of the key, length of the piece
_CHECKSUM = 4
_PIECE = 1270  # three frames fill a page


class Key(NamedTuple):
    kind: str
    session_id: str = ""
    task_id: str = ""


class Frame(NamedTuple):
    key: Key
    change: int
    part: int
    parts: int
    piece: bytes


def to_frames(key: Key, change: int, packed: bytes) -> list[bytes]:
    """An entry that was removed has one frame with nothing in it."""
    name = json.dumps(key).encode()
    pieces = [packed[start : start + _PIECE] for start in range(0, len(packed) or 1, _PIECE)]
    bodies = (
        _HEADER.pack(change, part, len(pieces), len(name), len(piece)) + name + piece
        for part, piece in enumerate(pieces)
    )
    return [_MAGIC + body + zlib.crc32(body).to_bytes(_CHECKSUM) for body in bodies]


def read_frame(content: object, at: int = 0) -> Frame | None:
    """None if it is damaged."""
    start = at + len(_MAGIC)
    if not isinstance(content, bytes) or content[at:start] != _MAGIC or len(content) < start + _HEADER.size:
        return None
    change, part, parts, key_length, piece_length = _HEADER.unpack_from(content, start)
    key_end = start + _HEADER.size + key_length
    end = key_end + piece_length
    if zlib.crc32(content[start:end]).to_bytes(_CHECKSUM) != content[end : end + _CHECKSUM]:
        return None
    return Frame(
        Key(*json.loads(content[key_end - key_length : key_end])), change, part, parts, content[key_end:end]
    )


def joined(frames: list[Frame | None], key: Key, change: int) -> bytes | None:
    """None unless these are all of that entry's frames, in order."""
    expected = [(key, change, part, len(frames)) for part in range(len(frames))]
    if not frames or [frame and frame[:4] for frame in frames] != expected:
        return None
    return b"".join(frame.piece for frame in frames if frame)


def salvage(files: Iterable[bytes]) -> Iterator[tuple[Key, bytes]]:
    """The latest whole version of every entry that these bytes hold, oldest first."""
    versions: dict[tuple[int, Key], dict[int, Frame]] = {}
    for content in files:
        for found in re.finditer(re.escape(_MAGIC), content):
            if frame := read_frame(content, found.start()):
                versions.setdefault((frame.change, frame.key), {})[frame.part] = frame
    latest: dict[Key, bytes] = {}
    for (change, key), parts in sorted(versions.items()):
        if (packed := joined([parts[part] for part in sorted(parts)], key, change)) is not None:
            latest.pop(key, None)
            latest[key] = packed
    yield from latest.items()
