"""The manual names what the program has, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from ida_tui.cli.group import SUMMARIES
from ida_tui.config.folders import Folders
from ida_tui.config.settings import load_settings
from ida_tui.model.queries.query import KEYS
from ida_tui.ui.commands import COMMANDS

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
NAMES = {command.name for group in COMMANDS for command in group.commands}
PAGES = sorted([*ROOT.glob("README*.md"), ROOT / "CHANGELOG.md", *DOCS.glob("*.md")])


def found(pattern, page):
    return re.findall(pattern, page.read_text(encoding="utf-8"), re.MULTILINE)


def anchors(page):
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in found(r"^#+ (.+)", page)}


def links(page):
    return found(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page)


def test_every_key_is_listed_by_its_name():
    assert set(found(r"^\| [^|]+ \| `(\w+)` \|", DOCS / "keys.md")) == NAMES


def test_every_command_is_listed():
    assert set(found(r"^\| `([a-z]+)[ `]", DOCS / "commands.md")) >= set(SUMMARIES)


def test_every_query_term_is_listed():
    assert set(found(r"`([a-z-]+):", DOCS / "browse.md")) == set(KEYS)


@pytest.mark.parametrize("name", ["keys.md", "storage.md"])
def test_example_settings_load(name, tmp_path):
    (example,) = found(r"(?s)^```toml\n(.*?)^```", DOCS / name)
    (tmp_path / "config.toml").write_text(example, encoding="utf-8")
    assert set() < load_settings(Folders(tmp_path, tmp_path, tmp_path)).keys.keys() <= NAMES


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    for path, anchor in links(page):
        target = page.parent / path if path else page
        if target.parent.name != "screenshots":
            assert target.exists(), path
            assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@pytest.mark.parametrize("name", ["README.md", "README.zh-CN.md"])
def test_the_readme_leads_to_every_page(name):
    assert {ROOT / path for path, _anchor in links(ROOT / name)} >= set(PAGES) - {ROOT / name}
