"""Rows and one-line texts are lists of spans. A span is text with named styles, and is never markup."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size

from ida_tui.i18n import _
from ida_tui.model.task import Task
from ida_tui.model.text.folding import find_all
from ida_tui.render.labels import age, duration, short_moment, state_look, task_title
from ida_tui.render.layout.wrapping import wrap

_OWNER_CELLS = 12
_ROOM_FOR_DATES = 56


class Span(NamedTuple):
    text: str
    style: str = ""  # roles such as "muted" and attributes such as "bold", apart by spaces
    on_click: Callable[[], object] | None = None


class Row(NamedTuple):
    """When room runs out, the left side is cut."""

    left: Sequence[Span]
    right: Sequence[Span] = ()


def dotted(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def width_of(spans: Iterable[Span]) -> int:
    return sum(cell_len(span.text) for span in spans)


def fit(spans: Sequence[Span], width: int) -> list[Span]:
    """Exactly `width` cells: padded, or cut with an ellipsis."""
    spare = width - width_of(spans)
    if spare >= 0:
        return [*spans, Span(" " * spare)]
    fitted, room = list[Span](), width - 1
    for span in spans if width > 0 else ():
        if cell_len(span.text) > room:
            kept = set_cell_size(span.text, room).rstrip()
            return [*fitted, span._replace(text=kept + "…"), Span(" " * (room - cell_len(kept)))]
        fitted.append(span)
        room -= cell_len(span.text)
    return fitted


def lay_out(row: Row, width: int) -> list[Span]:
    right = width_of(row.right)
    if right >= width:
        return fit(row.left, width)
    return [*fit(row.left, width - right - 1), Span(" "), *row.right] if right else fit(row.left, width)


def padded(text: str, width: int, style: str = "", *, right: bool = False) -> Span:
    """A cell of a column. It is never cut, as it may be a number."""
    gap = " " * (width - cell_len(text))
    return Span(gap + text if right else text + gap, style)


def age_cell(ms: int | None) -> Span:
    """Its column is as wide as the language needs."""
    return padded(age(ms), 1 + max(len("12-31"), cell_len(_("{n}h", n=23))), "muted", right=True)


def highlighted(text: str, places: Collection[int], style: str = "") -> list[Span]:
    if not places:
        return [Span(text, style)]
    edges = sorted({0, len(text)} | ({*places} ^ {at + 1 for at in places}))
    return [
        Span(text[a:b], f"{style} match" if a in places else style) for a, b in pairwise(edges) if text[a:b]
    ]


def with_matches(text: str, needles: Iterable[str], style: str = "") -> list[Span]:
    places = {n for needle in needles if needle for found in find_all(text, needle) for n in range(*found)}
    return highlighted(text, places, style)


def glyph(state: str | None) -> Span:
    look = state_look(state)
    return Span(f"{look.glyph} ", look.tone)


def owner_cell(task: Task) -> list[Span]:
    """Nothing, except in a team's history."""
    if not task.user:
        return []
    return [Span("  "), *fit([padded(task.user, _OWNER_CELLS, "tag")], _OWNER_CELLS), Span(" ")]


def task_row(task: Task, width: int, needle: str = "", state: str = "", *, owner: bool = True) -> Row:
    tone = "warning" if task.gone or task.problem else "" if task.question else "muted"
    began = short_moment(task.began_ms)
    if width < _ROOM_FOR_DATES and " " in began:  # the time of day tells turns apart
        began = began.partition(" ")[2]
    right = [Span(began, "muted"), padded(duration(task.duration_ms), 7, "muted", right=True)]
    right = [*owner_cell(task), *right] if owner else right
    return Row([glyph(state or task.state), *with_matches(task_title(task)[:300], [needle], tone)], right)


def wrapped(text: str, width: int, style: str = "", most: int = 12) -> list[Row]:
    """At most `most` rows; the last takes what is left, and so ends in an ellipsis."""
    text = text[: 2 * max(width, 1) * (most + 1)].replace("\t", " ")
    places = wrap(text, max(width, 2))
    lines = [text[start:end] for start, end in places[:most]]
    if len(places) > most:
        lines[-1] = " ".join(text[places[most - 1][0] :].split()).ljust(width + 1)
    return [Row([Span(line, style)]) for line in lines]
