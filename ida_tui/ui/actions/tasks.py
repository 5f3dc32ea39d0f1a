"""What can be done to the selected tasks. A dialog fixes the tasks when it opens, whatever the list does."""

from collections.abc import Sequence
from functools import partial

from ida_tui.i18n import _, later, plural
from ida_tui.model.session import Session
from ida_tui.model.task import ENDED, Task
from ida_tui.model.triage.annotations import Rating
from ida_tui.render.labels import annotation_words, group_title, state_look, task_title
from ida_tui.render.sections import Plain, Tone
from ida_tui.ui.dialogs.base import Act
from ida_tui.ui.dialogs.confirm import Confirm
from ida_tui.ui.dialogs.page import PageDialog
from ida_tui.ui.dialogs.picker import Choice, Picker
from ida_tui.ui.dialogs.prompt import Prompt
from ida_tui.ui.dialogs.waiting import Tell, Waiting
from ida_tui.ui.main_screen import MainScreen
from ida_tui.ui.reader.screens import CompareScreen, ConversationScreen
from ida_tui.ui.spans import Span, dotted
from ida_tui.ui.state.hides import HideResult, SessionTasks

_MOST_NAMED = 5
_NO_WAY_BACK = later("This cannot be undone. A task that is running is cancelled first.")
_GLYPHS = {"hidden": "✓", "failed": "✗", "untried": "–"}
_TONES: dict[str, Tone] = {"hidden": "success", "failed": "error", "untried": "muted"}


def _listing(screen: MainScreen, names: list[str], most: int = _MOST_NAMED) -> list[Span]:
    named = names[:most]
    named += [_("and {n} more", n=len(names) - most)] if len(names) > most else []
    whose = Span(_("In the history of {whose}", whose=screen.state.whose), "muted")
    return [*(Span(name, "bold") for name in named), whose, Span("")]


def naming(screen: MainScreen, tasks: list[Task], most: int = _MOST_NAMED) -> list[Span]:
    return _listing(
        screen, [f"{state_look(it.state).glyph} {it.ref}  {task_title(it)}" for it in tasks], most
    )


def _confirm(
    screen: MainScreen, title: str, tasks: list[Task], warning: str, verb: str, then: Act, refusal: str = ""
) -> None:
    """Before anything that changes the server."""
    if not screen.state.hides.allowed():
        return
    lines = [*naming(screen, tasks), Span(warning, "warning")]
    screen.app.push_screen(Confirm(title, lines, verb, then, refusal))


def hide(screen: MainScreen) -> None:
    state, subject = screen.state, screen.subject
    tasks = [t for t in subject.chosen if t.ref.identified and t.ref not in state.hides.under_way]
    if subject.sessions:
        _hide_sessions(screen, subject.sessions)
    elif tasks:
        title = plural("Hide this task?", "Hide {n} tasks?", len(tasks))
        _confirm(screen, title, tasks, _(_NO_WAY_BACK), _("Hide"), partial(_start_hiding, screen, tasks))
    else:
        state.say(_("That task is already being hidden."))


def _start_hiding(screen: MainScreen, tasks: list[Task]) -> None:
    state, refs, total = screen.state, [task.ref for task in tasks], len(tasks)
    if total == 1:
        state.hides.hide(refs, None)
        return
    page = PageDialog(plural("Hiding {n} task", "Hiding {n} tasks", total), [])

    def show(outcomes: list[HideResult]) -> None:
        done, hidden = len(outcomes), sum(outcome.result == "hidden" for outcome in outcomes)
        title = _("{done} of {total} done, {hidden} hidden", done=done, total=total, hidden=hidden)
        page.update(title, [Plain(f"{_GLYPHS[how]} {words}", _TONES[how]) for words, how in outcomes])
        if done == total and not page.is_active:  # the user did not stay to watch
            words = _("{hidden} of {total} tasks were hidden.", hidden=hidden, total=total)
            state.say(words, "information" if hidden == total else "error")

    screen.app.push_screen(page)
    state.hides.hide(refs, show)


