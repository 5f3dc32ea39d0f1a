"""Which addresses may be opened, and where they stand in plain text."""

import re
from collections.abc import Iterator

from ida_tui.render.markdown.blocks import Span

_WEB_LINK = re.compile(r"https?://[^\s/?#\\\x00-\x1f\x7f-\x9f][^\s\x00-\x1f\x7f-\x9f]*", re.I | re.A)
_BARE_LINK = re.compile(r"https?://\w(?:[\w.~:/?#@!$&*+,;=%-]|\([\w.%-]*\))*(?<![.,:;!?])", re.A)


def is_web_link(url: str) -> bool:
    return _WEB_LINK.fullmatch(url) is not None


def web_link(url: str) -> str:
    """The address, or nothing where it must stay inert."""
    url = url.replace(" ", "%20")
    return url if is_web_link(url) else ""


def linked(span: Span) -> Iterator[Span]:
    """The span, with each bare address in it made a link."""
    done = 0
    if not span.link and "://" in span.text:
        for found in _BARE_LINK.finditer(span.text):
            if found.start() > done:
                yield Span(span.text[done : found.start()], span.roles)
            yield Span(found[0], (*span.roles, "link"), found[0])
            done = found.end()
    if done < len(span.text):
        yield Span(span.text[done:], span.roles, span.link)
