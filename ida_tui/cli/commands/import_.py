"""`ida-tui import`."""

import click

from ida_tui.cli import common_options, open_history, output, syncing
from ida_tui.cli.helptext import examples
from ida_tui.cli.run import Run
from ida_tui.config.account import same_user
from ida_tui.history.core import History
from ida_tui.history.exports import Restored
from ida_tui.history.files import SavedFile, files_named, read_files
from ida_tui.i18n import _, plural
from ida_tui.model.errors import BadData, IdaError, StorageError, UsageError
from ida_tui.model.saved.contents import NO_ID


@click.command(
    help=_(
        "Restore JSON exports, with their notes, into this account's archive. It only adds: no fuller record is replaced, and a hidden task stays hidden."
    ),
    epilog=examples(
        ("import backup", _("every file in that folder")), ("import review.json", _("one session"))
    ),
)
@click.argument("files", nargs=-1, required=True, metavar="FILE|FOLDER...", type=click.Path(readable=False))
@common_options.json_option
@click.pass_obj
def command(run: Run, files: tuple[str, ...], as_json: bool) -> int:
    if run.no_cache:
        raise UsageError(_("An import writes history to disk, and --no-cache is on."))
    history = run.history()
    return open_history.perform(history, _import(history, files_named(files), as_json))


async def _import(history: History, files: list[SavedFile], as_json: bool) -> int:
    await history.storage.open(identify=True)
    if not history.user:
        raise StorageError(
            _("No user is known for this credential, so it has no archive."), _("Run a sync while online.")
        )
    total, failed, strangers, left_out = Restored(), False, set[str](), set[str]()
    for file in files:
        try:
            opened = read_files([file])
            if any(NO_ID in trace.task.ref for bundle in opened.bundles for trace in bundle.traces):
                raise BadData(_("{file} does not name its session and task.", file=file.name))
        except IdaError as error:
            output.report(error)
            failed = True
            continue
        total = total.plus(await history.exports.restore(opened.bundles))
        for session in (bundle.session for bundle in opened.bundles):
            if (home := history.exports.home_of(session)) is None:
                left_out.add(session.user or _("unknown user"))
            elif session.user and not same_user(session.user, home.listed_as or home.user):
                strangers.add(session.user)
        if history.storage.trouble:
            raise StorageError(history.storage.trouble, _("Free some space, then try again."))
    await syncing.index(history)
    _report(history, total, as_json)
    if users := ", ".join(sorted(strangers)):
        output.warn(_("Some of it is the history of {users}. A sync will mark that as gone.", users=users))
    if users := ", ".join(sorted(left_out)):
        advice = (
            _("--team restores only the users on its list.")
            if history.team.names
            else _("For colleagues' histories, add --team.")
        )
        output.fail(_("The history of {users} was left out.", users=users), advice)
    return int(failed or total.clashing > 0 or bool(left_out))


def _report(history: History, total: Restored, as_json: bool) -> None:
    if as_json:
        output.write_json(total._asdict())
    else:
        counts = (
            plural("{n} task imported", "{n} tasks imported", total.imported),
            _("{n} already there", n=f"{total.unchanged:,}"),
            plural("{n} note or mark", "{n} notes and marks", total.notes),
        )
        output.write(" · ".join([open_history.whose(history), *counts]))
    if total.hidden:
        output.note(plural("{n} hidden task was left out.", "{n} hidden tasks were left out.", total.hidden))
    if total.clashing:
        output.fail(
            plural(
                "{n} task was left out, since another task has its ids here.",
                "{n} tasks were left out, since other tasks have their ids here.",
                total.clashing,
            ),
            _("It may be from another deployment. “ida-tui open” reads it without importing."),
        )
