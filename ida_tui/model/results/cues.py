"""The words that point to one kind of calculation."""

import re

LEADERS = re.compile(  # "两种券" does not say at which end of the table they are
    r"(前|top[- ]?|first |[后近]|last |bottom |(?<!第)(?=[两三四五][^季月天日年周成级线号]))"
    r"\s?(\d\d?|[两二三四五六七八九十]|two|three|four|five|ten)"
)
COUNTS = {word: count for count, word in enumerate("二三四五六七八九十", 2)}
COUNTS |= {"两": 2, "two": 2, "three": 3, "four": 4, "five": 5, "ten": 10}
REST = re.compile(r"其[余他它]|剩|除|非(?!常)|[以之]外|\b(?:rest|others?|remaining|excluding|non)\b")
RATE = re.compile(r"率|\b(?:rate|churn|ctr|cvr)\b")
PER_UNIT = re.compile(
    r"单[价件个条位台]|每|[一-鿿](?<![平月])均|[坪人]效|成本|销比|(?<![a-z])(?:roi|roas|cp[acm]|arp+[au]|aov|per|each)(?![a-z])"
)
PER_MANY = re.compile(r"(?<=每)[千万]|(?<![\d ])千(?=[次人])|cpm")
JOINT = re.compile(r"合计|共|两|combined|together")
MARGIN = re.compile(r"利率|流失率|margin")
RUN = re.compile(
    r"以[上下内]|(?:\d ?[~至到]|[日月] ?[-~至到]) ?\d|周末|工作日|\b(?:and (?:above|below)|through|week(?:end|day)s?)\b"
)
FROM = re.compile(r"[从由]|上[期月季]|去年|\bfrom\b")
OWN = re.compile(rf"利率|占比|{PER_UNIT.pattern}")
COMPARING = re.compile(r"倍|[为是有].{2,8}的\d|times|points")
WHOLE = re.compile(r"整体|总体|大盘|全[^年月]|公司|平均|均值|overall|average")
POINTS = re.compile(r"百分点|pp|pts?|point")
