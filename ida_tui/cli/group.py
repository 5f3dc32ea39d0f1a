"""The list of commands. A command's module is loaded only when it is asked for."""

from importlib import import_module
from keyword import iskeyword
from typing import TYPE_CHECKING

import click

from ida_tui.i18n import _, later

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

PROGRAM = "ida-tui"
SUMMARIES = {
    "sessions": later("List sessions."),
    "tasks": later("List a session's tasks."),
    "show": later("Print a task's question, steps and report."),
    "check": later("Check a report's figures against its data."),
    "export": later("Save tasks and sessions as files."),
    "import": later("Restore JSON exports into the archive."),
    "open": later("Browse saved replies and exports."),
    "ask": later("Ask a question and print the report."),
    "retry": later("Ask tasks' questions again."),
    "hide": later("Hide tasks from the history, for good."),
    "sync": later("Bring the archive up to date."),
    "search": later("Search questions, reports, steps and SQL."),
    "failures": later("Group the tasks that went wrong by cause."),
    "stats": later("Show failure rates and durations."),
    "push": later("Send tasks to an OpenTelemetry receiver."),
    "digest": later("Compare one period with the one before."),
    "cache": later("Show the archive's size and place, or clear it."),
    "login": later("Check an account and save it as a profile."),
    "logout": later("Remove a profile's secret and its archive."),
    "doctor": later("Check the connection and say what to fix."),
    "completion": later("Print the script for shell completion."),
}
_BROWSE = "browse"  # what a session, a task or a URL stands for


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUMMARIES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _load(cmd_name) if cmd_name in SUMMARIES else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        word = args[0]
        if word[:1].isdigit() or "://" in word or "sessionId=" in word:
            return "", _load(_BROWSE), args
        if word not in SUMMARIES and not ctx.resilient_parsing:
            ctx.fail(_no_such_command(word))
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section(_("Commands")):
            formatter.write_dl([(name, _(summary)) for name, summary in SUMMARIES.items()])

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list["CompletionItem"]:
        from click.shell_completion import CompletionItem

        names = [name for name in SUMMARIES if name.startswith(incomplete)]
        options = click.Command.shell_complete(self, ctx, incomplete)
        return [CompletionItem(name, help=_(SUMMARIES[name])) for name in names] + options


def _load(name: str) -> click.Command:
    module = name + "_" * iskeyword(name)
    command: click.Command = import_module(f"ida_tui.cli.commands.{module}").command
    return command


def _no_such_command(word: str) -> str:
    from difflib import get_close_matches

    if close := get_close_matches(word, SUMMARIES, 1):
        return _("There is no command “{word}”. Did you mean “{close}”?", word=word, close=close[0])
    return _("There is no command “{word}”.", word=word)
