"""Compare text whatever its case and width."""

import unicodedata
from collections.abc import Iterator

from ida_tui.model.text.patterns import lazy_pattern


class _Folds(dict[int, int]):
    def __missing__(self, code: int) -> int:
        character = chr(code)
        narrow = unicodedata.normalize("NFKC", character)
        if len(narrow) != 1:
            narrow = character
        self[code] = ord(next(f for f in (narrow.casefold(), narrow.lower(), narrow) if len(f) == 1))
        return self[code]


_FOLDS = _Folds()
_NEITHER_ASCII_NOR_CHINESE = lazy_pattern("[^\0-\x7f一-鿿]")


def fold(text: str) -> str:
    """One character for one, so that a place in the folded text is the same place in the original."""
    if text.isascii():
        return text.lower()
    others = set(_NEITHER_ASCII_NOR_CHINESE.findall(text))
    if len(others) > 30:
        return text.translate(_FOLDS)
    for other in others:  # a few passes in C are several times faster than a lookup for every character
        text = text.replace(other, other.translate(_FOLDS))
    return text.encode(errors="surrogatepass").lower().decode(errors="surrogatepass")


def find_all(text: str, needle: str) -> Iterator[tuple[int, int]]:
    """The start and end of each occurrence."""
    folded, wanted = fold(text), fold(needle)
    start = folded.find(wanted) if wanted else -1
    while start >= 0:
        yield start, start + len(wanted)
        start = folded.find(wanted, start + len(wanted))
