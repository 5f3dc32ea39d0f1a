"""The reasons are invented, and their grouping is model-labelled."""

import pytest

from ida_tui.model.triage.signature import signature

FAULTS = [
    ("查询超时，已执行30秒", "查询超时，已执行 125 秒", "查询超时，已执行1.5分钟"),
    ("查询结果超过10000行上限", "查询结果超过 2,000,000 行上限"),
    ("表 dw.orders_2026 不存在", "表ods_refund不存在", "表 `销售明细` 不存在", "表“退款”不存在"),
    ("字段 gmv 不存在", "字段「销售额」不存在", "字段 user_id 不存在"),
    ("字段 gmv 类型不匹配", "字段 dt 类型不匹配"),
    ("用户 zhang.san 无权访问数据集 1024", "用户 li4 无权访问数据集 77"),
    ("数据集【华东销售】已下线", "数据集【库存】已下线"),
    ("工具执行失败：“余额不足”",),
    ("工具执行失败：“内容审核未通过”",),
    ('rpc error: desc = "permission denied"',),
    ('rpc error: desc = "connection refused"',),
    ("upstream returned 403",),
    ("upstream returned 503",),
    ("query returned 403 rows, too many", "query returned 50000 rows, too many"),
    ("Error 1045: query failed",),
    ("Error 1213: query failed",),
    ("Table orders does not exist", "Table refunds does not exist"),
    ("deadline exceeded after 1m30.5s", "deadline exceeded after 45s"),
    ("【权限】请求被拒绝",),
    ("【限流】请求被拒绝",),
    ("任务于2026年8月1日 10:03:22被系统终止", "任务于2026-12-11T09:00:01+08:00被系统终止"),
    ("文件 销售明细.xlsx 解析失败", "文件 targets_v2.csv 解析失败", "文件 Q3目标.xlsx 解析失败"),
    ("模型调用失败，logid=20260801ABCDEF0123", "模型调用失败，logid=abcxyz"),
    ("内存使用率达到95%，任务中止", "内存使用率达到 99.5%，任务中止"),
    ("Table default.orders doesn't exist", "Table dw.refund_v2 doesn't exist", "Table 'a.b' doesn't exist"),
    ("Unknown column 'a' in 'field list'", "Unknown column 'gmv_2' in 'field list'"),
    ("connect to 10.0.0.12:9000 refused", "connect to 192.168.1.1:8123 refused"),
    ("connect to 10.0.0.12:9000 timed out",),
    ("Read timed out after 30s", "Read timed out after 1500 ms", "Read timed out after 2m30s"),
    ("Memory limit exceeded: would use 9.31 GiB", "Memory limit exceeded: would use 512.00 MiB"),
    (
        "job 550e8400-e29b-41d4-a716-446655440000 was lost",
        "job deadbeef-aaaa-4bbb-8ccc-ddddeeeeffff was lost",
    ),
    ("No such file: /tmp/a1/x.csv", "No such file: /data/in/报表.csv", "No such file: '/b/c.txt'"),
    ("GET https://a.example/x?id=1 failed", "GET http://b.example failed"),
    (
        "KeyError: 'gmv'",
        "KeyError: '区域'",
        "Traceback (most recent call last):\n  File \"a\", line 3\nKeyError: 'x'",
    ),
    ("NameError: name 'df' is not defined", "NameError: name 'pd' is not defined"),
    ("ValueError: 'x'",),
    ("index -3 is out of bounds for size 2", "index 14 is out of bounds for size 10"),
    ("Syntax error at position 12 in query: SELECT a FROM", "Syntax error at position 7 in query: WITH b AS"),
    (
        '{"code": "Busy", "message": "try later", "request_id": "a1"}',
        '{"code": "Busy", "message": "try later", "request_id": "zz"}',
    ),
    ('{"code": "Denied", "message": "no access", "request_id": "a1"}',),
    ("Upstream returned HTTP 403",),
    ("Upstream returned HTTP 503",),
    ("request 17 failed with status code 429", "request 90210 failed with status code 429"),
    ("request 17 failed with status code 500",),
    ("调用失败，错误码：40001",),
    ("调用失败，错误码：50013",),
    ("Missing columns: 'a', 'b'", "Missing columns: 'c'"),
    ("can't connect, server isn't ready",),
    ("can't parse, input isn't ready",),
]


@pytest.mark.parametrize("reasons", [fault for fault in FAULTS if len(fault) > 1], ids=lambda fault: fault[0])
def test_one_fault_with_other_parameters_has_one_signature(reasons):
    assert len(set(map(signature, reasons))) == 1


def test_different_faults_stay_apart():
    signatures = [signature(fault[0]) for fault in FAULTS]
    assert [each for each in signatures if signatures.count(each) > 1] == []
