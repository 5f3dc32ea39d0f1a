"""The style of each role in documents and rows, from the app's theme."""

from collections.abc import Mapping

from rich.style import Style
from textual.color import Color

from ida_tui.render.layout.painting import ANSI_STYLES

_WITHOUT_COLOUR = {
    role: " ".join(word for word in style.split() if word in Style.STYLE_ATTRIBUTES) or "none"
    for role, style in ANSI_STYLES.items()
} | {"heading3": "bold underline", "code": "bold", "keyword": "bold"}
_ROWS_WITHOUT_BLENDS = {
    "cursor": "bold underline",
    "resting_cursor": "bold",
    "key": "bold",
    "tag": "none",
    "tab": "bold reverse",
}


def _themed(variables: Mapping[str, str], background: Color) -> dict[str, str]:
    def ink(name: str) -> str:
        return (background + Color.parse(variables[name])).hex6

    def wash(name: str, strength: float) -> str:
        return background.blend(Color.parse(variables[name]), strength, alpha=1).hex6

    primary, accent, muted = ink("text-primary"), ink("text-accent"), wash("foreground", 0.62)
    success, warning = ink("text-success"), ink("text-warning")
    highlight = Color.parse(variables["warning"])
    return ANSI_STYLES | {
        "code": f"{accent} on {wash('foreground', 0.07)}",
        "listing": f"on {wash('foreground', 0.05)}",
        "link": f"underline {primary}",
        **dict.fromkeys(("footnote", "marker", "accent", "name"), primary),
        **dict.fromkeys(("header", "heading1", "heading2", "keyword"), f"bold {primary}"),
        "quote": wash("foreground", 0.78),
        "border": wash("foreground", 0.25),
        "thumb": wash("foreground", 0.45),
        "heading3": f"bold {accent}",
        "heading4": "bold",
        "muted": muted,
        "success": success,
        "warning": warning,
        "error": ink("text-error"),
        "string": success,
        "number": warning,
        "comment": f"italic {muted}",
        "flagged": f"bold underline {ink('text-error')} on {wash('error', 0.18)}",
        "column": f"on {wash('primary', 0.1)}",
        "match": f"{ink('foreground')} on {wash('warning', 0.35)}",
        "current": f"bold {highlight.get_contrast_text(1).hex6} on {highlight.hex6}",
        "cursor": f"on {wash('primary', 0.28)}",
        "resting_cursor": f"on {wash('foreground', 0.09)}",
        "key": f"bold {accent}",
        "tag": ink("text-secondary"),
        "tab": f"bold {primary} on {wash('primary', 0.2)}",
        "selected": f"{ink('foreground')} on {wash('primary', 0.45)}",
    }


def role_styles(variables: Mapping[str, str], background: Color, *, colour: bool) -> Mapping[str, str]:
    if not colour:
        return _WITHOUT_COLOUR | _ROWS_WITHOUT_BLENDS
    # A theme made of the terminal's own colours has none that we could mix.
    uses_ansi = Color.parse(variables["foreground"]).ansi is not None
    return ANSI_STYLES | _ROWS_WITHOUT_BLENDS if uses_ansi else _themed(variables, background)
