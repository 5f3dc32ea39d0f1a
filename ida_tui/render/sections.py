"""What a document is made of. Every text here has been cleaned."""

from dataclasses import dataclass, field
from typing import Literal

Tone = Literal["normal", "muted", "accent", "success", "warning", "error"]


@dataclass(frozen=True, slots=True)
class Markdown:
    text: str
    flagged: tuple[tuple[int, int], ...] = ()
    """The start and end in `text` of each figure to mark, in order."""


@dataclass(frozen=True, slots=True)
class Code:
    """Highlighted by a Pygments language name, such as `sql`, `python`, `json` or `diff`."""

    text: str
    language: str = ""


@dataclass(frozen=True, slots=True)
class Plain:
    """Wrapped and shown as typed, line breaks kept."""

    text: str
    tone: Tone = "normal"
    link: str = ""


@dataclass(frozen=True, slots=True)
class Label:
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
