"""Every test runs in English, in one zone, in folders of its own, with no account and no keyring."""

import ctypes
import os
import sys
import time
from contextlib import AsyncExitStack, ExitStack

import pytest

from ida_tui import i18n
from ida_tui.config.account import Account
from ida_tui.config.folders import Folders
from ida_tui.config.pace import Pace
from ida_tui.demo import DemoServer, Switches
from ida_tui.demo import History as ServedHistory
from ida_tui.history.core import History
from ida_tui.history.options import Options

NO_WAITING = Pace(settle=0, backoff=0, poll=0.001, redraw=0)

for name in list(os.environ):
    if (
        name.startswith(("IDA_", "OTEL_"))
        or name in ("JWT_TOKEN", "NO_COLOR")
        or name.lower().endswith("_proxy")
    ):
        del os.environ[name]
os.environ.update(IDA_LANG="en", TZ="CST-8", PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring")
ctypes.cdll.ucrtbase._tzset() if sys.platform == "win32" else time.tzset()


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    for kind in ("CONFIG", "CACHE", "DATA"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / "home" / kind.lower()))
    assert all(folder.is_relative_to(tmp_path) for folder in Folders.of_user())
    yield
    i18n.language.cache_clear()


@pytest.fixture
def folders(own_home):
    return Folders.of_user()


@pytest.fixture
def serve():
    """`serve(sessions, **switches)` starts a stand-in server. It also takes a whole demo History."""
    with ExitStack() as servers:

        def start(sessions=(), **switches):
            history = sessions if isinstance(sessions, ServedHistory) else ServedHistory(list(sessions))
            return servers.enter_context(DemoServer(history, Switches(**switches)))

        yield start


@pytest.fixture
async def connect(folders, serve):
    """`connect(server, **options)` opens a History on it, signed in with its token unless given an `account`."""
    async with AsyncExitStack() as histories:

        def open_history(server, account=None, **options):
            account = account or Account(server.url, lambda: server.token)
            history = History(account, folders, Options(**{"pace": NO_WAITING, **options}))
            histories.push_async_callback(history.close)
            return history

        yield open_history
