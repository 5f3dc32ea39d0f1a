"""Where Stats leads: to a day's tasks, and to the digest."""

from collections.abc import Sequence

from textual.widgets import Button

from ida_tui.i18n import _
from ida_tui.model.clock import local
from ida_tui.render.sections import Section
from ida_tui.ui.actions.sharing import send_clip
from ida_tui.ui.dialogs.base import Act, Choose
from ida_tui.ui.dialogs.page import PageDialog
from ida_tui.ui.search.screen import SearchScreen
from ida_tui.ui.state.subject import Clip
from ida_tui.ui.stats.screen import StatsScreen


class DayScreen(SearchScreen):
    """A search laid over Stats."""

    def first_focus(self) -> None:
        self.go_to(self.pane)

    def back(self) -> None:
        self.app.pop_screen()


class DigestPage(PageDialog):
    def __init__(self, sections: Sequence[Section], copy: Act, save: Act) -> None:
        super().__init__(_("Digest"), sections)
        self.copy, self.save = copy, save

    def buttons(self) -> Sequence[Button]:
        return [Choose(_("Copy as Markdown"), self.copy), Choose(_("Save"), self.save), self.cancel]


def open_day(screen: StatsScreen) -> None:
    query, day = screen.loader.query, str(screen.chart.day)
    for key, edge_ms in (("since", query.since_ms), ("until", query.until_ms)):
        is_cut = (
            edge_ms is not None and str(local(edge_ms).date()) == day
        )  # the filter keeps a part of this day
        query = query.with_values(key, dict.fromkeys([*(query.values(key) if is_cut else ()), day]))
    tasks = DayScreen(screen.state)
    tasks.box.set_text(str(query))
    screen.app.push_screen(tasks)


def show_digest(screen: StatsScreen) -> None:
    from ida_tui.render.export.formats import DIGEST_FORMATS
    from ida_tui.ui.dialogs.save import SaveAs
    from ida_tui.ui.state.triage_files import write_digest

    app, state = screen.app, screen.state

    async def show() -> None:
        digest = await write_digest(state, screen.loader.query)
        page = DigestPage(
            digest.sections,
            lambda: send_clip(screen, Clip(_("Digest"), lambda: digest.markdown)),
            lambda: app.push_screen(
                SaveAs(state, _("Save as a file"), DIGEST_FORMATS.values(), digest.export)
            ),
        )
        if app.screen is screen:
            app.push_screen(page)

    screen.loader.jobs.start(show(), "digest")
