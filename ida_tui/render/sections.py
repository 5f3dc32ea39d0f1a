"""What a document is made of. Every text here has been cleaned."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Tone = Literal["normal", "muted", "accent", "success", "warning", "error"]


class Markdown(NamedTuple):
    text: str
    flagged: tuple[tuple[int, int], ...] = ()
    """The start and end in `text` of each figure to mark, in order."""


class Code(NamedTuple):
    """Highlighted by a Pygments language name, such as `sql`, `python`, `json` or `diff`."""

    text: str
    language: str = ""


class Plain(NamedTuple):
    """Wrapped and shown as typed, line breaks kept."""

    text: str
    tone: Tone = "normal"
    link: str = ""


class Label(NamedTuple):
    """A caption over the sections that follow it. The outline lists it when it has a level."""

    text: str
    tone: Tone = "accent"
    level: int = 0


@dataclass(frozen=True, slots=True)
class DataTable:
    """Cells that are shown as they are. `text` is the table as the tool wrote it."""

    text: str
    rows: list[list[str]] = field(compare=False)
    """The header comes first."""


Section = Markdown | Code | Plain | Label | DataTable
