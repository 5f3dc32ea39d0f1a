"""Where stretches of a report's source end up in the text that shows.

The parser keeps no offsets. So a twin of the source is parsed too, in which each stretch starts with a private
character that tells its length. The twin is as long as the source, and so is cut into the same pieces.
"""

from collections.abc import Iterable

from ida_tui.model.text.patterns import lazy_pattern
from ida_tui.render.markdown.parts import SectionPart
from ida_tui.render.sections import Markdown

_FIRST_TAG, _LONGEST = 0x10FF00, 0xF0
TAG = lazy_pattern(f"[{chr(_FIRST_TAG)}-{chr(_FIRST_TAG + _LONGEST)}]")


def tagged_twin(part: SectionPart, stretches: Iterable[tuple[int, int]]) -> SectionPart | None:
    source, texts, done = part.section.text, list[str](), 0
    for start, end in stretches:
        length = len(source[start:end].replace("*", ""))  # `**12**%` shows as `12%`
        texts += source[done:start], chr(_FIRST_TAG + min(length, _LONGEST))
        done = start + 1
    twin = SectionPart(Markdown("".join([*texts, source[done:]])))
    return twin if len(twin.text) == len(part.text) else None


def tagged_stretches(twin_text: str, text: str) -> list[tuple[int, int]]:
    """From the text that a piece of the twin shows, and that of the same piece of the source."""
    tags = (tag for tag in TAG.finditer(twin_text) if text[tag.start() : tag.end()].isdigit())
    return [(tag.start(), tag.start() + ord(tag[0]) - _FIRST_TAG) for tag in tags]
