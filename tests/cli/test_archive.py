"""Many tasks out and back in, and removing the archive."""

import json
import shutil
from pathlib import Path

import pytest

from ida_tui.demo import chunk, session, step, task
from ida_tui.model.task import Task


def ids_in(path):
    return [(each["task_id"], each["gone"]) for each in json.loads(Path(path).read_text("utf-8"))["tasks"]]


def names_in(folder):
    return sorted(path.name for path in Path(folder).iterdir())


def test_a_purged_session_is_exported_from_the_archive(cli, server):
    cli("export", "1", "-o", "backup.json")
    for id in (10, 11):
        server.history.remove_task(id)
    result = cli("export", "1", "-o", "backup.json", "--force")
    assert (result.code, ids_in("backup.json")) == (0, [("10", True), ("11", True)])
    assert "2 tasks are no longer on the server" in result.err
    server.history.remove_session(1)
    assert cli("export", "1").out.count("Gone: the server no longer has this task") == 2


def test_an_empty_export_never_replaces_a_file(cli):
    Path("a.json").write_text("mine")
    for tasks in (["3"], ["--query", "没有这个词", "--format", "jsonl"]):
        result = cli("export", *tasks, "-o", "a.json", "--force")
        assert (result.code, Path("a.json").read_text("utf-8")) == (1, "mine")
        assert "no task to export" in result.err


def test_gone_tasks_are_left_out_and_counted_unless_wanted(cli, server):
    cli("sync")
    server.history.remove_task(11)
    assert "1 task was left out" in cli("export", "1", "-o", "a.json").err
    assert ids_in("a.json") == [("10", False)]
    assert "--gone" in cli("export", "1/11").err
    assert cli("show", "1/11", "--json").rows[0]["in_history"] is False
    cli("export", "1", "--gone", "-o", "b.json")
    cli("export", "--all", "--format", "json", "-o", "backup")
    assert ids_in("b.json") == ids_in("backup/ida-1-销量.json") == [("10", False), ("11", True)]
    for tasks, ids in (
        (["--all"], "20 21 22 10"),
        (["--query", "tag:周报"], "10"),
        (["--query", "status:gone"], "11"),
    ):
        result = cli("export", *tasks, "--format", "jsonl")
        assert [row["id"] for row in result.rows] == ids.split()
        assert ("1 task was left out" in result.err) == (ids != "11")


def test_several_sessions_go_to_a_folder_or_into_json_lines(cli):
    assert "Saved 3 tasks to out" in cli("export", "1", "2/20", "3", "-o", "out").err
    assert names_in("out") == ["ida-1-销量.md", "ida-2-20-退款归因.md"]
    assert cli("export", "1", "2/20", "-o", "out").code == 1
    cli("export", "1", "2", "-o", "all.jsonl")
    lines = [json.loads(line) for line in Path("all.jsonl").read_text("utf-8").splitlines()]
    assert lines == cli("show", "1", "--json").rows + cli("show", "2", "--json").rows


def test_one_session_that_cannot_be_read_does_not_stop_the_others(cli):
    result = cli("export", "404", "1", "-o", "out")
    assert (result.code, "404" in result.err, names_in("out")) == (1, True, ["ida-1-销量.md"])


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("1 -o a.docx", "does not write “.docx”"),
        ("1 2", "Give a folder"),
        ("--all -o a.html", "Give a folder"),
        ("1 --all", "or else"),
        ("", "or else"),
        ("1 a.json", "is not SESSION"),
    ],
)
def test_usage_errors_come_before_any_request_or_file(cli, server, tmp_path, arguments, said):
    result = cli("export", *arguments.split())
    assert (result.code, said in result.err, server.requests, list(tmp_path.glob("a.*"))) == (2, True, [], [])


async def test_a_backup_restores_tasks_and_notes_once(process, server, connect, folders):
    process("sync")
    async with connect(server) as history:
        await history.notes.add([Task("1", "10"), Task("2", "20")], "两个会话", cause="timeout")
    server.history.remove_session(2)
    process("export", "--all", "--sync", "--notes", "--format", "json", "-o", "backup")
    before = process("--offline", "export", "--all", "--gone", "--notes", "--format", "jsonl").rows
    for folder in (folders.cache, folders.data):
        shutil.rmtree(folder)
    counts = [process("import", "backup", "--json").rows[0] for _ in range(2)]
    assert [(each["imported"], each["unchanged"], bool(each["notes"])) for each in counts] == [
        (5, 0, True),
        (0, 5, False),
    ]
    assert process("--offline", "export", "--all", "--gone", "--notes", "--format", "jsonl").rows == before
    assert len(await connect(server).notes.all()) == 1
    assert len(process("search", "status:gone", "--json").rows) == 3


