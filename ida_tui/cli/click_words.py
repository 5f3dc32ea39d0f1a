"""Click's own words, sent through our catalogue rather than gettext's."""

import click

from ida_tui.i18n import _, language, later

# Those that our commands can bring up, as Click spells them.
WORDS = (
    later("Usage:"),
    later("Options"),
    later("Show this message and exit."),
    later("Show the version and exit."),
    later("Missing argument"),
    later("Missing option"),
    later("Choose from:\n\t{choices}"),
    later("No such option {name!r}."),
    later("(Did you mean one of: {possibilities}?)"),
    later("Invalid value for {param_hint}: {message}"),
    later("Option {name!r} does not take a value."),
    later("Option {name!r} requires {nargs} arguments."),
    later("Got unexpected extra arguments ({args})"),
    later("{value!r} is not one of {choices}."),
    later("{value!r} is not a valid {number_type}."),
    later("{value} is not in the range {range}."),
    later("Error: invalid input"),
    later("required"),
)


def _counted(one: str, many: str, count: int) -> str:
    return one if count == 1 and language() == "en" else _(many)


def translate_click() -> None:
    modules = click.core, click.decorators, click.exceptions, click.formatting
    for module in (*modules, click.parser, click.termui, click.types):
        vars(module).update(_=_, ngettext=_counted)
    click.IntRange.name = _("integer")
