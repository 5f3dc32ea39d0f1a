"""What a step did, as a row's summary and as a document."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ida_tui.i18n import _, plural
from ida_tui.model.text import jsontext
from ida_tui.model.text.cleaning import one_line
from ida_tui.model.text.patterns import lazy_pattern
from ida_tui.model.traces.assets import Asset
from ida_tui.model.traces.steps import SHORT_TYPES, Step
from ida_tui.render.labels import duration
from ida_tui.render.program_output import json_section, output_sections
from ida_tui.render.sections import Code, Label, Markdown, Plain, Section, Tone

_ROW_COUNT = lazy_pattern(r"共\s?([\d,]+)\s?行|([\d,]+) rows? in total")
_PROGRAMS = ("sql_sandbox", "python_sandbox")


class StepMark(NamedTuple):
    words: str
    tone: Tone


def step_title(step: Step) -> str:
    return one_line(step.name or step.description or step.text, 200) or f"#{step.id}"


def step_summary(step: Step) -> str:
    """A count of sources or rows. Rows are counted only where the result itself says how many."""
    assets = step.contents.assets
    if sources := sum(asset.is_source for asset in assets):
        return plural("{n} source", "{n} sources", sources)
    for asset in assets:
        if asset.language == "sql" and (said := _ROW_COUNT.search(asset.result[:300])):
            return plural("{n} row", "{n} rows", int("0" + (said[1] or said[2]).replace(",", "")[:15]))
    return ""


def step_marks(step: Step) -> list[StepMark]:
    """What follows a step's name in every tree: in the browser, in `show` and in exports."""
    marks = []
    if step.error:
        marks.append(StepMark(_("✗ suspected") if step.error.suspected else _("✗ error"), "error"))
    if step.broken_link:
        marks.append(StepMark(_("orphan") if step.broken_link == "orphan" else _("broken link"), "warning"))
    if step.odd_status:
        marks.append(StepMark(_("status {n}", n=step.odd_status[:12]), "warning"))
    if not step.error and (summary := step_summary(step)):
        marks.append(StepMark(summary, "muted"))
    return marks


def link_warning(step: Step) -> str:
    if step.broken_link == "orphan":
        return _("Orphaned: its parent, step {id}, is not in this trace.", id=step.parent_id)
    return (
        _("Broken link: its parent, step {id}, leads back to it.", id=step.parent_id)
        if step.broken_link
        else ""
    )


def step_facts(step: Step) -> str:
    facts = [step.type, f"#{step.id}", step.timing.tool, duration(step.timing.duration)]
    facts += [f"stepStatus {step.odd_status}"] if step.odd_status else []
    facts += [] if step.displayed else ["displayProcess: false"]
    return " · ".join(dict.fromkeys(filter(None, facts)))


def step_sections(step: Step) -> list[Section]:
    """Everything that the step holds, each thing once."""
    sections: list[Section] = []
    if warning := link_warning(step):
        sections.append(Plain(warning, "warning"))
    if step.error and step.error.suspected:
        sections.append(Plain(_("Suspected error, judged only from the step's text."), "warning"))
    elif step.error:
        sections.append(Plain(step.error.text, "error"))
    if step.description and not step.description.startswith(step.name or "\n"):
        sections.append(Plain(step.description, "muted"))
    assets, files, unknown = step.contents
    for asset in assets:
        sections += _code(asset) if asset.language else ()
    if step.prose:
        sections += output_sections(step.prose) if step.type in _PROGRAMS else _text(step.prose)
    sources = [asset for asset in assets if asset.is_source]
    for number, source in enumerate(sources, 1):
        sections += _source(number, source)
    sections += [Plain(_("File: {name}", name=file.name), "accent", link=file.url) for file in files]
    others = [asset.raw for asset in assets if not (asset.language or asset.is_source)] + unknown
    if step.type not in SHORT_TYPES:
        others += filter(None, [step.metadata.unknown])
    sections += [Code(jsontext.readable(jsontext.pretty(other)), "json") for other in others]
    for asset in assets:
        sections += _other_forms(asset)
    return sections


def _code(asset: Asset) -> Iterator[Section]:
    if asset.code:
        yield Code(asset.code, asset.language)
    if result := asset.result.strip("\n"):
        yield Label(_("Result"), "muted")
        yield from output_sections(result)
    if asset.truncated and asset.original_length:
        yield Plain(
            _("The service cut this result short; it had {n} characters.", n=f"{asset.original_length:,}"),
            "warning",
        )
    elif asset.truncated:
        yield Plain(_("The service cut this result short."), "warning")


def _other_forms(asset: Asset) -> Iterator[Section]:
    shown = [asset.code.split()]
    for sql, caption in ((asset.executed_sql, _("As executed")), (asset.rewritten_sql, _("As rewritten"))):
        if sql.strip() and sql.split() not in shown:
            shown.append(sql.split())
            yield Label(caption, "muted")
            yield Code(sql.strip("\n"), "sql")


def _source(number: int, source: Asset) -> Iterator[Section]:
    yield Label(f"{number}. {one_line(source.title or source.url)}")
    if source.url:
        yield Plain(source.url, "muted", link=source.url)
    for text in (jsontext.readable(source.content), source.result):
        if text.strip() and text != source.title:
            yield Plain(text.strip())


def _text(text: str) -> Iterable[Section]:
    if "Traceback (most recent call last)" in text:
        return output_sections(text)
    return [json_section(text) or Markdown(text)]
