"""What a column or a phrase measures, in terms that are the same for `refund_amt` and 退款金额."""

import re
from functools import lru_cache

_PAIRS = (  # terms with one name in each language
    "申请|apply 审批|approved? 放款|loan 核销|used 售出|sold 破损|damaged? 投诉|complaint 准时|on_?time "
    "不良|defect 入职|hire 离职|leaver 点赞|like 分享|share 工单|ticket 解决|solved"
)
_SYNONYMS = {
    "earlier": "上个?[期月周季年]度?|去年同期|去年|昨[日天]|[同基]期|(?:last|prev|previous|prior)(?:[_ ](?:year|month|week))?|l[ymw]",
    "growth": "增长率|增[速幅]|[同环]比|growth|[ymwq]o[ymwq]",
    "rate": "率|rate|ratio|pct",
    "sales": "销售额|销售收入|营业收入|营业额|营收|收入|成交金?额|gmv|sales(?![_ ](?:qty|vol))|revenue",
    "quantity": "销量|件数|sales[_ ](?:qty|volume)|quantity|units",
    "cost": "成本|花费|消耗|费用|支出|cost|spend|fee|expense",
    "profit": "毛利润?|利润|(?:gross[_ ])?(?:profit|margin)",
    "price": "单价|价格|售价|price",
    "order": "订单|下单|单量|order",
    "user": "用户|客户|会员|user|customer|member",
    "buyer": "买家|buyer",
    "visitor": "访客|visitor|uv",
    "view": "曝光|浏览|impression|view|pv",
    "click": "点击|click",
    "pay": "支付|付费|pay|paid|payment",
    "refund": "退[款货]|refund",
    "stock": "库存|stock|inventory",
    "new": "新增|new",
    "target": "目标|target",
    "balance": "余额|balance|bal",
    "conversion": "转化|conversion",
    "retention": "留存|retention",
    "repurchase": "复购|repurchase",
    "churn": "流失|churn(?:ed)?",
    **{pair.partition("|")[0]: pair for pair in _PAIRS.split()},
    "": r"金额|人数|[额数量]|[本当][期月周日]|[为是达仅约有的了共元人]|amt|amount|cnt|count|num|qty|wan|is|was|has|of|at|the|its",
}
_TERM = re.compile(
    "|".join(
        f"(?P<{name or 'filler'}>(?:{terms})(?:(?<![a-z])|s?(?![a-z])))" for name, terms in _SYNONYMS.items()
    )
    + r"|[a-z]+|[一-鿿]|\d+"
)
FLOWS = frozenset({"sales", "quantity", "cost", "profit", "order", "refund", "new"})
"""These add up over time, as a balance or a count of users does not."""


@lru_cache(maxsize=4096)
def measures(low: str) -> frozenset[str]:
    """An English word or a Chinese character that is not listed stands for itself."""
    return frozenset(found.lastgroup or found[0].removesuffix("s") for found in _TERM.finditer(low)) - {
        "filler"
    }


def shared(one: frozenset[str], other: frozenset[str]) -> int:
    """How many words they have in common. Single characters and qualifiers say too little."""
    return sum(len(each) > 1 and each not in ("rate", "earlier") for each in one & other)
