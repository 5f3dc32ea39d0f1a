"""`ida-tui ask`."""

import sys

import click

from ida_tui.cli import common_options, open_history, output
from ida_tui.cli.helptext import examples
from ida_tui.cli.run import Run
from ida_tui.cli.turns import TurnPrinter
from ida_tui.config.address import Place
from ida_tui.config.textfile import decode
from ida_tui.i18n import _
from ida_tui.model.asking import LONGEST_QUESTION, Question, require_sendable
from ida_tui.model.errors import UsageError

_MOST_BYTES = 4 * LONGEST_QUESTION + 8


@click.command(
    help=_(
        "Ask a question, and print the report when the task ends; - reads the question from standard input. It uses the account's quota. Ctrl+C leaves the task running."
    ),
    epilog=examples(
        ("ask '上周销售额如何？'", _("a quick answer in a new session")),
        ("ask '按渠道拆一下' --session 14541", _("a follow-up, with that session's last settings")),
        ("ask - --research < question.txt", _("deep research")),
    ),
)
@click.argument("text", metavar="QUESTION")
@click.option("--session", metavar="ID", help=_("Follow up in this session."))
@click.option(
    "--agent",
    type=click.IntRange(0),
    metavar="ID",
    help=_("Start with this agent; by default the last one used, or else the service's."),
)
@click.option("--research/--quick", default=None, help=_("Deep research, or a quick answer."))
@click.option("--web/--no-web", default=None, help=_("Whether the agent may search the web."))
@common_options.json_option
@click.pass_obj
def command(
    run: Run,
    text: str,
    session: str | None,
    agent: int | None,
    research: bool | None,
    web: bool | None,
    as_json: bool,
) -> int:
    if session is not None and agent is not None:
        raise UsageError(_("Give --session or --agent, not both."))
    session_id = "" if session is None else Place.parse(session).session_id
    history, piped = run.history(), text == "-"
    history.changes.require_allowed()
    text = (decode(sys.stdin.buffer.read(_MOST_BYTES)).replace("\r\n", "\n") if piped else text).strip()
    require_sendable(text)
    printer = TurnPrinter(history, as_json=as_json)
    try:
        with open_history.running(history) as runner:
            blank = (
                runner.run(history.ask.blank(session_id)) if agent is None else Question("", "", str(agent))
            )
            switches = blank.switches._replace(
                research=blank.switches.research if research is None else research,
                web=blank.switches.web if web is None else web,
            )
            return printer.watch(runner, history.ask.send(blank._replace(text=text, switches=switches)))
    finally:
        turn = printer.latest.get(None)
        if session_id and turn and turn.session_refused:
            output.note(_("To ask in a new session, leave out --session."), "normal")
        elif not session_id and turn and turn.stage in ("refused", "not_sent") and turn.question.session_id:
            words = _(
                "Session {id} was made, and is empty. To ask in it, add --session {id}.",
                id=turn.question.session_id,
            )
            output.note(words, "normal")
        if piped and not (turn and turn.trace):  # the shell's history does not have it
            output.note(_("Your question was:") + f"\n{text}", "normal")
