"""The page of recipes, run as it is written."""

import json
import re
import shlex
from pathlib import Path

from ida_tui.model.task import Task
from tests.cli.test_push import receiver  # noqa: F401 (a fixture)

PAGE = Path(__file__).parents[2] / "docs" / "recipes.md"
RECIPES = [shlex.split(line)[1:] for line in re.findall(r"(?m)^ida-tui .*", PAGE.read_text("utf-8"))]


async def test_each_works_and_works_again(process, server, connect, receiver):  # noqa: F811
    async with connect(server) as history:
        await history.storage.open(identify=True)
        await history.notes.rate([Task("1", "11")], "bad")
    assert [recipe[0] for recipe in RECIPES] == ["export", "import", "failures", "digest", "export", "push"]
    assert [process(*recipe).code for recipe in RECIPES] == [0, 0, 3, 0, 0, 0]
    assert [process(*recipe).code for recipe in RECIPES] == [0] * 6
    assert len(list(Path("backup").iterdir())) == 2
    assert Path("digest.html").read_text("utf-8").lower().startswith("<!doctype html>")
    (rated,) = map(json.loads, Path("bad.jsonl").read_text("utf-8").splitlines())
    assert (rated["id"], rated["rating"]) == ("11", "bad")
    assert sorted(receiver.roots) == ["10", "11", "20", "21"]
