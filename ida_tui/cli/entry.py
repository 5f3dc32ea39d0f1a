"""The entry point: the global options, and how every failure ends."""

import gc
import sys
from typing import NoReturn

import click

from ida_tui import __version__
from ida_tui.cli import output
from ida_tui.cli.click_words import translate_click
from ida_tui.cli.group import PROGRAM, Commands
from ida_tui.cli.helptext import examples
from ida_tui.cli.run import Run
from ida_tui.i18n import _
from ida_tui.model.errors import IdaError, UsageError

_INTERRUPTED = 130


def program() -> click.Group:
    @click.group(
        PROGRAM,
        cls=Commands,
        invoke_without_command=True,
        subcommand_metavar="[SESSION[/TASK] | WEB_URL | COMMAND]",
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
        help=_(
            "Browse, search and triage your conversations with IDA. With no command it opens the browser, at the session or task that you name."
        ),
        epilog=examples(
            ("--demo", _("look around, with no account")),
            ("login", _("connect once")),
            ("14541/15582", _("open the browser at a task")),
            ("sessions status:failed", _("list sessions")),
        ),
    )
    @click.option("--demo", is_flag=True, help=_("Use the built-in example history."))
    @click.option("--profile", default="", metavar="NAME", help=_("Use this saved account."))
    @click.option("--team", is_flag=True, help=_("Read the history of everyone on the team's list."))
    @click.option("--offline", is_flag=True, help=_("Make no request; use the archive."))
    @click.option("--read-only", is_flag=True, help=_("Never change anything on the server."))
    @click.option("--no-cache", is_flag=True, help=_("Write no history to disk."))
    @click.version_option(__version__, message="%(prog)s %(version)s")
    @click.pass_context
    def root(
        context: click.Context,
        demo: bool,
        profile: str,
        team: bool,
        offline: bool,
        read_only: bool,
        no_cache: bool,
    ) -> None:
        if demo and (profile or offline):
            raise UsageError(_("--demo cannot be combined with --profile or --offline."))
        context.obj = run = Run(profile, offline, read_only, no_cache, team)
        if demo:
            run.use_demo()
        context.call_on_close(run.close)
        if context.invoked_subcommand is None:
            from ida_tui.cli.commands.browse import browse

            browse(run, None)

    return root


def main() -> NoReturn:
    gc.set_threshold(50_000, 20, 100)  # imports and large traces make many objects, and next to no cycles
    sys.setswitchinterval(0.0002)  # keys and replies wait this long, many times over, while a thread indexes
    output.prepare_streams()
    code = run_program(sys.argv[1:])
    gc.freeze()  # or Python would walk every object several times on its way out
    sys.exit(code)


def run_program(arguments: list[str]) -> int:
    translate_click()
    try:
        return program().main(arguments, PROGRAM, standalone_mode=False) or 0
    except click.ClickException as error:
        output.fail(error.format_message(), _usage_advice(error))
        return error.exit_code
    except IdaError as error:
        output.report(error)
        return 2 if isinstance(error, UsageError) else 1
    except (click.Abort, KeyboardInterrupt):
        return _INTERRUPTED
    except OSError as error:
        output.fail(str(error))
        return 1
    except Exception:
        import traceback

        output.note(traceback.format_exc())
        output.fail(_("This is a fault in ida-tui {version}. Please report it.", version=__version__))
        return 1


def _usage_advice(error: click.ClickException) -> str:
    if not isinstance(error, click.UsageError) or error.ctx is None:
        return ""
    global_options = {name for option in error.ctx.find_root().command.params for name in option.opts}
    if isinstance(error, click.NoSuchOption) and error.option_name in global_options:
        return _("It goes first: ida-tui {option} …", option=error.option_name)
    return _("For help: {command} --help", command=error.ctx.command_path)
