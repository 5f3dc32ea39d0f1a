"""`ida-tui sessions`."""

from contextlib import aclosing

import click

from ida_tui.cli import common_options, open_history, output
from ida_tui.cli.helptext import examples
from ida_tui.cli.run import Run
from ida_tui.cli.table import Column, PrintedTable, Row, state_cell
from ida_tui.history.core import History
from ida_tui.i18n import _
from ida_tui.model.queries.query import Query
from ida_tui.model.session import Session
from ida_tui.model.text.jsontext import Json
from ida_tui.render.export.json_lines import instant, user_json
from ida_tui.render.labels import moment, short_moment


@click.command(
    help=_(
        "List sessions, newest first. QUERY is words of the name, and terms: tag: status: agent: app: since: until: type: start-date: source: mixed: qa: new-agent: user:"
    ),
    epilog=examples(
        ("sessions status:failed since:7d", _("ended in failure this week")),
        ("""sessions 'tag:"Q3 review"'""", _("a tag with a space in it")),
        ("sessions --all --json", _("all of them, for a script")),
    ),
)
@common_options.query_argument
@common_options.limit_options
@common_options.json_option
@click.pass_obj
def command(run: Run, query: tuple[str, ...], limit: int | None, everything: bool, as_json: bool) -> int:
    asked, limit = common_options.parse_query(query), common_options.chosen_limit(limit, everything)
    history = run.history()
    narrowed = history.sessions.with_default_agent(asked)
    if narrowed != asked:
        output.note(_("Only agent {id}, as IDA_AGENT_ID or the profile says.", id=narrowed.value("agent")))
    open_history.say_if_offline(history)
    return open_history.perform(history, _list(history, narrowed, limit, as_json))


async def _list(history: History, query: Query, limit: int | None, as_json: bool) -> int:
    whose = history.team.whose
    table = PrintedTable(
        Column(_("Session"), "accent"),
        Column(_("Status"), share=3),
        Column(_("Last active"), "muted"),
        Column(_("Name"), share=5),
        Column(_("Tags"), "muted", share=2),
        Column(_("Agent"), "muted", share=2, from_width=110),
        *([Column(_("User"), share=3)] if history.team.names else []),
    )
    count, complete, failed = 0, False, 0
    async with aclosing(history.sessions.matching(query, limit)) as pages:
        async for page in pages:
            shown = [session for _closeness, session in page.found][: limit and limit - count]
            open_history.say_missing(page.missing)
            failed = int(bool(page.missing))
            if as_json:
                output.write_json(*(_json(session) | user_json(whose(session.id)) for session in shown))
            else:
                table.write([(*_row(session), *filter(None, [whose(session.id)])) for session in shown])
            count, complete = count + len(shown), page.complete
            if len(shown) < len(page.found):
                common_options.say_cut(count)
                return failed
    if not count:
        output.note(_("No session matches {query}", query=query) if query else _("There are no sessions."))
    if not complete and history.online:
        output.warn(_("The server's list is out of order, so some sessions may be missing."))
    elif not complete:
        output.warn(_("The archive may lack some sessions. To get them: ida-tui sync"))
    return failed


def _row(session: Session) -> Row:
    active = (short_moment if output.on_terminal() else moment)(session.active_ms)
    agent = session.agent_name or session.agent_id
    return session.id, state_cell(session.state), active, session.name, ", ".join(session.tags), agent


def _json(session: Session) -> Json:
    return {
        "id": session.id,
        "name": session.name,
        "tags": session.tags,
        "status": session.state,
        "last_active": instant(session.active_ms),
        "created": instant(session.created_ms),
        "agent_id": session.agent_id or None,
        "agent": session.agent_name or None,
        "type": session.type or None,
        "expired": session.expired,
    }
