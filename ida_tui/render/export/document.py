"""A bundle as the bytes of a file."""

from typing import Literal

from ida_tui.history.exporting import Bundle

Format = Literal["md", "html", "json"]


def export_document(format: Format, bundle: Bundle, *, steps: bool = True) -> bytes:
    """JSON loses nothing, so it holds the steps whatever `steps` says. Only the writer in use is loaded."""
    if format == "json":
        from ida_tui.model.saved.export_file import Export, dump_export

        records = [trace.record for trace in bundle.traces]
        return dump_export(Export(bundle.session, records, bundle.notes, bundle.caveat))
    if format == "md":
        from ida_tui.render.export.markdown import as_markdown

        return as_markdown(bundle, steps=steps).encode()
    from ida_tui.render.export.page import as_page

    return as_page(bundle, steps=steps).encode()
