"""What the example account asks about. The company and all its figures are invented."""

from typing import NamedTuple

from ida_tui.demo.history import GONE_AGENT


class Dimension(NamedTuple):
    label: str
    column: str
    members: list[str]


class Topic(NamedTuple):
    tag: str
    agent_id: int
    dataset: str
    table: str
    metric: str
    column: str
    unit: str
    size: int
    item: str
    dimensions: tuple[Dimension, ...]
    titles: list[str]
    leads: list[str]

    @property
    def english(self) -> bool:
        return self.metric.isascii()

    @property
    def money(self) -> bool:
        return self.unit in ("元", "$")


def _by(label: str, column: str, members: str) -> Dimension:
    return Dimension(label, column, members.split("/"))


REGION = _by("区域", "region", "华东/华南/华北/西南/华中/东北")
CHANNEL = _by("渠道", "channel", "官方商城/直播间/小程序/第三方平台/线下门店")
CATEGORY = _by("品类", "category", "家用电器/服饰鞋包/美妆个护/食品生鲜/母婴玩具/运动户外")
CUSTOMER = _by("客群", "segment", "金卡会员/银卡会员/新客/普通会员/企业客户")
CITY = _by("城市等级", "city_tier", "新一线/一线/二线/三线/四线及以下")
WAREHOUSE = _by("仓库", "warehouse", "昆山仓/东莞仓/廊坊仓/成都仓/武汉仓")
REFUND_REASON = _by("退款原因", "reason", "尺码不合/质量问题/物流太慢/描述不符/重复下单")
MEDIUM = _by("投放位", "placement", "信息流/搜索广告/达人合作/开屏/站内推荐")
COST = _by("费用科目", "account", "市场推广/仓储物流/人力成本/云资源/差旅")
DEPARTMENT = _by("部门", "department", "电商事业部/供应链中心/技术中心/品牌部/客户体验部")
CARRIER = _by("承运商", "carrier", "云雀快递/远帆物流/自营配送/青禾冷链/同城急送")
ISSUE = _by("问题类型", "issue_type", "催发货/退换货/优惠券/发票/账号安全")
MARKET = _by("market", "market", "North America/Europe/Southeast Asia/Japan/Latin America")
PLAN = _by("plan", "plan", "Team/Business/Enterprise/Starter/Education")
SOURCE = _by("source", "source", "Organic search/Referral/Paid social/Partners/Newsletter")

