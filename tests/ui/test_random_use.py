"""Seeded random keys, clicks and resizes, under latency and faults.

FUZZ_SEEDS and FUZZ_KEYS make the run longer.
"""

import os
import random

import pytest

from ida_tui.config.pace import Pace
from ida_tui.demo import example_history
from ida_tui.render.export.saving import Destination
from ida_tui.ui.browse.screen import BrowseScreen
from ida_tui.ui.dialogs.confirm import Confirm
from tests.ui.driver import browsing

KEYS = [
    *"jjjjjkkgGnN/[]]] -+<>eeEOCFHW#xxyyyYcosvvmau==BS11112344zrtfiIR?KT销？",
    *["enter"] * 10,
    *["escape"] * 10,
    *("tab", "tab", "shift+tab", "up", "down", "left", "right", "pageup", "pagedown", "home", "end"),
    *("delete", "backspace", "ctrl+p"),
]
# Random keys alone seldom get as far as a confirmed hide.
OUT = ["escape"] * 4
TO_A_TASK = [[*OUT, *keys] for keys in (["1", *OUT, "j", "enter"], ["3", "enter"], ["4", "tab"])]
HIDES = ["xy", "xy", "gvvxy", ["enter", "x", "y"], ["=", "k", "x", "y", "="]]
FILLING = ("cursor", "tasks", "query")
SIZES = [(80, 24), (160, 45), (99, 30), (100, 30), (40, 12), (12, 5)]


@pytest.mark.parametrize("seed", range(int(os.environ.get("FUZZ_SEEDS", 2))))
async def test_random_use(serve, connect, seed, monkeypatch, tmp_path):
    chance, confirmed = random.Random(seed), []
    server = serve(example_history(sessions=40, seed=seed), latency=0.005, fault_rate=0.15, fault_seed=seed)
    confirm = Confirm.confirm
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        "ida_tui.render.export.saving.Destination.of", lambda _typed: Destination(tmp_path, True)
    )
    monkeypatch.setattr("webbrowser.open", lambda _url: True)
    monkeypatch.setattr(
        Confirm, "confirm", lambda dialog: confirmed.append(str(dialog._lines)) or confirm(dialog)
    )

    async with browsing(
        connect(server, pace=Pace(settle=0.005, backoff=0.001, poll=0.05, redraw=0.02))
    ) as ui:
        ui.app.state.hides.quit_when_done = lambda: None
        for _ in range(int(os.environ.get("FUZZ_KEYS", 400)) // 2):
            if chance.random() < 0.03:
                await ui.pilot.resize_terminal(*chance.choice(SIZES))
            elif chance.random() < 0.03:
                await ui.pilot.click(
                    offset=(
                        chance.randrange(ui.screen.size.width or 1),
                        chance.randrange(ui.screen.size.height or 1),
                    )
                )
            if chance.random() < 0.06:
                await ui.press(*chance.choice(TO_A_TASK))
                await ui.until(
                    lambda: not any(job.get_name() in FILLING for job in ui.app.state.jobs.running)
                )
                await ui.press(*chance.choice(HIDES))
            await ui.press(*chance.choices(KEYS, k=chance.randint(1, 3)))
            if isinstance(ui.screen, BrowseScreen):
                await ui.until(lambda: panes_match_the_cursor(ui.screen))

    deleted = [f"{call.params['sessionId']}/{call.params['taskId']}" for call in server.calls("hide")]
    assert len(deleted) >= 2
    assert all(any(ref in dialog or "more" in dialog for dialog in confirmed) for ref in deleted)


def panes_match_the_cursor(screen):
    if not isinstance(screen, BrowseScreen):
        return True
    session, task, trace = screen.sessions.rows.current, screen.tasks.rows.current, screen.reader.trace
    return (
        screen.loader.tasks.session_id == (session.id if session else "")
        and all(row.session_id == session.id for row in screen.tasks.rows.items)
        and screen.reader.desk.reading == (task and task.ref)
        and (trace is None or trace.task.ref == task.ref)
    )
