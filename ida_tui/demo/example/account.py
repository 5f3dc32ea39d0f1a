"""The example account. A session follows from the seed and its rank alone, so it is made on demand."""

from bisect import bisect_left
from functools import partial
from itertools import accumulate
from random import Random

from ida_tui.demo.example import showcase
from ida_tui.demo.example.failures import CAUSES, REGRESSIONS
from ida_tui.demo.example.outcomes import OUTCOMES, example_task
from ida_tui.demo.example.research import ANGLES
from ida_tui.demo.example.study import DAY_MS, Study
from ida_tui.demo.example.topics import CHINESE_TITLES, ENGLISH_TITLES, REFUNDS, SALES, TAGS, TOPICS, Topic
from ida_tui.demo.history import History, Session
from ida_tui.demo.tasks import Task

MINUTE_MS = 60_000
FIRST_SESSION = 14_000
FIRST_TASK = 200_000
SHOWCASE, LIVE = 0, 1

# Turns a session, newest first and repeating. The mean is two.
TURNS = [int(digit) for digit in "43213212312120215121213112141231102132122313524223"]
TURNS_BEFORE = [0, *accumulate(TURNS)]
CAUSE_WEIGHTS = (9, 6, 4, 4, 3, 3, 2, 1, 3, 2, 2)
OUTCOME_WEIGHTS = list(accumulate(weight for _, weight in OUTCOMES.values()))

# Recent sessions end in each way in turn, so that every seed has them all.
_OPENINGS = ["dataset_syncing", "too_many_connections", "not_a_number", "recovered", "apology", "disputed"]
_ENDINGS = [each for each in (*CAUSES, *OUTCOMES) if each not in ("report", "failed", *_OPENINGS)]
_FEATURED_RANKS = [rank for rank in range(3, 60, 3) if TURNS[rank % len(TURNS)]]
FEATURED = {rank: _ENDINGS[place * 7 % len(_ENDINGS)] for place, rank in enumerate(_FEATURED_RANKS)}
_OPENING_RANKS = [rank for rank in range(10, 60) if rank % 3 and TURNS[rank % len(TURNS)] > 1]
FEATURED_OPENINGS = dict(zip(_OPENING_RANKS[::2], _OPENINGS, strict=False))
RETRIED = 4

# This agent was changed a few days ago, and many of its tasks have failed since.
CHANGED_AGENT, CHANGED_AGO_MS, REGRESSION_RATE = 431, 4 * DAY_MS, 0.45


