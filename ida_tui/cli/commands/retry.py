"""`ida-tui retry`."""

import asyncio

import click

from ida_tui.cli import common_options, open_history, output
from ida_tui.cli.helptext import examples
from ida_tui.cli.run import Run
from ida_tui.cli.turns import TurnPrinter
from ida_tui.i18n import _
from ida_tui.model.errors import UsageError
from ida_tui.model.text.cleaning import one_line
from ida_tui.render.asking import retry_cautions


@click.command(
    help=_(
        "Ask tasks' questions again, with the switches that can be repeated, and print the reports. It uses the account's quota. Ctrl+C sends no more, and leaves the started tasks running."
    ),
    epilog=examples(
        ("retry 14541/15582", _("asks first")),
        ("retry 14541/15582 14530/15561 --new-session --yes", _("does not ask")),
    ),
)
@click.argument("tasks", nargs=-1, required=True, metavar="SESSION/TASK...")
@click.option("--new-session", is_flag=True, help=_("Ask each in a session of its own."))
@click.option("-y", "--yes", is_flag=True, help=_("Do not ask. Without a terminal this is required."))
@common_options.json_option
@click.pass_obj
def command(run: Run, tasks: tuple[str, ...], new_session: bool, yes: bool, as_json: bool) -> int:
    refs = common_options.task_refs(tasks, _("Only a task can be retried: give SESSION/TASK."))
    history = run.history()
    history.changes.require_allowed()
    if not (yes or output.can_ask()):
        raise UsageError(
            _("There is no terminal to ask on, so nothing was sent."), _("To confirm, add --yes.")
        )
    with open_history.running(history) as runner:
        plan = runner.run(history.ask.retries.plan(refs))
        for ref, error in plan.unreadable.items():
            output.report(error.reworded(f"{ref}: {error.message}"))
        if not (questions := plan.questions(new_session=new_session)):
            return 1
        for question in questions:
            output.note(f"  {question.retry_of}  {one_line(question.text, 120)}", "normal")
        for caution in retry_cautions(plan.repeats, new_session=new_session):
            output.warn(caution)
        if not (yes or click.confirm(_("Ask again?"), default=False, err=True)):
            output.note(_("Nothing was sent."))
            return 1
        printer = TurnPrinter(history, as_json=as_json, several=len(questions) > 1)
        code = printer.watch(runner, history.ask.retries.run(questions, asyncio.Event()))
    refused = [str(ref) for ref, turn in printer.latest.items() if turn.session_refused]
    if refused and not new_session:
        output.note(
            _("To try new sessions: ida-tui retry {tasks} --new-session", tasks=" ".join(refused)), "normal"
        )
    return code or int(bool(plan.unreadable))
