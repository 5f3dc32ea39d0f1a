"""What `cache --clear` and `logout` share: nothing is destroyed for good without asking."""

import asyncio

import click

from ida_tui.cli import output
from ida_tui.history.core import History
from ida_tui.i18n import _
from ida_tui.model.errors import StorageError, UsageError
from ida_tui.render.outcomes import at_stake_words

yes_option = click.option(
    "-y", "--yes", is_flag=True, help=_("Do not ask, even if the server no longer has some of the tasks.")
)


def may_clear(runner: asyncio.Runner, history: History, *, yes: bool, logging_out: bool = False) -> bool:
    try:
        at_stake = runner.run(history.storage.at_stake(ask_server=not yes, logging_out=logging_out))
    except StorageError:  # an archive of a later version
        if yes:
            return True
        raise
    unsure = at_stake.failed or (output.can_ask() and not (at_stake.checked or yes))
    if not (at_stake.only_copies or unsure):
        return True
    for words in at_stake_words(at_stake._replace(checked=at_stake.checked or yes)):
        output.warn(words)
    if yes:
        return True
    output.note(_("To keep a copy first: ida-tui export --all --format json --notes -o FOLDER"), "normal")
    if (logging_out or history.team.names) and (kept := runner.run(history.storage.info()).colleagues):
        names = ", ".join(each.user for each in kept)
        output.note(
            _("The team's archives go too, and are exported with --team: {names}", names=names), "normal"
        )
    if not output.can_ask():
        raise UsageError(
            _("There is no terminal to ask on, so nothing was removed."), _("To confirm, add --yes.")
        )
    if not (agreed := click.confirm(_("Remove the archive?"), default=False, err=True)):
        output.note(_("Nothing was removed."))
    return agreed


def no_archive_known(history: History) -> str:
    return _(
        "No archive is known for this credential. Archives are in {folder}",
        folder=history.access.folders.data,
    )
