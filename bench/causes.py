"""How well failures are grouped: `python -m bench.causes FILE...`.

Each line of a file is `{cause, reason, step_type}`, and may have the `subject` that the reason names.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path
from time import process_time
from typing import NamedTuple

from ida_tui.model.triage.causes.fault import read_fault
from ida_tui.model.triage.causes.learning import Causes


class Score(NamedTuple):
    accuracy: float  # the share of failures whose group holds exactly the failures of their cause
    merged: dict[str, set[str]]  # the causes in a group, by its title
    split: dict[str, list[str]]  # the titles of a cause's groups
    subjects: int
    unnamed: list[str]


def read_rows(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").split("\n") if line]


def score(rows):
    faults = [read_fault(row["reason"], row.get("step_type", "")) for row in rows]
    causes = Causes(faults)
    labels, groups, unnamed = defaultdict(set), defaultdict(set), []
    for row, fault in zip(rows, faults, strict=True):
        group = causes.add(fault)
        labels[group].add(row["cause"])
        groups[row["cause"]].add(group)
        subject = row.get("subject")
        if subject and not any(f".{each}".endswith(f".{subject}") for each in group.subjects(fault)):
            unnamed.append(f"{subject} in {fault.text}")
    right = {label for label, held in groups.items() if len(held) == 1 and len(labels[next(iter(held))]) == 1}
    return Score(
        sum(row["cause"] in right for row in rows) / len(rows),
        {group.title: held for group, held in labels.items() if len(held) > 1},
        {label: sorted(group.title for group in held) for label, held in groups.items() if len(held) > 1},
        sum(bool(row.get("subject")) for row in rows),
        unnamed,
    )


def report(path):
    rows = read_rows(path)
    result = score(rows)
    began = process_time()
    faults = [read_fault(row["reason"], row.get("step_type", "")) for row in rows]
    read = process_time()
    Causes(faults)
    ended = process_time()
    print(
        f"{path}: {len(rows)} failures of {len({row['cause'] for row in rows})} causes, "
        f"accuracy {result.accuracy:.1%}, {len(result.merged)} merged groups, "
        f"{result.subjects - len(result.unnamed)} of {result.subjects} subjects named; "
        f"{(read - began) * 1000 / len(rows):.2f} ms to read one, {(ended - read) * 1000:.1f} ms to group all"
    )
    for title, labels in result.merged.items():
        print(f"  merged {sorted(labels)}: {title}")
    for label, titles in result.split.items():
        print(f"  split {label}: {titles[:4]}")
    for each in result.unnamed[:10]:
        print(f"  unnamed {each}")


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        report(argument)
