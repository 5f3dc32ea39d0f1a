"""Traces made from events, the way that a reply becomes one."""

import json

from hypothesis import HealthCheck, settings

from ida_tui.model.text import jsontext
from ida_tui.model.traces.building import build_trace
from ida_tui.model.traces.record import Record


def seeded(examples=150):
    return settings(
        derandomize=True,
        max_examples=examples,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )


def record(*events, state="completed", id=10, metadata=None, **known):
    task = {"id": id, "status": {"state": f"TASK_STATE_{state.upper()}"}, "metadata": metadata}
    entry = jsontext.load(json.dumps({"task": task, "events": events}).encode())
    return Record("1", str(id), entry, **known)


def trace(*events, **fields):
    return build_trace(record(*events, **fields))
