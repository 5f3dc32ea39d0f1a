"""Put right the habits of language models that upset a whole report, before it is cut into pieces.

The result is still Markdown, in which every fence stands on a line of its own.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ida_tui.i18n import _
from ida_tui.model.text.patterns import lazy_pattern
from ida_tui.render.markdown.html_tables import with_pipe_tables

_CITATION = lazy_pattern("\ue200([a-z_]*)\ue202?([^\ue200\ue201\n]*)\ue201?")
_CITED = lazy_pattern(r"turn(\d+)([a-z]+)(\d+)")
_STRAY_MARK = lazy_pattern("[\ue200-\ue206]")
_THINK = r"think(?:ing)?(?:_never_used_\w+)?"
_LEADING_THOUGHT = lazy_pattern(rf"\s*<{_THINK}>(.*?)(?:</{_THINK}>[ \t]*|\Z)", re.S)
_THOUGHT = lazy_pattern(
    rf"(?<![^\n])<{_THINK}>(.*?)(?:</{_THINK}>[ \t]*|\Z)|(?<!`)</{_THINK}>(?!`)[ \t]*", re.S
)
_DISPLAY_FORMULA = lazy_pattern(
    r"\n( *+)(\$\$[^$\n]*+\n[^$`]{1,4000}+\$\$|\\\[[^\n\]]*+\n(?:[^\\`]|\\[^\[\]]){1,4000}+\\\]"
    r"|\\begin\{([a-z*]+)\}[^`]{1,4000}?\\end\{\3\})[ \t]*(?![^\n])"
)
_HABITUAL_TAG = lazy_pattern(r"<(?:/?think|table|TABLE)")
_TIDY_OPENER = lazy_pattern(r"(?<![^\n])```(?!markdown|md|select|with|\n# )[a-z]*\n")
_TIDY_CLOSER = lazy_pattern(r"(?<=\n)```(?![^\n])")
_MARGIN = lazy_pattern(r"(?P<quote>(?: *>)*)[ \t]*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+)?")
_LANGUAGE = lazy_pattern(r"(?!(?i:select|with|import|from|def)\b)[A-Za-z][\w+#.-]{0,19}(?=\s|\Z)", re.ASCII)
_NOT_LANGUAGE = lazy_pattern(r"[A-Z]\w* ")
_OUTDENTED = lazy_pattern(r"\n(?=[^\s`~])")


class _Fence(NamedTuple):
    """A line that holds a fence's mark."""

    start: int
    end: int
    before: str
    mark: str
    after: str

    @property
    def is_bare(self) -> bool:
        return not self.after and not self.before.strip()


def readable_citations(text: str) -> str:
    """Some models wrap the ids of their sources in private-use characters."""
    if "\ue201" not in text and "\ue202" not in text:
        return text
    return _STRAY_MARK.sub("", _CITATION.sub(_citation, text))


def _citation(found: re.Match[str]) -> str:
    kind, sources = found[1], found[2].replace("\ue202", ", ")
    sources = _CITED.sub(lambda cited: f"{cited[2]} {cited[1]}.{cited[3]}", sources)
    return f"[{sources}]" if kind.endswith("cite") or not kind else f"[{kind}: {sources}]"


def repaired(text: str, *, formulas_as_code: bool = True) -> str:
    text = readable_citations(text.removeprefix("\ufeff"))
    if thought := _LEADING_THOUGHT.match(text):
        text = _quoted_thought(thought).lstrip() + text[thought.end() :]
    has_tags = "<" in text and _HABITUAL_TAG.search(text) is not None
    has_formulas = formulas_as_code and (("$" in text and "$$" in text) or "\\" in text)
    if not has_tags and not has_formulas and _fences_are_tidy(text):
        return text
    stretches = []
    for stretch, is_code in _stretches(text):
        if has_tags and not is_code:
            stretch = with_pipe_tables(
                _THOUGHT.sub(_quoted_thought, stretch) if "think" in stretch else stretch
            )
        if has_formulas and not is_code:
            stretch = _DISPLAY_FORMULA.sub(r"\n\1```latex\n\1\2\n\1```", "\n" + stretch)[1:]
        stretches.append(stretch)
    return "".join(stretches)


def without_thought(text: str) -> str:
    """Less the model's thinking that some reports start with."""
    thought = _LEADING_THOUGHT.match(text)
    return text[thought.end() :] if thought else text


def _quoted_thought(found: re.Match[str]) -> str:
    if not (thought := (found[1] or "").strip()):
        return "\n\n"
    return f"\n\n> **{_('Thinking')}**\n>\n> " + thought.replace("\n", "\n> ") + "\n\n"


def _fences_are_tidy(text: str) -> bool:
    """A quick look, which spares most reports the rest."""
    at, expected, following = text.find("`"), _TIDY_OPENER, _TIDY_CLOSER
    while at >= 0:
        if found := expected.match(text, at):
            at, expected, following = found.end() - 1, following, expected
        elif text.startswith("```", at):
            return False
        at = text.find("`", at + 1)
    return "~" not in text or "~~~" not in text


def _fences(text: str) -> list[_Fence]:
    fences = []
    for opening in ("```", "~~~"):
        at = text.find(opening) if opening[0] in text else -1
        while at >= 0:
            start, end = text.rfind("\n", 0, at) + 1, text.find("\n", at)
            end = len(text) if end < 0 else end
            after = text[at:end].lstrip(opening[0])
            before, mark = text[start:at], text[at : end - len(after)]
            # With a second mark on the line, it is code within the line.
            if opening not in after and (opening == "```" or not (before.strip() or "```" in after)):
                fences.append(_Fence(start, end, before, mark, after.strip()))
            at = text.find(opening, end)
    return sorted(fences)


