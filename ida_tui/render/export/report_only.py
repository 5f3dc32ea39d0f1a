"""Reports alone, for a reader who has no use for the steps."""

from typing import NamedTuple

from ida_tui.history.bundle import Bundle
from ida_tui.i18n import _
from ida_tui.model.clock import local
from ida_tui.model.errors import NothingToExport
from ida_tui.model.task import RUNNING
from ida_tui.model.text.cleaning import one_line
from ida_tui.render.export import contents
from ida_tui.render.export.html import blocks_html, element, text
from ida_tui.render.export.inert_markdown import inert_markdown
from ida_tui.render.export.markdown import escaped
from ida_tui.render.export.page import whole_page
from ida_tui.render.markdown.blocks import Block, Prose
from ida_tui.render.markdown.parts import SectionPart, all_blocks
from ida_tui.render.markdown.repairs import without_thought
from ida_tui.render.markdown.splitting import UNCUT
from ida_tui.render.sections import Markdown

_LONGEST_TITLE = 120
_BLOCKS_BEFORE_A_TITLE = 2  # such as "Here is the report:" and a rule


class _Report(NamedTuple):
    source: str
    blocks: list[Block]
    heading: Block | None  # its own title
    title: str
    facts: str


def _title_among(blocks: list[Block]) -> Block | None:
    """A first heading with others of its level is a section's, unless it is of the highest."""
    headings = [block for block in blocks if isinstance(block, Prose) and block.level]
    if not headings or headings[0] not in blocks[: _BLOCKS_BEFORE_A_TITLE + 1]:
        return None
    first, *others = headings
    return first if first.level == 1 or all(other.level > first.level for other in others) else None


def _reports(bundle: Bundle) -> list[_Report]:
    reports = []
    for trace in bundle.traces:
        task = trace.task
        facts = [
            local(task.began_ms).date().isoformat() if task.began_ms else "",
            _("unfinished") if task.state in RUNNING or task.state in ("failed", "canceled") else "",
            _("no longer on the server") if task.gone else "",
            bundle.label,
        ]
        for source in filter(str.strip, map(without_thought, trace.answer.reports)):
            blocks = all_blocks(SectionPart(Markdown(source), UNCUT))
            heading = _title_among(blocks)
            title = one_line(heading.text) if heading else one_line(contents.question(trace), _LONGEST_TITLE)
            reports.append(_Report(source, blocks, heading, title, " · ".join(filter(None, facts))))
    if not reports:
        raise NothingToExport(_("There is no report to save."))
    return reports


def as_report_page(bundle: Bundle) -> str:
    reports, articles = _reports(bundle), []
    for report in reports:
        body = [block for block in report.blocks if block is not report.heading]
        top = min((block.level for block in body if isinstance(block, Prose) and block.level), default=2)
        header = element("header", text("h1", report.title) + text("p", report.facts, "facts"))
        articles.append(element("article", header + blocks_html(body, 2 - top)))
    title = reports[0].title if len(reports) == 1 else contents.title(bundle)
    return whole_page(title, element("main", "\n".join(articles), "alone"))


def as_report_markdown(bundle: Bundle) -> str:
    texts = (
        filter(
            None,
            ("" if it.heading else f"# {escaped(it.title)}", inert_markdown(it.source), escaped(it.facts)),
        )
        for it in _reports(bundle)
    )
    return "\n\n---\n\n".join(map("\n\n".join, texts)) + "\n"
