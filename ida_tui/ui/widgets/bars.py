"""The lines above and below every screen."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from ida_tui.i18n import _, later
from ida_tui.render.labels import some_names
from ida_tui.ui.spans import Row, Span, width_of
from ida_tui.ui.state.context import Context

# By the name of the command that goes there.
_SCREENS = {
    "browse": later("Browse"),
    "search": later("Search"),
    "failures": later("Failures"),
    "stats": later("Stats"),
}


class Hint(NamedTuple):
    key: str
    label: str
    run: Callable[[], object]

    def spans(self) -> list[Span]:
        return [Span(f" {self.key}", "key", self.run), Span(f" {self.label} ", "muted", self.run)]


def top_bar(context: Context, current: str, go_to: Callable[[str], object], width: int) -> Row:
    options = context.options
    flags = [options.label, options.offline and _("offline"), options.read_only and _("read-only")]
    left = [Span(" ida-tui", "bold accent"), *(Span(f"  {flag}", "warning") for flag in flags if flag)]
    if unread := context.unread_users:
        left.append(Span("  " + _("missing: {names}", names=some_names(unread, 2)), "warning"))
    left.append(Span(f"  {context.whose}", "muted"))

    def tab(name: str, *, named: bool) -> Span:
        text = f" {context.keys[name]} " + (f"{_(_SCREENS[name])} " if named else "")
        return Span(text, "tab" if name == current else "muted", partial(go_to, name))

    every = [tab(name, named=True) for name in _SCREENS]
    short = [tab(name, named=name == current) for name in _SCREENS]
    return Row(left, every if width_of(left) + width_of(every) < width else short)


def key_bar(hints: Sequence[Hint], always: Sequence[Hint], status: Span, width: int) -> Row:
    """A hint that does not fit is left out, unless it is one of `always`."""
    right = [status._replace(text=f"{status.text} ")] if status.text else []
    last = [span for hint in always for span in hint.spans()]
    room, spans = width - width_of([*last, *right]), list[Span]()
    for hint in hints:
        if (needed := width_of(hint.spans())) < room:
            room -= needed
            spans += hint.spans()
    return Row([*spans, *last], right)
