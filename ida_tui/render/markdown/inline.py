"""Inline events to spans of styled text."""

import re
from typing import Any

from ida_tui.i18n import _
from ida_tui.model.text.cleaning import clean
from ida_tui.render.markdown.blobs import shortened
from ida_tui.render.markdown.blocks import Span, Spans
from ida_tui.render.markdown.leniency import restore
from ida_tui.render.markdown.links import linked, web_link

_ROLES = {"Strong": "strong", "Emphasis": "emphasis", "Strikethrough": "struck"}
_CLOSERS = {"/Strong", "/Emphasis", "/Strikethrough", "/Link", "/Image"}
_BREAK = re.compile(r"<br */?>", re.I)
_IMAGE = "▣ "

INLINE_EVENTS = frozenset(
    {"Text", "Code", "Html", "InlineHtml", "SoftBreak", "HardBreak", "FootnoteReference", "Link", "Image"}
    | _ROLES.keys()
    | _CLOSERS
)


def spans_of(text: str, roles: tuple[str, ...] = (), link: str = "") -> Spans:
    """Text with no markup: blobs are shortened and bare addresses become links."""
    if len(text) < 200 and "://" not in text:
        return (Span(text, roles, link),) if text else ()
    spans: list[Span] = []
    for stretch, is_note in shortened(text):
        spans += [Span(stretch, ("muted",))] if is_note else linked(Span(stretch, roles, link))
    return tuple(spans)


class InlineReader:
    def __init__(self, source: str) -> None:
        # Entities and escapes can spell what cleaning removed from the source.
        self._decodes = "&" in source or "\\" in source
        self._spans: list[Span] = []
        self._texts: list[str] = []
        self._roles: tuple[str, ...] = ()
        self._link = ""
        self._outer: list[tuple[tuple[str, ...], str, int, str]] = []
        self._soft_break = False

    def feed(self, name: str, data: Any) -> None:
        if self._soft_break:
            self._break_softly(data if name == "Text" else "")
        if name == "Text" or name == "Html":
            self._texts.append(data)
        elif name in _ROLES:
            self._open(_ROLES[name])
        elif name in _CLOSERS:
            self._close(name)
        elif name == "SoftBreak":
            self._soft_break = True
        elif name == "HardBreak":
            self._texts.append("\n")
        elif name == "InlineHtml":
            self._texts.append("\n" if _BREAK.fullmatch(data) else data)
        elif name == "Code":
            self._add(data, "code")
        elif name == "FootnoteReference":
            self._add(f"[{data}]", "footnote")
        else:
            self._open_link(restore(data["dest_url"]), is_image=name == "Image")

    def take(self) -> Spans:
        """The spans read since the last call."""
        if self._texts:
            self._texts[-1] = self._texts[-1].removesuffix("\n")
        self._flush()
        spans, self._spans = tuple(self._spans), []
        return spans

    def _break_softly(self, following: str) -> None:
        """Authors mean a new line, unless it falls in the middle of an English sentence."""
        last = self._texts[-1][-1:] if self._texts else ""
        mid_sentence = last.isascii() and (last.isalpha() or last == ",") and following[:1].islower()
        self._texts.append(" " if mid_sentence else "\n")
        self._soft_break = False

    def _flush(self) -> None:
        if self._texts:
            text = restore("".join(self._texts))
            self._texts.clear()
            self._spans += spans_of(clean(text) if self._decodes else text, self._roles, self._link)

    def _add(self, text: str, role: str) -> None:
        self._open(role)
        self._texts.append(text)
        self._close("")

    def _open(self, role: str, url: str = "") -> None:
        self._flush()
        self._outer.append((self._roles, self._link, len(self._spans), url))
        if role and role not in self._roles:
            self._roles = (*self._roles, role)

    def _open_link(self, url: str, *, is_image: bool) -> None:
        link = web_link(clean(url)) if url[:4].lower() == "http" else ""
        self._open("link" if link else "", url)
        self._link = self._link or link
        if is_image:
            self._texts.append(_IMAGE)

    def _close(self, name: str) -> None:
        self._flush()
        roles, link, first, url = self._outer.pop()
        if name == "/Image":
            if self._spans[-1].text == _IMAGE:
                self._texts.append(_("Image"))
            if url.startswith("data:"):
                self._add(" " + _("[shortened: the embedded image is not shown]"), "muted")
        elif name == "/Link" and first == len(self._spans):
            self._texts.append(url)
        self._flush()
        self._roles, self._link = roles, link
