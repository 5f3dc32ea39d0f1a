"""Blank out what one message shows to be a value or a name, and say which names it is about."""

import re
from itertools import groupby
from typing import NamedTuple

from ida_tui.model.triage.causes.vocabulary import (
    BEFORE_OBJECT_AND_VERB,
    BLANK,
    NAME_PARTS,
    Role,
    Word,
    is_business,
    joined,
    rest_of_clause,
    split_words,
    states_fault,
)

_LONGEST_WORDING = 500
_MOST_WORDS = 80
_MOST_SUBJECTS = 5
_LONGEST_NAME = 80

# From here on a message advises, or goes into detail that differs each time.
_ASIDE = re.compile(
    r"""[,.;:。!?(]\s?(?:请(?!求)|建议|可联系|如[需有]|您可以|你可以|您是否|是否[要想需指]|可[用选]的?\w{0,4}[:有为]|候选
        |(?:please|maybe|perhaps|did[ ]you|you[ ](?:might|may|can|should)|try|consider|see|use|hint|candidates?
           |possible|available|expected[ ]one|expecting|valid[ ]\w+[ ]are|for[ ]more|if[ ]you|to[ ]tolerate|sqlstate)\b)
      | (?<=syntax[ ]error)\b | (?<=SQL[ ]syntax); | (?<=语法错误) | (?<=mismatched[ ]input)\b
      | (?:(?<=operator[ ]does[ ]not[ ]exist)|(?<=apply[ ]operator)):
      | [ ]in[ ]expression[ ]\( | [ ]at[ ]or[ ]near[ ] | [ ]given[ ]input[ ]columns | (?<=')[ ]in[ ]'[^']{0,99}'\.?$
      | [ ]in[ ]'(?:\w+[ ](?:list|clause|statement)|(?-i:[A-Z ]+))' | \.[ ]\((?-i:[A-Z_]+)\)
    """,
    re.IGNORECASE | re.VERBOSE,
)
# Where and under which id it happened, which one message has and the next has not.
_REFERENCE = re.compile(
    r"""(?:(?<![a-z])(?:request|trace|log|query|task|session|span|req|job)[ _-]?id\s?[:= ]|(?:[一-鿿]{2,4}[ ]?id|流水号)\s?[:=])
        \s?["']?[\w.-]+["']?
      | (?:\b(?:at|on|in)[ ])?\b(?:line|position|pos)[ ]\d+(?::\d+|,?[ ](?:column|col|pos)[ ]\d+)?:?
      | </?(?:html|head|body|title|center|h1|hr|p)>
    """,
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)
_QUOTED_FAULT = re.compile(
    r"""((?:失败|错误|异常|原因|\b(?:error|failed|desc|reason|message|msg|details?))[ ]?[:=][ ]?)["'“]([^"'”]+)["'”]""",
    re.IGNORECASE,
)
_LETTER = r"[A-Za-z0-9_$]"
_VALUE = re.compile(
    rf"""(?P<kept>'NoneType'(?=[ ]object)|^【[^】]*】|\[(?-i:[A-Z_]{{5,}})\])
      | (?P<name>(?:(?<![A-Za-z])'.*?(?:'(?![A-Za-z])|$)|"[^"]*"?|`[^`]*`|“[^”]*”|‘[^’]*’|「[^」]*」|『[^』]*』|《[^》]*》)
           (?:\.(?:`[^`]*`|"[^"]*"))*)
      | (?P<list>[\[【]{{1,3}}+[^\[\]【】]*+[\]】]+)
      | \b[a-z]{{2,10}}://[!-~]+ | {_LETTER}[\w.+-]{{0,64}}@[\w.-]+ | <[^<>]*[ ]at[ ]0x\w+> | \{{[^{{}}]*\}} | {BLANK} | \.{{3}}
      | (?P<file>(?<![\w>])/(?:[^\s/,:]+/)+(?:[^\s,:/]{{1,60}}?\.[a-z]{{2,7}}\b|[\w.-]*)
           |(?:(?<=文件)|(?<![^\s:(]))(?:(?!文件)[^\s,:(]){{1,60}}?\.(?:xlsx?|csv|pdf|docx?|txt|json|parquet|png)\b)
      | \d{{4}}年(?:\d\d?月(?:\d\d?日)?)? | \d\d?月(?:\d\d?日)?
      | (?<!{_LETTER})-?\d[\d,]*+(?:\.\d+)?[ ]?(?:(?:ms|s|secs?|(?:milli)?seconds?|min|minutes?|[kmgtp]i?b|b|bytes|thousand|[mb]illion)\b
           |毫秒|秒|分钟|小时|[万亿%])
      | (?<!{_LETTER})(?:-?\d(?:[\w-]|[.:,/+]\d)*+|[a-f]{{8,}}\b(?:-\w+)*)
      | (?P<identifier>(?<!{_LETTER})(?:[A-Za-z_$]\w*+(?:\((?!s\))(?:[^()]|\([^()]*\))*\))
           |[A-Za-z_$]\w*+(?:\.(?:[A-Za-z_]\w*+|[一-鿿]{{1,20}}(?![^\s,])))+
           |(?<=[a-z][ ])[一-鿿]{{1,20}}+(?=[ ](?:is|was|does|has|not|cannot)\b)
           |(?<=column[ ])\w++(?=[ ](?:does[ ]not[ ]exist|not[ ]found))|(?<=column:[ ])\w++$
           |(?:(?<=[一-鿿])|(?<=[一-鿿][ ]))[A-Za-z]++(?:-\w++)++
           |(?=[A-Za-z$-]*+[\d_])[A-Za-z_$][\w$#-]*+(?:\.\d[\w-]*+)*))
    """,
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)
_TABLE_ALIAS = re.compile(r"^(?:[A-Za-z]\d?|__table\d+)\.(?!(?:csv|xlsx?)$)")
_NAME = re.compile(r"(?!\d+$)[\w$./-]+(?: [\w$./-]+)?(?:\(\w{1,4}\))?")
NOT_SUBJECTS = frozenset(("user", "role", "用户", "账号", "任务", "会话", "租户", "被"))
_BETWEEN_KIND_AND_NAME = frozenset((":", "(", "=", "name", "named", "with", "reference", "名称", "名", "为"))
_ABOUT_NAMES = frozenset(("name", "expression", "reference", "resolve", "group", "privilege", "insert", "表"))
_JOINS_NAMES = frozenset(("、", "与", "和", "在"))
_BEFORE_AN_ENGLISH_KIND = frozenset(("unknown", "such", "missing", "for", "on", "to", "find", "aggregate"))
_AFTER_AN_ENGLISH_NAME = frozenset(("does", "doesn't", "not", "is", ":", "already", "cannot", "must"))


