"""Screens on which a task is selected, and the keys that act on it."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ida_tui.i18n import _
from ida_tui.model.task import ENDED, Task
from ida_tui.ui.keys import bind
from ida_tui.ui.screens.base import MainScreen
from ida_tui.ui.widgets.task_list import TaskList

_NEED_A_TASK = ("hide", "cancel", "bug_report", "compare", "mark", "note")


class Clip(NamedTuple):
    """Something that can be copied."""

    label: str
    text: Callable[[], str]


class TaskScreen(MainScreen):
    """The actions load their dialogs on first use, to keep the launch short."""

    BINDINGS = [
        bind("x,delete", "hide", "Hide the task", footer="hide"),
        bind("c", "cancel", "Cancel the running task", footer="cancel"),
        bind("y", "copy", "Copy what is in focus", footer="copy"),
        bind("Y", "copy_menu", "Copy something else…"),
        bind("s", "save", "Save as a file…", footer="save"),
        bind("o", "open_web", "Open the web page"),
        bind("C", "conversation", "Read the whole conversation"),
        bind("v", "select", "Select several tasks"),
        bind("equals_sign", "compare", "Compare two tasks"),
        bind("B", "bug_report", "Copy a bug report", footer="bug report"),
        bind("m", "mark", "Mark resolved, or reopen", footer="resolve"),
        bind("a", "note", "Add a note…", footer="note"),
        bind("u", "undo", "Undo a mark or a note"),
    ]

    @property
    def task_list(self) -> TaskList | None:
        """The list of tasks that has the focus."""
        return self.focused if isinstance(self.focused, TaskList) else None

    @property
    def selected(self) -> Task | None:
        return self.task_list.current if self.task_list else None

    @property
    def chosen(self) -> list[Task]:
        return self.task_list.chosen if self.task_list else list(filter(None, [self.selected]))

    @property
    def session_id(self) -> str:
        return self.selected.session_id if self.selected else ""

    def link(self) -> str:
        account, task = self.history.account, self.selected
        return account.session_url(self.session_id, task.agent_id if task else "") if account else ""

    def clips(self) -> list[Clip]:
        """The first is what `y` copies."""
        task, clips = self.selected, []
        if task:
            clips.append(Clip(_("task id"), lambda: "\n".join(str(task.ref) for task in self.chosen)))
        if self.session_id:
            clips.append(Clip(_("session id"), lambda: self.session_id))
        return [*clips, Clip(_("link"), self.link)] if self.session_id and self.link() else clips

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        task = self.selected
        if action in _NEED_A_TASK:
            return task is not None and task.identified and (action != "cancel" or task.state not in ENDED)
        if action == "select":
            return self.task_list is not None
        return action not in ("copy", "copy_menu", "save", "open_web", "conversation") or bool(
            self.session_id
        )

    def offers(self, name: str) -> bool:
        if name in ("hide", "cancel"):
            return self.history.online and not self.history.options.read_only
        if name in ("mark", "note", "bug_report"):
            return self.app.current_mode == "failures"
        return super().offers(name)

    async def action_hide(self) -> None:
        from ida_tui.ui.actions.changing import ask_to_hide

        await ask_to_hide(self.browser, [task for task in self.chosen if task.identified])

    async def action_cancel(self) -> None:
        from ida_tui.ui.actions.changing import ask_to_cancel

        assert self.selected
        await ask_to_cancel(self.browser, self.selected)

    def action_copy(self) -> None:
        from ida_tui.ui.actions.sharing import copy

        selected = self.get_selected_text()
        copy(self.browser, Clip(_("selection"), lambda: selected or "") if selected else self.clips()[0])

    async def action_copy_menu(self) -> None:
        from ida_tui.ui.actions.sharing import copy
        from ida_tui.ui.dialogs.picker import Choice, Picker

        choices = [Choice(clip.label, partial(copy, self.browser, clip)) for clip in self.clips()]
        await self.app.push_screen(Picker(_("Copy"), choices))

    def action_open_web(self) -> None:
        from ida_tui.ui.actions.sharing import open_link

        open_link(self.browser, self.link())

    def action_bug_report(self) -> None:
        from ida_tui.ui.actions.sharing import copy_bug_report

        self.browser.attempt(copy_bug_report(self.browser, self.chosen))

    async def action_save(self) -> None:
        from ida_tui.ui.dialogs.export import ExportDialog

        await self.app.push_screen(ExportDialog(self.session_id, self.selected.id if self.selected else ""))

    async def action_conversation(self) -> None:
        from ida_tui.ui.screens.single_reader import ConversationScreen

        await self.app.push_screen(ConversationScreen(self.session_id))

    def action_select(self) -> None:
        assert self.task_list
        self.task_list.toggle_mark()

    async def action_compare(self) -> None:
        """Two selected tasks, or this one and the one on which the key was last pressed."""
        from ida_tui.ui.screens.single_reader import CompareScreen

        assert self.selected
        app = self.browser
        waiting = [app.to_compare] if app.to_compare and app.to_compare.ref not in self.history.hidden else []
        chosen = self.chosen if len(self.chosen) > 1 else [*waiting, *self.chosen, self.selected]
        tasks = list({task.ref: task for task in chosen}.values())
        if len(tasks) == 1:
            app.to_compare = tasks[0]
            app.notify(
                _(
                    "Now press {key} on the task to compare with {task}.",
                    key=app.key_for("compare"),
                    task=tasks[0].ref,
                )
            )
        elif len(tasks) > 2:
            app.notify(_("Select just two tasks to compare."), severity="warning")
        else:
            app.to_compare = None
            app.drop_good_news()
            await app.push_screen(CompareScreen(*tasks))

    def action_mark(self) -> None:
        notebook = self.browser.notebook
        notebook.mark(self.chosen, resolved=not all(notebook.is_resolved(task.ref) for task in self.chosen))

    async def action_note(self) -> None:
        await self.browser.notebook.ask_for_note(self.chosen)

    def action_undo(self) -> None:
        self.browser.notebook.undo(self.chosen)
