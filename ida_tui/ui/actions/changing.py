"""Hide and cancel, each behind a confirmation that names what it will act on."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ida_tui.history.hiding import cancel_task, hide_task
from ida_tui.i18n import _, plural
from ida_tui.model.errors import IdaError, NotAllowed, SignInError, Unreachable
from ida_tui.model.task import Task
from ida_tui.render.labels import state_look, task_title
from ida_tui.render.sections import Plain, Section
from ida_tui.ui.dialogs.confirm import Confirm
from ida_tui.ui.dialogs.page import Page
from ida_tui.ui.screens.reading import ViewerScreen
from ida_tui.ui.widgets.bars import whose

if TYPE_CHECKING:
    from ida_tui.ui.app import Browser

_MOST_NAMED = 5


async def _confirm(
    app: "Browser",
    title: str,
    tasks: Sequence[Task],
    warning: str,
    verb: str,
    then: Callable[[], object],
    refusal: str = "",
) -> None:
    try:
        app.history.require_writable()
    except NotAllowed as error:
        app.service.report(error)
        return
    lines = [
        (f"{state_look(task.state).glyph} {task.ref}  {task_title(task)}", "bold")
        for task in tasks[:_MOST_NAMED]
    ]
    if len(tasks) > _MOST_NAMED:
        lines.append((_("and {n} more", n=len(tasks) - _MOST_NAMED), "bold"))
    lines += [(_("In the history of {whose}", whose=whose(app)), "muted"), ("", ""), (warning, "warning")]
    await app.push_screen(Confirm(title, lines, verb, then, refusal))


async def ask_to_hide(app: "Browser", tasks: Sequence[Task]) -> None:
    """The tasks are fixed here, whatever the list does while the dialog is open."""
    tasks = [task for task in tasks if task.ref not in app.hides.under_way]
    if not tasks:
        app.notify(_("That task is already being hidden."))
        return

    def start() -> None:
        app.hides.under_way.update(task.ref for task in tasks)
        app.attempt(_hide_one(app, tasks[0]) if len(tasks) == 1 else _hide_several(app, tasks))

    title = plural("Hide this task?", "Hide {n} tasks?", len(tasks))
    await _confirm(
        app,
        title,
        tasks,
        _("This cannot be undone. A task that is running is cancelled first."),
        _("Hide"),
        start,
    )


async def _hide(app: "Browser", task: Task) -> str:
    try:
        outcome = str(await hide_task(app.history, task.ref))
    except IdaError as error:
        app.hides.ended(task.ref, f"{task.ref}: {error}", failed=True)
        raise
    app.hides.ended(task.ref, outcome, failed=False)
    return outcome


async def _hide_one(app: "Browser", task: Task) -> None:
    app.notify(await _hide(app, task))


async def _hide_several(app: "Browser", tasks: Sequence[Task]) -> None:
    page = Page(plural("Hiding {n} task", "Hiding {n} tasks", len(tasks)), [])
    app.push_screen(page)
    outcomes: list[Section] = []
    hidden, hopeless = 0, False
    for done, task in enumerate(tasks, 1):
        if hopeless:
            outcomes.append(Plain(f"– {task.ref}: " + _("not tried"), "muted"))
            app.hides.ended(task.ref, outcomes[-1].text, failed=True)
        else:
            try:
                outcomes.append(Plain(f"✓ {await _hide(app, task)}", "success"))
                hidden += 1
            except IdaError as error:
                outcomes.append(Plain(f"✗ {task.ref}: {error}", "error"))
                hopeless = isinstance(error, SignInError | Unreachable)
                app.service.failed(error)
        page.update(
            _("{done} of {total} done, {hidden} hidden", done=done, total=len(tasks), hidden=hidden), outcomes
        )
    if app.screen is not page:  # the user did not stay to watch
        app.notify(
            _("{hidden} of {total} tasks were hidden.", hidden=hidden, total=len(tasks)),
            severity="information" if hidden == len(tasks) else "error",
        )


async def ask_to_cancel(app: "Browser", task: Task) -> None:
    screen = app.screen

    async def cancel() -> None:
        trace = await cancel_task(app.history, task.ref)
        state = state_look(trace.task.state).word
        app.notify(
            _(
                "The server accepted the cancellation of {task}. Its state is now: {state}.",
                task=task.ref,
                state=state,
            )
        )
        if isinstance(screen, ViewerScreen) and screen.is_attached:
            screen.trace_changed(trace)
        app.cache_changed()

    await _confirm(
        app,
        _("Cancel this task?"),
        [task],
        _("The agent stops working on it. This cannot be undone."),
        _("Cancel the task"),
        lambda: app.attempt(cancel()),
        refusal=_("Let it run"),
    )
