"""Confirm a retry, and choose where it is asked."""

from collections.abc import Callable, Sequence

from textual.app import ComposeResult
from textual.widget import Widget

from ida_tui.i18n import _, plural
from ida_tui.model.asking import Question
from ida_tui.render.asking import retry_cautions
from ida_tui.ui.dialogs.confirm import Confirm
from ida_tui.ui.spans import Row, Span, wrapped
from ida_tui.ui.state.asking import Plan
from ida_tui.ui.widgets.lines import Lines
from ida_tui.ui.widgets.options import OptionRows


class ConfirmRetry(Confirm):
    def __init__(self, plan: Plan, lines: Sequence[Span], retry: Callable[[list[Question]], object]) -> None:
        title = plural("Ask this again?", "Ask {n} questions again?", len(plan.repeats))
        super().__init__(
            title, lines, _("Retry"), lambda: retry(plan.questions(new_session=self._new_session))
        )
        self._plan, self._cautions = plan, Lines(self._draw_cautions)
        self._where = OptionRows(
            [_("in the same session"), _("in a new session")], changed=self._cautions.redraw
        )

    @property
    def _new_session(self) -> bool:
        return 1 in self._where.ticked

    def content(self) -> ComposeResult:
        yield from (*super().content(), self._where, self._cautions)

    def first_focus(self) -> Widget:
        return self._where

    def hint(self) -> str:
        keys = self.keyboard.keys
        choosing = _("{left} {right} choose", left=keys["previous_option"], right=keys["next_option"])
        return f"{choosing} · {super().hint()}"

    def _draw_cautions(self, width: int) -> list[Row]:
        cautions = retry_cautions(self._plan.repeats, new_session=self._new_session)
        if left_out := len(self._plan.unreadable):
            cautions.append(_("Left out, since the question cannot be read: {n}", n=left_out))
        return [Row([]), *(row for words in cautions for row in wrapped(words, width, "warning", most=2))]
