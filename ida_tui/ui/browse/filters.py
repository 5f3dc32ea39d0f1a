"""A form with every filter. It writes the same query that can be typed."""

import re
from collections.abc import Callable, Sequence

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widget import Widget
from textual.widgets import Button

from ida_tui.i18n import _, later
from ida_tui.model.errors import UsageError
from ida_tui.model.queries.query import Query
from ida_tui.ui.dialogs.base import Choose, Form, labelled
from ida_tui.ui.widgets.search_box import TextField

_YES_OR_NO = later("yes or no")
_FIELDS = {
    "tag": (later("Tags"), later("apart by commas; all must be there")),
    "status": (later("Latest status"), "completed, failed, canceled, working"),
    "agent": (later("Agent"), later("an id, or part of a name")),
    "since": (later("Active since"), later("2h, 7d or 2026-08-01")),
    "until": (later("Active until"), later("2h, 7d or 2026-08-01")),
    "start-date": (later("Start date"), later("2026-08-01, as the server reads it")),
    "type": (later("Session type"), later("deep_research, normal, or a number")),
    "app": (later("App id"), later("a number")),
    "source": (later("Source"), "openapi"),
    "mixed": (later("Mixed session"), _YES_OR_NO),
    "qa": (later("Knowledge Q&A"), _YES_OR_NO),
    "new-agent": (later("New agent"), _YES_OR_NO),
}


class FilterForm(Form):
    def __init__(self, query: Query, apply: Callable[[Query], object]) -> None:
        super().__init__(_("Filters"))
        self._query, self._apply = query, apply
        self._words = TextField(str(Query(query.words)), _("words in the name"))
        self._fields = {key: TextField(self._shown(key), _(hint)) for key, (_label, hint) in _FIELDS.items()}

    def _shown(self, key: str) -> str:
        return ", ".join(self._query.values(key))

    def content(self) -> ComposeResult:
        rows = [labelled(_(_FIELDS[key][0]), field) for key, field in self._fields.items()]
        yield VerticalScroll(labelled(_("Name"), self._words), *rows, classes="form", can_focus=False)

    def buttons(self) -> Sequence[Button]:
        return [Choose(_("Clear"), self._clear), self.cancel, Choose(_("Apply"), self.accept, "primary")]

    def first_focus(self) -> Widget:
        return self._words

    def _clear(self) -> None:
        for field in (self._words, *self._fields.values()):
            field.value = ""

    def _values(self, key: str) -> list[str]:
        typed = self._fields[key].value
        if typed == self._shown(key):  # untouched, so a tag with a comma in it stays whole
            return self._query.values(key)
        if key == "status":
            typed = ",".join(re.findall(r"[^\s,，]+", typed))
        values = re.split("[,，]", typed) if key == "tag" else [typed]
        return [value.strip() for value in values if value.strip()]

    def accept(self) -> None:
        try:
            named = Query.parse(self._words.value)
            terms = [(key, value) for key in self._fields for value in self._values(key)]
            query = Query(named.words, (*named.terms, *terms)).checked()
            query.require_session_level()
        except UsageError as error:
            self.complain(error)
        else:
            self.close_and(lambda: self._apply(query))
