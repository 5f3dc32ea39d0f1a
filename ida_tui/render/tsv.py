"""Tab-separated lines that a spreadsheet or a CSV reader takes as text, one row to a line."""

import re
from collections.abc import Iterable

_FORMULA = re.compile(r"\s*[-=+@＝＋－＠]")
_FIGURE = re.compile(r"-+|[-+](?:[$¥￥€£]?(?:\d[\d,]*(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?(?:%|pp|[万亿元]+)?)?")
_BREAK = re.compile(r"[\t\n\r]")


def inert(cell: str) -> str:
    """With an apostrophe before whatever a spreadsheet would run."""
    return "'" + cell if _FORMULA.match(cell) and not _FIGURE.fullmatch(cell) else cell


def tsv_line(cells: Iterable[str]) -> str:
    return "\t".join(map(_field, cells))


def _field(cell: str) -> str:
    cell = inert(_BREAK.sub(" ", cell))
    # A quotation mark means something to a reader only at the start of a field.
    return '"' + cell.replace('"', '""') + '"' if cell.lstrip().startswith('"') else cell
