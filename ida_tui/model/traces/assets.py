"""What a step used or made: sources, queries and code with their results, and files."""

from typing import Any, NamedTuple

from ida_tui.model.text.jsontext import Json, readable
from ida_tui.model.text.patterns import lazy_pattern

CODE_LANGUAGES = {"execute_sql": "sql", "python_sandbox": "python"}
KNOWN_ASSET_TYPES = frozenset({"knowledge", *CODE_LANGUAGES})
_OPENING_FENCE = lazy_pattern(r"\A\s*```[\w+-]*[ \t]*\n")


class Asset(NamedTuple):
    type: str
    title: str
    url: str
    content: str
    raw_result: str
    executed_sql: str
    rewritten_sql: str
    truncated: bool
    original_length: int | None  # of a truncated result
    error: str
    raw: Json  # for showing one of a type that we do not know

    @property
    def language(self) -> str:
        return CODE_LANGUAGES.get(self.type, "")

    @property
    def is_source(self) -> bool:
        return self.type == "knowledge" or (not self.language and bool(self.title and self.url))

    @property
    def code(self) -> str:
        content = self.content.rstrip()
        if opening := _OPENING_FENCE.match(content):
            content = content[opening.end() :].removesuffix("```")
        return content.strip("\n") or self.executed_sql

    @property
    def result(self) -> str:
        return readable(self.raw_result)


class File(NamedTuple):
    name: str
    url: str


class StepContents(NamedTuple):
    assets: list[Asset]
    files: list[File]
    unknown: list[Any]
