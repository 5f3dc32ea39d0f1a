"""Tab-separated lines that a spreadsheet or a CSV reader takes as text, one row to a line."""

from collections.abc import Iterable

from ida_tui.model.text.patterns import lazy_pattern

_FORMULA = lazy_pattern(r"\s*[-=+@＝＋－＠]")
_FIGURE = lazy_pattern(
    r"-+|[-+](?:[$¥￥€£]?(?:\d[\d,]*(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?(?:%|pp|[万亿元]+)?)?"
)
_BREAK = lazy_pattern(r"[\t\n\r]")


def inert(cell: str) -> str:
    """With an apostrophe before whatever a spreadsheet would run."""
    return "'" + cell if _FORMULA.match(cell) and not _FIGURE.fullmatch(cell) else cell


def tsv_line(cells: Iterable[str]) -> str:
    return "\t".join(map(_field, cells))


def _field(cell: str) -> str:
    cell = inert(_BREAK.sub(" ", cell))
    # A quotation mark means something to a reader only at the start of a field.
    return '"' + cell.replace('"', '""') + '"' if cell.lstrip().startswith('"') else cell
