"""Look after the sign-in and the cache from inside the browser."""

from typing import TYPE_CHECKING

from ida_tui.history.upkeep import cache_info, clear_cache, use_token
from ida_tui.i18n import _
from ida_tui.model.errors import IdaError
from ida_tui.render.labels import size
from ida_tui.ui.dialogs.confirm import Confirm
from ida_tui.ui.dialogs.prompt import Prompt

if TYPE_CHECKING:
    from ida_tui.ui.app import Browser


def ask_for_token(app: "Browser", error: IdaError) -> None:
    async def use(token: str) -> None:
        await use_token(app.history, token)
        app.call_later(app.action_refresh)

    about = _(
        "Paste a new one; your place is kept. With a client id and secret, “ida-tui login” renews it for you."
    )
    app.push_screen(
        Prompt(_("A new token is needed"), f"{error.message}\n{about}", _("Go on"), use, secret=True)
    )


async def show_cache(app: "Browser") -> None:
    info = await cache_info(app.history)
    if info.path is None:
        app.notify(_("Nothing is cached on disk."))
        return

    async def clear() -> None:
        app.syncing.stop()
        await clear_cache(app.history)
        app.notify(_("The cache is cleared. Your notes are kept."))
        app.cache_changed()

    lines = [(size(info.size), "bold"), (str(info.path), "muted"), ("", "")]
    lines.append((_("It can all be read from the service again. Your notes and marks are kept."), ""))
    app.push_screen(Confirm(_("Clear the cache?"), lines, _("Clear"), lambda: app.attempt(clear())))
