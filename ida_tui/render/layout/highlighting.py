"""Syntax roles for code. Pygments is slow to load, so that waits until code is painted."""

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from pygments.lexer import Lexer

_UNCOLOURED = {"", "text", "txt", "plain", "plaintext"}
# Lexers can take quadratic time. Only printing passes more than this at once.
_LEXED_AT_ONCE = 20_000
_ROLES = {
    "Token.Keyword.Constant": "number",
    "Token.Keyword": "keyword",
    "Token.Operator.Word": "keyword",
    "Token.Literal.String": "string",
    "Token.Literal.Number": "number",
    "Token.Comment": "comment",
    "Token.Name.Tag": "name",
    "Token.Name.Builtin": "name",
    "Token.Name.Function": "name",
    "Token.Name.Class": "name",
    "Token.Name.Decorator": "name",
    "Token.Name.Exception": "error",
    "Token.Generic.Inserted": "success",
    "Token.Generic.Deleted": "error",
    "Token.Generic.Error": "error",
    "Token.Generic.Heading": "strong",
    "Token.Generic.Subheading": "name",
}


class Mark(NamedTuple):
    """A role laid over a stretch of text."""

    start: int
    end: int
    role: str


@lru_cache(maxsize=64)
def _lexer(language: str) -> "Lexer | None":
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        return get_lexer_by_name(language)
    except ClassNotFound:
        return None


@lru_cache(maxsize=256)
def _role(token: object) -> str:
    return next((role for name, role in _ROLES.items() if str(token).startswith(name)), "")


@lru_cache(maxsize=32)
def syntax_marks(code: str, language: str) -> list[Mark]:
    lexer = None if language.lower() in _UNCOLOURED else _lexer(language)
    marks = []
    start = 0
    while lexer and start < len(code):
        end = code.rfind("\n", start, start + _LEXED_AT_ONCE) + 1
        if end <= start or len(code) - start <= _LEXED_AT_ONCE:
            end = start + _LEXED_AT_ONCE
        at = start
        for _, token, text in lexer.get_tokens_unprocessed(code[start:end] + "\n"):
            if text and (role := _role(token)):
                marks.append(Mark(at, min(end, at + len(text)), role))
            at += len(text)
        start = end
    return marks
