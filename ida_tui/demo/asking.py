"""The calls for asking: agents, scenes, new sessions and questions."""

from ida_tui.demo.events import Json, wire_state
from ida_tui.demo.example.answers import answering, scene_tree
from ida_tui.demo.faults import Fault, Refusal, invalid
from ida_tui.demo.history import AGENTS, OLD_AGENTS, Session, session
from ida_tui.demo.listing import number
from ida_tui.demo.service import Service, enveloped
from ida_tui.demo.tasks import Task, now_ms
from ida_tui.demo.transport import Reply
from ida_tui.demo.wire import agent_info

LONGEST_NAME = 120
_SWITCHES = ("KnowledgeQA", "FastMode", "WebSearch", "LarkQA", "AeolusAssetSearch", "SlideGeneration")
_KEPT = {"sceneId", *(f"enable{name}" for name in _SWITCHES)}
_QUICK_ONLY = (432,)


def _agent(service: Service, parameter: str = "agentId") -> int:
    if (agent_id := number(service.params, parameter)) not in AGENTS:
        raise Refusal(403, "aeolus/user/unauthorized", "该智能体不可见")
    return agent_id


def _described(agent_id: int) -> Json:
    return agent_info(agent_id) | {"isDeepResearchOpen": agent_id not in _QUICK_ONLY}


def default_agent(service: Service) -> Reply:
    agent_id = service.switches.default_agent
    return enveloped({"agentInfo": agent_id and _described(agent_id)})


def describe_agent(service: Service) -> Reply:
    return enveloped(_described(_agent(service)))


def skills(service: Service) -> Reply:
    return enveloped({"scenes": scene_tree(_agent(service, service.switches.skills_parameter))})


def create_session(service: Service) -> Reply:
    name, history = service.params.get("name"), service.history
    if not isinstance(name, str) or not 0 < len(name) <= LONGEST_NAME:
        raise invalid("name")
    fields: Json = {"agent_id": _agent(service), "source": "openapi", "owner": service.user}
    made = history.add_session(session(history.next_session_id(), name, created_ms=now_ms(), **fields))
    return enveloped({"sessionInfo": {"id": service.wire.id(made.id, int), "name": name}})


def send_message(service: Service) -> Reply:
    match service.params:
        case {"message": {"parts": [{"text": str(text)}], "metadata": dict(metadata)} as message} if text:
            held, switches = service.own_session(number(metadata, "sessionId")), service.switches
        case _:
            raise invalid("message")
    if unknown := metadata.keys() - _KEPT - {"sessionId", "version", "type"}:
        raise invalid(min(unknown))
    if held.agent_id in OLD_AGENTS and not switches.old_agents_answer:
        return Fault.rpc_error(-32601, "Method not found").answer(service.request, Reply)
    if held.expired and not switches.expired_takes_questions:
        raise Refusal(200, "llm/sessionExpired", "会话已过期，请新建会话")
    if any(each.running and not each.hidden for each in held.tasks) and not switches.busy_takes_questions:
        raise Refusal(200, "llm/sessionBusy", "当前会话有任务正在运行")
    settings = {name: metadata[name] for name in _KEPT & metadata.keys()}
    task = answering(service.history.next_task_id(), text, held, settings, switches)
    if switches.answer_resumes_task and (waiting := _waiting(held, message.get("taskId"))):
        waiting.state, waiting.script, waiting.started = "working", task.script, None
        task = waiting
    else:
        task.unlisted_for = switches.history_lag
        service.history.add_task(held.id, task)
    task.start()
    ids = {"id": service.wire.id(task.id, str), "contextId": service.wire.id(held.id, str)}
    opening = ids | {"status": {"state": wire_state("submitted")}, "metadata": {"agentId": held.agent_id}}
    return service.stream({"task": opening}, task, len(task.content.events))


def _waiting(held: Session, task_id: object) -> Task | None:
    return next((t for t in held.tasks if str(t.id) == task_id and t.state == "input_required"), None)
