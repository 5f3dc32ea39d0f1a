"""`ida-tui doctor`."""

import platform
from collections.abc import Iterable

import click

from ida_tui import __version__
from ida_tui.cli import open_history, output
from ida_tui.cli.helptext import examples
from ida_tui.cli.run import Run
from ida_tui.cli.table import cell_width, padded
from ida_tui.history.doctor import Check, Doctor
from ida_tui.i18n import _, later
from ida_tui.model.wire.survey import Topic

_LOOKS = {
    "ok": ("✓", "success"),
    "warning": ("!", "warning"),
    "failed": ("✗", "error"),
    "skipped": ("–", "muted"),
}
_TOPICS = {
    Topic.FIELDS: later("Fields"),
    Topic.STATES: later("States"),
    Topic.STEP_TYPES: later("Step types"),
    Topic.STEP_STATUSES: later("Step statuses"),
    Topic.ASSET_TYPES: later("Asset types"),
    Topic.TAG_SHAPES: later("Tag shapes"),
}
_NAME_WIDTH = len("SubscribeToTask")


@click.command(
    help=_(
        "Check the address, proxy, TLS, sign-in and each read call, and list what the service sends that ida-tui does not know. It changes nothing. The report leaves out your content, host and user name, so it can go into a bug report."
    ),
    epilog=examples(
        ("doctor", _("what is wrong, and what to do")), ("doctor > report.txt", _("for a bug report"))
    ),
)
@click.pass_obj
def command(run: Run) -> int:
    run.no_cache = True
    history = run.history()
    account, doctor = history.access.require_online(), Doctor(history)
    if account.profile:
        output.note(
            _("Checking {address}, from the profile “{name}”.", address=account.base, name=account.profile)
        )
    else:
        output.note(_("Checking {address}.", address=account.base))
    system = f"ida-tui {__version__} · Python {platform.python_version()} · {platform.system()}"
    output.write(output.paint(system, "strong"))
    failed = open_history.perform(history, _check(doctor))
    unknown = doctor.survey.unknown
    if doctor.answers or any(unknown.values()):
        _facts(
            _("Unknown to ida-tui"),
            ((_(_TOPICS[t]), sorted(names) or [_("none")]) for t, names in unknown.items()),
        )
        _facts(_("How this service behaves"), ((topic, [answer]) for topic, answer in doctor.answers.items()))
    return int(failed)


async def _check(doctor: Doctor) -> bool:
    failed = False
    async for check in doctor.checks():
        failed |= check.verdict == "failed"
        output.write(*_lines(check))
    return failed


def _lines(check: Check) -> list[str]:
    glyph, tone = _LOOKS[check.verdict]
    advice = (" " * (_NAME_WIDTH + 4) + output.paint(line, "muted") for line in check.advice.splitlines())
    return [f"{output.paint(glyph, tone)} {padded(check.name, _NAME_WIDTH)}  {check.detail}", *advice]


def _facts(title: str, facts: Iterable[tuple[str, list[str]]]) -> None:
    rows = [
        ("" if number else topic, value) for topic, values in facts for number, value in enumerate(values)
    ]
    width = max((cell_width(topic) for topic, _value in rows), default=0)
    output.write("", output.paint(title, "strong"))
    output.write(*(f"  {output.paint(padded(topic, width), 'muted')}  {value}" for topic, value in rows))
