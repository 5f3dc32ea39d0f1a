"""Views of the demo that come out the same every time, for the screenshots and the snapshot tests."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from textual.pilot import Pilot

from ida_tui.config.account import Account
from ida_tui.config.folders import Folders
from ida_tui.config.pace import Pace
from ida_tui.config.settings import Settings
from ida_tui.demo import TEAM, DemoServer, Switches, example_history
from ida_tui.history.core import History
from ida_tui.history.options import Options
from ida_tui.i18n import _
from ida_tui.ui.app import Browser
from tests.ui.driver import Driver
from tools.svg import to_svg

NOW = datetime.fromisoformat("2026-09-17T16:30:00+08:00").timestamp()
VIEWER = ("enter", "enter")


class Scene(NamedTuple):
    keys: Sequence[str] = ()
    theme: str = ""
    team: bool = False

    async def play(self, pilot: Pilot[None]) -> None:
        ui = Driver(pilot)
        await ui.until(lambda: ui.screen.reader.trace is not None)
        for key in ("home", *self.keys):
            await ui.rest()
            await ui.press(key)
        await ui.rest()
        ui.app.clear_notifications()
        await pilot.pause()


SCENES = {
    "browse": Scene(),
    "steps": Scene((*VIEWER, "]", *"jjjjjjjjj")),
    "events": Scene((*VIEWER, "]", "]", "j")),
    "raw": Scene((*VIEWER, "[")),
    "failed": Scene(("enter", "k", "k", "enter")),
    "figures": Scene((*VIEWER, "#")),
    "cell": Scene((*VIEWER, "#", "enter")),
    "flagged": Scene((*VIEWER, "/", *"4,077.1 万元，", "enter", "escape")),
    "bars": Scene((*VIEWER, "D", ">", "b")),
    "line": Scene((*VIEWER, "D", "b", "b")),
    "save": Scene((*VIEWER, "s")),
    "evidence": Scene((*VIEWER, "E")),
    "conversation": Scene(("C",)),
    "hide": Scene(("enter", "x")),
    "ask": Scene(("I", *"上个月各渠道的销售额如何？", "ctrl+j", *"重点看直播间。")),
    "retry": Scene(("enter", "k", "k", "R", "up", "right")),
    "light": Scene((*VIEWER, "/", *"华东", "enter", "n", "n"), theme="ida-light"),
    "compare": Scene(("enter", "k", "k", "v", "v", "=")),
    "search": Scene(("S", "2", *"退款", "enter")),
    "failures": Scene(("S", "3")),
    "doubtful": Scene(("S", "3", "d")),
    "digest": Scene(("S", "4", "d")),
    "stats": Scene(("S", "4")),
    "team-users": Scene(("U",), team=True),
    "team-failures": Scene(("S", "3"), team=True),
}


class _Pictured(Browser):
    def export_screenshot(self, **_options: object) -> str:
        """Textual's own squeezes Chinese to half its width."""
        theme, lines = self.current_theme, self.screen._compositor.render_strips()
        return to_svg(lines, self.size.width, theme.foreground, theme.background)


@contextmanager
def staged(scene: Scene, scratch: Path, sessions: int) -> Iterator[Browser]:
    """With the clock stopped, and without the port, which differs from run to run."""
    with (
        mock.patch("time.time", lambda: NOW),
        mock.patch.object(Account, "host", "localhost"),
        DemoServer(
            example_history(sessions, now=NOW, live=False), Switches(team=TEAM if scene.team else ())
        ) as server,
    ):
        folders = Folders.under(scratch)
        options = Options(label=_("example data"), team=scene.team, pace=Pace(settle=0, redraw=0))
        system = Account(server.url, lambda: server.client_secret, server.client_id, team=TEAM)
        history = History(
            system if scene.team else Account(server.url, lambda: server.token), folders, options
        )
        yield _Pictured(history, Settings(theme=scene.theme), settings_folders=folders)
