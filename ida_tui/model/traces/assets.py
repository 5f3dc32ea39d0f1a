"""What a step used or made: sources, queries and code with their results, and files."""

import re
from dataclasses import dataclass
from typing import Any

from ida_tui.model.text.jsontext import pretty, readable
from ida_tui.model.values import Json, as_dict, as_ms, as_text

CODE_LANGUAGES = {"execute_sql": "sql", "python_sandbox": "python"}
KNOWN_ASSET_TYPES = frozenset({"knowledge", *CODE_LANGUAGES})
_OPENING_FENCE = re.compile(r"\A\s*```[\w+-]*[ \t]*\n")


@dataclass(frozen=True, slots=True)
class Asset:
    raw: Json

    def field(self, name: str) -> str:
        value = self.raw.get(name)
        return value if isinstance(value, str) else "" if value is None else pretty(value)

    @property
    def type(self) -> str:
        return as_text(self.raw.get("type"))

    @property
    def language(self) -> str:
        return CODE_LANGUAGES.get(self.type, "")

    @property
    def is_source(self) -> bool:
        return self.type == "knowledge" or (not self.language and bool(self.title and self.url))

    @property
    def title(self) -> str:
        return as_text(self.raw.get("title"))

    @property
    def url(self) -> str:
        return as_text(self.raw.get("url"))

    @property
    def code(self) -> str:
        content = self.field("content").rstrip()
        if opening := _OPENING_FENCE.match(content):
            content = content[opening.end() :].removesuffix("```")
        return content.strip("\n") or self.field("executeSql")

    @property
    def result(self) -> str:
        return readable(self.field("result"))

    @property
    def truncated(self) -> bool:
        return self.raw.get("isResultTruncated") is True

    @property
    def original_length(self) -> int | None:
        return as_ms(self.raw.get("originalResultChars"))


@dataclass(frozen=True, slots=True)
class File:
    name: str
    url: str


def as_file(part: object) -> File | None:
    wire = as_dict(as_dict(part).get("file")) or as_dict(part)
    url = as_text(wire.get("uri")) or as_text(wire.get("url"))
    name = as_text(wire.get("name")) or as_text(wire.get("filename"))
    return File(name or url, url) if url or (name and wire is not part) else None


def sort_parts(listed: list[Any], parts: list[Any]) -> tuple[list[Asset], list[File], list[Any]]:
    """Assets, each once though the service sends them twice; files; and whatever else there is."""
    assets: dict[str, Asset] = {}
    files, unknown = [], []

    def add(wire: object) -> None:
        if not isinstance(wire, dict):
            unknown.append(wire)
            return
        given = {key: value for key, value in wire.items() if value is not None}
        identity = [given.get(key) or None for key in ("type", "title", "url", "content", "result")]
        key = repr(identity if any(identity[1:]) else given)
        assets[key] = Asset({**assets[key].raw, **given} if key in assets else given)

    for wire in listed:
        if wire is not None:
            add(wire)
    for part in parts:
        if (data := as_dict(part).get("data")) is not None:
            add(data)
        elif file := as_file(part):
            files.append(file)
        else:
            unknown.append(part)
    return list(assets.values()), files, unknown
