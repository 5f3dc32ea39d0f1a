"""Inline events to spans of styled text."""

from collections.abc import Iterator
from typing import Any

from ida_tui.i18n import _
from ida_tui.model.text.cleaning import clean
from ida_tui.model.text.patterns import lazy_pattern
from ida_tui.render.markdown.blobs import shortened
from ida_tui.render.markdown.blocks import TextSpan, TextSpans
from ida_tui.render.markdown.hidden_marks import restore, restore_literals
from ida_tui.render.markdown.links import Definitions, linked, web_link
from ida_tui.render.markdown.styling import Markup, markup_in

_IMAGE = "▣ "
_CITATION = lazy_pattern(r"\^?\d{1,3}(?:[-,，] ?\d{1,3})*")
_HIDDEN_MARK = lazy_pattern("[\ufdd0-\ufdef]")

INLINE_EVENTS = frozenset(
    {"Text", "Code", "SoftBreak", "HardBreak", "FootnoteReference", "Link", "/Link", "Image", "/Image"}
    | {"Html", "InlineHtml"}
)


def spans_of(text: str, roles: tuple[str, ...] = (), link: str = "") -> TextSpans:
    """Text with no markup: blobs are shortened and bare addresses become links."""
    if len(text) < 200 and "://" not in text:
        return (TextSpan(text, roles, link),) if text else ()
    spans: list[TextSpan] = []
    for stretch, is_note in shortened(text):
        spans += [TextSpan(stretch, ("muted",))] if is_note else linked(TextSpan(stretch, roles, link))
    return tuple(spans)


def _styled(spans: list[TextSpan]) -> Iterator[TextSpan]:
    """The spans without their emphasis marks and tags, and with the roles that those give."""
    spans = [TextSpan(restore_literals(text), roles, link) for text, roles, link in spans]
    pending = markup_in("".join([span.text for span in spans]))[::-1]
    active: dict[int, Markup] = {}
    roles: tuple[str, ...] = ()
    link, origin, done = "", 0, 0
    for span in spans:
        end = origin + len(span.text)
        while done < end:
            markup = pending.pop() if pending and pending[-1].start < end else None
            text = restore(span.text[done - origin : markup.start - origin if markup else None])
            if text := text + (markup.shown if markup else ""):
                yield TextSpan(text, roles + span.roles, span.link or link)
            done = markup.end if markup else end
            if markup:
                if markup.closes is not None:
                    active.pop(markup.closes, None)
                elif (markup.roles or markup.link) and len(active) < 8:
                    active[markup.start] = markup
                link = next((web_link(clean(each.link)) for each in active.values() if each.link), "")
                roles = tuple({role: None for each in active.values() for role in each.roles})
                roles += ("link",) if link else ()
        origin = end


class InlineReader:
    def __init__(self, source: str, definitions: Definitions) -> None:
        # Entities and escapes can spell what cleaning removed from the source.
        self._decodes = "&" in source or "\\" in source
        self._definitions = definitions
        self._spans: list[TextSpan] = []
        self._texts: list[str] = []
        self._link = ""
        self._open_links: list[tuple[dict[str, str], int]] = []
        self._soft_break = False

    def feed(self, name: str, data: Any) -> None:
        if self._soft_break:
            self._break_softly(data if name == "Text" else "")
        if name == "Text" or name == "Html" or name == "InlineHtml":
            self._texts.append(data)
        elif name == "SoftBreak":
            self._soft_break = True
        elif name == "HardBreak":
            self._texts.append("\n")
        elif name == "Code":
            self._add(restore(data), "code")
        elif name == "FootnoteReference":
            self._add(f"[{restore(data)}]", "footnote")
        elif name == "Link" or name == "Image":
            self._open_link(data, is_image=name == "Image")
        else:
            self._close_link(is_image=name == "/Image")

    def take(self) -> TextSpans:
        """The spans read since the last call."""
        self._flush()
        if not self._spans:
            return ()
        read, self._spans = self._spans, []
        if any(_HIDDEN_MARK.search(span.text) for span in read):
            read = list(_styled(read))
        if read and read[-1].text.endswith("\n"):
            read[-1] = read[-1]._replace(text=read[-1].text[:-1])
        spans: list[TextSpan] = []
        for span in read:
            for text, roles, link in self._definitions.cited(span) if "[" in span.text else (span,):
                spans += spans_of(clean(text) if self._decodes else text, roles, link)
        return tuple(spans)

    def _break_softly(self, following: str) -> None:
        """Authors mean a new line, unless it falls in the middle of an English sentence."""
        last = self._texts[-1][-1:] if self._texts else ""
        mid_sentence = last.isascii() and (last.isalpha() or last == ",") and following[:1].islower()
        self._texts.append(" " if mid_sentence else "\n")
        self._soft_break = False

    def _flush(self, *roles: str) -> None:
        if self._texts:
            self._spans.append(
                TextSpan("".join(self._texts), ("link", *roles) if self._link else roles, self._link)
            )
            self._texts.clear()

    def _add(self, text: str, role: str) -> None:
        self._flush()
        self._texts.append(text)
        self._flush(role)

    def _open_link(self, target: dict[str, str], *, is_image: bool) -> None:
        self._flush()
        if not self._open_links:
            self._link = web_link(clean(restore(target["dest_url"])))
        self._open_links.append((target, len(self._spans)))
        if is_image:
            self._texts.append(_IMAGE)

    def _close_link(self, *, is_image: bool) -> None:
        target, first_span = self._open_links.pop()
        url, title = restore(target["dest_url"]), restore(target["title"])
        label = "".join(self._texts) if first_span == len(self._spans) else None
        if label == _IMAGE:
            self._texts.append(_("Image"))
        elif label == "":
            self._texts.append(url)
        elif label and _CITATION.fullmatch(label):  # bare, it would run into the figure before it
            self._texts[:] = [f"[{label.lstrip('^')}]"]
        self._flush()
        self._link = self._link if self._open_links else ""
        if title and title not in restore(label or ""):
            self._add(f" ({title})", "muted")
        if is_image and url.startswith("data:"):
            self._add(" " + _("[shortened: the embedded image is not shown]"), "muted")
