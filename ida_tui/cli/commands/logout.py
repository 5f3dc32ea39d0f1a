"""`ida-tui logout`."""

import click

from ida_tui.cli import output, working
from ida_tui.cli.helptext import examples
from ida_tui.cli.run import Run
from ida_tui.config.secrets import remove_secret
from ida_tui.history.upkeep import clear_cache
from ida_tui.i18n import _


@click.command(
    help=_(
        "Remove the account's secret from the keyring, and delete its cache. The profile and your notes stay."
    ),
    epilog=examples(("logout", _("the account in use")), ("--profile staging logout", _("another one"))),
)
@click.pass_obj
def command(run: Run) -> None:
    run.require_own_account()
    history = run.history()
    account = history.account
    assert account
    try:
        working.perform(history, clear_cache(history, forget_user=True))  # the secret may name the cache
    finally:
        stored = account.profile and remove_secret(account.profile, account.base)
    if history.user:
        output.write(_("Cleared the cache of {account}.", account=working.whose(history)))
    else:
        output.warn(
            _("No cache is known for this credential. Caches are in {folder}", folder=history.folders.cache)
        )
    if stored:
        output.write(_("Removed the secret of the profile “{name}”.", name=account.profile))
    else:
        output.write(_("No secret was stored. If you exported JWT_TOKEN or IDA_CLIENT_SECRET, unset it."))
