"""What a task stood on, with its inputs in words."""

from ida_tui.i18n import _, later
from ida_tui.model.traces.evidence import Evidence, InputKind, first_use, sources_and_queries, task_inputs
from ida_tui.model.traces.trace import Trace

_INPUTS: dict[InputKind, str] = {
    "file": later("File"),
    "dataset": later("Dataset"),
    "lark_file": later("Lark file"),
    "report": later("Report"),
    "skill": later("Skill"),
    "link": later("Link"),
    "web_search": later("Web search"),
    "knowledge_qa": later("Knowledge Q&A"),
    "asset_search": later("Asset search"),
    "lark_qa": later("Lark Q&A"),
    "deep_research": later("Deep research"),
}


def evidence(trace: Trace) -> list[Evidence]:
    found = sources_and_queries(trace)
    for kind, value in task_inputs(trace):
        if isinstance(value, bool):
            found.append(Evidence("input", _(_INPUTS[kind]), _("on") if value else _("off")))
        else:
            found.append(Evidence("input", _(_INPUTS[kind]), value, first_use(trace, value)))
    return found
