"""Help, usage errors, completion, what gets loaded, and the way into the browser."""

import asyncio
import re
import shlex
import sys
from pathlib import Path
from types import SimpleNamespace

import click
import pytest

from ida_tui import i18n
from ida_tui.cli import output
from ida_tui.cli.click_words import WORDS
from ida_tui.cli.group import SUMMARIES
from ida_tui.model.queries.query import Query


@pytest.mark.parametrize("command", ["", *SUMMARIES])
def test_every_help_has_an_example(cli, command):
    result = cli(*command.split(), "--help")
    examples = re.findall(r"^ +ida-tui (.+)  # ", result.out, re.MULTILINE)
    assert result.code == 0
    assert examples
    assert all(command in shlex.split(example) for example in examples if command)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("sesions", "Did you mean “sessions”?"),
        ("sessions --offline", "It goes first"),
        ("sessions --limit 0", "--limit"),
        ("sessions --limit 2 --all", "not both"),
        ("sessions since:never", "is not a time"),
        ("tasks abc", "is not SESSION"),
        ("1/2/3", "is not SESSION"),
        ("show", "Missing argument"),
    ],
)
def test_usage_errors(cli, arguments, said):
    result = cli(*arguments.split())
    assert (result.code, result.out, said in result.err) == (2, "", True)


@pytest.mark.parametrize(
    "arguments", ["--help", "show", "show 1 2", "sync --ful", "sessions --limit x", "export 1 --format x"]
)
def test_clicks_own_words_are_translated(cli, monkeypatch, arguments):
    cli(*arguments.split())  # a command's module keeps the language that it was loaded in
    monkeypatch.setenv("IDA_LANG", "zh")
    i18n.language.cache_clear()
    monkeypatch.setattr(i18n, "_catalogue", lambda code: dict.fromkeys(WORDS, "译文"))
    shown = "".join(cli(*arguments.split())[1:])
    assert "译文" in shown
    assert not re.search("Usage|Options|this message|Missing|No such|Invalid|extra arg", shown)


def test_the_listed_words_are_clicks():
    source = "".join(path.read_text("utf-8") for path in Path(click.__file__).parent.glob("*.py"))
    assert [word for word in WORDS if repr(word)[1:-1] not in source] == []


@pytest.mark.parametrize("shell", ["zsh", "fish"])
def test_completion_scripts(cli, shell):
    assert f"_IDA_TUI_COMPLETE={shell}_complete" in cli("completion", shell).out


@pytest.mark.parametrize(("words", "offered"), [("se", "sessions search"), ("export --format h", "html")])
def test_completion(process, words, offered):
    env = {"COMP_WORDS": f"ida-tui {words}", "COMP_CWORD": str(len(words.split()))}
    assert (
        process(_IDA_TUI_COMPLETE="bash_complete", **env).out.replace("plain,", "").split() == offered.split()
    )


@pytest.mark.parametrize(
    ("arguments", "unneeded"),
    [
        ("--version", "asyncio sqlite3 httpx pydantic pydantic_core"),
        ("--help", "asyncio sqlite3 httpx pydantic pydantic_core"),
        ("", "httpx pydantic pydantic_core"),
        ("--offline sessions", "httpx pydantic"),
        ("show 1/10", ""),
    ],
)
def test_only_what_is_needed_is_loaded(process, arguments, unneeded):
    loaded = set(
        re.findall(
            r"\| +([\w.]+)$", process(*arguments.split(), PYTHONPROFILEIMPORTTIME="1").err, re.MULTILINE
        )
    )
    assert "click" in loaded
    assert not loaded & {"textual", "rich", "keyring", "ida_tui.demo", *unneeded.split()}


def test_the_browser_needs_a_terminal_and_an_account(process, cli):
    assert "needs a terminal" in process().err
    assert "ida-tui login" in process(IDA_DOMAIN="").err
    cli("export", "1", "-o", "a.json")
    assert "needs a terminal" in process("open", "a.json").err
    assert process("open", "a.json", "b.json").err == "Error: b.json: No such file or directory\n"


@pytest.fixture
def browser(monkeypatch):
    """Stands in for the app on a terminal, and keeps what it is handed."""
    seen = SimpleNamespace(choice=None, history=None)

    async def read(history, prepare):
        async with history:
            if prepare:
                await prepare()
                seen.tasks = await history.tasks.get("1")
                seen.hits = (await history.search.hits(Query.parse("refunds"))).hits
            seen.sessions = [s async for page in history.sessions.matching(Query()) for _, s in page.found]

    def run_browser(history, settings, *, settings_folders, place=None, prepare=None):
        seen.history, seen.place = history, place
        asyncio.run(read(history, prepare))
        return 7

    monkeypatch.setitem(sys.modules, "ida_tui.ui.launch", SimpleNamespace(run_browser=run_browser))
    monkeypatch.setitem(sys.modules, "ida_tui.ui.welcome", SimpleNamespace(run_welcome=lambda _: seen.choice))
    monkeypatch.setattr(output, "can_ask", lambda: True)
    monkeypatch.setattr(output, "on_terminal", lambda: True)
    return seen


def test_a_place_or_a_link_opens_the_browser_there(cli, browser, server, serve):
    assert cli("--read-only", "1/10").code == 7
    assert (browser.place[:2], browser.history.options.read_only) == (("1", "10"), True)
    cli(f"{server.url}/data-agent/x?sessionId=2&jwtToken={server.token}")
    assert browser.place.session_id == "2"
    assert "no account here matches" in cli(f"{serve().url}/data-agent/x?sessionId=2").err


def test_opened_files_can_be_listed_and_searched(cli, browser):
    cli("export", "1", "-o", "a.json")
    cli("export", "2/20", "-o", "b.json")
    cli("open", "a.json", "b.json")
    assert browser.history.account is None
    assert [session.name for session in browser.sessions] == ["退款归因", "销量[/]"]
    assert [task.id for task in browser.tasks] == ["10", "11"]
    assert [hit.task.id for hit in browser.hits] == ["10"]


def test_the_first_start_offers_the_demo_or_login(cli, browser, server, monkeypatch):
    monkeypatch.delenv("IDA_DOMAIN")
    monkeypatch.delenv("JWT_TOKEN")
    assert (cli().code, browser.history) == (0, None)
    browser.choice = "demo"
    cli()
    assert browser.history.options.label == "example data"
    browser.choice, typed = "login", [server.url, "default", "", server.token, ""]
    monkeypatch.setattr(click, "prompt", lambda *_, **__: typed.pop(0))
    cli()
    assert len(browser.sessions) == 3  # though no keyring took the token
