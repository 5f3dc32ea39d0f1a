"""`ida-tui logout`."""

import click

from ida_tui.cli import clearing, open_history, output
from ida_tui.cli.helptext import examples
from ida_tui.cli.run import Run
from ida_tui.config.secrets import remove_secret
from ida_tui.i18n import _


@click.command(
    help=_(
        "Remove the account's secret from the keyring, and delete its archive and its team's. The profile and your notes stay."
    ),
    epilog=examples(("logout", _("the account in use")), ("--profile staging logout", _("another one"))),
)
@clearing.yes_option
@click.pass_obj
def command(run: Run, yes: bool) -> int:
    run.no_cache = run.team = False  # the team's archives go in any case
    run.require_own_account()
    history = run.history()
    account = history.account
    assert account
    with open_history.running(history) as runner:
        if not clearing.may_clear(runner, history, yes=yes, logging_out=True):
            return 1
        colleagues = runner.run(history.storage.info()).colleagues
        try:
            runner.run(
                history.storage.clear(logging_out=True)
            )  # first, since the secret may name the archive
        finally:
            stored = account.profile and remove_secret(account.profile, account.base)
    if history.user:
        output.write(_("Cleared the archive of {account}.", account=open_history.whose(history)))
    else:
        output.warn(clearing.no_archive_known(history))
    if colleagues:
        output.write(_("Cleared the archives of {names}.", names=", ".join(each.user for each in colleagues)))
    if stored:
        output.write(_("Removed the secret of the profile “{name}”.", name=account.profile))
    else:
        output.write(_("No secret was stored. If you exported JWT_TOKEN or IDA_CLIENT_SECRET, unset it."))
    return 0
