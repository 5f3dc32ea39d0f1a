"""Collects the steps of a piece of research, then lays them out over the time that the task took."""

from dataclasses import dataclass
from random import Random

from ida_tui.demo.events import INSIGHT, PYTHON, SEARCH, SQL, THINK, Json, asset, step
from ida_tui.demo.example.mistakes import mistake_of
from ida_tui.demo.example.study import Study

# A tool's name, and how long it tends to take beside the others.
TOOLS = {
    SEARCH: ("knowledge_search", 1.2),
    SQL: ("execute_sql", 7.0),
    PYTHON: ("run_python", 5.0),
    INSIGHT: ("table_insight", 3.0),
}
LONGEST_RESULT = 1500


@dataclass
class Note:
    id: int
    parent: int
    type: str
    name: str
    text: str
    assets: list[Json]
    effort: float
    display: bool

    def event(self, start_ms: int, duration_ms: int, action: str = "add_step") -> Json:
        """Only tools are timed, which leaves gaps for the thinking."""
        return step(
            self.id,
            self.parent,
            self.type,
            self.name,
            self.text,
            assets=self.assets,
            start_ms=start_ms,
            duration_ms=None if self.type == THINK else duration_ms,
            tool=TOOLS[self.type][0] if self.type in TOOLS else None,
            display=self.display,
            action=action,
        )


class Notebook:
    def __init__(self, study: Study, task_id: int) -> None:
        self.study = study
        self.random = Random(study.seed + task_id)
        self.notes: list[Note] = []
        self.mistake = mistake_of(task_id)  # the next breakdown makes it
        self._task_id = task_id

    def add(
        self,
        parent: int,
        type: str,
        name: str,
        text: str,
        assets: list[Json] | None = None,
        display: bool = True,
    ) -> int:
        id = (self._task_id * 100 + len(self.notes) + 1) * (1 if type == THINK else -1)
        effort = TOOLS.get(type, ("", 1.0))[1] * self.random.uniform(0.3, 1.7)
        self.notes.append(Note(id, parent, type, name, text, assets or [], effort, display))
        return id

    def section(self, name: str, parent: int = 0) -> int:
        return self.add(parent, THINK, name, "")

    def think(self, parent: int, text: str, name: str | None = None) -> None:
        self.add(parent, THINK, name or self.study.say("思考推理", "Reasoning"), text)

    def search(self, parent: int, name: str, sources: dict[str, str]) -> None:
        found = [
            asset("knowledge", title=title, content=text, url=f"https://wiki.example.com/doc/{self.serial()}")
            for title, text in sources.items()
        ]
        self.add(parent, SEARCH, name, "", found)

    def sql(self, parent: int, name: str, query: str, result: str) -> None:
        code, table = f"```sql\n{query}\n```\n\n", self.study.topic.table
        executed = query.replace(f"FROM {table}", f"FROM warehouse.{table}") + "\nFORMAT JSONCompact"
        found = asset("execute_sql", content=code, result=result, executeSql=executed)
        if len(result) > LONGEST_RESULT:
            kept = result[: result.rindex("\n", 0, LONGEST_RESULT)]
            found |= {"result": kept, "isResultTruncated": True, "originalResultChars": len(result)}
        self.add(parent, SQL, name, code + found["result"], [found])

    def python(self, parent: int, name: str, source: str, output: str) -> None:
        code = f"```python\n{source}\n```\n\n"
        self.add(parent, PYTHON, name, code + output, [asset(PYTHON, content=code, result=output)])

    def serial(self) -> int:
        return self.random.randrange(100_000, 1_000_000)

    def schedule(self, duration_ms: int) -> list[tuple[Note, int, int]]:
        """Each note with its start and its length, leaving the last tenth for writing the report."""
        scale = duration_ms * 0.9 / sum(note.effort for note in self.notes)
        placed, clock = [], 0.0
        for note in self.notes:
            placed.append((note, int(clock * scale), int(note.effort * scale * 0.95)))
            clock += note.effort
        return placed

    def events(self, created_ms: int, duration_ms: int) -> list[Json]:
        return [note.event(created_ms + start, length) for note, start, length in self.schedule(duration_ms)]
