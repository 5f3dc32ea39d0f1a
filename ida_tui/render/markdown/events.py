"""The parser's events in one plain shape."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import Any

Event = tuple[str, Any, Any]
"""A name, its data and its range of bytes. `Start` and `End` are folded in: `Link`, then `/Link`."""


@cache
def _parser(extensions: bool) -> Callable[[str], Iterable[tuple[Any, Any]]]:
    from pyromark import Options, events_with_range  # the first frame does not need it

    wanted = Options.ENABLE_TABLES | Options.ENABLE_FOOTNOTES | Options.ENABLE_TASKLISTS | Options.ENABLE_GFM
    return partial(events_with_range, options=wanted if extensions else Options(0))


def read_events(source: str, *, extensions: bool = True) -> Iterator[Event]:
    for event, where in _parser(extensions)(source):
        if isinstance(event, str):
            yield event, None, where
        else:
            name, data = event.popitem()
            if name == "Start" or name == "End":
                tag, data = (data, None) if isinstance(data, str) else data.popitem()
                name = tag if name == "Start" else "/" + tag
            yield name, data, where
