"""The HTML export: one page that has no script and loads nothing."""

from collections.abc import Iterator
from html import escape
from importlib.resources import files

from ida_tui import __version__
from ida_tui.history.bundle import Bundle
from ida_tui.i18n import _, language
from ida_tui.model.clock import local, now_ms
from ida_tui.model.traces.steps import Step
from ida_tui.model.traces.time_spent import time_spent
from ida_tui.model.traces.trace import Trace
from ida_tui.render.export import contents
from ida_tui.render.export.html import element, link, sections_html, text
from ida_tui.render.labels import state_look, task_title
from ida_tui.render.step_detail import step_facts, step_sections, step_title
from ida_tui.render.task_detail import time_words

_DEEPEST = 16  # deeper steps follow their parent, since a browser stops nesting and the page runs out of room
_PAGE = """<!doctype html>
<html lang="{language}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
{body}
</body>
</html>
"""


def as_page(bundle: Bundle, *, steps: bool) -> str:
    turns = [_turn(bundle, trace, number, steps) for number, trace in enumerate(bundle.traces, 1)]
    exported = local(now_ms()).isoformat(" ", "minutes")
    footer = _("Exported by ida-tui {version} at {time}.", version=__version__, time=exported)
    return whole_page(
        contents.title(bundle), "\n".join([_header(bundle), *turns, text("footer", footer, "facts")])
    )


def whole_page(title: str, body: str) -> str:
    style = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    return _PAGE.format(language=language(), title=escape(title), style=style, body=body)


def _header(bundle: Bundle) -> str:
    facts = escape(contents.session_facts(bundle))
    if url := contents.session_link(bundle):
        facts += " · " + link(url, escape(_("Open on the web")))
    parts = [text("h1", contents.title(bundle)), element("p", facts, "facts")]
    parts.append(text("p", contents.caveat(bundle), "warning"))
    if len(bundle.traces) > 1:
        entries = (
            f'<li><a href="#turn-{number}">{_glyph(trace)}{escape(task_title(trace.task))}</a></li>'
            for number, trace in enumerate(bundle.traces, 1)
        )
        parts.append(element("nav", element("ol", "".join(entries))))
    return element("header", "".join(parts))


def _glyph(trace: Trace) -> str:
    look = state_look(trace.task.state)
    return text("span", look.glyph, f"glyph {look.tone}")


def _turn(bundle: Bundle, trace: Trace, number: int, steps: bool) -> str:
    facts = element("p", _glyph(trace) + escape(contents.turn_facts(trace)), "facts")
    parts = [
        element("div", text("h2", contents.question(trace)) + facts, "question"),
        element("div", sections_html(contents.outcome(bundle, trace)), "report"),
    ]
    if steps and trace.steps:
        summary = text("span", _("Steps"), "title") + text(
            "span", " · ".join(filter(None, time_words(time_spent(trace)))), "mark muted"
        )
        parts.append(
            f'<details class="steps" open><summary>{summary}</summary>{"".join(_tree(trace))}</details>'
        )
    return f'<article id="turn-{number}">{"".join(parts)}</article>'


def _tree(trace: Trace) -> Iterator[str]:
    depth = -1
    for index, step in enumerate(trace.steps):
        shown_at = min(step.depth, _DEEPEST)
        yield "</details>" * (depth - shown_at + 1)
        depth = shown_at
        is_parent = step.end > index + 1 and step.depth < _DEEPEST
        yield f'\n<details class="step"{" open" if is_parent or step.error else ""}>{_summary(step)}'
        if (sections := step_sections(step)) or not is_parent:
            yield element("div", text("p", step_facts(step), "facts") + sections_html(sections), "content")
    yield "</details>" * (depth + 1)


def _summary(step: Step) -> str:
    marks = "".join(text("span", mark, f"mark {tone}") for mark, tone in contents.marks_and_duration(step))
    return element(
        "summary", text("span", step.short_type, "type") + text("span", step_title(step), "title") + marks
    )
