"""One snapshot of each view. `make snapshots` writes them anew; look at them before you commit."""

import pytest

from tools.scenes import SCENES, staged

WIDE = ("browse", "steps", "compare", "failures", "team-failures")


@pytest.mark.parametrize("name", SCENES)
def test_view(name, snap_compare, tmp_path):
    with staged(SCENES[name], tmp_path, sessions=60) as app:
        assert snap_compare(
            app, terminal_size=(160, 45) if name in WIDE else (80, 24), run_before=SCENES[name].play
        )


def test_without_colour(snap_compare, tmp_path, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    with staged(SCENES["failed"], tmp_path, sessions=60) as app:
        assert snap_compare(app, terminal_size=(120, 30), run_before=SCENES["failed"].play)