def _hide_sessions(screen: MainScreen, sessions: Sequence[Session]) -> None:
    """Their tasks are listed first, and exactly those are hidden, whatever the sessions gain meanwhile."""
    state, marks, total = screen.state, screen.selectable, len(sessions)
    names = {session.id: session.name for session in sessions}

    async def count(tell: Tell) -> Act:
        def progress(done: int) -> None:
            tell(_("{done} of {total} sessions read", done=done, total=total))

        progress(0)
        return partial(ask, await state.hides.tasks_of(list(names), progress))

    def ask(found: list[SessionTasks]) -> None:
        tasks, left = [task for each in found for task in each.tasks], _left_out(found)
        if not tasks:
            state.say(left or _("These sessions have no task to hide."), "warning", 12)
            return

        def start() -> None:
            if marks:
                marks.clear_marks()
            _start_hiding(screen, tasks)

        largest_first = sorted((each for each in found if each.tasks), key=lambda each: -len(each.tasks))
        named = [
            dotted(plural("{n} task", "{n} tasks", len(it.tasks)), f"#{it.session_id} {names[it.session_id]}")
            for it in largest_first
        ]
        counts = {
            "tasks": plural("{n} task", "{n} tasks", len(tasks)),
            "sessions": plural("{n} session", "{n} sessions", len(named)),
        }
        lines = [*_listing(screen, named), *([Span(left, "error")] if left else [])]
        title = _("Hide {tasks} in {sessions}?").format_map(counts)
        screen.app.push_screen(Confirm(title, [*lines, Span(_(_NO_WAY_BACK), "warning")], _("Hide"), start))

    if state.hides.allowed():
        screen.app.push_screen(Waiting(_("Counting the tasks to hide"), state, count))


def _left_out(found: list[SessionTasks]) -> str:
    if not (left := [each for each in found if each.left]):
        return ""
    count = plural(
        "{n} session could not be read in full, so tasks may remain.",
        "{n} sessions could not be read in full, so tasks may remain.",
        len(left),
    )
    return f"{count} #{left[0].session_id}: {left[0].left}"


def can_cancel(screen: MainScreen) -> bool:
    subject = screen.subject
    return subject.is_one_task and subject.task is not None and subject.task.state not in ENDED


def cancel(screen: MainScreen) -> None:
    state, task = screen.state, screen.subject.task
    assert task
    warning = _("The agent stops working on it. This cannot be undone.")
    start = state.jobs.later(state.hides.cancel, task.ref)
    _confirm(screen, _("Cancel this task?"), [task], warning, _("Cancel the task"), start, _("Let it run"))


def read_conversation(screen: MainScreen) -> None:
    screen.app.push_screen(ConversationScreen(screen.state, screen.subject.session_id))


def compare(screen: MainScreen) -> None:
    """Two selected tasks, this one and the one on which the key was last pressed, or a retry and its original."""
    state, subject = screen.state, screen.subject
    chosen = subject.chosen if len(subject.chosen) > 1 else [state.to_compare, *subject.chosen, subject.task]
    tasks = list({task.ref: task for task in chosen if task}.values())
    if len(tasks) == 1 and (link := state.notebook.link_of(tasks[0].ref)):
        tasks = [Task(*link.original), Task(*link.task)]
    if len(tasks) == 1:
        state.to_compare, key = tasks[0], state.keys["compare"]
        state.say(_("Now press {key} on the task to compare with {task}.", key=key, task=tasks[0].ref))
    elif len(tasks) > 2:
        state.say(_("Select just two tasks to compare."), "warning")
    else:
        state.to_compare = None
        screen.keyboard.drop_good_news()
        screen.app.push_screen(CompareScreen(state, *tasks))


def mark(screen: MainScreen) -> None:
    subject, notebook = screen.subject, screen.state.notebook
    resolved = all(notebook.is_resolved(task.ref) for task in subject.covered)
    screen.state.jobs.start(notebook.mark(subject.covered, resolved=not resolved, cause=subject.cause))


def add_note(screen: MainScreen) -> None:
    state, subject, tasks = screen.state, screen.subject, screen.subject.covered

    async def save(text: str) -> None:
        await state.notebook.add_note(tasks, text, cause=subject.cause)

    about = task_title(tasks[0]) if len(tasks) == 1 else plural("{n} task", "{n} tasks", len(tasks))
    about = group_title(subject.group) if subject.group and subject.on_group else about
    screen.app.push_screen(Prompt(_("Add a note"), about, _("Save"), save, state.jobs))


def rate(screen: MainScreen) -> None:
    state, tasks = screen.state, screen.subject.chosen
    words: dict[Rating, str] = {"good": _("Good"), "bad": _("Bad"), "unrated": _("No rating")}
    choices = [Choice(word, state.jobs.later(state.notebook.rate, tasks, it)) for it, word in words.items()]
    screen.app.push_screen(Picker(_("Rate the answer"), choices))


def undo(screen: MainScreen) -> None:
    """The last mark or note made in this run; after those, and once confirmed, the last on these tasks."""
    app, state, refs = screen.app, screen.state, [task.ref for task in screen.subject.covered]

    async def undo_last() -> None:
        if await state.notebook.undo():
            return
        if not (earlier := state.notebook.about(*refs)):
            state.say(_("There is no mark or note to undo here."))
            return
        last, title = earlier[-1], _("Remove this earlier mark or note?")
        lines = [Span(annotation_words(last))]
        app.push_screen(Confirm(title, lines, _("Remove"), state.jobs.later(state.notebook.remove, last)))

    state.jobs.start(undo_last())
