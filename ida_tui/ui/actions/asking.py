"""Follow up, start a conversation, and retry."""

from functools import partial

from ida_tui.i18n import _, plural
from ida_tui.model.task import Task
from ida_tui.model.text.cleaning import one_line
from ida_tui.ui.actions.tasks import naming
from ida_tui.ui.browse.screen import BrowseScreen
from ida_tui.ui.dialogs.composer import Composer
from ida_tui.ui.dialogs.confirm import Confirm
from ida_tui.ui.dialogs.retry import ConfirmRetry
from ida_tui.ui.main_screen import MainScreen
from ida_tui.ui.reader.figures import FigureList
from ida_tui.ui.reader.screens import TraceScreen
from ida_tui.ui.spans import Span


def follow_up(screen: MainScreen, opening: str = "") -> None:
    session_id, task = screen.subject.session_id, screen.subject.task
    gone_to = screen.state.asking.challenges.pop(task.ref, "") if task else ""
    session = screen.sessions.rows.current if isinstance(screen, BrowseScreen) else None
    name = one_line(session.name, 24) if session and session.id == session_id else ""
    _open_composer(
        screen, session_id, _("Follow up in {session}", session=name or session_id), opening or gone_to
    )


def ask_about_figure(figures: FigureList) -> None:
    below = figures.app.screen_stack[-2]
    assert isinstance(below, MainScreen)
    below.state.asking.challenges.clear()
    figures.close_and(partial(follow_up, below, figures.challenge))


def new_conversation(screen: MainScreen) -> None:
    _open_composer(screen, "", _("New conversation"))


def _open_composer(screen: MainScreen, session_id: str, title: str, opening: str = "") -> None:
    def show(task: Task) -> None:
        if isinstance(screen, BrowseScreen):
            screen.show_task(task.ref)
        else:
            screen.app.push_screen(TraceScreen(screen.state, task))

    if screen.state.hides.allowed():
        writing = screen.state.asking.writing(session_id)
        writing.add(opening)
        screen.app.push_screen(Composer(writing, title, show))


def can_retry(screen: MainScreen) -> bool:
    return screen.subject.is_current or screen.state.asking.unsent > 0


def retry(screen: MainScreen) -> None:
    app, state, asking, subject = screen.app, screen.state, screen.state.asking, screen.subject
    if not state.hides.allowed():
        return
    if asking.unsent:
        words = plural(
            "{n} question has not been sent. The tasks that have started go on.",
            "{n} questions have not been sent. The tasks that have started go on.",
            asking.unsent,
        )
        app.push_screen(
            Confirm(_("Stop retrying?"), [Span(words)], _("Stop"), asking.stop_retrying, _("Go on"))
        )
        return
    tasks = [task for task in subject.covered if task.ref.identified and task.ref not in asking.retrying]
    if subject.on_group:
        tasks = state.notebook.worth_retrying(tasks) or tasks
    if not tasks:
        state.say(_("That is already being retried."))
        return

    async def confirm() -> None:
        plan = await asking.plan([task.ref for task in tasks])
        if not plan.repeats:
            raise next(iter(plan.unreadable.values()))
        lines = naming(screen, [task for task in tasks if task.ref not in plan.unreadable], most=3)
        if app.screen is screen:  # it must not come up under keys that are meant for something else
            app.push_screen(ConfirmRetry(plan, lines, asking.retry))

    state.jobs.start(confirm(), "retry")
