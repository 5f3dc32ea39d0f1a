import sqlite3
from collections import Counter, defaultdict
from contextlib import closing
from datetime import date

from ida_tui.demo import asset, example_history, session, step, task
from ida_tui.model.clock import now_ms
from ida_tui.model.queries.query import Query
from ida_tui.model.triage.causes.fault import Fault
from ida_tui.render.labels import group_title
from ida_tui.store import owners
from tests.history.doing import found, hidden_by, ref, synced

FAILURES = ("failed", "rejected", "stalled", "answerless")
NOTES_VERSION_1 = """
CREATE TABLE annotations (
    id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, on_group INTEGER NOT NULL, tasks TEXT NOT NULL,
    text TEXT NOT NULL, through_ms INTEGER NOT NULL, made_ms INTEGER NOT NULL
);
CREATE TABLE hidden (session_id TEXT, task_id TEXT, PRIMARY KEY (session_id, task_id)) WITHOUT ROWID;
INSERT INTO annotations VALUES (1, 'resolved', 1, '[["1", "1"]]', '', 5, 6), (2, 'note', 0, '[["1", "1"]]', '已修', 5, 6);
INSERT INTO hidden VALUES ('1', '2');
PRAGMA user_version = 1;
"""


def timeouts(*ids):
    return [task(n, state="failed", reason=f"查询超时 {n} 秒") for n in ids]


async def test_groups_are_the_known_causes_and_figures_agree_with_a_count(serve, connect):
    server = serve(example_history(150, live=False))
    history, every = connect(server), server.history.tasks
    await synced(history)
    causes = defaultdict(set)
    for each in every:
        if each.outcome in (*FAILURES, "canceled"):
            causes[each.cause or each.outcome].add(each.id)
    groups = await history.triage.failures(Query())
    assert sorted(sorted(int(f.task.id) for f in g.failures) for g in groups) == sorted(
        map(sorted, causes.values())
    )
    assert groups[-1].kind == "canceled"

    def tally(tasks):
        outcomes = Counter(each.outcome for each in tasks)
        return len(tasks), sum(outcomes[name] for name in FAILURES), outcomes["canceled"]

    figures = await history.triage.stats(Query())
    total, failed, canceled = tally(every)
    assert (figures.total, figures.total.failure_rate) == (tally(every), failed / (total - canceled))
    assert sum(counts.tasks for _, counts in figures.days) == total
    for day, counts in figures.days:
        assert counts == tally([each for each in every if date.fromtimestamp(each.created_ms / 1000) == day])
    for agent in figures.agents:
        own = [each for each in every if server.history.session(each.session_id).agent_id == int(agent.id)]
        spans = sorted(each.duration_ms for each in own if not each.running and each.duration_ms is not None)
        ranked = [next(s for n, s in enumerate(spans, 1) if n * 100 >= p * len(spans)) for p in (50, 95)]
        assert (agent.tally, agent.p50_ms, agent.p95_ms) == (tally(own), *ranked)
        assert (await history.triage.stats(Query.parse(f"agent:{agent.id}"))).total == tally(own)
    longest = sorted((each.duration_ms or 0 for each in every if not each.running), reverse=True)
    assert [each.duration_ms for each in figures.slowest] == longest[:20]


async def test_a_group_says_when_the_answer_could_not_be_checked(serve, connect):
    history = connect(serve([session(1, tasks=[task(1)])], missing_calls=["sessionInfo"]))
    await synced(history)
    assert "could not be checked" in group_title((await history.triage.failures(Query()))[0])


async def test_a_newer_failure_reopens_a_resolved_group(serve, connect):
    server = serve([session(1, tasks=timeouts(1, 2))])
    history = connect(server)

    async def group():
        await synced(history)
        return (await history.triage.failures(Query()))[0]

    resolution = await history.notes.mark(
        [f.task for f in (await group()).failures], resolved=True, cause=(await group()).id
    )
    assert (await group()).resolved
    server.history.add_task(1, *timeouts(3))
    assert ((await group()).resolved, (await group()).reopened) == (False, True)
    await history.notes.remove(resolution)
    assert not (await group()).reopened