def test_an_import_replaces_no_fuller_record_and_revives_no_hidden_task(cli, server):
    cli("export", "2", "-o", "early.json")
    server.history.task(22).finish(report="后来的答案")
    cli("sync")
    cli("hide", "2/20", "--yes")
    assert "1 hidden task was left out" in cli("import", "early.json").err
    shown = cli("--offline", "show", "2", "--json").rows
    assert [(row["id"], row["state"], row["report"]) for row in shown] == [
        ("21", "failed", None),
        ("22", "completed", "后来的答案"),
    ]


def test_an_import_refuses_another_task_with_the_same_ids_and_goes_on_past_a_bad_file(cli, server):
    cli("export", "1", "--format", "json", "-o", "in/")
    saved, created = Path("in/ida-1-销量.json"), str(server.history.task(10).created_ms)
    saved.write_text(
        saved.read_text("utf-8").replace("销售如何", "别处").replace(created, "1700000000000"), "utf-8"
    )
    Path("in/a.json").write_text("{oops")
    result = cli("import", "in", "--json")
    assert (result.code, result.rows[0]["clashing"], result.rows[0]["unchanged"]) == (1, 1, 1)
    assert "a.json" in result.err
    assert cli("--offline", "show", "1/10", "--json").rows[0]["question"] == "销售如何？"


def test_a_folder_is_read_like_its_files(cli):
    cli("export", "1", "2", "--format", "json", "-o", "out")
    Path("out/notes.txt").write_text("not ours")
    assert len(cli("show", "out", "--json").rows) == 5


@pytest.mark.parametrize("command", [["logout"], ["cache", "--clear"]])
def test_the_only_copy_of_a_task_is_not_removed_unasked(cli, terminal, server, folders, command):
    cli("sync")
    server.history.remove_task(11)  # no sync has seen either
    server.history.remove_session(2)
    refused = cli(*command)
    assert (refused.code, "4 tasks in the archive are no longer on the server" in refused.err) == (2, True)
    assert terminal(*command, replies=[("Remove the archive?", "")]).code == 1
    assert len(cli("search", "status:gone", "--json").rows) == 4
    assert cli(*command, "--yes").code == 0
    assert list(folders.data.glob("*.archive.*")) == list(folders.cache.glob("*")) == []


def test_a_secret_that_came_in_pieces_is_neither_stored_nor_exported(cli, server):
    pieces = [server.token[start : start + 7] for start in range(0, len(server.token), 7)]
    events = [step(1, text="令牌 ", last=False), *(chunk(1, piece) for piece in pieces), chunk(1, " 完")]
    server.history.add_session(session(4, tasks=[task(40, report="答", events=events)]))
    cli("sync")
    (saved,) = json.loads(cli("--offline", "export", "4", "--format", "json").out)["tasks"]
    updates = [event["artifactUpdate"] for event in saved["history"]["events"] if "artifactUpdate" in event]
    assert "".join(update["artifact"]["parts"][0]["text"] for update in updates) == "令牌 *** 完"


def test_a_backup_keeps_what_only_the_earlier_one_holds_but_no_hidden_task(cli, server):
    backup = ("export", "--all", "--sync", "--format", "json", "--force", "-o", "backup")
    cli(*backup)
    server.history.remove_task(21)
    cli("hide", "2/20", "--yes")
    cli("cache", "--clear", "--yes")
    assert cli(*backup).code == 0
    assert ids_in("backup/ida-2-退款归因.json") == [("21", True), ("22", False)]


def test_a_script_clears_nothing_that_the_server_could_not_vouch_for(cli, server):
    cli("sync")
    server.fail("*", 403, times=None)
    result = cli("cache", "--clear")
    assert (result.code, "could not be asked" in result.err, "--yes" in result.err) == (2, True, True)
    assert len(cli("--offline", "export", "--all", "--format", "jsonl").rows) == 5


def test_a_list_of_tasks_says_how_many_are_gone(cli, server):
    cli("sync")
    server.history.remove_task(11)
    assert "1 task was left out" in cli("tasks", "1").err
