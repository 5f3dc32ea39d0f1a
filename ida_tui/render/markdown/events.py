"""The parser's events in one plain shape, and the definitions that a part of a document may need."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import pyromark

Event = tuple[str, Any, Any]
"""A name, its data and its range of bytes. `Start` and `End` are folded in: `Link`, then `/Link`."""

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_GFM
)
_DEFINITION = re.compile(r"^ {0,3}\[([^\[\]\n]{1,200})\]:[ \t]*(.*)", re.M)
_DESTINATION = re.compile(r"""([!-~]\S*)(?:\s+["'(].*["')])?\s*""")
_REFERENCE = re.compile(r"\[([^\[\]\n]{1,200})\]")


class Definitions:
    """The link and footnote definitions of a whole text, for parsing it a part at a time."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _lines(self) -> dict[str, str]:
        lines: dict[str, str] = {}
        for label, rest in _DEFINITION.findall(self._text) if "]:" in self._text else ():
            if label.startswith("^"):
                lines.setdefault(label.casefold(), f"[{label}]: -")
            elif destination := _DESTINATION.fullmatch(rest):
                lines.setdefault(label.casefold(), f"[{label}]: {destination[1]}")
        return lines

    def preamble(self, source: str) -> str:
        """The definitions that the source refers to and lacks, closed by a rule."""
        if "[" not in source or not self._lines:
            return ""
        labels = {label.casefold() for label in _REFERENCE.findall(source)} & self._lines.keys()
        labels -= {label.casefold() for label, _ in _DEFINITION.findall(source)}
        return "".join(f"{self._lines[label]}\n\n" for label in sorted(labels)) + "***\n\n"


def read_events(preamble: str, source: str) -> Iterator[Event]:
    """The events of the source. Their ranges count from the start of the preamble."""
    skipping = bool(preamble)
    event: Any
    for event, where in pyromark.events_with_range(preamble + source, options=_OPTIONS):
        if skipping:
            skipping = event != "Rule"
        elif isinstance(event, str):
            yield event, None, where
        else:
            name, data = event.popitem()
            if name == "Start" or name == "End":
                tag, data = (data, None) if isinstance(data, str) else data.popitem()
                name = tag if name == "Start" else "/" + tag
            yield name, data, where
