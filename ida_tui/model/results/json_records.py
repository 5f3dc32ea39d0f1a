"""The cells of JSON objects that follow one another, each as it was written."""

import json
import re
from contextlib import suppress
from typing import NamedTuple

from ida_tui.model.text.cleaning import clean
from ida_tui.model.text.patterns import lazy_pattern

_BETWEEN_RECORDS = lazy_pattern(r"\s*+,?\s*+(?=\{)")
_BARE_VALUE = r"[-+.0-9a-zA-Z]++"  # a number or a word
_PLAIN_VALUE = rf'"?+((?<=")[^"\\]*+|{_BARE_VALUE})"?+'  # or else a string with no escape
_WORTH_A_PATTERN, _WIDEST_PATTERN = 100, 200  # rows, columns
_LONGEST_STRETCH = 100_000  # characters that are read at once


class _Number(str):
    """A JSON number as it was written."""


_DECODER = json.JSONDecoder(parse_float=_Number, parse_int=_Number, parse_constant=_Number)


class _Run(NamedTuple):
    """Plain records in a row, by column."""

    height: int
    cells: dict[str, list[str]]


class Records:
    """In a long list, a pattern of the columns so far reads the plain records, several times as fast as the decoder."""

    def __init__(self, text: str, start: int) -> None:
        self._text = text
        self._parts: list[dict[str, str] | _Run] = []
        self._names: dict[str, None] = {}
        self._worded: set[str] = set()  # the columns in which a string has been seen
        self.end, self.height = start, 0
        plain, names = None, list[str]()
        with suppress(ValueError, RecursionError):
            while following := _BETWEEN_RECORDS.match(text, self.end):
                began = self.end
                self._read_one(following.end())
                if self.height == _WORTH_A_PATTERN and 0 < len(self._names) <= _WIDEST_PATTERN:
                    plain = _pattern_of(names := list(self._names), self._worded)
                if plain:
                    self._read_plain(plain, names, 2 * (self.end - began))

    @property
    def names(self) -> list[str]:
        return [clean(_whole(name)) for name in self._names]

    def column_cells(self) -> list[list[str]]:
        columns = []
        for name in self._names:
            cells: list[str] = []
            for part in self._parts:
                if isinstance(part, dict):
                    cells.append(part.get(name, ""))
                else:
                    cells += part.cells.get(name) or [""] * part.height
            columns.append(cells)
        return columns

    def _read_one(self, start: int) -> None:
        record, end = _DECODER.raw_decode(self._text, start)
        cells = {name: _cell(value) for name, value in record.items()}
        if self._text.find("\\", start, end) >= 0:  # an escape can hide a control character
            cells = {name: clean(_whole(cell)) for name, cell in cells.items()}
        self._parts.append(cells)
        self._names |= dict.fromkeys(cells)
        self._worded.update(name for name, value in record.items() if type(value) is str)
        self.end, self.height = end, self.height + 1

    def _read_plain(self, plain: re.Pattern[str], names: list[str], size: int) -> None:
        """In stretches that grow, so that a record that is not plain wastes little."""
        stride = len(names) + 2
        while True:
            stretch = self._text[self.end : self.end + size]
            found = plain.split(stretch)  # for each record: nothing, its cells, None
            rest = found[-2] or "" if stretch else ""
            if not (height := len(found) // stride - bool(rest)):
                return
            cells = {name: found[at : height * stride : stride] for at, name in enumerate(names, 1)}
            self._parts.append(_Run(height, cells))
            self.end, self.height = self.end + len(stretch) - len(rest), self.height + height
            size = max(size, min(2 * size, _LONGEST_STRETCH))


def _pattern_of(names: list[str], worded: set[str]) -> re.Pattern[str]:
    """A plain record, or else all the rest."""
    keys = (re.escape(json.dumps(name, ensure_ascii=False)) for name in names)
    values = (_PLAIN_VALUE if name in worded else f"({_BARE_VALUE})" for name in names)
    fields = r",\s*+".join(map("{}: ?+{}".format, keys, values))
    return re.compile(rf"\s*+,?\s*+\{{\s*+{fields}\s*+\}}|(.+)", re.DOTALL)


def _whole(text: str) -> str:
    """Without halves of surrogate pairs."""
    return text.encode(errors="replace").decode()


def _cell(value: object) -> str:
    return str(value) if isinstance(value, str) else _as_json(value)


def _as_json(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_as_json, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_as_json(key)}: {_as_json(item)}" for key, item in value.items()) + "}"
    return value if isinstance(value, _Number) else json.dumps(value, ensure_ascii=False)
