"""`ida-tui search`."""

import click

from ida_tui.cli import common_options, output, syncing
from ida_tui.cli.helptext import examples
from ida_tui.cli.run import Run
from ida_tui.cli.table import cell_width, shortened
from ida_tui.history.core import History
from ida_tui.i18n import _
from ida_tui.model.errors import UsageError
from ida_tui.model.queries.passages import Hit
from ida_tui.model.queries.query import Query
from ida_tui.model.text.folding import find_all
from ida_tui.model.text.jsontext import Json
from ida_tui.render.export.json_lines import instant, ref_json
from ida_tui.render.labels import hit_place, short_moment, state_look, task_title, with_match_in_sight

_PAGE = 500


@click.command(
    help=_(
        "Search the synced history: questions, reports, step text, SQL and source titles. Every word of QUERY must occur, in any case or width. Terms narrow it: tag: status: agent: since: until: type: user:"
    ),
    epilog=examples(
        ("search refunds since:30d", _("where that table was queried")),
        ("""search '"group by region"'""", _("a phrase")),
    ),
)
@click.argument("query", nargs=-1, required=True, metavar="QUERY")
@common_options.limit_options
@syncing.sync_option
@common_options.json_option
@click.pass_obj
def command(
    run: Run, query: tuple[str, ...], limit: int | None, everything: bool, sync_first: bool, as_json: bool
) -> int:
    asked, limit = common_options.parse_query(query), common_options.chosen_limit(limit, everything)
    if not asked:
        raise UsageError(_("Give something to search for."))
    history = run.history()
    return syncing.answer(run, history, asked, sync_first, lambda: _search(history, asked, limit, as_json))


async def _search(history: History, query: Query, limit: int | None, as_json: bool) -> None:
    count, after = 0, None
    while True:
        hits, after = await history.search.hits(query, min(_PAGE, limit - count) if limit else _PAGE, after)
        if as_json:
            output.write_json(*map(_json, hits))
        elif output.on_terminal():
            output.write(*(line for hit in hits for line in _lines(hit, query)))
        else:
            output.write_fields(
                (str(hit.task.ref), hit.where, hit.snippet, *filter(None, [hit.task.user])) for hit in hits
            )
        count += len(hits)
        if after is None or count == limit:
            break
    if after is not None:
        common_options.say_cut(count)
    elif not count:
        output.note(_("No task matches {query}", query=query))


def _json(hit: Hit) -> Json:
    task = hit.task
    about = {"state": task.state, "started": instant(task.began_ms), "question": task.question}
    return (
        ref_json(task)
        | {"where": hit.where, "snippet": hit.snippet, "session_name": hit.session_name}
        | about
    )


def _lines(hit: Hit, query: Query) -> list[str]:
    task, width, paint = hit.task, output.width(), output.paint
    look, when, where = state_look(task.state), short_moment(task.began_ms), hit_place(hit.where)
    when = f"{task.user}  {when}".lstrip()
    title = shortened(task_title(task), width - cell_width(f"{look.glyph} {task.ref}  {when}  "))
    room = width - cell_width(f"  {where}  ")
    snippet = shortened(with_match_in_sight(hit.snippet, query.words, room), room)
    repeats = hit.where == "question" and hit.snippet == title
    return [
        f"{paint(look.glyph, look.tone)} {paint(str(task.ref), 'accent')}  {paint(when, 'muted')}  {paint(title, 'strong')}",
        *([] if repeats else [f"  {paint(where, 'muted')}  {_highlighted(snippet, query)}"]),
        "",
    ]


def _matches(text: str, query: Query) -> list[tuple[int, int]]:
    return sorted(span for word in query.words for span in find_all(text, word))


def _highlighted(text: str, query: Query) -> str:
    pieces, done = [], 0
    for start, end in _matches(text, query):
        pieces += [text[done:start], output.paint(text[max(start, done) : end], "match")]
        done = max(done, end)
    return "".join(pieces) + text[done:]
