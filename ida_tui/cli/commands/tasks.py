"""`ida-tui tasks`."""

import click

from ida_tui.cli import common_options, open_history, output
from ida_tui.cli.helptext import examples
from ida_tui.cli.run import Run
from ida_tui.cli.table import Column, PrintedTable, Row, state_cell
from ida_tui.config.address import Place
from ida_tui.history.core import History
from ida_tui.history.traces import FIRST_TURNS
from ida_tui.i18n import _
from ida_tui.model.errors import BadData, ServiceError, UsageError
from ida_tui.model.task import Task
from ida_tui.render.export.contents import gone_left_out
from ida_tui.render.export.json_lines import task_json, user_json
from ida_tui.render.labels import duration, moment, task_title


@click.command(
    help=_("List a session's tasks in turn order. SESSION is its id or its web URL."),
    epilog=examples(
        ("tasks 14541", _("state, start and duration of each")),
        ("tasks 14541 --questions --json", _("with what was asked, for a script")),
    ),
)
@click.argument("session")
@click.option("--questions", is_flag=True, help=_("Fetch every question, which downloads the whole session."))
@common_options.json_option
@click.pass_obj
def command(run: Run, session: str, questions: bool, as_json: bool) -> None:
    place = Place.parse(session)
    if place.task_id:
        raise UsageError(_("Give the session alone. For one task, use “ida-tui show”."))
    history = run.history(place.address)
    open_history.say_if_offline(history)
    for_reading = output.on_terminal() and not as_json
    with open_history.running(history) as runner:
        tasks = runner.run(_read(history, place.session_id, questions, for_reading))
        held = runner.run(history.tasks.stored(place.session_id, gone=True))
    gone = len({task.ref for task in held if task.gone} - {task.ref for task in tasks})
    if as_json:
        output.write_json(
            *(task_json(task) | user_json(history.team.whose(task.session_id)) for task in tasks)
        )
    else:
        PrintedTable(
            Column(_("Task"), "accent"),
            Column(_("State")),
            Column(_("Started"), "muted"),
            Column(_("Duration"), right=True),
            Column(_("Question"), share=1),
        ).write([_row(task) for task in tasks])
    if gone:
        advice = _("To read such tasks: ida-tui export {session} --gone", session=place.session_id)
        output.note(f"{gone_left_out(gone)} {advice}")
    elif not tasks:
        output.note(_("This session has no tasks."))
    if for_reading and history.online and not questions and any(map(_unread, tasks)):
        output.note(_("To fetch the questions too, add --questions."))


def _unread(task: Task) -> bool:
    return task.question is None and not (task.gone or task.problem)


async def _read(history: History, session_id: str, questions: bool, for_reading: bool) -> list[Task]:
    listing = [version async for version in history.tasks.read(session_id)][-1]
    if listing.doubtful:
        output.warn(_("The server's list of tasks did not end properly, so it may be incomplete."))
    tasks = listing.value
    cheap = for_reading and len(tasks) <= FIRST_TURNS
    if not ((questions or cheap) and any(map(_unread, tasks))):
        return tasks
    try:
        traces = [version.value async for version in history.traces.conversation(session_id)][-1]
    except (ServiceError, BadData) as error:
        if questions:
            raise
        output.warn(_("The questions could not be read: {cause}", cause=error.message))
        return tasks
    read = {trace.task.id: trace.task for trace in traces}
    return [read.get(task.id, task) for task in tasks]


def _row(task: Task) -> Row:
    title = "" if _unread(task) else task_title(task)
    return str(task.ref), state_cell(task.state), moment(task.began_ms), duration(task.duration_ms), title
