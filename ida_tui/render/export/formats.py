"""The formats of an export. The save dialog and `export` both go by this table; only the writer in use is loaded."""

from collections.abc import Callable, Mapping
from pathlib import PurePath
from typing import NamedTuple

from ida_tui.history.bundle import Bundle
from ida_tui.i18n import _
from ida_tui.model.errors import UsageError


class Wishes(NamedTuple):
    """What the user may choose. A format takes what applies to it."""

    steps: bool = True
    report_only: bool = False
    step: str = ""  # the one result to save


class Format(NamedTuple):
    name: str  # for `--format`, and its suffix
    label: str
    write: Callable[[Bundle, Wishes], bytes]
    other_suffixes: tuple[str, ...] = ()
    holds_several: bool = False  # what it writes for several sessions can be joined in one file
    is_document: bool = False  # it can hold the report alone
    holds_results: bool = False
    is_text: bool = True

    def require_fitting(self, wishes: Wishes) -> None:
        if wishes.report_only and not self.is_document:
            raise UsageError(_("The report alone is saved as HTML or Markdown."))
        if wishes.step and not self.holds_results:
            raise UsageError(_("--step goes with csv or xlsx."))

    def caveat(self, bundle: Bundle, wishes: Wishes) -> str:
        """What the file lacks."""
        if not self.holds_results:
            return ""
        from ida_tui.render.export.results import cut_short

        return cut_short(bundle, wishes.step)


def _markdown(bundle: Bundle, wishes: Wishes) -> bytes:
    if wishes.report_only:
        from ida_tui.render.export.report_only import as_report_markdown

        return as_report_markdown(bundle).encode()
    from ida_tui.render.export.markdown import as_markdown

    return as_markdown(bundle, steps=wishes.steps).encode()


def _html(bundle: Bundle, wishes: Wishes) -> bytes:
    if wishes.report_only:
        from ida_tui.render.export.report_only import as_report_page

        return as_report_page(bundle).encode()
    from ida_tui.render.export.page import as_page

    return as_page(bundle, steps=wishes.steps).encode()


def _json(bundle: Bundle, _wishes: Wishes) -> bytes:
    from ida_tui.model.saved.export_file import Export, dump_export
    from ida_tui.model.traces.merging import without_split_secrets  # 0.1 stored them
    from ida_tui.render.export.contents import caveat

    records = [without_split_secrets(trace.record) for trace in bundle.traces]
    gone = frozenset(trace.task.ref for trace in bundle.traces if trace.task.gone)
    return dump_export(Export(bundle.session, records, bundle.notes, caveat(bundle), gone))


def _json_lines(bundle: Bundle, _wishes: Wishes) -> bytes:
    from ida_tui.render.export.json_lines import as_json_lines

    return as_json_lines(bundle)


def _workbook(bundle: Bundle, wishes: Wishes) -> bytes:
    from ida_tui.render.export.workbook import as_workbook

    return as_workbook(bundle, wishes.step)


def _csv(bundle: Bundle, wishes: Wishes) -> bytes:
    from ida_tui.render.export.results import as_csv

    return as_csv(bundle, wishes.step)


def _sql(bundle: Bundle, _wishes: Wishes) -> bytes:
    from ida_tui.render.export.results import as_script

    return as_script(bundle)


FORMATS = {
    format.name: format
    for format in (
        Format("md", "Markdown", _markdown, ("markdown",), is_document=True),
        Format("html", "HTML", _html, ("htm",), is_document=True),
        Format("json", "JSON", _json),
        Format("jsonl", "JSON Lines", _json_lines, ("ndjson",), holds_several=True),
        Format("xlsx", "Excel", _workbook, holds_results=True, is_text=False),
        Format("csv", "CSV", _csv, holds_results=True),
        Format("sql", "SQL", _sql, holds_several=True),
    )
}
DIGEST_FORMATS = {name: FORMATS[name] for name in ("html", "md")}
GROUP_FORMATS = {name: FORMATS[name] for name in ("md", "html", "jsonl")}  # each task names its session


def format_for(
    file_name: str, usual: Format = FORMATS["md"], among: Mapping[str, Format] = FORMATS
) -> Format:
    """The one that the name's suffix stands for. A suffix that we do not write is refused."""
    suffix = PurePath(file_name).suffix.lower()[1:]
    if not suffix[:1].isalpha():  # `sales-2026.08` has none
        return usual
    for format in among.values():
        if suffix in (format.name, *format.other_suffixes):
            return format
    raise UsageError(
        _("ida-tui does not write “.{suffix}” files.", suffix=suffix),
        _("Use one of: {names}.", names=", ".join(f".{name}" for name in among)),
    )
