"""Write the screenshots, in the language that IDA_LANG names."""

import asyncio
import tempfile
from pathlib import Path

from ida_tui.i18n import language
from tools.scenes import SCENES, staged

_SIZE = (140, 40)
_NAMES = ("browse", "steps", "search", "failures", "stats", "compare", "figures")


async def picture(name: str, size: tuple[int, int] = _SIZE) -> str:
    with tempfile.TemporaryDirectory() as scratch, staged(SCENES[name], Path(scratch), sessions=300) as app:
        async with app.run_test(size=size) as pilot:
            await SCENES[name].play(pilot)
            return app.export_screenshot()


def main() -> None:
    for name in _NAMES:
        path = Path("screenshots", f"{name}.svg" if language() == "en" else f"{name}-{language()}.svg")
        path.write_text(asyncio.run(picture(name)), encoding="utf-8")
        print(path)


if __name__ == "__main__":
    main()