def _stretches(text: str) -> Iterator[tuple[str, bool]]:
    """The text in order, and whether each stretch is code."""
    fences, done, wrapper, index, under = _fences(text), 0, "", 0, 0
    while index < len(fences):
        fence, index = fences[index], index + 1
        margin = _MARGIN.match(fence.before)
        assert margin
        if not wrapper and _opens_wrapper(text, fence, fences[-1]):
            wrapper = fence.mark
        elif wrapper and _closes_wrapper(wrapper, fence, fences[index : index + 1]):
            wrapper = ""
        else:
            glued = margin.end() < len(fence.before)  # `as follows: ```sql`
            if margin["quote"] or "`" in fence.after or (glued and not _LANGUAGE.fullmatch(fence.after)):
                continue
            prose = text[done : fence.start] + (fence.before + "\n" if glued else "")
            yield prose, False
            above = prose if fence.before.isspace() else fence.before
            under = _margin_under(above, len(fence.before.expandtabs(4)), under) if above else 0
            code, done, index = _code(text, fence._replace(before="") if glued else fence, fences, index)
            yield _within_reach(code, fence.before, under), True
            continue
        rest = "" if wrapper else fence.after
        yield f"{text[done : fence.start]}{fence.before}\n{rest}", False
        done = fence.end
    yield text[done:], False


def _margin_under(prose: str, indent: int, otherwise: int) -> int:
    """Where the text starts of the paragraph or list item that a line so indented belongs to."""
    for line in reversed(prose.split("\n")):
        marked = _MARGIN.match(line.expandtabs(4))
        assert marked
        if (marked[0].strip() and marked.end() <= indent) or line[:1].strip():
            return marked.end()
    return otherwise


def _within_reach(code: str, before: str, margin: int) -> str:
    """Four spaces further in than the text that it stands under, a fence would be no fence."""
    if not before.isspace() or (indent := len(before.expandtabs(4))) < margin + 4:
        return code
    return re.sub(rf"(?m)^(?:{before}| {{1,{indent}}})", " " * margin, code)


def _opens_wrapper(text: str, fence: _Fence, last: _Fence) -> bool:
    """A fence around the report itself."""
    if fence.after.lower() in ("markdown", "md"):
        if fence.before[:1].isspace() or fence.before.startswith((">", "- ")):
            return False
        # Under a heading it may be a sample of Markdown, unless it holds a heading or a table.
        above = "\n" + text[max(0, fence.start - 5000) : fence.start]
        return "\n#" not in above or text.startswith(("\n#", "\n|"), fence.end)
    if not fence.is_bare or fence.start > 2 or last is fence or text[last.end :].strip():
        return False
    return text.startswith("\n# ", fence.end) and "\n## " in text


def _closes_wrapper(wrapper: str, fence: _Fence, following: list[_Fence]) -> bool:
    """A bare fence that is followed by another opens a block of code inside the wrapper."""
    if not fence.mark.startswith(wrapper) or _LANGUAGE.fullmatch(fence.after):
        return False
    return len(wrapper) > 3 or not (following and following[0].is_bare)


def _code(text: str, opener: _Fence, fences: list[_Fence], index: int) -> tuple[str, int, int]:
    """A block of code with tidy fences, where the text goes on, and the index of the next fence."""
    indent = " " * len(opener.before.expandtabs(4))
    language = _LANGUAGE.match(opener.after) if not _NOT_LANGUAGE.match(opener.after) else None
    first_line = opener.after[language.end() if language else 0 :].strip()
    head = opener.before + opener.mark + (language[0] if language else "")
    head += f"\n{indent}{first_line}" if first_line else ""
    tail = f"\n{indent}{opener.mark}"
    for at in range(index, len(fences)):
        closer = fences[at]
        is_last = at + 1 == len(fences)
        closed_later = not is_last and fences[at + 1].is_bare
        if closer.mark[0] != opener.mark[0] or (len(closer.mark) < len(opener.mark) and not is_last):
            continue
        if closed_later and closer.before.isspace() and len(closer.before) > len(indent) + 3:
            continue  # an example inside the code
        body = text[opener.end : closer.start - 1]
        if closer.before.strip():
            if (
                closer.after
                or closer.before.endswith(("'", '"'))
                or (closed_later and (len(fences) - at) % 2 == 0)
            ):
                continue  # a mark that the code itself holds
            return f"{head}{body}\n{closer.before}{tail}", closer.end, at + 1
        if closed_later and _LANGUAGE.fullmatch(
            closer.after
        ):  # the next block opens, so this one was never closed
            return f"{head}{body}{tail}\n", closer.start, at
        if len(indent) > 1 and _OUTDENTED.search(body):  # code that is not indented like its fence
            body = body.replace("\n", "\n" + indent)
        return head + body + tail + (f"\n{indent}{closer.after}" if closer.after else ""), closer.end, at + 1
    outdented = _OUTDENTED.search(text, opener.end) if len(indent) > 1 else None
    end = outdented.start() if outdented else len(text)
    return head + text[opener.end : end] + (tail if outdented else ""), end, len(fences)
