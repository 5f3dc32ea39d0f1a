"""We use a few private parts of Textual. These tests fail when an upgrade changes one, or when we use more."""

import ast
import hashlib
import inspect
import tomllib
from importlib.metadata import version
from pathlib import Path

import pytest
from textual.app import App
from textual.message import Message
from textual.screen import Screen
from textual.widget import Widget, _BorderTitle
from textual.widgets import Button, Input

from ida_tui import ui

UI = Path(ui.__file__).parent
# The code that each use relies on, with the start of the SHA-256 of its source.
RELIED_ON = {
    App._print_error_renderables: "6e6be403",
    App._fatal_error: "2474616c",
    App._handle_exception: "baea2e7f",
    App._close_messages_no_wait: "f5db7e8f",
    App._unnotify: "0ca73960",
    Widget._on_message: "12c0b6eb",
    Message.stop: "512563a1",
    _BorderTitle: "39f58d66",
}


@pytest.mark.parametrize("part", RELIED_ON, ids=lambda part: part.__qualname__)
def test_a_private_part_is_as_we_knew_it(part):
    digest = hashlib.sha256(inspect.getsource(part).encode()).hexdigest()[:8]
    assert digest == RELIED_ON[part], (
        f"Textual's {part.__qualname__} has changed. Check ui/textual_compat.py against it, then record {digest}."
    )


def test_users_get_the_version_that_is_tested():
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
    assert f"textual=={version('textual')}" in project["dependencies"]


async def test_no_other_file_uses_or_shadows_a_private_name():
    app = App()
    async with app.run_test():
        samples = (app, Screen(), Widget(), Input(), Button(), Message())
        private = {name for sample in samples for name in dir(sample) if name[0] == "_" and name[-1] != "_"}
    used = {
        f"{path.relative_to(UI)}: {name}"
        for path in UI.rglob("*.py")
        if path.name != "textual_compat.py" and path.parent.name != "state"
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if (name := getattr(node, "attr", None) or getattr(node, "name", None)) in private
    }
    assert not used
