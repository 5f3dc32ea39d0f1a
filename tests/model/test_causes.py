"""The reasons are invented, and their grouping is model-labelled."""

import json
from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.causes import read_rows, score
from ida_tui.model.triage.causes.fault import Fault, read_fault
from ida_tui.model.triage.causes.learning import Causes
from tests.model.cause_reasons import CAUSES, TRACEBACK

OUTSIDE = Path(__file__).parents[3] / "shared/data/failures.jsonl"
ROWS = [{"cause": reasons[0], "reason": reason} for reasons in CAUSES for reason in reasons]


def cause_of(*reasons):
    faults = [read_fault(reason) for reason in reasons]
    causes = Causes(faults)
    [cause] = {causes.add(fault) for fault in faults}
    return cause, [cause.subjects(fault) for fault in faults]


@pytest.mark.parametrize("seed", range(8))
def test_each_cause_is_one_group_in_any_order(seed):
    result = score(Random(seed).sample(ROWS, len(ROWS)))
    assert (result.merged, result.split) == ({}, {})


@pytest.mark.skipif(not OUTSIDE.exists(), reason="needs the outside material")
def test_outside_failures():
    result = score(read_rows(OUTSIDE))
    assert result.accuracy >= 0.95
    assert not result.merged


@pytest.mark.parametrize(
    ("reason", "title", "subjects"),
    [
        ("您没有数据集销售明细的查看权限", "您没有数据集…的查看权限", "销售明细"),
        ("您没有数据集用户画像的查看权限", "您没有数据集…的查看权限", "用户画像"),
        ("用户赵六无权读取字段 t.手机号 ，请申请", "用户…无权读取字段 …", "手机号"),
        (TRACEBACK, "KeyError: …", "区域"),
        ("(1054, \"Unknown column 'o.pv' in 'where clause'\")", "Error 1054: Unknown column …", "pv"),
        ("Code: 60. DB::Exception: No table `dw`.`a`. Maybe you meant dw.b?", "Code 60: No table …", "dw.a"),
        ("Asked for columns [a, b], not in fields [b, c]", "Asked for columns …, not in fields …", "a"),
        (
            "ValueError: could not convert string to float: '无'",
            "ValueError: could not convert string to float: …",
            "",
        ),
        ("查询超时，已执行30秒", "查询超时，已执行…", ""),
        ("[DIVIDE_BY_ZERO] Division by zero. It can be allowed.", "DIVIDE_BY_ZERO: Division by zero", ""),
        ("数据集Sign-ups正在同步（query_id=a1）", "数据集…正在同步", "Sign-ups"),
        ("Invalid function getdate", "Invalid function …", "getdate"),
        ("Type with name money does not exist", "Type with name … does not exist", "money"),
        ("No function matches the given name", "No function matches the given name", ""),
        ("排队超时，队列etl前方还有人", "排队超时，队列…前方还有人", "etl"),
        (
            "KeyError: \"None of [Index(['城市', 'pv'], dtype='str')] are in the [columns]\"",
            "KeyError: None of […] are in the …",
            "城市 pv",
        ),
        ("TypeError: 'Index' object is not callable", "TypeError: … object is not callable", ""),
        ("GROUP BY position 7 is past the end", "GROUP BY position … is past the end", ""),
        ("Stray comma at position 7", "Stray comma", ""),
        ("No function takes the types 'year(DATE, BIGINT)'", "No function takes the types …", "year"),
        ("Arguments of function lower do not fit", "Arguments of function … do not fit", "lower"),
        ("Bad input for aggregate function sum", "Bad input for aggregate function …", "sum"),
        ("Multiple meanings for alias freight", "Multiple meanings for alias …", "freight"),
        ("Unit half year is odd. In scope SELECT f('half year', a)", "Unit … is odd", ""),
        ("Nothing gives weight a type\nLINE 1: select weight from t", "Nothing gives … a type", ""),
        ("Nothing gives weight a type\nLINE 1: select type from t", "Nothing gives weight a type", ""),
        ("Request failed (429)", "429: Request failed", ""),
        ("", "", ""),
    ],
)
def test_title_and_subjects(reason, title, subjects):
    cause, [named] = cause_of(reason)
    assert (cause.title, named) == (title, tuple(subjects.split()))


def test_a_name_that_nothing_marks_is_learned_from_a_second_failure():
    cause, subjects = cause_of("无法将库龄转换为日期", "无法将楼层转换为日期")
    assert (cause.title, subjects) == ("无法将…转换为日期", [("库龄",), ("楼层",)])


