"""The words that errors are written in. What is not among them may be a name.

Errors draw on few words, while names are without number, so it is the words that are listed. Changing a list
changes the ids of the causes whose wording it touches.
"""

import re
from enum import Enum, auto
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

BLANK = "…"


class Role(Enum):
    KIND = auto()  # says that a name is beside it: 数据集, column
    LOOSE_KIND = auto()  # the same, but is often part of a name too: 用户, 表
    FAULT = auto()  # says that something is wrong
    WORDING = auto()
    EITHER = auto()  # wording on its own, but part of a name that it touches: 时间
    TYPE = auto()  # of data, or a built-in function: worth showing, but it varies as a name does
    KEYWORD = auto()  # of SQL: another may stand in its place
    UNKNOWN = auto()
    BLANK = auto()
    MARK = auto()


class Word(NamedTuple):
    text: str  # with the space before it
    key: str
    role: Role
    source: str = ""  # what a blank stands for
    names: tuple[str, ...] = ()  # the names in that; a number has none

    @property
    def quoted(self) -> bool:
        return self.source.startswith(tuple("'\"`“‘「『《[【"))


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_VERB_LIST = """
    查询 查看 执行 调用 运行 读取 写入 加载 解析 识别 理解 生成 获取 检索 搜索 连接 同步 刷新 更新 导出 导入 上传 下载 创建 删除
    修改 编辑 计算 转换 聚合 关联 排序 分组 过滤 筛选 校验 验证 认证 鉴权 授权 审核 审批 渲染 绘制 启动 初始化 提交 发布 配置 定义
    扫描 请求 响应 重试 等待 排队 取消 处理 分析 规划 推理 召回 改写 构建 编译 安装 分配 申请 联系 脱敏 加密 解密 维护 升级 迁移"""
_VERBS = word_set(_VERB_LIST)
_GRAMMAR_LIST = """
    a an the of for on in to from with by at as and or is are was were be been has have does do did it its this that any
    all more than only such found exist exists which where when while because but if into after before during within
    can could should there"""
