"""The parser's events in one plain shape."""

from collections.abc import Iterator
from typing import Any

import pyromark

Event = tuple[str, Any, Any]
"""A name, its data and its range of bytes. `Start` and `End` are folded in: `Link`, then `/Link`."""

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_GFM
)


def read_events(source: str, *, extensions: bool = True) -> Iterator[Event]:
    event: Any
    options = _OPTIONS if extensions else pyromark.Options(0)
    for event, where in pyromark.events_with_range(source, options=options):
        if isinstance(event, str):
            yield event, None, where
        else:
            name, data = event.popitem()
            if name == "Start" or name == "End":
                tag, data = (data, None) if isinstance(data, str) else data.popitem()
                name = tag if name == "Start" else "/" + tag
            yield name, data, where
