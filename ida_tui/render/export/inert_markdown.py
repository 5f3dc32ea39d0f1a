"""A report made safe to put in a Markdown file: it runs nothing, and hides nothing that follows it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache

from ida_tui.render.export.portable_markdown import portable_markdown
from ida_tui.render.markdown.events import read_events
from ida_tui.render.markdown.repairs import repaired

_SIMPLE = rb"(?:b|i|u|s|em|strong|su[pb]|font)"
_DANGER = re.compile(
    rb"(?=[<\\\]])(?:"  # a quick look at the first character
    # Alone on a line, even a harmless tag starts a block of HTML, in which code is not code.
    rb"(?P<harmless><br ?/?>(?=.*\S)|(?<=[^\s>])<(?:br ?/?|/" + _SIMPLE + rb")>|<https?://[^\s<>`]*>"
    rb"|<(?P<tag>" + _SIMPLE + rb""")(?: color=(?:"#?\w+"|'#?\w+'|#?\w+))?>(?=[^<\n`]*[^\s<>`]</(?P=tag)>))"""
    rb"|(?P<slashes>(?<!\\)\\*+)<(?=[A-Za-z/!?])"
    rb"|\](?P<definition>:)"  # a link's definition is not shown, and reaches into other turns
    rb"|\]\((?=\s*<?(?!https?:|mailto:|data:image/(?:png|jpe?g|gif);)[^\s)/]{0,40}[:&\\]))"
)
_NO_DEFINITION = re.compile(rb"(?:\[\^|[^-+*>.)\s\\] *\[)[^\[\]\n]*\Z")  # a footnote, or the middle of a line
_FENCE = re.compile(rb"`{3,}|~{3,}")
_PASSES = 8


def inert_markdown(report: str) -> str:
    source = portable_markdown(repaired(report, formulas_as_code=False)).strip("\n").encode()
    # An escape can change what is code further on, so look again until nothing changes.
    for _pass in range(_PASSES):
        source, before = _escaped(source), source
        if source == before:
            return _with_fence_closed(source).decode()
    return _with_fence_closed(source.replace(b"<", b"&lt;").replace(b"](", b"]\\(")).decode()


def _code_ranges(source: bytes, *, extensions: bool) -> Iterator[int]:
    """The start and the end of each stretch of code, as they are once no tag counts."""
    for name, _data, where in read_events(source.replace(b"<", b"x").decode(), extensions=extensions):
        if name in ("Code", "CodeBlock"):
            yield from (where["start"], where["end"])


def _escaped(source: bytes) -> bytes:
    if not any(mark in source for mark in (b"<", b"]:", b"](")):
        return source

    @cache
    def readings() -> list[list[int]]:
        """A viewer with tables and one without disagree on what is code."""
        return [list(_code_ranges(source, extensions=extensions)) for extensions in (True, False)]

    def escape(found: re.Match[bytes]) -> bytes:
        at = found.end() - 1
        if found["harmless"] or (
            found["definition"] and _NO_DEFINITION.search(source, max(0, at - 200), found.start())
        ):
            return found[0]
        if all(bisect_right(bounds, at) % 2 for bounds in readings()):
            return found[0]
        if found["slashes"] is not None:
            return found[0] if len(found["slashes"]) % 2 else found["slashes"] + b"&lt;"
        return b"]\\" + found[0][1:]

    return _DANGER.sub(escape, source)


def _with_fence_closed(source: bytes) -> bytes:
    """Text that was cut inside a code block would swallow all that follows it."""
    if b"```" not in source and b"~~~" not in source:
        return source
    *_, (name, _data, where) = read_events(source.decode() + "\n\nend")
    fence = _FENCE.search(source, where["start"]) if name == "/CodeBlock" else None
    return source + b"\n" + fence[0] if fence else source
