"""Which addresses may be opened, where they stand in plain text, and what a citation refers to."""

import re
from collections.abc import Iterator
from functools import cached_property

from ida_tui.model.text.patterns import lazy_pattern
from ida_tui.render.markdown.blocks import TextSpan

_WEB_LINK = lazy_pattern(r"https?://[^\s/?#\\\x00-\x1f\x7f-\x9f][^\s\x00-\x1f\x7f-\x9f]*", re.I | re.A)
_WIDE = r"[^\W\x00-\x7f]"  # a letter beyond ASCII
_IN_PATH = r"(?a:[\w.~:/?#@!$&*+,;=%-])"
# Chinese belongs to a path where it starts a name or is followed by more path. In `/report了解` it is prose.
_BARE_LINK = lazy_pattern(
    rf"https?://(?a:\w[\w.:@%-]*+)(?:[/?#](?:(?:(?<=[/=_#?&+-])\d*+|\d++(?=[年月])){_WIDE}\w*+"
    rf"|{_WIDE}++(?=/|\.[a-z])|(?![,;]{_WIDE}){_IN_PATH}|\((?:(?<={_WIDE}\()\w+|(?a:[\w.%-]*))\))*+)?"
)
_DEFINITION = lazy_pattern(r"^ {0,3}\[([^\[\]\n]{1,200})\]:[ \t]*<?(.*)", re.M)
_REFERENCE = lazy_pattern(
    r"(?:\[(?P<words>[^\[\]\n]{1,200})\](?=\[[A-Za-z][A-Za-z _-]*\]))?\[(?P<label>[^\[\]\n]{1,200})\]"
)


def is_web_link(url: str) -> bool:
    return _WEB_LINK.fullmatch(url) is not None


def web_link(url: str) -> str:
    """The address, or nothing where it must stay inert."""
    url = url.replace(" ", "%20")
    return url if is_web_link(url) else ""


def linked(span: TextSpan) -> Iterator[TextSpan]:
    """The span, with each bare address in it made a link."""
    done = 0
    if not span.link and "://" in span.text:
        for found in _BARE_LINK.finditer(span.text):
            if found.start() > done:
                yield TextSpan(span.text[done : found.start()], span.roles)
            url = _address(found)
            yield TextSpan(url, (*span.roles, "link"), url)
            done = found.start() + len(url)
    if done < len(span.text):
        yield TextSpan(span.text[done:], span.roles, span.link)


def _address(found: re.Match[str]) -> str:
    """Without the punctuation of the sentence around it."""
    return found[0].rstrip(".,:;!?*")


class Definitions:
    """The lines of a whole report such as `[1]: address` and `[^note]: text`."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _addresses(self) -> dict[str, str]:
        addresses: dict[str, str] = {}
        for label, rest in _DEFINITION.findall(self._text) if "]:" in self._text else ():
            found = _BARE_LINK.search(rest)
            addresses.setdefault(label.casefold(), _address(found) if found else "")
        return addresses

    def cited(self, span: TextSpan) -> Iterator[TextSpan]:
        """The span, with each `[label]` that has a definition marked. A citation keeps its brackets."""
        text, done = span.text, 0
        for found in _REFERENCE.finditer(text) if not span.link and "code" not in span.roles else ():
            words, label = found["words"], found["label"]
            address = self._addresses.get(label.casefold())
            if address is not None and label.startswith("^"):
                mark = TextSpan(f"[{label[1:]}]", (*span.roles, "footnote"))
            elif address and not text.startswith(":", found.end()):
                if words and not words.isdigit() and words.casefold() not in self._addresses:
                    mark = TextSpan(words, (*span.roles, "link"), address)
                else:
                    mark = TextSpan(found[0], (*span.roles, "link", "footnote"), address)
            else:
                continue
            yield from (span._replace(text=text[done : found.start()]), mark)
            done = found.end()
        yield span._replace(text=text[done:])