GRAMMAR = word_set(_GRAMMAR_LIST)  # no name is one of these
_LISTS = {
    Role.KIND: """
        数据集 数据表 数据库 数据源 字段 字段名 列 列名 表名 维度 度量 指标 函数 视图 分区 知识库 索引 变量 模块 参数 工作表
        看板 仪表盘 智能体 技能 插件 工具 术语 目录 集群 队列 资源组 工作空间 主题域 数据模型 附件 筛选项 枚举值 别名
        column columns table tables relation view field fields dataset database schema function identifier
        module file directory attribute metric dimension partition index variable catalog sheet worksheet
        model tool user role alias queue bucket package argument method routine key axis""",
    Role.LOOSE_KIND: "表 用户 账号 文件 文档 模型 任务 报表 图表 项目 租户 应用 会话 标签 部门 场景 报告",
    Role.FAULT: """
        失败 错误 异常 出错 报错 超时 中断 终止 中止 崩溃 繁忙 拒绝 过期 失效 无效 非法 缺少 缺失 丢失 损坏 冲突 重复 歧义
        超过 超出 超限 过大 过多 过长 过高 过低 过少 过短 过于 太大 太多 太长 为空 溢出 耗尽 用完 用尽 达到 限流 熔断 禁止 禁用 下线 停用
        不存在 不足 不支持 不匹配 不一致 不可用 不合法 不正确 不能 不允许 不到 找不到 未找到 没有 无权 无法 未能 尚未 暂无 暂不
        正在 已经 已 未 不 无 被 仅 只能 只有 必须 需要 多个 有误 拦截 违规 敏感 命中 触发
        not no cannot can't couldn't doesn't isn't unable unknown invalid missing failed failure error denied
        refused reset timeout timed exceeded exceeds expired ambiguous duplicate unsupported unavailable
        illegal empty too out already must unexpected forbidden unauthorized busy full lost mismatch bad
        corrupt offline down unreachable overflow broken incompatible wrong stale deadlock insufficient
        unrecognized unterminated undefined unresolved incorrect malformed violates exhausted multiple""",
    Role.WORDING: f"""{_VERB_LIST}
        的 在 与 和 或 及 从 对 将 于 为 是 了 您 你 该 此 请 因 由于 导致 当前 指定 所选 目标 默认 必填 对应 相关 所属 所在 以下 部分
        全部 所有 任何 可用 存在 包含 含有 属于 使用 找到 匹配 支持 允许 进行 完成 通过 返回 收到 出现 发生 其中 之间 中的 同名 暂时
        权限 类型 格式 长度 大小 名称 编码 语法 口径 结构 结果 内容 条件 范围 上限 下限 限制 配额 额度 阈值 规则 策略 版本 路径 主键
        表达式 表格 表头 列表 序列 行数 列数 行级 列级 空值 取值 元数据 上下文 输入 输出 问题 回答 答案 语句 代码 脚本 步骤 计划
        服务 服务器 系统 网络 网关 接口 引擎 沙箱 容器 进程 节点 实例 内存 磁盘 空间 缓存 资源 并发 令牌 凭证 密钥 密码 证书 签名
        上游 下游 内部 外部 远程 本地 联网 向量 语义 意图 安全 管理员 大模型 连接池 依赖 环境 图片 网页 子任务
        访问 登录 手动 自动 同时 作为 参与 数值 文本 端口 镜像 线程 显存 存储 带宽 事务 地址 域名 代理 协议 时区 模板 字体 提示词 字符 精度
        做 这 按 把 预览 预测 下钻 求和 去重 同环比 一列
        有关 指的是 哪个 至少 最多 基数 粒度 周期 飞书 最近 最新 预计 剩余 今日 本次 单次
        sql python json html xml api http token llm mcp cpu gpu dns ssl tls
        {_GRAMMAR_LIST} name named names type types value values
        date timestamp interval count size length number limit keys calls predicate location structure signature scan read write query request response connection
        connect server service host client gateway proxy upstream backend memory disk time rate quota token
        tokens context input output data row rows result access permission lock call load parse format
        reference expression definition metadata path sandbox network socket stream header body content
        select insert update delete create drop left right min max minute day hour first last nonetype
        expected got given required requires allowed supported support valid least most one both same
        operator sequence policy encoding collation constraint subquery clause positive negative unique""",
    Role.TYPE: """
        int integer bigint smallint tinyint numeric decimal double precision float real text str string varchar
        character varying bool boolean dataframe series ndarray dict tuple list object
        sum avg mean median abs sqrt exp cumsum concat trim substring strftime strptime days hours weeks months years""",
    Role.EITHER: """
        中 是否 原因 数据 时间 日期 数量 次数 状态 信息 记录 日志 余额 频率 来源 行 值 数 量 时 后 前 内 下 上 个 次 条 名""",
}
# What the names of business data are often made of, and errors have little use for.
_BUSINESS = word_set("""
    销售 销量 订单 明细 门店 店铺 商品 品类 类目 客户 会员 库存 仓库 利润 毛利 成本 预算 收入 营收 退款 退货 支付 渠道 广告 营销 画像
    财务 供应 物流 采购 留存 转化 活跃 汇总 日报 周报 月报 金额 总额 单价 复购 城市 省份 对账 在途 在线 在职 在售 直播 埋点 工单
    在库 amount price cost revenue profit margin sales gmv qty quantity discount refund refunds tax fee salary spend income
    orders customer customers product products brand category sku shop store stores supplier vendor inventory stock
    city country province region channel platform campaign clicks views visits impressions retention churn
    uv pv dau ctr roi score rating rank age gender department segment tier coupon payments total summary tmp""")
_ROLES = dict.fromkeys(_BUSINESS, Role.UNKNOWN) | {
    word: role for role, words in _LISTS.items() for word in words.split()
}
_CHINESE = "|".join(sorted((word for word in _ROLES if not word.isascii()), key=len, reverse=True))
_KEYWORD = re.compile(
    r"(?:(?:PRE)?WHERE|HAVING|(?:GROUP|ORDER|PARTITION) BY|ORDER|LIMIT|OFFSET|JOIN(?:/ON)?|AND|OR|CASE(?:/WHEN)?"
    r"|(?:UNION|EXCEPT|INTERSECT)(?: ALL)?|COALESCE|GREATEST|LEAST)(?: clause| expression| operator)?(?![A-Za-z])"
)
_WORD = re.compile(rf"\s*(?:{_KEYWORD.pattern}|[A-Za-z]+(?:'[st]\b)?|{_CHINESE}|\S)")
# The two characters after one of these, or before one of those, are a verb even if no list has it.
_BEFORE_A_VERB = word_set("已 未 不 正在 无法 未能 尚未 不能 已经 暂不")
_AFTER_A_VERB = word_set("失败 错误 异常 出错 超时 中断")
_QUALIFIES_DATA = word_set("超时 失败 异常 无效 重复 过期")  # as in 超时订单
KINDS_WITHIN_NAMES = word_set("指标 维度 看板 目录 工具")  # as in 数据集经营指标汇总
_DATES = word_set("date datetime time timestamp interval")
_TYPES_AND_WORDS = _DATES | word_set("set array json uuid min max count length lower upper log")
_BEFORE_A_TYPE = word_set("type types dtype to and as not cast convert function operation = 将 于")
BEFORE_OBJECT_AND_VERB = frozenset("被对将把从按与和在")
KINDS = (Role.KIND, Role.LOOSE_KIND)
NAME_PARTS = (Role.UNKNOWN, Role.EITHER, Role.LOOSE_KIND, Role.BLANK)