@pytest.mark.parametrize(
    ("path", "line", "wording"),
    [
        ("<cell>", "convert(a, 'furlong')", "one … is too far"),
        ("<cell>", "stop('one furlong is too far')", "one furlong is too far"),
        ("<cell>", "raise ValueError('furlong')", "one furlong is too far"),
        ("/env/site-packages/units.py", "check(a, 'furlong')", "one furlong is too far"),
    ],
)
def test_only_the_scripts_own_lines_show_a_word_to_be_a_value(path, line, wording):
    reason = f'File "{path}", line 2, in f\n    {line}\nValueError: one furlong is too far'
    assert read_fault(reason).wording == wording


@pytest.mark.parametrize(
    ("wording", "plain"),
    [
        ("the sheet has no column named {}", "key"),
        ("{} does not look like a period", "half year"),
        ("No zone found with key {}", "Beijing Time"),
    ],
)
def test_plain_words_are_a_name_where_an_older_failure_has_one(wording, plain):
    assert cause_of(wording.format("a_1"), wording.format(plain))[0].title == wording.format("…")


def test_keywords_and_types_that_vary_are_blank_but_no_subjects():
    cause, subjects = cause_of(
        "the operand of WHERE must be boolean, not type text",
        "the operand of AND must be boolean, not type int",
    )
    assert (cause.title, subjects) == ("the operand of … must be boolean, not type …", [(), ()])


def test_a_cause_is_found_by_how_any_of_its_faults_begins():
    reasons = ("字段处理时长已被改名为车型", "字段销售额已被改名为库龄", "字段dau已被改名为商品名称")
    assert cause_of(*reasons)[0].title == "字段…已被改名为…"


def test_the_step_counts_only_where_the_reason_says_too_little():
    def ids(reason):
        return {read_fault(reason, step_type).id for step_type in ("sql_sandbox", "python_sandbox")}

    assert [len(ids(reason)) for reason in ("", "执行超时", "模型服务繁忙", TRACEBACK)] == [2, 2, 1, 1]


def test_newer_failures_change_no_id():
    faults = [read_fault(row["reason"]) for row in Random(0).sample(ROWS, len(ROWS))]
    whole = Causes(faults)
    for count in range(1, len(faults), 7):
        part = Causes(faults[:count])
        assert all(part.find(each.id).id == whole.find(each.id).id for each in faults[:count])


def test_a_former_id_still_finds_its_cause_after_an_older_failure_arrives():
    older, newer = read_fault("无法将库龄转换为日期"), read_fault("无法将楼层转换为日期")
    former = Causes([newer]).add(newer).id
    assert Causes([older, newer]).find(former).fault_ids == [older.id, newer.id]


def test_ids_are_those_that_users_have_seen():
    assert [read_fault(each).id for each in (TRACEBACK, "数据集销售明细正在同步")] == [
        "f06587258091",
        "61777fdf5fc0",
    ]


def test_a_fault_survives_storage():
    fault = read_fault(TRACEBACK)
    assert Fault.load(json.loads(json.dumps(fault))) == fault


@pytest.mark.parametrize(
    "piece", ["a", "字段甲", "'", "[", "(a", '{"error":', "1.", "a.", "\ud800", "执行失败：", " \n"]
)
def test_a_huge_reason_gives_a_small_fault(piece):
    assert len(json.dumps(read_fault(piece * 200_000))) < 5000


PIECES = [
    *"'\"`[](){}:，。 \n…1a甲的表",
    "数据集",
    "失败",
    "不存在",
    "已",
    "Error",
    "code=",
    "column ",
    "销售",
    "类型",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), max_size=6))
def test_any_reasons_have_causes_that_keep_their_codes(reasons):
    faults = [read_fault(reason) for reason in reasons]
    causes = Causes(faults)
    for fault in faults:
        cause = causes.find(fault.id)
        assert cause.title.startswith(fault.code)
        assert cause.code == fault.code
        assert all(cause.subjects(fault))


def test_a_code_for_any_illegal_column_is_told_apart_by_its_wording():
    taken, other_taken, zone = (
        read_fault(f"Code: 44. DB::Exception: {words}. (ILLEGAL_COLUMN)").id
        for words in (
            "Cannot add column `gmv`: column with this name already exists",
            "Cannot add column `pay_uv`: column with this name already exists",
            "Illegal column `tz` of time zone argument of function, must be a constant string",
        )
    )
    assert taken == other_taken != zone