# One paragraph a topic reads better than one line a field.
# fmt: off
SALES = Topic(
    "销售", 430, "电商订单明细", "dwd_orders", "销售额", "gmv", "元", 180_000_000, "SKU",
    (REGION, CHANNEL, CATEGORY, CUSTOMER),
    ["销售周会数据准备", "大促销售复盘", "新品首月销量表现", "销售目标达成进度", "GMV 增长来自哪里"],
    ["满减活动的档期变化", "头部单品的到货节奏", "直播场次的调整", "竞品的价格变动"],
)
REFUNDS = Topic(
    "退款", 430, "售后退款明细", "dwd_refunds", "退款金额", "refund_amount", "元", 9_000_000, "RF",
    (REFUND_REASON, CATEGORY, REGION),
    ["退款原因归因", "高退款商品排查", "大促后的退货情况", "仅退款政策影响评估", "售后成本盘点"],
    ["尺码表的改版", "个别批次的质检结果", "运费险规则的调整", "预售订单的发货周期"],
)
TOPICS = (
    SALES,
    REFUNDS,
    SALES,
    Topic(
        "留存", 431, "用户留存宽表", "dws_retention", "留存用户数", "retained_users", "人", 860_000, "COHORT",
        (CUSTOMER, CHANNEL, CITY),
        ["新客次月留存", "沉睡用户召回效果", "签到改版前后的留存", "流失预警人群圈选", "首单用户留存漏斗"],
        ["新人礼包的门槛", "推送频次的调整", "首页改版", "积分到期提醒"],
    ),
    Topic(
        "库存", 432, "库存日快照", "dws_inventory", "滞销库存", "idle_stock", "件", 420_000, "SKU",
        (WAREHOUSE, CATEGORY, CHANNEL),
        ["库存周转诊断", "换季清仓清单", "安全库存水位测算", "库龄超 90 天的商品", "跨仓调拨建议"],
        ["补货模型的参数", "供应商的起订量", "换季的时间点", "退货重新入库"],
    ),
    Topic(
        "广告", 431, "广告投放日报", "ads_campaigns", "广告消耗", "ad_spend", "元", 14_000_000, "CMP",
        (MEDIUM, CATEGORY, CITY),
        ["广告 ROI 复盘", "下月投放预算分配", "素材疲劳度检查", "达人合作值不值", "获客成本走势"],
        ["出价策略的切换", "新素材的上线", "竞价环境的变化", "预算的集中释放"],
    ),
    Topic(
        "财务", 433, "费用总账", "fin_ledger", "运营费用", "expense", "元", 52_000_000, "VCH",
        (COST, DEPARTMENT, REGION),
        ["月结费用核对", "预算执行偏差", "毛利率与费用联动", "降本项目进展", "财务月报底稿"],
        ["跨期费用的入账", "年度合同的续签", "分摊口径的调整", "一次性的项目支出"],
    ),
    Topic(
        "物流", 432, "运单履约明细", "dwd_shipments", "超时运单量", "late_parcels", "单", 64_000, "WB",
        (CARRIER, WAREHOUSE, REGION),
        ["物流时效周报", "承运商季度考核", "次日达为什么没达标", "暴雨对配送的影响", "偏远地区履约盘点"],
        ["分拨中心的排班", "干线班次的调整", "天气因素", "截单时间的变化"],
    ),
    Topic(
        "客服", GONE_AGENT, "客服工单", "dwd_tickets", "工单量", "tickets", "单", 120_000, "TK",
        (ISSUE, CHANNEL, CUSTOMER),
        ["客服进线高峰排班", "差评与投诉热点", "机器人转人工分析", "重复进线排查", "客服满意度月报"],
        ["帮助中心的改版", "活动规则的表述", "机器人话术的更新", "发货通知的延迟"],
    ),
    Topic(
        "会员", 431, "会员交易汇总", "dws_members", "复购金额", "repeat_gmv", "元", 46_000_000, "MB",
        (CUSTOMER, CATEGORY, REGION),
        ["会员日效果评估", "优惠券核销与复购", "高价值用户画像", "付费会员续费分析", "积分商城值得做吗"],
        ["会员日的权益", "优惠券的面额", "等级规则的调整", "订阅购的推广"],
    ),
    Topic(
        "finance", 434, "Invoices", "billing_invoices", "revenue", "revenue", "$", 3_400_000, "INV",
        (MARKET, PLAN, SOURCE),
        ["Board deck numbers", "Annual plan uptake", "Did the price change work?", "Overseas revenue review"],
        ["the new annual discount", "renewal timing", "the exchange rate", "one large upgrade"],
    ),
    Topic(
        "growth", 434, "Sign-ups", "product_signups", "trial volume", "trials", "trials", 48_000, "EXP",
        (SOURCE, MARKET, PLAN),
        ["Onboarding A/B test", "Trial funnel health", "Launch week recap", "Referral programme check"],
        ["the shorter sign-up form", "the pricing page test", "a partner webinar", "a search update"],
    ),
)

CHINESE_TITLES = (
    "{title}", "{member}{metric}波动归因", "{title}", "{metric}按{dimension}拆解", "{title} v2",
    "分析一下最近的{metric}", "{title}（{member}）", "{member}{metric}周度跟踪", "{title}：{dimension}视角",
    "各{dimension}{metric}对比", "{member}{metric}异动排查",
)
ENGLISH_TITLES = (
    "{title}", "Weekly {metric} by {dimension}", "{title} ({member})", "{member} {metric} deep dive",
    "{title} v2",
)
# fmt: on
TAGS = ("周报", "周报", "周报", "Q3 复盘", "Q3 复盘", "月报", "管理层", "待跟进", "大促")
