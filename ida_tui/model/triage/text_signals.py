"""Signs in a conversation's own words that a completed task did not answer well.

Each gives the sentence that shows it, or nothing. They would rather miss a case than raise a false one.
"""

import re

_LONGEST_APOLOGY = 400
_OPENING = 200
_SENTENCE = re.compile(r"(?:[^。！？!?\n.]|\.(?=\S))+[。！？!?.]*")
_QUOTATION = re.compile(r"“[^”]*”|「[^」]*」|\"[^\"]*\"|`[^`]*`")

_SORRY = re.compile(
    r"(?i)抱歉|对不起|很遗憾|不好意思|\b(?:sorry|apologi[sz]e|apologies|unfortunately|I'm afraid)\b"
)
_COULD_NOT = re.compile(
    r"(?i)(?:无法|未能|没能|不能|没办法)[^，,。]{0,12}?(?:回答|完成|获取|查询|查到|找到|提供|给出|分析|访问|生成|计算|理解|处理)"
    r"|(?:没有|未)(?:找到|查到|查询到|检索到|获取到)|[找查]不到|没有[^，,。]{0,20}权限"
    r"|\b(?:unable to|not able to|(?:was|were)n't able to|can(?:not|'t)|could(?: not|n't)|(?:do not|don't) have)\b"
)
_I_COULD_NOT = re.compile(
    r"(?i)\W*(?:我(?:暂时|目前)?(?:无法|未能|没能)|(?:暂时|目前)?无法(?:回答|完成)(?:您|你|该|这|本次)"
    r"|I(?: am|'m| was) (?:unable|not able) to|I (?:can(?:not|'t)|could(?: not|n't)) (?:answer|complete|access))"
)
# A table, a figure, or a turn towards what was found after all.
_SUBSTANCE = re.compile(
    r"(?im)^\s*\||!\[|\d\s?(?:[%％万亿元单件人笔]|million|billion)|[$¥￥]\d|\d,\d{3}|\d\.\d|(?:为|是|\bis|\bwas|\bwere)\s?\d+\s?(?:[。，,.]|$)"
    r"|(?:结果|结论|分析|数据)如下|以下是(?!.{0,8}(?:建议|原因))|改用|已改为|\bhere (?:is|are)\b(?!.{0,20}(?:suggestion|option))|\binstead,? I\b|\bI used\b"
)

_RESULT = r"(?:结果|答案|回答|结论|数据|数字|数值|口径|报告|总数|合计|这个数|这些数)"
_WRONG = r"(?:不对(?![比应外称等齐接账])|不正确|不准确?(?![时备入])|错了|是错的|有误(?![差导])|有问题|对不上)"
_SO = r"(?:好像|明显|完全|根本|肯定|还是|都|也|似乎|应该)*"
_SAYS_WRONG = re.compile(
    rf"""^\W*(?:这|这个|你这)?{_SO}(?:不对|错了|不正确)[吧啊呀哦]?(?:\W|$)
      | (?:^\W*|[，,])(?:你|您)?{_SO}(?:算|搞|弄|理解|查|统计)错了
      | (?:你|您){_SO}(?:把[^，,。]{{1,15}})?(?:算|搞|弄|理解|查|统计|用|取|写|看|说)错
      | (?:^\W*(?:这个?|这些)?|(?:你|您)(?:给|算|查|说)?的|(?:刚才|上面|上一[轮次条个])[^，,。]{{0,8}}?){_RESULT}{_SO}{_WRONG}
      | (?:(?:你|您)(?:给|算|查|说)的?|刚才|上面)[^，,。]{{0,12}}?{_WRONG}
      | 答非所问 | 不是我(?:想?要|问)的
      | ^\W*(?:no\W+)?(?:(?:that|this|it)(?:'s|[ ]is|[ ]was|[ ]looks|[ ]seems)?[ ](?:still[ ]|just[ ])?)?
            (?:wrong|incorrect|not[ ](?:right|correct))(?:[.,!:;]|$)
      | ^\W*(?:that|this)[ ](?:isn't|can't[ ]be|doesn't[ ]look)[ ](?:right|correct)\b
      | \b(?:your|that|those|these|the[ ](?:previous|last))[ ](?:answer|result|number|figure|total|calculation)s?
            [ ](?:is|are|was|were|looks?|seems?)[ ](?:still[ ]|all[ ])?(?:wrong|incorrect|not[ ](?:right|correct))\b
      | \byou[ ](?:got[ ](?:it|that|this)[ ]wrong|made[ ]a[ ]mistake|miscalculated|misunderstood|used[ ]the[ ]wrong|are[ ]wrong)
      | \bnot[ ]what[ ]I[ ](?:asked|meant|wanted)
    """,
    re.IGNORECASE | re.VERBOSE,
)
# It asks or supposes, or the mistake is the user's own.
_NOT_A_VERDICT = re.compile(
    r"(?i)如果|假如|要是|若|是否|是不是|有没有|会不会|对不对|准不准|哪些|哪里|的话|吗|别|不要|避免|没有?问题|(?:错了|有误|有问题|不对|对不上|不准确?)的"
    r"|我(?:刚才|上面|之前)|我(?:说|写|打|搞|弄|记|问|给)[^，,。]{0,6}(?:错|不对|有误)|\b(?:if|whether|unless|in case|my (?:mistake|bad)|I meant to)\b"
)


def apology(answer: str) -> str:
    """The sentence in which a short answer says that it has none to give."""
    text = answer.strip()
    if len(text) > _LONGEST_APOLOGY or _SUBSTANCE.search(text := text.replace("’", "'")):
        return ""
    sentences = _sentences(re.sub(r"(?m)^#.*|\*\*", "", text))[:2]
    if not sentences:
        return ""
    if _I_COULD_NOT.match(sentences[0]):
        return sentences[0]
    if not _SORRY.search(_QUOTATION.sub("", sentences[0])):
        return ""
    return next((each for each in sentences if _COULD_NOT.search(_QUOTATION.sub("", each))), "")


def complaint(next_question: str) -> str:
    """The sentence in which a question opens by saying that the answer before it was wrong."""
    for sentence in _sentences(next_question[:_OPENING].replace("’", "'"))[:2]:
        said = _QUOTATION.sub("…", sentence)
        if _NOT_A_VERDICT.search(said):
            return ""
        if _SAYS_WRONG.search(said):
            return sentence
    return ""


def _sentences(text: str) -> list[str]:
    return [sentence for found in _SENTENCE.findall(text) if (sentence := found.strip())]
