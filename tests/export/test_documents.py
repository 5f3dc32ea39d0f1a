import json
from html.parser import HTMLParser
from pathlib import Path

import pyromark
import pytest

from ida_tui.demo import asset, example_history, session, step, task
from ida_tui.history.bundle import Bundle
from ida_tui.history.core import History
from ida_tui.history.files import files_named, read_files
from ida_tui.model.errors import NotAllowed, StorageError
from ida_tui.model.session import Session
from ida_tui.render.export.formats import FORMATS, Wishes
from ida_tui.render.export.saving import Destination, export_file

SCRIPT = '<script>alert("x")</script>'


def export_document(format, bundle, **wishes):
    return FORMATS[format].write(bundle, Wishes(**wishes))


def write_export(path, content, overwrite):
    with export_file(path, overwrite=overwrite) as file:
        file.write(content)


def file_name(bundle, format):
    return Destination(Path(), is_folder=True).path_for(bundle, FORMATS[format]).name


def gather(history, session_id, *task_ids, **options):
    return history.exports.of_session(session_id, task_ids, **options)


class Page(HTMLParser):
    """Checks that tags balance, and keeps the tags, attributes and text."""

    def __init__(self, content):
        super().__init__()
        self.tags, self.attributes, self.text, self._open = [], [], "", []
        self.feed(content.decode())
        assert not self._open

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes += attrs
        self._open += [] if tag in ("meta", "hr") else [tag]

    def handle_endtag(self, tag):
        assert self._open.pop() == tag

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def bundle_of(serve, connect):
    return lambda *tasks, name="销售": gather(connect(serve([session(1, name, tasks)])), "1")


async def test_html_runs_nothing_and_loads_nothing(bundle_of):
    report = f'{SCRIPT}\n\n![a](https://x.example/a.png) [b](javascript:1) [c](https://x.example/"onclick="1)\n\n```sql\n{SCRIPT}\n```\n\n|{SCRIPT}|\n|-|\n|<img src=x>|'
    hostile = task(10, SCRIPT, report=report, events=[step(1, 0, SCRIPT, SCRIPT, SCRIPT)])
    content = export_document("html", await bundle_of(hostile, task(11, SCRIPT), name=SCRIPT))
    page = Page(content)
    assert not {"script", "img", "link", "iframe"} & set(page.tags)
    assert {name for name, _ in page.attributes} <= {
        "lang",
        "charset",
        "http-equiv",
        "content",
        "name",
        "class",
        "id",
        "href",
        "rel",
        "open",
    }
    assert all(value.startswith(("http", "#")) for name, value in page.attributes if name == "href")
    assert page.text.count(SCRIPT) >= 9
    assert b"url(" not in content
    assert b"@import" not in content


async def test_html_has_the_structure_of_the_report(bundle_of):
    report = "**结论：**好\n\n3. a\n   - [x] b\n4. c\n\n> d\n\n| 区 | 额 |\n|-|-|\n| 东 | 1,234 | 多 |"
    html = export_document("html", await bundle_of(task(10, report=report))).decode().replace("\n", "")
    assert "<strong>结论：</strong>好" in html
    assert '<li value="3"><p>a</p><ul><li class="done"><p>b</p></li></ul></li><li value="4">' in html
    assert '<td class="right">1,234</td><td class="left">多</td>' in html


async def test_a_deep_chain_exports_every_step(bundle_of):
    bundle = await bundle_of(task(10, events=[*(step(n + 1, n) for n in range(5000)), step(9999, 0)]))
    assert Page(export_document("html", bundle)).tags.count("details") == 5002
    assert export_document("md", bundle).count(b"\n### ") == 5001
    assert b"<details" not in export_document("html", bundle, steps=False)
    assert b"###" not in export_document("md", bundle, steps=False)


async def test_markdown_keeps_the_report_and_escapes_the_rest(bundle_of):
    report = "# 报告\n\n```sql\nSELECT 1"
    bundle = await bundle_of(
        task(10, f"# a*b*c\n1. {SCRIPT}", report=report, events=[step(1, 0)]), name="[a](b)"
    )
    markdown = export_document("md", bundle).decode()
    html = pyromark.html(markdown)
    assert report in markdown
    for kept in ("<h1>[a](b)</h1>", "# a*b*c", "1. &lt;script&gt;", "<h2>Steps</h2>"):
        assert kept in html


