"""What `show` and `export` are given: a session, a task, a web URL or a saved file."""

import os

from ida_tui.cli import output
from ida_tui.cli.run import Run
from ida_tui.cli.working import perform, say_if_cached
from ida_tui.config.address import Place
from ida_tui.history.exporting import Bundle, gather
from ida_tui.model.errors import UsageError


def read_subject(run: Run, subject: str, *, notes: bool = False) -> list[Bundle]:
    """One bundle for each session; only a file can hold several."""
    if place := _place(subject):
        history = run.history(place.address)
        say_if_cached(history)
        return [perform(history, gather(history, place.session_id, place.task_id, notes=notes))]
    return _of_file(subject, notes)


def _place(subject: str) -> Place | None:
    if os.path.isfile(subject):
        return None
    try:
        return Place.parse(subject)
    except UsageError:
        if "://" in subject:
            raise
        return None


def _of_file(name: str, notes: bool) -> list[Bundle]:
    from ida_tui.history.files import bundles_of, read_files

    opened = read_files([name])
    for warning in opened.warnings:
        output.warn(warning)
    return bundles_of(opened, notes=notes)
