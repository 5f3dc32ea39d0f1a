"""`ask` and `retry`."""

import pytest

from ida_tui.demo import Fault

SEND = "SendStreamingMessage"


@pytest.fixture(autouse=True)
def prompt_answers(server):
    server.switches.answer_pace, server.switches.failing_questions = 0, 0


def test_the_report_alone_goes_to_standard_output(cli, server):
    result = cli("ask", "-", "--research", "--web", input="销售\n如何？\n")
    made = server.history.task(900_001)
    assert (result.code, result.out.strip(), made.question) == (
        0,
        made.content.report.strip(),
        "销售\n如何？",
    )
    assert "4/900001" in result.err and "理解问题" in result.err


def test_json_is_what_show_gives(cli):
    assert cli("ask", "再看看", "--session", "1", "--json").rows == cli("show", "1/900001", "--json").rows


def test_a_failed_task_exits_1(cli, server):
    server.switches.failing_questions = 1
    result = cli("ask", "销售如何？")
    assert (result.code, result.out) == (1, "") and server.history.task(900_001).content.reason in result.err


def test_a_refusal_gives_the_question_back_and_offers_a_new_session(cli):
    result = cli("ask", "-", "--session", "2", input="写了很久的问题")
    assert result.code == 1
    assert all(words in result.err for words in ("有任务正在运行", "leave out --session", "写了很久的问题"))


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["ask", " "], 2),
        (["ask", "\udcff"], 2),
        (["ask", "问", "--session", "1", "--agent", "430"], 2),
        (["ask", "问", "--session", ""], 2),
        (["--read-only", "ask", "问"], 1),
        (["--offline", "retry", "2/20", "--yes"], 1),
        (["retry", "2/20"], 2),
        (["retry", "2", "--yes"], 2),
        (["retry", "2/99", "--yes"], 1),
        (["doctor"], 0),
    ],
)
def test_these_send_nothing(cli, server, arguments, code):
    assert cli(*arguments).code == code
    assert not server.calls(SEND) + server.calls("createSession")


def test_retry_says_what_it_will_do(terminal, server):
    result = terminal("retry", "2/20", "2/21", "--new-session", replies=[("Ask again?", "y")])
    assert result.code == 0 and len(server.calls(SEND)) == 2
    assert "2 questions, and uses the account's quota" in result.out and "1 is a follow-up" in result.out


def test_retry_offers_new_sessions(cli):
    result = cli("retry", "2/20", "1/10", "--yes", "--json")
    assert (result.code, len(result.rows)) == (1, 1) and "retry 2/20 --new-session" in result.err


@pytest.mark.parametrize("held", [SEND, "SubscribeToTask"])
def test_ctrl_c_leaves_the_task_and_prints_its_id(start, finish, ctrl_c, server, held):
    server.switches.answer_pace = None
    server.fail(SEND, Fault.lost_reply())
    gate, running = server.hold(held, stale=True), start("ask", "问", "--session", "1")
    assert gate.arrived.wait(60)
    ctrl_c(running)
    result = finish(running)
    assert result.code == 130 and "ida-tui show 1/900001" in result.err
    assert server.history.task(900_001).running


def test_a_team_asks_nothing(cli, server, with_secret, monkeypatch):
    monkeypatch.setenv("IDA_TEAM", "demo,li")
    for arguments in (["ask", "问"], ["retry", "2/20", "--yes"]):
        assert "--team only reads" in cli("--team", *arguments).err
    assert not server.calls(SEND) + server.calls("createSession")


def test_a_refused_first_question_names_the_session_that_it_left_empty(cli, server):
    server.fail(SEND, Fault.code("llm/quotaExceeded", "额度已用完"))
    assert "add --session 4" in cli("ask", "销售如何？").err
    assert cli("ask", "销售如何？", "--session", "4").code == 0
    assert len(server.calls("createSession")) == 1
