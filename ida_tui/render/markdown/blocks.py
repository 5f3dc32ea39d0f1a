"""What parsing yields: a flat run of blocks, each knowing the lists and quotes around it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple


class TextSpan(NamedTuple):
    text: str
    roles: tuple[str, ...] = ()
    """Names that a palette turns into a style, the later over the earlier."""
    link: str = ""


TextSpans = tuple[TextSpan, ...]


def plain(spans: TextSpans) -> str:
    return spans[0].text if len(spans) == 1 else "".join([span.text for span in spans])


@dataclass(eq=False, slots=True)
class Box:
    """A container. Blocks that hold the same object are inside the same one."""

    kind: Literal["quote", "list", "item", "footnote"]
    marker: str = ""
    """An item's bullet or number as the author wrote it, such as `-` or `2.`; in a list, the widest."""
    column: int = 0
    """Where an item's marker stands in its line."""
    checked: bool | None = None
    label: str = ""
    """A footnote's name, or the tone of an alert."""

    @property
    def is_numbered(self) -> bool:
        return self.marker[:1].isdigit()


@dataclass(eq=False, slots=True, kw_only=True)
class Block:
    text: str = ""
    """What a reader sees, finds and selects."""
    nest: tuple[Box, ...] = ()
    gap: bool = True
    """Whether a blank line parts it from the block before."""


@dataclass(eq=False, slots=True)
class Prose(Block):
    spans: TextSpans
    level: int = 0
    """Above 0 for a heading."""
    caption: bool = False

    def __post_init__(self) -> None:
        self.text = plain(self.spans)


@dataclass(eq=False, slots=True)
class CodeListing(Block):
    language: str
    full_code: Callable[[], str]
    """All the code, of which `text` may be a part or a shortened form."""
    titled: bool = False


class Rule(Block):
    __slots__ = ()