async def test_every_example_session_exports_and_reopens_the_same(serve, connect, tmp_path):
    server = serve(example_history(60, live=False), utc_offset=-5)
    history = connect(server)
    for served in server.history.sessions:
        bundle = await gather(history, str(served.id))
        assert Page(export_document("html", bundle)).tags.count("article") == len(served.tasks)
        if served.tasks:
            write_export(tmp_path / "a.json", export_document("json", bundle), overwrite=True)
            (reopened,) = read_files(files_named([str(tmp_path / "a.json")])).bundles
            assert [trace.record for trace in reopened.traces] == [trace.record for trace in bundle.traces]
            assert reopened.session[:7] == bundle.session[:7]


async def test_credentials_that_the_server_echoes_are_masked(bundle_of):
    bundle = await bundle_of(task(10, report="https://a.example/?jwtToken=abc123def456"))
    assert all(b"abc123" not in export_document(format, bundle) for format in ("md", "html", "json"))


async def test_notes_go_in_only_when_asked_for(serve, connect, folders, tmp_path):
    history = connect(serve([session(1, tasks=[task(10)]), session(2, tasks=[task(20)])]))
    await history.notes.add(
        [*await history.tasks.get("1"), *await history.tasks.get("2")], "私人备注", cause="timeout"
    )
    without, noted = await gather(history, "1"), await gather(history, "1", notes=True)
    for format in ("md", "html", "json"):
        assert ["私人备注" in export_document(format, b).decode() for b in (without, noted)] == [False, True]
    assert json.loads(export_document("json", noted))["notes"][0]["task_ids"] == ["10"]

    write_export(tmp_path / "a.json", export_document("json", noted), overwrite=False)
    async with History(None, folders) as files:
        await files.exports.restore(read_files(files_named([str(tmp_path / "a.json")])).bundles)
        again = await gather(files, "1", notes=True)
    assert ([note.text for note in again.notes], len(again.traces)) == (["私人备注"], 1)


async def test_a_partial_session_never_passes_as_whole(serve, connect):
    server = serve([session(1, tasks=[task(10), task(11)])])
    online = connect(server)
    await gather(online, "1", "10")
    offline = connect(server, offline=True)
    partial = await gather(offline, "1")
    assert all(
        b"tasks may be missing" in export_document(format, partial) for format in ("md", "html", "json")
    )
    await online.tasks.get("1")
    with pytest.raises(NotAllowed, match="1 task of this session"):
        await gather(offline, "1")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("../../a", "ida-1-a.md"),
        ("CON", "ida-1-CON.md"),
        ('销售:*?"<>|\\ 复盘. ', "ida-1-销售-复盘.md"),
        ("", "ida-1.md"),
    ],
)
def test_file_names_are_safe(name, expected):
    assert file_name(Bundle(Session("1", name), []), "md") == expected


def test_a_file_name_fits_any_disk():
    assert len(file_name(Bundle(Session("𠀀" * 99, "𠀀" * 999), [], "𠀀" * 99), "html").encode()) <= 255


def test_what_cannot_be_written_is_a_storage_error(tmp_path):
    for path in (tmp_path / "missing" / "a.md", tmp_path, Path(tmp_path, "a" * 300)):
        with pytest.raises(StorageError):
            write_export(path, b"", overwrite=True)


async def test_a_markdown_export_shows_every_turn_and_every_cell(bundle_of):
    result = asset("execute_sql", content="SELECT 1", result="|a|\n|-|\n|__total__|\n|62**34**56|")
    query = step(1, 0, "sql_sandbox", assets=[result])
    turns = (
        task(10, report=f"{SCRIPT}\n\n<!-- 甲", events=[query]),
        task(11, report="  ```\n乙"),
        task(12, "丙"),
    )
    markdown = export_document("md", await bundle_of(*turns)).decode()
    html = pyromark.html(markdown, options=pyromark.Options.ENABLE_TABLES)
    assert html.count("<h2>Question</h2>") == 3
    for kept in ("&lt;script&gt;", "<td>__total__</td>", "<td>62**34**56</td>"):
        assert kept in html
