"""A digest or a whole group of failures, made ready to show or to save."""

import asyncio
from typing import NamedTuple

from ida_tui.model.queries.query import Query
from ida_tui.model.triage.groups import Group
from ida_tui.render.digest import digest_markdown, digest_page, digest_sections
from ida_tui.render.export.formats import DIGEST_FORMATS, GROUP_FORMATS, Format, Wishes, format_for
from ida_tui.render.export.saving import Destination
from ida_tui.render.labels import coverage_line, group_title
from ida_tui.render.sections import Plain, Section
from ida_tui.ui.state.context import Context
from ida_tui.ui.state.saving import PreparedFile


class WrittenDigest(NamedTuple):
    sections: list[Section]
    markdown: str
    page: str

    async def export(self, typed: str, chosen: Format) -> PreparedFile:
        destination = await asyncio.to_thread(Destination.of, typed)
        name = format_for(destination.file_name, chosen, DIGEST_FORMATS).name
        content = self.page if name == "html" else self.markdown
        return PreparedFile.of_file(destination.named(f"ida-digest.{name}").absolute(), content.encode())


async def write_digest(context: Context, query: Query) -> WrittenDigest:
    digest, coverage = await context.history.digests.make(query), await context.history.search.coverage(query)
    basis = " · ".join(filter(None, (context.whose, coverage_line(coverage), context.options.label)))
    sections = [*digest_sections(digest), Plain(basis, "muted" if coverage.complete else "warning")]
    page = await asyncio.to_thread(digest_page, digest, basis)
    return WrittenDigest(sections, digest_markdown(digest, basis), page)


async def group_export(context: Context, group: Group, typed: str, chosen: Format) -> PreparedFile:
    destination = await asyncio.to_thread(Destination.of, typed)
    format = format_for(destination.file_name, chosen, GROUP_FORMATS)
    bundle = await context.history.exports.of_tasks(
        [each.task.ref for each in group.failures], group_title(group)
    )
    path = destination.named(f"ida-cause-{group.id}.{format.name}").absolute()
    return PreparedFile.of_file(path, await asyncio.to_thread(format.write, bundle, Wishes()))
