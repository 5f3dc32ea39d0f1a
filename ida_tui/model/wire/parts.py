"""The parts that are not text: assets, files and the key of an HTML report."""

from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import AfterValidator, AliasChoices, Field

from ida_tui.model.text.jsontext import Json, pretty
from ida_tui.model.traces.assets import Asset, File, StepContents
from ida_tui.model.wire.base import Duration, Flag, Maybe, Text, Wire
from ida_tui.model.wire.events import ERROR_FIELDS, Metadata

_HTML_KEY = "deep_research_html_report_key"


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else "" if value is None else pretty(value)


_AnyAsText = Annotated[Any, AfterValidator(_as_text)]


class AssetObject(Wire):
    unused = "createTime version contentType iconUrl keywords"

    type: Text = ""
    title: Text = ""
    url: Text = ""
    content: _AnyAsText = ""
    result: _AnyAsText = ""
    execute_sql: _AnyAsText = ""
    rewrite_sql: _AnyAsText = ""
    is_result_truncated: Flag = None
    original_result_chars: Duration = None


class FileObject(Wire):
    name: Text = Field("", validation_alias=AliasChoices("name", "filename"))
    url: Text = Field("", validation_alias=AliasChoices("uri", "url"))


class Part(Wire):
    unused = "text kind mediaType"

    data: Any = None
    file: Maybe[FileObject] = None  # before A2A 1.0, which puts the next three in the part itself
    filename: Text = Field("", validation_alias=AliasChoices("filename", "name"))
    url: Text = Field("", validation_alias=AliasChoices("url", "uri"))
    raw: Text = ""

    def as_file(self) -> File | None:
        if self.file and (self.file.name or self.file.url):
            return File(self.file.name or self.file.url, self.file.url)
        return File(self.filename or self.url, self.url) if self.url or (self.raw and self.filename) else None


class _ReportKey(Wire):
    stated: Text = Field("", validation_alias=_HTML_KEY)
    plain: Text = Field("", validation_alias=AliasChoices("reportKey", "key"))


def files_in(parts: Iterable[object]) -> list[File]:
    return [file for part in parts if (file := Part.read(part).as_file())]


def html_report_key(metadata: Metadata, text: str, parts: Iterable[object]) -> str:
    holders = [_ReportKey.read(raw) for raw in (metadata.model_extra, *(Part.read(p).data for p in parts))]
    keys = [holder.stated for holder in holders]
    if metadata.type == _HTML_KEY or metadata.report_kind == "html":
        keys += [holder.plain for holder in holders]
        keys += [text.strip()] if len(text.split()) == 1 and "<" not in text else []
    return next(filter(None, keys), "")


def step_contents(metadata: Metadata, parts: list[Any]) -> StepContents:
    """Assets, each once though the service sends them twice; files; and whatever else there is."""
    sent = [asset for asset in metadata.assets or () if asset is not None]
    files, unknown = [], []
    for raw in parts:
        part = Part.read(raw)
        if part.data is not None:
            sent.append(part.data)
        elif file := part.as_file():
            files.append(file)
        else:
            unknown.append(raw)
    merged: dict[object, Json] = {}
    for asset in sent:
        if not isinstance(asset, dict):
            unknown.append(asset)
            continue
        given = {name: value for name, value in asset.items() if value is not None}
        identity = [given.get(name) or None for name in ("type", "title", "url", "content", "result")]
        key = tuple(it if isinstance(it, str) else repr(it) for it in identity)  # a text can be megabytes
        merged.setdefault(key if any(identity[1:]) else repr(given), {}).update(given)
    return StepContents([_asset(raw) for raw in merged.values()], files, unknown)


def _asset(raw: Json) -> Asset:
    sent = AssetObject.read(raw)
    return Asset(
        type=sent.type,
        title=sent.title,
        url=sent.url,
        content=sent.content,
        raw_result=sent.result,
        executed_sql=sent.execute_sql,
        rewritten_sql=sent.rewrite_sql,
        truncated=bool(sent.is_result_truncated),
        original_length=sent.original_result_chars,
        error=sent.first_reason(ERROR_FIELDS),
        raw=raw,
    )
