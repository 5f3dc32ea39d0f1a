"""The Markdown export. Reports stay Markdown, with their HTML made text; all other text is escaped."""

import re
from collections.abc import Iterable, Iterator

from ida_tui.history.bundle import Bundle
from ida_tui.i18n import _
from ida_tui.model.traces.trace import Trace
from ida_tui.render.export import contents
from ida_tui.render.export.inert_markdown import inert_markdown
from ida_tui.render.markdown.links import web_link
from ida_tui.render.sections import Code, DataTable, Label, Markdown, Plain, Section
from ida_tui.render.step_detail import step_facts, step_sections, step_title

# Every branch begins with a literal, which lets the search skip ahead.
_MARKUP = re.compile(
    r"\\|`|\*|\[|\]|<|\||~|\$|&(?=#?\w+;)|_(?<![^\W_]_)|_(?![^\W_])|\n[ \t]*(?:[#>+=-]|\d+[.)](?!\S))"
)
_ALIGNED = re.compile(r"\n[ \t]|\S {2,}\S.*\n|\t")
_DEEPEST_NUMBER = 8


def as_markdown(bundle: Bundle, *, steps: bool) -> str:
    return "\n\n".join(filter(None, _paragraphs(bundle, steps))) + "\n"


def sections_markdown(sections: Iterable[Section]) -> str:
    return "\n\n".join(map(_section, sections))


def _paragraphs(bundle: Bundle, steps: bool) -> Iterator[str]:
    yield f"# {escaped(contents.title(bundle))}"
    yield escaped(contents.session_facts(bundle))
    if link := contents.session_link(bundle):
        yield _section(Plain(_("Open on the web"), link=link))
    if bundle.caveat:
        yield _section(Label(contents.caveat(bundle)))
    for trace in bundle.traces:
        yield "---"
        yield f"## {_('Question')}"
        yield "> " + escaped(contents.question(trace)).replace("\n", "\n> ")
        yield escaped(contents.turn_facts(trace))
        yield f"## {_('Report')}"
        yield from map(_section, contents.outcome(bundle, trace))
        if steps and trace.steps:
            yield f"## {_('Steps')}"
            yield from _steps(trace)


def _steps(trace: Trace) -> Iterator[str]:
    path: list[int] = []
    for step in trace.steps:
        path[step.depth :] = [path[step.depth] + 1 if step.depth < len(path) else 1]
        number = "…" * (len(path) > _DEEPEST_NUMBER) + ".".join(map(str, path[-_DEEPEST_NUMBER:]))
        yield f"### {number} {escaped(step_title(step))}"
        yield escaped(step_facts(step))
        yield from map(_section, step_sections(step))


def _section(section: Section) -> str:
    if isinstance(section, Markdown):
        return inert_markdown(section.text)
    if isinstance(section, DataTable):
        header, *body = ("| " + " | ".join(map(_cell, row)) + " |" for row in section.rows)
        return "\n".join([header, "|---" * len(section.rows[0]) + "|", *body])
    if isinstance(section, Code):
        return _fenced(section.text, section.language)
    if isinstance(section, Plain) and not section.link and _ALIGNED.search(section.text):
        return _fenced(section.text, "")  # a paragraph would lose the spaces
    text = escaped(section.text)
    if isinstance(section, Label):
        return f"**{text}**"
    link = web_link(section.link).replace("<", "%3C").replace(">", "%3E").replace("\\", "%5C")
    return f"[{text}](<{link}>)" if link else text


def escaped(text: str) -> str:
    marked = _MARKUP.sub(lambda mark: f"{mark[0][:-1]}\\{mark[0][-1]}", "\n" + text.strip())
    return marked[1:].replace("\n", "  \n")


def _cell(text: str) -> str:
    return escaped("." + text)[1:].replace("  \n", "<br>")  # a cell starts no line, so `-3` needs no escape


def _fenced(code: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code}\n{fence}"
