"""The parts of a command's help."""

from ida_tui.cli.group import PROGRAM
from ida_tui.i18n import _

_WIDEST_ALIGNED = 40


def examples(*shown: tuple[str, str]) -> str:
    """An epilog of command lines, each with what it does."""
    width = min(_WIDEST_ALIGNED, max(len(arguments) for arguments, _purpose in shown))
    lines = (f"  {PROGRAM} {arguments:{width}}  # {purpose}" for arguments, purpose in shown)
    return "\n".join(["\b", _("Examples:"), *lines])  # \b keeps Click from rewrapping