async def test_notes_outlive_the_cache_and_the_grouping_rule(serve, connect, monkeypatch):
    history = connect(serve([session(1, tasks=timeouts(1, 2))]))
    await synced(history)
    (group,) = await history.triage.failures(Query())
    await history.notes.add([f.task for f in group.failures], "已反馈", cause=group.id)
    await history.storage.clear()
    monkeypatch.setattr(
        "ida_tui.model.triage.causes.of_task.read_fault",
        lambda text, _: Fault(text, "", True, "", text, text, ()),
    )
    await synced(history)
    assert [g.notes[0].text for g in await history.triage.failures(Query())] == ["已反馈"] * 2


async def test_a_mark_goes_with_the_tasks_that_a_new_rule_splits_off(serve, connect, monkeypatch):
    server = serve([session(1, tasks=timeouts(1, 2))])
    history = connect(server)
    await synced(history)
    (group,) = await history.triage.failures(Query())
    await history.notes.mark([f.task for f in group.failures], resolved=True, cause=group.id)
    await history.storage.clear()
    ids = {}  # the first reason keeps the group's id

    def split(text, _):
        return Fault(ids.setdefault(text, text if ids else group.id), "", True, "", text, text, ())

    monkeypatch.setattr("ida_tui.model.triage.causes.of_task.read_fault", split)
    await synced(history)
    groups = await history.triage.failures(Query())
    assert group.id in [each.id for each in groups]
    assert [(g.resolved, g.standing.annotations[0].kind) for g in groups] == [(True, "resolved")] * 2


async def test_a_mark_under_a_lost_id_is_not_overturned_by_older_failures(serve, connect):
    history = connect(serve([session(1, tasks=timeouts(1, 2))]))
    await synced(history)
    (group,) = await history.triage.failures(Query())
    await history.notes.mark([group.failures[0].task], resolved=True, cause="of-another-rule")
    (group,) = await history.triage.failures(Query())
    assert (group.resolved, group.reopened) == (False, False)


async def test_the_first_version_of_the_notes_is_read(serve, connect, folders):
    history = connect(serve([session(1, tasks=timeouts(1, 2))]))
    folders.data.mkdir(parents=True)
    with closing(sqlite3.connect(owners.user_files(folders, history.account, "demo", ()).notes)) as notes:
        notes.executescript(NOTES_VERSION_1)
    await synced(history)
    (group,) = await history.triage.failures(Query())
    assert (group.resolved, group.notes[0].text, history.access.archived.store.hidden) == (
        True,
        "已修",
        {ref(1, 2)},
    )
    assert len(await history.notes.all()) == 2


async def test_a_mark_of_the_first_version_stays_with_its_tasks(serve, connect, folders):
    history = connect(serve([session(1, tasks=timeouts(1, 3, 4))]))
    folders.data.mkdir(parents=True)
    with closing(sqlite3.connect(owners.user_files(folders, history.account, "demo", ()).notes)) as notes:
        now = now_ms()
        notes.executescript(
            NOTES_VERSION_1.replace("""[["1", "1"]]', '', 5, 6""", f"""[["1", "3"]]', '', {now}, {now}""")
        )
    await synced(history)
    (group,) = await history.triage.failures(Query())
    assert (group.resolved_tasks, group.resolved, group.reopened) == ({ref(1, 3)}, False, False)
    await history.notes.rate([group.failures[0].task], "bad")
    assert [each.kind for each in await history.notes.all()] == ["note", "resolved", "bad"]


def explained_by_the_first_of(count):
    """A session whose last turn has a wrong-looking figure, which its first question gave."""
    table = asset(
        "execute_sql", content="SELECT 1", result="|区域|gmv|\n|--|--|\n|华东|988000|\n|华南|312000|"
    )
    first = task(1, "华东按 89.8万 算", report="好")
    last = task(
        count, report="华南 31.2万，华东 89.8万。", events=[step(7, 0, "sql_sandbox", assets=[table])]
    )
    return [session(1, tasks=[first, *(task(n, report="好") for n in range(2, count)), last])]


async def test_a_figure_is_doubted_again_once_the_turn_that_gave_it_is_hidden(serve, connect):
    history = connect(serve(explained_by_the_first_of(2)))
    await synced(history)
    assert await found(history, "status:doubtful") == []
    await hidden_by(history, ref(1, 1))
    assert await found(history, "status:doubtful") == [2]


async def test_a_figure_is_doubted_again_once_the_turns_in_between_arrive(serve, connect):
    history = connect(serve(explained_by_the_first_of(13)))
    for n in (1, 13):
        await history.traces.get(ref(1, n))
    assert await found(history, "status:doubtful") == []
    await synced(history)
    assert await found(history, "status:doubtful") == [13]
