"""Screens, the cache, the theme and the token."""

from functools import partial

from ida_tui.i18n import _
from ida_tui.model.errors import IdaError
from ida_tui.render.labels import size
from ida_tui.render.outcomes import at_stake_words
from ida_tui.ui.dialogs.confirm import Confirm
from ida_tui.ui.dialogs.picker import Choice, Picker
from ida_tui.ui.dialogs.prompt import Prompt
from ida_tui.ui.main_screen import MainScreen
from ida_tui.ui.spans import Span


def go_to(screen: MainScreen, name: str) -> None:
    """Asked for the screen that is already showing, it closes what is laid over that."""
    app = screen.app
    while name == app.current_mode and len(app.screen_stack) > 1:
        app.pop_screen()
    app.switch_mode(name)


def pick_theme(screen: MainScreen) -> None:
    app = screen.app

    def choose(name: str) -> None:
        app.theme = name
        screen.state.remember_theme(name)

    names = sorted(app.available_themes, key=lambda name: (not name.startswith("ida"), name))
    choices = [Choice(name, partial(choose, name)) for name in names]
    app.push_screen(Picker(_("Theme"), choices, cursor=names.index(app.theme)))


def ask_for_token(screen: MainScreen, error: IdaError) -> None:
    async def use(token: str) -> None:
        await screen.state.use_token(token)
        screen.call_later(screen.refresh_data)

    about = _(
        "Paste a new one; your place is kept. With a client id and secret, “ida-tui login” renews it for you."
    )
    title, jobs = _("A new token is needed"), screen.state.jobs
    screen.app.push_screen(Prompt(title, f"{error.message}\n{about}", _("Go on"), use, jobs, secret=True))


def show_cache(screen: MainScreen) -> None:
    app, state = screen.app, screen.state
    clear = state.jobs.later(state.clear_cache)

    async def check_first() -> None:
        if not (warnings := at_stake_words(await state.at_stake())):
            clear()
            return
        lines = [Span(words, "warning") for words in warnings]
        lines.append(Span(_("To keep a copy first: ida-tui export --all --format json --notes -o FOLDER")))
        app.push_screen(Confirm(_("Remove the archive?"), lines, _("Remove"), clear))

    async def show() -> None:
        info = await state.cache_info()
        if info.archive is None:
            state.say(_("Nothing is archived on disk."))
            return
        words = _(
            "You are asked again if the server no longer has some of it. Your notes and marks are kept."
        )
        lines = [Span(size(info.size), "bold"), Span(str(info.archive), "muted"), Span(""), Span(words)]
        app.push_screen(Confirm(_("Clear the archive?"), lines, _("Clear"), state.jobs.later(check_first)))

    state.jobs.start(show())