class Wording(NamedTuple):
    text: str  # the message without its asides
    words: list[Word]  # the same, with blanks
    subjects: tuple[str, ...]


def read_wording(message: str) -> Wording:
    text = _REFERENCE.sub("", " ".join(message.split()))
    if aside := _ASIDE.search(text, 2):
        text = text[: aside.start()]
    text = re.sub(r"\([ ,;]*\)(?<![A-Za-z]\(\))", "", _QUOTED_FAULT.sub(r"\1\2", text)).strip(" ,.:;。!-")
    words = _with_blanks(text)
    for start, end in reversed(_unquoted_names(words)):
        name = "".join(each.source or each.text for each in words[start:end]).strip()
        words[start:end] = [
            Word(" " * words[start].text.startswith(" ") + BLANK, BLANK, Role.BLANK, name, (name,))
        ]
    return Wording(text, words, _subjects(words))


def _with_blanks(text: str) -> list[Word]:
    blanks: list[Word] = []

    def blank(found: re.Match[str]) -> str:
        if found["kept"]:
            return found[0].replace(BLANK, "")
        if found["list"] and _is_a_sentence(found[0]):
            inner = found[0].lstrip("[【")
            return found[0][0] + _VALUE.sub(blank, inner)
        blanks.append(Word(BLANK, BLANK, Role.BLANK, found[0], _names_in(found)))
        return BLANK

    words = split_words(_VALUE.sub(blank, text)[:_LONGEST_WORDING])[:_MOST_WORDS]
    in_turn = iter(blanks)
    return [next(in_turn)._replace(text=word.text) if word.role is Role.BLANK else word for word in words]


def _names_in(value: re.Match[str]) -> tuple[str, ...]:
    if value["list"]:
        return tuple(each.strip(" []【】'\"`") for each in re.split("[,、]", value[0]))
    if value["name"]:
        return (re.sub('[`"]', "", value[0][1:].rstrip("'”’」』》")),)
    return (value[0].partition("(")[0],) if value["identifier"] or value["file"] else ()


def _is_a_sentence(bracketed: str) -> bool:
    if "'" in bracketed:
        return False
    words = split_words(re.sub(r"\w*_\w*", "", bracketed, flags=re.ASCII))
    roles = [word.role for word in words if word.role is not Role.MARK]
    return Role.FAULT in roles and (bracketed.isascii() or roles[-1] not in NAME_PARTS)


