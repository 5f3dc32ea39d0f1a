"""How often the figure check is right: python -m bench.figures [FILE] [--half 0|1] [--misses]

FILE has a JSON object on each line: {source, kind, question, table, report, figure}. A `kind` is `quoted` or
`derived` for a right figure, and begins with `wrong` for a wrong one. Each table is put among eight others from
the same source, as the results of nine SQL steps.

Without FILE, mistakes are planted one at a time in the whole reports of the example account.
"""

import argparse
import json
import zlib
from collections import Counter
from pathlib import Path
from random import Random

from ida_tui.demo import asset, example_history, message, step
from ida_tui.demo.example.mistakes import mistake_of
from ida_tui.model.results.check import check
from ida_tui.model.text import jsontext
from ida_tui.model.traces.building import build_trace
from ida_tui.model.traces.record import Record


def task_json(question, results, report, query="SELECT * FROM t"):
    steps = [
        step(id, 0, "sql_sandbox", "query", assets=[asset("execute_sql", content=query, result=result)])
        for id, result in enumerate(results, 1)
    ]
    return _entry(question, steps, report)


def _entry(question, steps, report):
    entry = {
        "task": {"id": 1, "status": {"state": "TASK_STATE_COMPLETED"}},
        "input": {"message": {"parts": [{"text": question}]}},
        "events": [*steps, message(report)],
    }
    return json.dumps(entry, ensure_ascii=False).encode()


def trace_of(document):
    return build_trace(Record("1", "1", jsontext.load(document)))


def read_cases(path, half=None):
    """The halves share no table."""
    cases = [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]
    return [case for case in cases if half in (None, zlib.crc32(json.dumps(case["table"]).encode()) % 2)]


def judged(cases, seed=0):
    """Each case with the finding on its figure, or None if the figure was not seen as one."""
    random = Random(seed)
    tables = {case["source"]: [] for case in cases}
    for source, table in dict.fromkeys((case["source"], case["table"]) for case in cases):
        tables[source].append(table)
    for case in cases:
        results = [
            case["table"],
            *random.sample([t for t in tables[case["source"]] if t != case["table"]], 8),
        ]
        random.shuffle(results)
        findings = check(trace_of(task_json(case["question"], results, case["report"])))
        digits = case["figure"].strip("-%")
        yield case, next((f for f in findings[::-1] if f.text.rstrip("%万亿 ") == digits), None)


def is_right(case, finding):
    return finding is not None and finding.flagged == case["kind"].startswith("wrong")


def rates(outcomes):
    """The share of wrong figures that are flagged, and of right ones that are missed or flagged."""
    wrong = [is_right(*each) for each in outcomes if each[0]["kind"].startswith("wrong")]
    right = [is_right(*each) for each in outcomes if not each[0]["kind"].startswith("wrong")]
    return sum(wrong) / len(wrong), 1 - sum(right) / len(right)


def example_trace(task, report=None):
    steps = [event for event in task.content.events if "artifactUpdate" in event]
    return trace_of(_entry(task.question, steps, report or task.content.report))


def planted(sessions=150, seed=7):
    """For right figures, and for each kind of mistake, whether each was flagged."""
    random, flags = Random(seed), {"right": [], "a digit changed": [], "another row's value": []}
    for session in example_history(sessions, seed=seed, now=1_790_000_000).sessions[1:]:
        for turn in session.tasks:
            if turn.outcome != "report" or mistake_of(turn.id):
                continue
            report, findings = turn.content.report, check(example_trace(turn))
            flags["right"] += [finding.flagged for finding in findings]
            for finding in random.sample(findings, min(3, len(findings))):
                for kind, text in _mistakes(finding, findings, random):
                    wrong = check(example_trace(turn, report[: finding.start] + text + report[finding.end :]))
                    flags[kind].append(any(each.flagged and each.start == finding.start for each in wrong))
    return flags


def _mistakes(finding, findings, random):
    def column(each):
        return each.verdict == "found" and (each.source.output, each.source.column)

    text = finding.text
    at = random.choice([at for at, character in enumerate(text) if character.isdigit()])
    yield "a digit changed", text[:at] + random.choice("123456789".replace(text[at], "")) + text[at + 1 :]
    if column(finding) and (
        others := [
            each.text
            for each in findings
            if column(each) == column(finding) and each.source.row != finding.source.row and each.text != text
        ]
    ):
        yield "another row's value", random.choice(others)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?")
    parser.add_argument("--half", type=int, choices=(0, 1))
    parser.add_argument("--draws", type=int, default=5, help="how many times to draw the other tables")
    parser.add_argument(
        "--misses", action="store_true", help="print the cases of the first draw that went wrong"
    )
    options = parser.parse_args()
    if not options.file:
        for kind, flags in planted().items():
            print(f"{kind}: {sum(flags) / len(flags):.1%} of {len(flags):,} flagged")
        return
    cases = read_cases(options.file, options.half)
    outcomes = [each for seed in range(options.draws) for each in judged(cases, seed)]
    for case, finding in outcomes[: len(cases)] if options.misses else ():
        if not is_right(case, finding):
            print(case["kind"], case["report"], finding and (finding.text, finding.verdict, finding.formula))
    for source, kind in sorted({(case["source"], case["kind"]) for case in cases}):
        verdicts = [
            f.verdict if f else "missed" for c, f in outcomes if (c["source"], c["kind"]) == (source, kind)
        ]
        shares = ", ".join(f"{name} {n / len(verdicts):.1%}" for name, n in Counter(verdicts).most_common())
        print(f"{source} {kind} ({len(verdicts) // options.draws}): {shares}")
    print("wrong figures flagged: {:.1%}; right ones missed or flagged: {:.1%}".format(*rates(outcomes)))


if __name__ == "__main__":
    main()
