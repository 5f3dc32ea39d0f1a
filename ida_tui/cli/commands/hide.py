"""`ida-tui hide`."""

import click

from ida_tui.cli import common_options, open_history, output
from ida_tui.cli.helptext import examples
from ida_tui.cli.run import Run
from ida_tui.history.core import History
from ida_tui.i18n import _, plural
from ida_tui.model.errors import UsageError
from ida_tui.model.task import TaskRef
from ida_tui.model.text.cleaning import one_line
from ida_tui.render.labels import state_look, task_title
from ida_tui.render.outcomes import hide_words, text_remains_words


@click.command(
    help=_("Hide tasks from the history. This cannot be undone, and a running task is cancelled first."),
    epilog=examples(
        ("hide 14541/15582", _("asks first")),
        ("hide 14541/15582 14541/15590 --yes", _("does not ask")),
    ),
)
@click.argument("tasks", nargs=-1, required=True, metavar="SESSION/TASK...")
@click.option("-y", "--yes", is_flag=True, help=_("Do not ask. Without a terminal this is required."))
@common_options.json_option
@click.pass_obj
def command(run: Run, tasks: tuple[str, ...], yes: bool, as_json: bool) -> int:
    refs = common_options.task_refs(tasks, _("Only a task can be hidden: give SESSION/TASK."))
    history = run.history()
    history.changes.require_allowed()
    if not (yes or output.can_ask()):
        raise UsageError(
            _("There is no terminal to ask on, so nothing was hidden."), _("To confirm, add --yes.")
        )
    with open_history.running(history) as runner:
        if not yes:
            runner.run(_describe(history, refs))
            question = plural("Hide {n} task?", "Hide {n} tasks?", len(refs))
            if not click.confirm(question, default=False, err=True):
                output.note(_("Nothing was hidden."))
                return 1
        return runner.run(_hide(history, refs, as_json))


async def _describe(history: History, refs: list[TaskRef]) -> None:
    tasks = [
        (await history.traces.stored(ref) or await history.traces.get(ref, thorough=False)).task
        for ref in refs
    ]
    output.note(_("In the history of {account}:", account=open_history.whose(history)), "strong")
    for task in tasks:
        look = state_look(task.state)
        output.note(f"  {task.ref}  {look.glyph} {look.word}  {one_line(task_title(task), 120)}", "normal")
    output.warn(_("Hiding cannot be undone, and a running task is cancelled first."))


async def _hide(history: History, refs: list[TaskRef], as_json: bool) -> int:
    failed, not_tried = False, []
    async for outcome in history.changes.hide(refs):
        failed |= not outcome.hidden
        if error := outcome.error:
            output.report(error.reworded(f"{outcome.ref}: {error.message}"))
        elif not outcome.hidden:
            not_tried.append(str(outcome.ref))
        elif as_json:
            output.write_json(
                outcome.ref._asdict() | {"hidden": True, "task_canceled": outcome.task_canceled}
            )
            if remains := text_remains_words(outcome):
                output.warn(f"{outcome.ref}: {remains}")
        else:
            output.write(hide_words(outcome))
    if not_tried:
        output.warn(_("Not tried: {tasks}", tasks=" ".join(not_tried)))
    return int(failed)