def _unquoted_names(words: list[Word]) -> list[tuple[int, int]]:
    """Where a word such as 数据集 or "table" shows that its neighbour is a name."""
    spans: list[tuple[int, int]] = []
    is_english = all(word.key.isascii() for word in words if word.role is Role.FAULT)
    is_part = [word.role in NAME_PARTS or (is_english and not word.key.isascii()) for word in words]
    for is_name_part, run in groupby(range(len(words)), is_part.__getitem__):
        places = list(run)
        unknown = [words[at].key for at in places if words[at].role is Role.UNKNOWN]
        if not (is_name_part and unknown) or (spans and places[0] < spans[-1][1]):
            continue
        start, end = places[0], places[-1] + 1
        if all(key.isascii() for key in unknown) and joined(words[max(start - 2, 0) : end]).isascii():
            span = (start, end) if _is_english_name(words, start, end) else None
        elif is_english and not all(key.isascii() for key in unknown):
            chinese = [at for at in places if not words[at].key.isascii()]
            span = (chinese[0], chinese[-1] + 1)
        else:
            follows_name = bool(spans) and spans[-1][1] == start - 1 and words[start - 1].key in _JOINS_NAMES
            span = _chinese_name(words, start, end, follows_name)
        if span and states_fault(rest_of_clause(words, *span)):
            spans.append(span)
    return spans


def _is_english_name(words: list[Word], start: int, end: int) -> bool:
    kind = _kind_before(words, start)
    if kind is None or end - start > 1 or words[start].key.endswith(("ed", "ly")):
        return False
    return _key(words, end) in _AFTER_AN_ENGLISH_NAME or _key(words, kind - 1) in _BEFORE_AN_ENGLISH_KIND


def _chinese_name(words: list[Word], start: int, end: int, follows_name: bool) -> tuple[int, int] | None:
    if any(word.quoted for word in words[start:end]):
        return None  # a message that quotes its names has none beside them
    kind = _kind_before(words, start)
    if follows_name or (kind is not None and words[kind].role is Role.KIND):
        if end + 1 < len(words) and words[end].role is Role.WORDING and len(words[end].key) > 1:
            end += words[end + 1].key == "不存在"  # 字段支付类型不存在
    elif end == len(words) or words[end].role is not Role.KIND:
        business = is_business(words[start:end])
        if words[start].role is Role.LOOSE_KIND and not (business and words[start].key == "用户"):
            start += 1
        elif kind is None and words[end - 1].key == "表":
            end -= 1
        elif kind is None and not business:
            return None
        elif _key(words, start - 1) in BEFORE_OBJECT_AND_VERB and _key(words, end) in ",;。":
            return None  # the verb is somewhere in the run
    while len(joined(words[start:end])) > 2 and words[end - 1].key in ("中", "时", "内", "下", "上", "后"):
        end -= 1
    # A value that a space sets apart is no part of the name.
    end = next((at for at in range(start, end) if words[at].text == f" {BLANK}"), end)
    return (start, end) if len(joined(words[start:end]).strip()) > 1 else None


def _key(words: list[Word], at: int) -> str:
    return words[at].key if 0 <= at < len(words) else ""


def _kind_before(words: list[Word], at: int) -> int | None:
    at -= 1
    while _key(words, at) in _BETWEEN_KIND_AND_NAME:
        at -= 1
    return at if at >= 0 and words[at].role in (Role.KIND, Role.LOOSE_KIND) else None


def _subjects(words: list[Word]) -> tuple[str, ...]:
    """The names beside a word for their kind; failing those, the first name of a message about such things."""
    names = {at: word.names for at, word in enumerate(words) if word.names not in ((), ("null",))}
    introduced: list[int] = []
    others: list[int] = []
    for at in names:
        kind = _kind_before(words, at)
        if kind is not None and words[kind].key in NOT_SUBJECTS:
            continue
        is_listed = at - 2 in introduced and _key(words, at - 1) in ("、", ",", "与", "和", "and")
        precedes_kind = (
            at + 1 < len(words) and words[at + 1].role is Role.KIND and not words[at + 1].key.isascii()
        )
        (introduced if kind is not None or is_listed or precedes_kind else others).append(at)
    about_names = len(words) == 1 or any(word.role is Role.KIND or word.key in _ABOUT_NAMES for word in words)
    unquoted = [
        at for at in others if not words[at].quoted and not joined(words).replace(BLANK, "").isascii()
    ]
    found = [names[at] for at in introduced or unquoted or others[:about_names]]
    if len(found) == 2 and len(found[1]) > 1:  # what was asked for, and what there is
        found = [tuple(name for name in found[0] if name not in found[1])]
    return tidy_subjects([name for each in found for name in each])


def tidy_subjects(names: list[str]) -> tuple[str, ...]:
    tidied = (_TABLE_ALIAS.sub("", name.strip()) for name in names if len(name) <= _LONGEST_NAME)
    return tuple(dict.fromkeys(filter(_NAME.fullmatch, tidied)))[:_MOST_SUBJECTS]
