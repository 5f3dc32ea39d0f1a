"""Drive the browser as a user does: by keys, and by what the screen says."""

import asyncio
from contextlib import asynccontextmanager

from rich.cells import cell_len
from textual import events
from textual.keys import _character_to_key

from ida_tui.config.address import Place
from ida_tui.config.settings import Settings
from ida_tui.ui.app import Browser

GIVE_UP_SECONDS = 60


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def screen(self):
        return self.app.screen

    @property
    def text(self):
        shown = "\n".join(strip.text for strip in self.screen._compositor.render_strips())
        return "\n".join([shown, *(note.message for note in self.app._notifications)])

    def send(self, *keys):
        """In one burst, as typed ahead. A key is a name, or one character."""
        for key in keys:
            character = key if len(key) == 1 else " " if key == "space" else None
            name = "space" if key == " " else _character_to_key(key) if len(key) == 1 else key
            self.app.post_message(events.Key(name, character))

    async def press(self, *keys):
        self.send(*keys)
        await self.pilot.pause(0)

    async def until(self, condition):
        try:
            async with asyncio.timeout(GIVE_UP_SECONDS):
                while not condition():
                    if self.app._exception:
                        raise self.app._exception
                    await self.pilot.pause()
        except TimeoutError:
            raise AssertionError(f"The screen never came to that. It shows:\n{self.text}") from None

    async def sees(self, *texts):
        await self.until(lambda: all(text in self.text for text in texts))

    async def loses(self, text):
        await self.until(lambda: text not in self.text)

    async def rest(self):
        """Until nothing is under way but the session list, which waits for the cursor for ever."""
        for _ in range(2):  # one job may start another
            await self._rest()
            await self.pilot.pause(0)

    async def _rest(self):
        await self.until(lambda: all(job.get_name() == "sessions" for job in self.app.state.jobs.running))

    async def click(self, text):
        await self.sees(text)
        y, line = next(
            (y, line)
            for y, line in reversed(list(enumerate(self.text.splitlines()[: self.app.size.height])))
            if text in line
        )
        await self.pilot.click(offset=(cell_len(line[: line.index(text)]), y))


@asynccontextmanager
async def browsing(history, place="", size=(160, 45), **settings):
    app = Browser(
        history,
        Settings(**settings),
        settings_folders=history.access.folders,
        place=Place.parse(place) if place else None,
    )
    async with app.run_test(size=size) as pilot:
        yield Driver(pilot)
