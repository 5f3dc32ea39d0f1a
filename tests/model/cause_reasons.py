"""Invented reasons for failure, in model-labelled causes."""

import json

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
    tuple(
        f"(psycopg2.errors.SyntaxError) each {keyword} query must have the same number of columns"
        for keyword in ("UNION", "EXCEPT")
    ),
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
        "KeyError: 'is in stock'",
        "KeyError: 0",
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
    tuple(
        f"Code: 6. DB::Exception: Cannot parse string 'a' as {name}"
        for name in ("Date", "DateTime", "DateTime in scope SELECT CAST(a, 'DateTime')")
    ),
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
    # One keyword in place of another, unless it is what or where something is forbidden
    tuple(f"{clause} position 9 is past the last column" for clause in ("GROUP BY", "ORDER BY")),
    tuple(f"the operand of {clause} has to be boolean" for clause in ("WHERE", "AND", "CASE/WHEN")),
    ("the operand of NOWAIT has to be boolean",),
    tuple(f"cannot blend text and int in {part}" for part in ("CASE expression", "COALESCE operator")),
    ("OFFSET is not supported by this engine",),
    ("EXCEPT is not supported by this engine",),
    # Values that nothing quotes
    tuple(f"The zone {name} is not installed here" for name in ("Asia/Nanjing", "Peking")),
    tuple(f"ValueError: bad directive {name} in pattern" for name in ("%q", "%Y-%i")),
    tuple(
        f"TypeError: f() missing {names}"
        for names in ("1 required argument: 'a'", "2 required arguments: 'a' and 'b'")
    ),
    tuple(f"view {name} has 3 values for 2 columns" for name in ("base", "t_1")),
    # A code for whatever is unsupported
    ("Code: 1. DB::Exception: Correlated subqueries are not supported. (UNSUPPORTED_METHOD)",),
    ("Code: 1. DB::Exception: Lambda cannot be resolved here. (UNSUPPORTED_METHOD)",),
    # Several faults under one code, whose names may be any word
    ("KeyError: \"['a'] not in index\"", "KeyError: \"['b', '区域'] not in index\""),
    tuple(f'KeyError: "{names} not found in axis"' for names in ("['a']", "[3]", "result")),
    tuple(f"Code: 184. DB::Exception: Aggregate function {f} is found in WHERE" for f in ("f(a)", "count()")),
    ("Code: 184. DB::Exception: Aggregate function f(a) is found in GROUP BY",),
    tuple(
        f"Code: 184. DB::Exception: Aggregate function {call} is found inside another aggregate function"
        for call in ("f(a)", "f(a) AS total", "f(`额`) AS `额`")
    ),
    *(
        tuple(
            f"Code: 184. DB::Exception: Window function f() OVER {window} is found {place}"
            for window in ("()", "(ORDER BY a ASC)", "w")
        )
        for place in ("in WHERE", "inside an aggregate function")
    ),
    tuple(
        f"Code: 179. DB::Exception: Multiple expressions {first} AS z and b + 1 AS z for alias z"
        for first in ("x", "f(x)")
    ),
    tuple(f"Code: 10. DB::Exception: Not found column {name} in block" for name in ("a_1", "value", "size")),
    tuple(f"Code: 57. DB::Exception: Table {name} already exists" for name in ("dw.a", "dw.`日报`")),
    ('TrinoUserError(name=TYPE_MISMATCH, message="Cannot apply operator: date = bigint")',),
    ('TrinoUserError(name=TYPE_MISMATCH, message="WHERE clause must evaluate to a boolean")',),
    ("[CAST_INVALID_INPUT] The value 'a' cannot be cast to \"DATE\"",),
    tuple(f"[CAST_INVALID_INPUT] The value 'a' cannot be cast to \"{name}\"" for name in ("INT", "DOUBLE")),
    # One fault in many wordings
    (
        "Code: 42. DB::Exception: Aggregate function corr requires two arguments",
        "Code: 42. DB::Exception: Number of arguments for function if doesn't match",
    ),
    # Ordinary words, functions, types and people as names
    tuple(f"ValueError: Index {name} invalid" for name in ("city", "profit", "orderCount", "pay_amt")),
    tuple(f"cannot plot the columns a_1, {names}" for names in ("b_2", "brand", "weight, height")),
    tuple(f"Unsupported chart type {name}" for name in ("donut", "funnel")),
    tuple(f"TypeError: Categorical is not ordered for operation {name}" for name in ("min", "max", "median")),
    tuple(f"TypeError: cannot add a duration to {name}" for name in ("object", "str", "<class 'int'>")),
    tuple(f"函数nvl不能用于{name}类型" for name in ("int", "json", "timestamp")),
    tuple(f"别名{name}重复" for name in ("result", "tmp", "t_1")),
    tuple(f"审批已被{name}驳回" for name in ("赵六", "欧阳某", "李四")),
    tuple(f"审批已被{name}搁置" for name in ("赵六", "欧阳某")),
    tuple(f"发送报告给{name}失败：对方已离职" for name in ("张三", "王某某")),
    ("请求被防火墙拦截",),
    ("请求被风控拦截",),
    ("调用模型失败：quotaUsedUp",),
    ("调用模型失败：regionClosed",),
    # Words that say what kind of thing is named
    ("permission denied for extension a_1",),
    ("permission denied for publication a_1",),
    ("组合函数 f_1 的返回类型不正确",),
    ("接收函数 f_1 的返回类型不正确",),
    ("表dw_a缺少分区20260101",),
    ("表dw_a缺少分区过滤条件",),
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