class ExampleHistory(History):
    def __init__(self, sessions: int, tasks: int | None, seed: int, now_ms: int, live: bool) -> None:
        super().__init__()
        self._ids = list(range(FIRST_SESSION, FIRST_SESSION + sessions))
        self._count, self._seed, self._now_ms, self._live = sessions, seed, now_ms, live
        self.agent_changed_ms[CHANGED_AGENT] = now_ms - CHANGED_AGO_MS
        self._task_count = _turns_before(sessions) if tasks is None else tasks

    def session(self, id: int | str) -> Session:
        id = int(id)
        if id not in self._sessions:
            place = bisect_left(self._ids, id)
            if self._ids[place : place + 1] == [id]:
                self._sessions.setdefault(id, self._make(id))
        return super().session(id)

    def _locate(self, task_id: int) -> int:
        if task_id in self._session_of_task:
            return super()._locate(task_id)
        rank = bisect_left(range(self._count), -task_id, key=lambda each: -self._task_ids(each).start)
        return FIRST_SESSION + self._count - 1 - rank

    def _task_ids(self, rank: int) -> range:
        """The pattern of turns, stretched to give exactly the number of tasks that was asked for."""
        top, whole = FIRST_TASK + self._task_count, _turns_before(self._count)
        older, newer = (-(-_turns_before(each) * self._task_count // whole) for each in (rank + 1, rank))
        return range(top - older, top - newer)

    def _make(self, id: int) -> Session:
        rank = FIRST_SESSION + self._count - 1 - id
        random = Random(f"{self._seed}/{rank}")
        depth = (rank + random.random()) / self._count if rank else 0
        age_ms = 60 * MINUTE_MS + int(90 * DAY_MS * (0.93 * depth**2 + 0.07 * depth))
        created_ms = (self._now_ms - age_ms) // 1000 * 1000
        if rank == SHOWCASE:
            plan = partial(self._showcase, created_ms)
            return Session(id, "电商平台销售复盘", plan, created_ms, ("周报", "管理层"), mixed=True)
        if rank == LIVE:
            return Session(
                id, "退款金额异动归因", partial(self._watched, created_ms), created_ms, ("待跟进",)
            )
        topic, title, occasion = _subject(self._seed, rank)
        tags = random.choices((*TAGS, topic.tag, topic.tag), k=random.choice((0, 0, 1, 1, 1, 2)))
        return Session(
            id,
            title,
            partial(self._ordinary, topic, occasion, random.getrandbits(32), rank, created_ms),
            created_ms,
            [topic.tag] if topic.english and tags else list(dict.fromkeys(tags)),
            topic.agent_id,
            app_id=2 if topic.english else 1,
            type="deep_research" if self._task_ids(rank) else "normal",
            source="openapi" if random.random() < 0.2 else "web",
            mixed=random.random() < 0.3,
            knowledge_qa=random.random() < 0.15,
            expired=age_ms > 60 * DAY_MS,
        )

    def _showcase(self, created_ms: int) -> list[Task]:
        study, ids = Study(SALES, 12, created_ms, change=0.1137), self._task_ids(SHOWCASE)
        endings = ["report", "query_timeout", *["report"] * len(ids)]
        earlier = _conversation(study, ids[:-1], endings, 45 * MINUTE_MS, Random(0))
        return earlier + [showcase.long_research(study, id, self._now_ms - 9 * MINUTE_MS) for id in ids[-1:]]

    def _watched(self, created_ms: int) -> list[Task]:
        study, ids = Study(REFUNDS, 5, created_ms, change=0.094), self._task_ids(LIVE)
        earlier = _conversation(study, ids[:-1], ["report"] * len(ids), 45 * MINUTE_MS, Random(1))
        return earlier + [showcase.running_task(study, id, self._now_ms, self._live) for id in ids[-1:]]

    def _ordinary(self, topic: Topic, occasion: str, seed: int, rank: int, created_ms: int) -> list[Task]:
        random, ids = Random(seed), self._task_ids(rank)
        endings = [_ending(random, last=id == ids[-1]) for id in ids]
        if topic.agent_id == CHANGED_AGENT and created_ms > self.agent_changed_ms[CHANGED_AGENT]:
            endings = _regressed(endings, Random(seed + 1))
        if len(ids) > 1 and rank in FEATURED_OPENINGS:
            endings[0] = FEATURED_OPENINGS[rank]
        if ids and rank in FEATURED:
            endings[-1] = FEATURED[rank]
        if rank == RETRIED:
            endings = ["no_permission", *["report"] * len(ids)]
        # Ending early enough that a task still working counts as stalled. A few go on days later.
        room_ms = self._now_ms - 35 * MINUTE_MS - created_ms
        span_ms = (
            room_ms
            if random.random() < 0.06 and rank > len(TURNS)
            else min(room_ms, len(ids) * 9 * MINUTE_MS)
        )
        return _conversation(Study(topic, seed, created_ms, occasion=occasion), ids, endings, span_ms, random)


def _turns_before(rank: int) -> int:
    rounds, rest = divmod(rank, len(TURNS))
    return rounds * TURNS_BEFORE[-1] + TURNS_BEFORE[rest]


def _subject(seed: int, rank: int) -> tuple[Topic, str, str]:
    """A topic led by one dimension, a session name, and the occasion if the name has one.

    Topics and names take turns, since chance would put the same name twice on one screen.
    """
    lap, place = divmod(rank + seed, len(TOPICS))
    place = (place * 5 + lap * 3) % len(TOPICS)
    topic, turn = TOPICS[place], lap + place
    first = lap % len(topic.dimensions)
    dimensions = topic.dimensions[first:] + topic.dimensions[:first]
    wordings = ENGLISH_TITLES if topic.english else CHINESE_TITLES
    wording, occasion = wordings[turn % len(wordings)], topic.titles[(turn + lap // 7) % len(topic.titles)]
    member = dimensions[0].members[lap // 4 % len(dimensions[0].members)]
    title = wording.format(title=occasion, metric=topic.metric, dimension=dimensions[0].label, member=member)
    return topic._replace(dimensions=dimensions), title, occasion if occasion in title else ""


def _ending(random: Random, last: bool) -> str:
    """An outcome, or the cause of a failure."""
    [outcome] = random.choices(list(OUTCOMES), cum_weights=OUTCOME_WEIGHTS)
    if outcome == "failed":
        return random.choices(list(CAUSES), CAUSE_WEIGHTS)[0]
    if outcome == "disputed" and last:
        return "report"
    return "report" if outcome in ("stalled", "input_required") and not last else outcome


def _regressed(endings: list[str], random: Random) -> list[str]:
    return [
        random.choice(list(REGRESSIONS))
        if ending == "report" and random.random() < REGRESSION_RATE
        else ending
        for ending in endings
    ]


def _conversation(study: Study, ids: range, endings: list[str], span_ms: int, random: Random) -> list[Task]:
    """A question that got no answer is asked again."""
    tasks, answered = [], 0
    for turn, (id, ending) in enumerate(zip(ids, endings, strict=False)):
        slot_ms = span_ms // len(ids)
        created_ms = study.asked_ms + turn * slot_ms + (random.randrange(slot_ms // 4 + 1) if turn else 0)
        usual_ms = 400 if ending == "rejected" else 30_000 + study.topic.agent_id % 5 * 7000
        duration_ms = min(int(usual_ms * random.lognormvariate(0, 0.65)), slot_ms * 3 // 4)
        outcome, cause = ("failed", ending) if ending not in OUTCOMES else (ending, None)
        angle, complains = answered % len(ANGLES), turn > 0 and endings[turn - 1] == "disputed"
        tasks.append(example_task(study, id, angle, created_ms, duration_ms, outcome, cause, complains))
        answered += tasks[-1].state == "completed" and outcome not in ("answerless", "apology", "disputed")
    return tasks
