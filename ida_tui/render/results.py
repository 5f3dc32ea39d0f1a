"""A result and its columns, in words."""

from decimal import Decimal

from ida_tui.i18n import _, plural
from ida_tui.model.results.columns import Summary
from ida_tui.model.results.tables import Table


def size_words(table: Table) -> str:
    count = table.height
    if not table.truncated:
        return plural("{n} row", "{n} rows", count)
    if table.total is not None and table.total > count:
        return _("{n} of {total} rows", n=f"{count:,}", total=f"{table.total:,}")
    return plural("{n} row, cut short", "{n} rows, cut short", count)


def amount(value: Decimal, *, percent: bool = False, rounded: bool = False) -> str:
    """Exact unless `rounded`, which keeps two places or four digits, whichever is more."""
    if percent:
        sign, digits, exponent = value.as_tuple()
        value = Decimal((sign, digits, int(exponent) + 2))
    text = f"{value:,.{max(2, 3 - value.adjusted())}f}".rstrip("0").rstrip(".") if rounded else f"{value:,f}"
    return text + "%" * percent


def is_percent(summary: Summary) -> bool:
    return bool(summary.distinct) and summary.distinct[0][0].endswith("%")


def summary_words(summary: Summary, *, partial: bool) -> list[tuple[str, str]]:
    """Each fact's name and value. `partial` is for a result that was cut short."""
    facts, percent = [], is_percent(summary)
    total, mean, least, greatest = summary.total, summary.mean, summary.least, summary.greatest
    if total is not None and mean is not None and least is not None and greatest is not None:
        facts = [
            (_("partial total") if partial else _("total"), amount(total, percent=percent)),
            (_("mean"), amount(mean, percent=percent, rounded=True)),
            (_("range"), f"{amount(least, percent=percent)} ~ {amount(greatest, percent=percent)}"),
        ]
    facts.append((_("distinct"), f"{len(summary.distinct):,}"))
    return [*facts, (_("blank"), f"{summary.blanks:,}")] if summary.blanks else facts
