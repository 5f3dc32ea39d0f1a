import json
import random
from dataclasses import replace
from unicodedata import normalize

import pytest

from ida_tui.demo import asset, message, session, step, task
from ida_tui.history.archived import Archived
from ida_tui.model.queries.matching import Closeness, match_name, readings
from ida_tui.model.queries.query import Query
from ida_tui.model.wire.sessions import read_session
from ida_tui.store import writing
from ida_tui.store.index import sessions, task_queries
from ida_tui.store.index.texts import pending as pending_texts
from ida_tui.store.store import Store
from tests.history.doing import found, synced
from tests.model.building import record


@pytest.fixture
async def store():
    store = Store()
    yield store
    await store.close()


async def test_awkward_words_find_exactly_the_tasks_that_hold_them(serve, connect):
    texts = ["本月销量", "营销", "GMV-2026", "totalGMV", 'a"b', "NOT", "100%", "order20260801", "1000 ab"]
    history = connect(serve([session(1, tasks=[task(n, text) for n, text in enumerate(texts, 1)])]))
    await synced(history)
    wanted = {
        "销量": [1],
        "销": [1, 2],
        "GMV-2026": [3],
        "gmv": [3, 4],
        "ＧＭＶ": [3, 4],
        'a"b': [5],
        "NOT": [6],
    }
    for word, ids in (wanted | {"100%": [7], "0801": [8], "*": [], "\ud83d": []}).items():
        assert await found(history, word) == ids
    assert await found(history, " ".join(f"word{n}" for n in range(100))) == []


async def test_a_hit_says_where_it_is(serve, connect):
    used = [asset("execute_sql", content="SELECT refunds"), asset("knowledge", title="口径手册")]
    events = [step(1, text=json.dumps({"区域": "华东"})), step(2, assets=used)]
    history = connect(serve([session(1, tasks=[task(1, "提问", report="长" * 99 + "结论", events=events)])]))
    await synced(history)
    places = {"提问": ("question", ""), "结论": ("report", ""), "华东": ("step", "step-1")}
    for word, place in (places | {"refunds": ("sql", "step-2"), "手册": ("source", "step-2")}).items():
        (hit,) = (await history.search.hits(Query.parse(word))).hits
        assert ((hit.where, hit.step_key), word in hit.snippet) == (place, True)


@pytest.mark.parametrize("few", [5, 1000])
async def test_search_finds_what_a_plain_scan_finds(store, monkeypatch, few):
    monkeypatch.setattr("ida_tui.store.index.conditions._FEW", few)
    monkeypatch.setattr("ida_tui.store.index.shelves._RUN", 3)
    monkeypatch.setattr("ida_tui.store.index.shelves.SHELF_OF_TASK", "t.key / 3 % 32")
    luck = random.Random(0)

    def text(most):
        return "".join(luck.choices("销量售aAｂb1１ \"'%_*-(，,é😊\n\t", k=luck.randint(1, most)))

    def plain(words):
        return normalize("NFKC", words).lower()

    texts = {}
    for most, end in ((10, ""), (40, "终" * 11)):  # a shorter text might not replace the first
        texts = {
            n: (text(most) + end, "好" + text(most * (1 if n % 20 or not end else 125)) + end)
            for n in range(1, 61)
        }
        records = [record(step(1, name="", text=a), message(b), id=n) for n, (a, b) in texts.items()]
        archived = Archived(store)
        await archived.keep(records)
        async for _step in archived.indexing():
            pass
    for _ in range(400):
        source = luck.choice(luck.choice(list(texts.values())))
        start = luck.randrange(len(source))
        words = tuple(
            luck.choice([text(3), source[start : start + luck.randint(1, 30)]])
            for _ in range(luck.randint(1, 2))
        )
        if any(not word.strip("\n") for word in words):
            continue
        places = (await store.use_index(task_queries.search, Query(words), 0, 25, None))[:25]
        if places:
            places += await store.use_index(task_queries.search, Query(words), 0, 99, places[-1])
        hits = (await store.use_index(task_queries.hits, Query(words), places)).values()
        expected = [
            n for n, held in texts.items() if all(any(plain(w) in plain(t) for t in held) for w in words)
        ]
        assert sorted(int(hit.task.id) for hit in hits) == expected, words


@pytest.mark.parametrize(
    ("word", "places"),
    [
        ("xiaoshou", {2, 3}),
        ("xs", {2, 3}),
        ("xsh", {2, 3}),
        ("yinhang", {0, 1}),
        ("销shou", {2, 3}),
        ("lv", {4}),
    ],
)
def test_pinyin_finds_the_characters(word, places):
    assert match_name("银行销售率", [word]) == (Closeness.PINYIN, places)


async def test_the_sieve_never_loses_a_match(store):
    luck = random.Random(0)
    names = [
        "".join(luck.choices("销售行长绿重庆嗯啊 aZ1%_\\.", k=luck.randint(1, 18))).strip() for _ in range(80)
    ]
    rows = [read_session({"id": n, "name": name}, None) for n, name in enumerate(names, 1) if name]
    await store.use(writing.keep_sessions, rows)

    def typed(name):
        start = luck.randrange(len(name))
        spelled = [
            luck.choice(readings(c))
            for c in name[start : start + luck.randint(1, 8) : luck.choice([1, 1, 2])]
        ]
        return "".join(each[: luck.choice([1, 2, 9, 9])] for each in spelled)

    for _ in range(250):
        name = luck.choice(rows).name
        words = tuple(typed(name) for _ in range(luck.choice([1, 1, 2])))
        expected = [(match.closeness, -row.rank) for row in rows if (match := match_name(row.name, words))]
        listed = await store.use_index(sessions.find, Query(words), 999, Closeness.SCATTERED)
        assert [(closeness, -row.rank) for closeness, row in listed] == sorted(expected), words


async def test_text_is_made_again_only_where_a_reply_changed_more_than_times(store):
    archived, first = Archived(store), record(step(1, text="查询"), message("答案"), id=1)

    async def pending_after(record):
        await archived.keep([record])
        pending = await store.use_index(pending_texts)
        async for _step in archived.indexing():
            pass
        return bool(pending)

    def told(state, **more):
        return replace(first, snapshot={"id": "1", "status": {"state": f"TASK_STATE_{state}"}, **more})

    assert await pending_after(first)
    timed = {
        "artifactId": (await archived.trace(first.ref)).steps[0].key,
        "metadata": {"timing": {"durationMs": 7}},
    }
    assert not await pending_after(told("COMPLETED", artifacts=[timed]))
    assert (await archived.trace(first.ref)).steps[0].timing.duration == 7
    assert await pending_after(told("FAILED"))
