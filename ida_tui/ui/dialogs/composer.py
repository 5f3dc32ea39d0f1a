"""Write a question and choose how it is asked. Closing it keeps the draft."""

from collections.abc import Callable, Sequence
from functools import partial

from textual.app import ComposeResult
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Button

from ida_tui.i18n import _
from ida_tui.model.asking import Agent
from ida_tui.model.task import Task
from ida_tui.model.text.cleaning import one_line
from ida_tui.render.asking import turn_words
from ida_tui.render.labels import agent_label
from ida_tui.ui.dialogs.base import Choose, Form, labelled
from ida_tui.ui.dialogs.confirm import Confirm
from ida_tui.ui.dialogs.picker import Choice, Picker
from ida_tui.ui.spans import Row, Span, wrapped
from ida_tui.ui.state.changes import Change, QuestionAccepted, Updated
from ida_tui.ui.state.writing import Writing
from ida_tui.ui.widgets.lines import Lines
from ida_tui.ui.widgets.options import OptionRows

_LONGEST_CHOICE = 18


class Composer(Form):
    def __init__(self, writing: Writing, title: str, show: Callable[[Task], object]) -> None:
        """`show` gets the new task, if the user has stayed to see it."""
        from ida_tui.ui.widgets.editor import Editor

        super().__init__(title)
        self.writing, self._show = writing, show
        self.editor = Editor(_("Your question. It uses the account's quota."))
        self.cancel = Choose(_("Close"), self.close)
        self._mode = OptionRows([_("quick answer"), _("deep research")], changed=self._mode_chosen)
        self._web = OptionRows([_("web search")], (), several=True, changed=self._web_chosen)
        self._agent, self._scene = Choose("", self._pick_agent), Choose("", self._pick_scene)
        self._suggest = Choose(_("Suggested questions…"), self._pick_suggestion)
        self._elsewhere = Choose(_("Ask in a new session"), partial(self._send, new_session=True))
        self._agent_row = labelled(_("Agent"), self._agent)
        self._scene_row = labelled(_("Scene"), self._scene, self._suggest)
        self._status = Lines(self._draw_status)
        self._shown = ""  # the text on which the editor and the state last agreed
        self.frame.add_class("-composer")

    def content(self) -> ComposeResult:
        keys = self.keyboard.keys
        hint = _("{send} sends · {line} breaks the line · {close} keeps the draft")
        self.frame.border_subtitle = Content(
            hint.format(send=keys["enter"], line=keys["new_line"], close=keys["close"])
        )
        yield from (self.editor, self._agent_row, labelled(_("Mode"), self._mode, self._web), self._scene_row)
        yield self._status

    def buttons(self) -> Sequence[Button]:
        return [self.cancel, self._elsewhere, Choose(_("Send"), self.accept, "primary")]

    def first_focus(self) -> Widget:
        return self.editor

    def on_mount(self) -> None:
        self.writing.watched = True
        self.writing.changed.on(Change, self._hear)
        self._hear(Updated())

    def on_unmount(self) -> None:
        self.writing.changed.off(self._hear)
        self.catch_up()  # the last keys before quitting

    def close_and(self, then: Callable[[], object]) -> None:
        self.catch_up()
        self.writing.watched = False
        self.writing.changed.off(self._hear)
        super().close_and(then)

    def catch_up(self) -> None:
        if self.editor.text != self._shown:
            self._shown = self.editor.text
            self.writing.write(self._shown)

    def on_text_area_changed(self) -> None:
        self.catch_up()

    def on_screen_resume(self) -> None:
        if self.writing.accepted:  # under another dialog
            self.close()

    def _hear(self, change: Change) -> None:
        if isinstance(change, QuestionAccepted):
            self.close_and(partial(self._show, change.task))
            return
        writing, question, turn = self.writing, self.writing.question, self.writing.turn
        if question.text != self._shown:
            typed_since = (
                self.editor.text.removeprefix(self._shown) if self.editor.text != self._shown else ""
            )
            self._shown = question.text
            self.editor.show(question.text + typed_since)
        self.editor.read_only = writing.sending
        self._mode.show({int(question.switches.research)})
        self._web.show({0} if question.switches.web else set())
        named = [
            agent for agent in (writing.agent, *writing.agents) if agent and agent.id == question.agent_id
        ]
        name = next((agent.name for agent in named if agent.name), "")
        _show_choice(self._agent, agent_label(question.agent_id, name) if question.agent_id else _("choose"))
        self._agent_row.display = not (writing.begun_in and question.session_id)
        scene = writing.scene
        _show_choice(self._scene, scene.name if scene else question.switches.scene_id or _("none"))
        self._scene_row.display = bool(writing.scenes or question.switches.scene_id)
        self._suggest.display = bool(scene and scene.suggestions)
        self._elsewhere.display = bool(
            turn and turn.session_refused and writing.begun_in and question.session_id
        )
        self.complain(writing.problem)
        self._status.redraw()

    def _draw_status(self, width: int) -> list[Row]:
        writing, words = self.writing, ""
        if writing.turn and writing.sending:
            return wrapped(turn_words(writing.turn), width, "accent")
        if writing.maybe_sent and not writing.problem:
            words = _(
                "This may have been sent already. Look at session {id} first.", id=writing.question.session_id
            )
        elif writing.question.switches.research and writing.agent and writing.agent.researches is False:
            words = _("The service says that deep research is off for this agent.")
        return wrapped(words, width, "warning") if words else []

    def _mode_chosen(self) -> None:
        self.writing.switch(research=1 in self._mode.ticked)

    def _web_chosen(self) -> None:
        self.writing.switch(web=bool(self._web.ticked))

    def _pick(
        self, title: str, choices: Sequence[Choice], typed: Callable[[str], Choice] | None = None
    ) -> None:
        self.set_focus(self.editor)
        self.app.push_screen(Picker(title, choices, _("The service lists none. Type an id."), typed=typed))

    def _pick_agent(self) -> None:
        writing = self.writing

        def choice(agent: Agent) -> Choice:
            return Choice(
                agent.name or agent.id, partial(writing.choose_agent, agent), note=agent.id, alias=agent.id
            )

        by_id = None if writing.agents else lambda typed: choice(Agent(typed))
        self._pick(_("Agent"), [choice(agent) for agent in writing.agents], by_id)

    def _pick_scene(self) -> None:
        names = {"": _("none")} | {scene.id: scene.name for scene in self.writing.scenes}
        self._pick(
            _("Scene"),
            [Choice(name, partial(self.writing.switch, scene_id=id)) for id, name in names.items()],
        )

    def _pick_suggestion(self) -> None:
        asked = self.writing.scene.suggestions if self.writing.scene else ()
        self._pick(
            _("Suggested questions…"),
            [Choice(one_line(text), partial(self.writing.add, text)) for text in asked],
        )

    def accept(self) -> None:
        self._send(new_session=False)

    def _send(self, *, new_session: bool) -> None:
        self.catch_up()
        self.set_focus(self.editor)
        send = partial(self.writing.send, new_session=new_session)
        if self.writing.maybe_sent and not self.writing.sending:
            lines = [
                Span(_("The earlier sending may have arrived. Then this makes a second task."), "warning")
            ]
            self.app.push_screen(Confirm(_("Send it again?"), lines, _("Send"), send))
        else:
            send()


def _show_choice(button: Button, text: str) -> None:
    if button.label != (label := Content(f"{one_line(text, _LONGEST_CHOICE)} ▾")):
        button.label = label
        button.refresh(layout=True)
