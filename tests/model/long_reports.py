"""Two reports in the manner of an analysis agent, with every figure right, and the results behind them."""

CHINESE_RESULTS = [
    """Query Result[by_region]5 rows in total, as follows:
||region|gmv|gmv_ly|orders|refund_rate|
|--|--|--|--|--|--|
|0|华东区|48213650.42|41022318.9|391204|0.0412|
|1|华南区|35120988.1|33870112.55|301877|0.0538|
|2|华北区|22874019.77|24510293.02|176530|0.0367|
|3|西南区|12650340.0|9877120.4|118942|0.0621|
|4|东北区|5120877.35|5733002.18|47215|0.0459|""",
    """||month|gmv|buyers|
|--|--|--|--|
|0|2026-07|38104522.18|251330|
|1|2026-08|40233871.06|262418|
|2|2026-09|45641482.4|298754|""",
    """||province|category|sales|
|--|--|--|--|
|0|浙江省|家用电器|8120450.5|
|1|浙江省|美妆个护|5233100.0|
|2|浙江省|母婴|2109877.25|
|3|广东省|家用电器|9540021.0|
|4|广东省|美妆个护|4877310.8|
|5|广东省|母婴|3012654.1|""",
    """[{"age": "18-24岁", "users": 120433, "repurchase": 21.7}, {"age": "25-34岁", "users": 298120, "repurchase": 34.2},
{"age": "35岁以上", "users": 187009, "repurchase": 29.5}]""",
]
CHINESE = """# 2026年Q3销售分析报告

## 1. 核心结论

- 第三季度（7月1日-9月30日）GMV合计**1.24亿元**，同比增长**7.8%**，覆盖5个大区。
- **华东**贡献最大，GMV达4,821.4万元，占比38.9%，同比增长17.5%。
- 西南增速最快（+28.1%），但退款率也最高，为6.21%，比华北高2.54个百分点。
- 华北和东北分别下降6.7%和10.7%。
- 前三大区域合计占85.7%，其余两个区域仅1,777.1万元。

## 2. 区域表现

| 排名 | 区域 | GMV（万元） | 占比 | 同比 | 客单价（元） |
|---|---|---|---|---|---|
| 1 | 华东 | 4,821.37 | 38.89% | +17.53% | 123.24 |
| 2 | 华南 | 3,512.10 | 28.33% | +3.69% | 116.34 |
| 3 | 华北 | 2,287.40 | 18.45% | -6.68% | 129.58 |
| 4 | 西南 | 1,265.03 | 10.20% | +28.08% | 106.36 |
| 5 | 东北 | 512.09 | 4.13% | -10.68% | 108.46 |
| - | **合计** | **12,397.99** | 100% | +7.80% | 119.70 |

华东与华南合计8,333.5万元，两者相差1,309.3万元。华东的GMV是东北的9.4倍。各区域平均GMV约2,480万元。

### 2.1 月度趋势

GMV从7月的3,810.5万元增至9月的4,564.1万元，累计增长19.8%。9月环比增长13.4%，购买人数接近30万。
8月购买人数为262,418人，较上月增加11,088人。月均GMV为4,132.7万元。

### 2.2 重点省份

1. 广东：三个品类共1,743.0万元，其中家电954.0万元，占54.7%。
2. 浙江：美妆个护523.3万元，高于广东的487.7万元；母婴211.0万元。

## 3. 用户

25-34岁用户最多（29.8万人），占全部用户的49.2%，复购率34.2%；18-24岁用户复购率仅21.7%，低12.5个百分点。

## 4. 建议

1. 未来3个月把西南的退款率降到5%以下。
2. 双11前将华北的预算提高20%，重点推广SKU-521432。
"""

ENGLISH_RESULTS = [
    """| plan | mrr | mrr_prev | accounts | churn |
|---|---|---|---|---|
| Enterprise | 1284500.00 | 1102300.00 | 142 | 0.008 |
| Business | 842310.50 | 815220.00 | 1893 | 0.021 |
| Team | 391877.25 | 402115.75 | 6420 | 0.047 |
| Starter | 88412.00 | 71950.00 | 9816 | 0.093 |""",
    """          market  signups  paid
0  North America    18420  2210
1         Europe    12875  1352
2          Japan     3310   468""",
]
ENGLISH = """# Subscription review, March 2026

Total MRR reached **$2.61M**, up 9.0% from $2.39M in February. We looked at 4 plans over the last 30 days.

## Plans

- **Enterprise** grew 16.5% to $1.28M and now makes up 49.3% of MRR, with only 142 accounts.
- Business added $27,091, while Team fell by 2.5%.
- Starter has the highest churn at 9.3%, versus 0.8% for Enterprise.

| | Enterprise | Business | Team | Starter |
|---|--:|--:|--:|--:|
| MRR | $1,284,500 | $842,311 | $391,877 | $88,412 |
| Accounts | 142 | 1,893 | 6,420 | 9,816 |
| MRR per account | $9,046 | $445 | $61.04 | $9.01 |

The top 2 plans account for 81.6% of revenue. Enterprise explains 84.5% of the growth.

## Markets

There were 18,420 sign-ups in North America and 12,875 in Europe. Japan converts best: 468 of its 3,310 sign-ups paid (14.1%),
against an overall rate of 11.6%. Europe and Japan together brought about 16,000 sign-ups.

## Next steps

1. Aim to cut Starter's churn to 7% by Q3, with v2.1 of the onboarding flow.
"""
