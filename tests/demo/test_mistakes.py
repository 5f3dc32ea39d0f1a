import pytest

from bench.figures import example_trace
from ida_tui.demo import example_history
from ida_tui.demo.example.mistakes import MISTAKES, mistake_of
from ida_tui.model.results.check import check

NOW = 1_790_000_000


@pytest.mark.parametrize("seed", [0, 1])
def test_only_the_planted_mistakes_are_flagged(seed):
    history, seen = example_history(80, seed=seed, now=NOW), set()
    showcase = history.sessions[0].tasks[-1]
    for task in history.tasks:
        if task.outcome == "report" and task is not showcase:
            findings = check(example_trace(task))
            has_breakdown = "贡献了" in task.content.report or "explains" in task.content.report
            mistake = mistake_of(task.id) if has_breakdown else ""
            assert findings and sum(each.flagged for each in findings) == bool(mistake), task.id
            seen.add(mistake)
    assert seen == {"", *MISTAKES}


def test_the_showcase_has_a_wrong_row_and_a_slip():
    findings = check(example_trace(example_history(now=NOW).sessions[0].tasks[-1]))
    assert [each.mistake for each in findings if each.flagged] == ["wrong_row", "slip"]
