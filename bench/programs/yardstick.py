"""Stock Textual: `yardstick.py [WIDGET FILE]`. It starts empty; `o` shows the file and `j` counts a key."""

import json
import sys
from importlib import import_module
from pathlib import Path

from textual.app import App, ComposeResult
from textual.containers import VerticalScroll
from textual.widget import Widget
from textual.widgets import Static


def markdown(text: str) -> Widget:
    from textual.widgets import Markdown

    return VerticalScroll(Markdown(text))


def rich_markdown(text: str) -> Widget:
    from rich.markdown import Markdown

    return VerticalScroll(Static(Markdown(text)))


def tree(text: str) -> Widget:
    from textual.widgets import Tree

    widget = Tree("steps")
    nodes = {0: widget.root.expand()}
    for event in json.loads(text):
        step = event["artifactUpdate"]["artifact"]
        parent = nodes[step["metadata"]["parentStepId"]]
        nodes[step["metadata"]["stepId"]] = parent.add(step["name"], expand=True)
    return widget


def table(text: str) -> Widget:
    from textual.widgets import DataTable

    class Sessions(DataTable):
        def on_mount(self) -> None:
            self.add_columns("state", "name", "tags", "age")
            self.add_rows(json.loads(text))

    return Sessions()


# With the module to load beforehand, so that only the work is timed.
WIDGETS = {
    "markdown": (markdown, "textual.widgets._markdown"),
    "rich": (rich_markdown, "rich.markdown"),
    "tree": (tree, "textual.widgets._tree"),
    "table": (table, "textual.widgets._data_table"),
}


class Yardstick(App):
    BINDINGS = [("o", "open"), ("j", "count")]
    presses = 0

    def compose(self) -> ComposeResult:
        yield Static("READY")

    def action_count(self) -> None:
        self.presses += 1
        self.query_one(Static).update(f"K{self.presses:04}")

    async def action_open(self) -> None:
        await self.mount(make(source))


if __name__ == "__main__":
    if sys.argv[1:]:
        make, module = WIDGETS[sys.argv[1]]
        import_module(module)
        source = Path(sys.argv[2]).read_text(encoding="utf-8")
    Yardstick().run()
