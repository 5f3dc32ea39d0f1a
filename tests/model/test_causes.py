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

OUTSIDE = Path(__file__).parents[3] / "shared/data/failures.jsonl"
TRACEBACK = (
    "Traceback (most recent call last):\n  File \"<cell>\", line 3, in <module>\n    f(x)\nKeyError: '区域'"
)

# Each row is one cause.
CAUSES = [
    ("(1040, 'Too many connections')", "ERROR 1040 (08004): Too many connections"),
    ("(1049, \"Unknown database 'dw'\")", "(pymysql.err.OperationalError) (1049, \"Unknown database 'x'\")"),
    ("ORA-00942",),
    ("ORA-01017", "java.sql.SQLException: ORA-01017: logon denied\n\tat a.B.c(B.java:1)"),
    ("调用失败，错误码：40000001",),
    ("调用失败，错误码：50000002",),
    ("failed (429)",),
    ("failed (500)",),
    ('{"code": 7001, "msg": "try later"}', '{"msg": "try later", "code": "7001", "request_id": "zz"}'),
    ('{"code": 7002, "msg": "try later"}',),
    (
        "Code: 47. DB::Exception: Unknown identifier `a`. Maybe you meant: ['b']. In scope SELECT a FROM t",
        "Code: 47. DB::Exception: Missing columns: 'c' while processing query: 'SELECT c FROM u WHERE code = 5'",
        "Code: 47, e.displayText() = DB::Exception: No column d: while executing 'FUNCTION f(d)'",
    ),
    ("Code: 60. DB::Exception: Unknown identifier `a`",),
    (
        "ERROR 1105 (HY000): errCode = 2, detailMessage = Unknown view 'a'",
        "errCode = 2, detailMessage = Unknown view 'b'",
    ),
    ("ERROR 1105 (HY000): errCode = 2, detailMessage = Unknown catalog 'a'",),
    (
        'column "a" does not exist\nLINE 1: select a\n     ^',
        'ERROR:  column t.b does not exist\nHINT:  Perhaps "c"',
    ),
    (
        '(psycopg2.errors.SyntaxError) syntax error at or near "x"',
        "psycopg2.errors.SyntaxError: syntax error at end",
    ),
    ("(psycopg2.errors.SyntaxError) each UNION query must have the same number of columns",),
    tuple(
        f"您没有数据集{name}的查看权限" for name in ("销售明细", "用户画像", "超时订单", "「甲」", " dw.t1 ")
    ),
    ("您没有数据集销售明细的导出权限",),
    ("数据集销售明细正在同步", "数据集未发货清单正在同步，请稍后重试", "数据集APP埋点正在同步"),
    ("数据集销售明细已冻结",),
    ("数据集销售明细已归档",),
    ("当前数据集已被封存",),
    ("当前数据集已被回收",),
    ("找不到快照「甲」的定义", "找不到快照「乙」的定义"),
    ("找不到分桶「甲」的定义",),
    ("operator does not exist: text > integer", "operator does not exist: date = text"),
    ('window "w" does not exist',),
    ("扫描数据量8GB超出限制",),
    ("返回行数900超出限制",),
    ("数据集访问日志已下线", "数据集库存快照已下线", "数据集安全库存已下线", "数据集经营指标汇总已下线"),
    ("无法对销售额开方",),
    ("无法对销售额插补",),
    ("文件解压失败",),
    ("文件转码失败",),
    ("沙箱启动失败：句柄泄漏",),
    ("沙箱启动失败：宿主重启",),
    ("字段库龄类型不一致", "字段 gmv 类型不一致"),
    ("字段库龄长度不一致",),
    ("任务被赵六手动终止", "任务被sun.qi手动终止", "任务被诸葛青手动终止"),
    ("查询超时，已执行30秒", "SQL执行失败：查询超时，已执行 1.5 分钟（logid=abcxyz）"),
    ("工具执行失败：“余额不足”", "余额不足"),
    ("工具执行失败：“内容审核未通过”",),
    ("【权限】请求被拒绝",),
    ("【限流】请求被拒绝",),
    ('rpc error: desc = "permission denied"',),
    ('rpc error: desc = "connection refused"',),
    ("connect to 10.0.0.12:9000 refused", "connect to 192.168.1.1:8123 refused"),
    ("connect to 10.0.0.12:9000 timed out",),
    ("query returned 403 rows, too many", "query returned 50000 rows, too many"),
    ("Table orders does not exist", "Table dw.refund_v2 does not exist", "Table 超时订单 does not exist"),
    (
        TRACEBACK,
        f"执行失败：{TRACEBACK}",
        json.dumps({"code": 500, "error": {"message": TRACEBACK}}),
        json.dumps({"data": json.dumps({"stderr": TRACEBACK})}),
        f"Tool failed: { {'error': TRACEBACK} }",
        json.dumps({"error": TRACEBACK})[:-3],
        f"Traceback (most recent call last):\nValueError: x\n\nDuring handling of it:\n\n{TRACEBACK}",
        "KeyError: 'gmv'",
    ),
    ('  File "<cell>", line 1\n    f(x\n     ^\nSyntaxError: never closed', "SyntaxError: invalid syntax"),
    (
        'Traceback (most recent call last):\n  File "a.py", line 1\nre.error: bad escape',
        "re.error: bad escape",
    ),
    # Types vary, but a bad date is not a bad number.
    tuple(
        f"TypeError: Object of type {name} is not JSON serializable" for name in ("Decimal", "set", "int64")
    ),
    ("UNION types date and integer cannot be matched", "UNION types text and timestamp cannot be matched"),
    (
        'invalid input syntax for type date: "a"',
        'invalid input syntax for type timestamp with time zone: "b"',
    ),
    ('invalid input syntax for type integer: "a"', 'invalid input syntax for type numeric: "b"'),
    tuple(f"Code: 6. DB::Exception: Cannot parse string 'a' as {name}" for name in ("Date", "DateTime")),
    tuple(f"Code: 6. DB::Exception: Cannot parse string 'a' as {name}" for name in ("Int32", "Float64")),
    ("Could not convert 'a' to INT", "Could not convert 'b' to INT when casting from source column c"),
    tuple(f"TypeError: the argument must be str, not {name}" for name in ("NoneType", "list", "int")),
    ("Could not convert 'a' to UUID",),
    ("Could not convert 'a' to DATE", "Could not convert 'b' to TIMESTAMP"),
    ('invalid input syntax for type uuid: "a"',),
    # Names that an English sentence does not quote
    tuple(f"no such column: {name}" for name in ("price", "value", "t.a", "所属部门", "未结算金额")),
    tuple(f"knowledge base {name} is still indexing" for name in ("门店日报", "APP启动日志", "kb_1")),
    tuple(f"ValueError: {name} is not a valid plot kind" for name in ("donut", "radar", "bar_3d")),
    tuple(f"This {name} instance is not fitted yet, so it has no output" for name in ("Ridge", "KMeans")),
    tuple(f"TPM limit of the model {name} is exceeded" for name in ("qwen-max", "glm-4.5")),
    # Words that say which fault it is
    ("RPM limit of the model qwen-max is exceeded",),
    ("The daily budget of this agent has been used up",),
    ("The monthly budget of this agent has been used up",),
    ("misuse of aggregate function sum()",),
    ("misuse of window function rank()",),
    ("aggregate functions are not allowed in WHERE",),
    ("aggregate functions are not allowed in LIMIT",),
    ("cannot start the sandbox: evicted",),
    ("cannot start the sandbox: throttled",),
    ("Redis连接失败",),
    ("Kafka连接失败",),
    # A code for whatever is unsupported
    ("Code: 1. DB::Exception: Correlated subqueries are not supported. (UNSUPPORTED_METHOD)",),
    ("Code: 1. DB::Exception: Lambda cannot be resolved here. (UNSUPPORTED_METHOD)",),
    # A reason that looks like a name, and a name in its place
    ("调用模型失败：rate_limit_exceeded",),
    ("调用模型失败：context_length_exceeded",),
    ("task failed: CONTENT_FILTER",),
    ("task failed: ACCOUNT_OVERDUE",),
    ("plan error [Join path is cyclic]",),
    tuple(f"plan error [Metric '{name}' has two definitions]" for name in ("uv", "毛利")),
    ("查询失败[数据源欠费]",),
    ("查询失败[引擎升级中]",),
    tuple(f"加载数据表失败：{name}" for name in ("dw_orders", "dim_shop")),
    tuple(f"加载失败[{name}]" for name in ("招聘漏斗", "销售明细")),
    tuple(f"unknown measure: {name}" for name in ("error_count", "pay_amt")),
    # Chinese names with little to mark them
    tuple(f"这些字段找不到：{names}" for names in ("pay_amt、退款金额", "履约时长", "所属大区、新客数、uv")),
    ("字段校验失败：类型不符、长度超限",),
    ("字段校验失败：名称重复、口径缺失",),
    tuple(f"读取{name}失败，返回为空" for name in ("招聘漏斗", "能耗监测", "customers")),
    tuple(f"【{name}】数据更新延迟" for name in ("售后工单", "车辆维保")),
    tuple(f"{name}列存在空值，无法计算" for name in ("车型", "margin", "保费")),
    tuple(f"导出需要审批，审批人：{name}" for name in ("赵六", "诸葛青")),
    ("ValueError: cannot reshape array of size 7 into shape (2,3)",),
    ("ValueError: No objects to concatenate",),
    ("AttributeError: 'NoneType' object has no attribute 'x'",),
    (
        "AttributeError: 'DataFrame' object has no attribute 'x'",
        "AttributeError: 'list' object has no attribute 'y'",
    ),
]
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