def split_words(text: str) -> list[Word]:
    """A Chinese character that is in no listed word stands alone."""
    words = list(map(_word, _WORD.findall(text)))
    for at, word in enumerate(words):
        if word.key in _BEFORE_A_VERB:
            _mark_verb(words, range(at + 1, min(at + 3, len(words))))
        elif word.key in _QUALIFIES_DATA and is_business(words[at + 1 : at + 2]):
            words[at] = word._replace(role=Role.UNKNOWN)
        elif word.key in KINDS_WITHIN_NAMES and _is_within_name(words, at):
            words[at] = word._replace(role=Role.EITHER)
        elif at > 1 and word.role is not Role.TYPE and _is_wanted_type(words, at):
            words[at] = word._replace(key="date" if word.key in _DATES else word.key, role=Role.WORDING)
        elif at and _is_type(words, at):
            words[at] = word._replace(role=Role.TYPE)
        elif word.key in _AFTER_A_VERB and not _follows_object(words, at):
            _mark_verb(words, range(at - 1, max(at - 3, -1), -1))
    return words


@lru_cache(maxsize=4096)
def _word(text: str) -> Word:
    key = "".join(text.lower().split())
    listed = Role.KEYWORD if _KEYWORD.match(text.lstrip()) else _ROLES.get(key)
    role = listed or (Role.UNKNOWN if key[0].isalnum() else Role.MARK)
    return Word(text, key, Role.BLANK if key == BLANK else role)


def _is_wanted_type(words: list[Word], at: int) -> bool:
    """What a value could not be read as. One that is no date is another fault than one that is no number."""
    before = words[at - 1].key
    if before not in ("type", "to", "as") or not (words[at].role is Role.UNKNOWN or words[at].key in _DATES):
        return False
    if before == "type":
        return joined(words[at + 1 : at + 2]) == ":"
    return words[at - 2].role is Role.BLANK and any(
        word.key in ("cast", "convert", "parse") for word in words[:at]
    )


def _is_type(words: list[Word], at: int) -> bool:
    if words[at].key == "nonetype":  # a missing value is its own fault where it is the one acted on
        return words[at - 1].key != "'"
    return words[at].key in _TYPES_AND_WORDS and words[at - 1].key in _BEFORE_A_TYPE


def _unknown_since(words: list[Word], at: int) -> int:
    while at and words[at - 1].role is Role.UNKNOWN:
        at -= 1
    return at


def _follows_object(words: list[Word], at: int) -> bool:
    """As in 查询合同台账超时, whose verb came first."""
    start = _unknown_since(words, at)
    return start > 0 and len(joined(words[start:at])) > 2 and words[start - 1].key in _VERBS


def _is_within_name(words: list[Word], at: int) -> bool:
    start = _unknown_since(words, at)
    return 0 < start < at and words[start - 1].role in KINDS


def _mark_verb(words: list[Word], places: range) -> None:
    for at in places:
        if words[at].role not in (Role.UNKNOWN, Role.EITHER) or len(words[at].key) > 1:
            break
        words[at] = words[at]._replace(role=Role.WORDING)


def is_ascii(words: list[Word]) -> bool:
    """Blanks aside."""
    return "".join([word.key for word in words]).replace(BLANK, "").isascii()


def is_business(words: list[Word]) -> bool:
    return any(word.key in _BUSINESS for word in words)


def rest_of_clause(words: list[Word], start: int, end: int) -> list[Word]:
    """The words around these. What follows "failed:" is a clause of its own."""

    def is_inside(at: int) -> bool:
        opens_reason = words[at].key == ":" and words[at - 1].key in (*_AFTER_A_VERB, "failed", "error")
        return words[at].key not in ",;。" and not opens_reason

    sides = (range(start - 1, -1, -1), range(end, len(words)))
    return [words[at] for side in sides for at in takewhile(is_inside, side)]


def states_fault(words: list[Word]) -> bool:
    return any(word.role is Role.FAULT for word in words)


def joined(words: list[Word]) -> str:
    return "".join(word.text for word in words)
