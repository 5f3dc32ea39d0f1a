"""`ida-tui completion`."""

import click
from click.shell_completion import get_completion_class

from ida_tui.cli import output
from ida_tui.cli.group import PROGRAM
from ida_tui.cli.helptext import examples
from ida_tui.i18n import _


@click.command(
    help=_("Print the script that completes commands and options in your shell."),
    epilog=examples(
        ("completion bash >> ~/.bashrc", "bash"),
        ("completion zsh >> ~/.zshrc", "zsh"),
        ("completion fish | source", _("fish: put this line in config.fish")),
    ),
)
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    completion = get_completion_class(shell)
    assert completion
    output.write(completion(context.find_root().command, {}, PROGRAM, "_IDA_TUI_COMPLETE").source())
