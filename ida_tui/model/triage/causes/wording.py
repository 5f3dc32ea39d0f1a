"""Blank out what one message shows to be a value or a name, and say which names it is about."""

import re
from typing import NamedTuple

from ida_tui.model.triage.causes.names import is_english_among_chinese, key_at, kind_before, unquoted_names
from ida_tui.model.triage.causes.vocabulary import (
    BLANK,
    NAME_PARTS,
    Role,
    Word,
    is_ascii,
    joined,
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
      | [ ](?:in[ ]expression[ ]\(|when[ ]\w+ing[ ][^:]*$) | [ ]at[ ]or[ ]near[ ] | [ ]given[ ]input[ ]columns | (?<=')[ ]in[ ]'[^']{0,99}'\.?$
      | [ ]in[ ]'(?:\w+[ ](?:list|clause|statement)|(?-i:[A-Z ]+))' | \.[ ]\((?-i:[A-Z_]+)\)
    """,
    re.IGNORECASE | re.VERBOSE,
)
# Where and under which id it happened, which one message has and the next has not.
_REFERENCE = re.compile(
    r"""(?:(?<![a-z])(?:request|trace|log|query|task|session|span|req|job)[ _-]?id\s?[:= ]|(?:[一-鿿]{2,4}[ ]?id|流水号)\s?[:=])
        \s?["']?[\w.-]+["']?
      | (?:\b(?:at|on|in)[ ]|\b(?!\w+[ ]\d+[ ](?!col|pos)(?-i:[a-z])))(?:line|position|pos)[ ]\d+(?::\d+|,?[ ](?:column|col|pos)[ ]\d+)?:?
      | ,(?!返回值)[一-鿿]{1,3}[人者值]:[^,;。]*
      | (?<=timestamp)[ ]with(?:out)?[ ]time[ ]zone | </?(?:html|head|body|title|center|h1|hr|p)>
    """,
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)
_QUOTED_FAULT = re.compile(
    r"""((?:失败|错误|异常|原因|\b(?:error|failed|desc|reason|message|msg|details?))[ ]?[:=][ ]?)["'“]([^"'”]+)["'”]""",
    re.IGNORECASE,
)
_BEFORE_THE_REASON = re.compile(
    r"(?:失败|错误|异常|原因|error|failed|exception|reason|std:)[ :=(]{0,3}$", re.IGNORECASE
)
_EMPTIED_BRACKETS = re.compile(r"\([ ,;]*\)(?<![A-Za-z]\(\))(?<!OVER \(\))")
_LETTER = r"[A-Za-z0-9_$]"
_BRACKETED = r"\((?:[^()]|\([^()]*\))*\)"
_SURNAME = "[王李张刘陈杨黄赵吴徐孙胡朱郭何罗郑梁谢宋唐韩冯邓曹彭田董袁潘蒋蔡杜叶苏魏丁沈姚马林周高许方余欧]"
_VALUE = re.compile(
    rf"""(?P<kept>'NoneType'(?=[ ]object)|^【[^】]{{1,2}}】|\[(?-i:[A-Z_]{{5,}})\])
      | (?P<name>(?:(?<![A-Za-z])'.*?(?:'(?![A-Za-z])|$)|"[^"]*"?|`[^`]*`|“[^”]*”|‘[^’]*’|「[^」]*」|『[^』]*』|《[^》]*》)
           (?:\.(?:`[^`]*`|"[^"]*"))*)
      | (?P<list>[\[【]{{1,3}}+[^\[\]【】]*+[\]】]+)
      | \b[a-z]{{2,10}}://[!-~]+ | {_LETTER}[\w.+-]{{0,64}}@[\w.-]+ | <(?:[^<>]*[ ]at[ ]0x\w+|class[ ][^<>]*|lambda|\w+(?::[ ]\w+=\w+)?)>
      | \{{[^{{}}]*\}} | {BLANK} | \.{{3}} | (?<!\w)(?:%[a-z][-/:]?)+\b | (?<=[被给由]){_SURNAME}[一-鿿]{{1,2}}?(?=(?:手动|强制)?[一-鿿]{{2}}了?(?![一-鿿]))
      | (?P<file>(?<![\w>])/(?:[^\s/,:]+/)+(?:[^\s,:/]{{1,60}}?\.[a-z]{{2,7}}\b|[\w.-]*)
           |(?:(?<=[文附]件)|(?<![^\s:(]))(?:(?![文附]件)[^\s,:(]|\([^\s()]{{1,20}}\)){{1,60}}?\.(?:xlsx?|csv|pdf|docx?|txt|json|parquet|png)\b)
      | \d{{4}}年(?:\d\d?月(?:\d\d?日)?)? | \d\d?月(?:\d\d?日)?
      | (?<!{_LETTER})-?\d[\d,]*+(?:\.\d+)?[ ]?(?:(?:ms|s|secs?|(?:milli)?seconds?|min|minutes?|[kmgtp]i?b|b|bytes|thousand|[mb]illion)\b
           |毫秒|秒|分钟|小时|[万亿%])
      | (?<!{_LETTER})(?:[-¥]?\d(?:[\w-]|[.:,/+]\d)*+|[a-f\d]{{8,}}\b(?:-\w+)*)
      | (?P<identifier>(?<!{_LETTER})(?:[A-Za-z_$]\w*+(?!\(s\)){_BRACKETED}(?-i:[ ]OVER[ ](?:{_BRACKETED}|\w+))?(?-i:[ ]AS[ ](?:`[^`]*`|[^\s,.]+))?
           |[A-Za-z_$]\w*+(?:\.(?:[A-Za-z_][\w#]*+|`[^`]*`|[一-鿿]{{1,20}}(?![^\s,])))+ | (?-i:[a-z]{{2,}}+[A-Z]\w++)
           |(?:(?<=[一-鿿])|(?<=[一-鿿][ ]))[A-Za-z]++(?:-\w++(?:\.\d++)*+)++
           |(?=[A-Za-z$-]*+[\d_])[A-Za-z_$][\w$#-]*+(?:\.\d[\w-]*+)*))
    """,
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)
_ALIAS_OR_SIGNATURE = re.compile(r"^(?:[A-Za-z]\d?|__table\d+)\.(?!(?:csv|xlsx?)$)|\((?:[A-Z]{4}.*)?\)$")
_NAME = re.compile(r"(?![\d./ -]+$|None(?:Type)?$)[\w$./-]+(?: [\w$./-]+)?(?:\(\w{1,4}\))?")
NOT_SUBJECTS = frozenset(("user", "role", "用户", "账号", "任务", "会话", "租户", "被"))
_ABOUT_NAMES = re.compile(
    r"\b(?:name|expression|reference|resolve|group|privilege|insert|ambiguous|parameters?|window|none of|not (?:exist|found|present))\b|表",
    re.IGNORECASE,
)


class Wording(NamedTuple):
    text: str  # the message without its asides
    words: list[Word]  # the same, with blanks
    subjects: tuple[str, ...]


def read_wording(message: str, echoed: tuple[str, ...] = ()) -> Wording:
    text = _REFERENCE.sub("", " ".join(message.split()))
    if aside := _ASIDE.search(text, 2):
        text = text[: aside.start()]
    text = _EMPTIED_BRACKETS.sub("", _QUOTED_FAULT.sub(r"\1\2", text)).strip(" ,.:;。!-")
    for name in echoed:  # quoted, so the stored text shows it too; but not a whole message, or a wanted type
        roles = [word.role for word in split_words(name)] if name in text else []
        if Role.UNKNOWN in roles and Role.FAULT not in roles and len(name) < len(text) / 2:
            text = re.sub(rf"(?<!\S)(?<! to | as )(?<!type ){name}(?![^\s,])", f"`{name}`", text)
    words = _with_blanks(text)
    for start, end in reversed(unquoted_names(words)):
        words[start:end] = [_as_name(words[start:end])]
    return Wording(text, words, _subjects(words))


def _with_blanks(text: str) -> list[Word]:
    blanks: list[Word] = []

    def blank(found: re.Match[str]) -> str:
        if found["kept"]:
            return found[0].replace(BLANK, "")
        if _is_the_reason(found) and found["identifier"]:
            return found[0]
        if found["list"] and (_is_the_reason(found) or _is_a_sentence(found[0], not found.start())):
            inner = found[0].lstrip("[【")
            return found[0][0] + _VALUE.sub(blank, inner)
        blanks.append(Word(BLANK, BLANK, Role.BLANK, found[0], _names_in(found)))
        return BLANK

    words = split_words(_VALUE.sub(blank, text)[:_LONGEST_WORDING])[:_MOST_WORDS]
    in_turn = iter(blanks)
    words = [next(in_turn)._replace(text=word.text) if word.role is Role.BLANK else word for word in words]
    if text.isascii():
        return words
    return [
        _as_name([word]) if is_english_among_chinese(words, at) else word for at, word in enumerate(words)
    ]


def _as_name(words: list[Word]) -> Word:
    name = "".join(each.source or each.text for each in words).strip()
    return Word(" " * words[0].text.startswith(" ") + BLANK, BLANK, Role.BLANK, name, (name,))


def _names_in(value: re.Match[str]) -> tuple[str, ...]:
    if listed := value["list"] or (value[0].startswith("Index([") and value[0][6:].partition("]")[0]):
        return tuple(each.strip(" []【】'\"`") for each in re.split("[,、]", listed))
    if value["name"]:
        return (re.sub('[`"]', "", value[0][1:].rstrip("'”’」』》")),)
    return (value[0].partition("(")[0].replace("`", ""),) if value["identifier"] or value["file"] else ()


def _is_the_reason(value: re.Match[str]) -> bool:
    """It looks like a name, but stands for the fault, as in "failed: rate_limit_exceeded" or "error [no route]"."""
    text, start = value.string, value.start()
    if not (value["list"] or value["identifier"]) or text[value.end() : value.end() + 1] not in ":),;.。":
        return False
    follows_failure = bool(_BEFORE_THE_REASON.search(text, max(start - 12, 0), start))
    if value["list"]:
        return follows_failure and any(
            word.role not in (*NAME_PARTS, Role.MARK) for word in split_words(value[0])
        )
    is_symbol = (follows_failure or not start) and bool(re.fullmatch("[A-Za-z_]+", value[0]))
    return is_symbol and (value[0].isupper() or "_" not in value[0] or states_fault(split_words(value[0])))


def _is_a_sentence(bracketed: str, is_heading: bool) -> bool:
    if "'" in bracketed:
        return False
    words = split_words(re.sub(r"\w*_\w*", "", bracketed, flags=re.ASCII))
    roles = [word.role for word in words if word.role is not Role.MARK]
    if is_heading and bracketed.startswith("【") and roles and roles[-1] not in NAME_PARTS:
        return True
    return Role.FAULT in roles and (bracketed.isascii() or roles[-1] not in NAME_PARTS)


def _subjects(words: list[Word]) -> tuple[str, ...]:
    """The names beside a word for their kind; failing those, the first name of a message about such things."""
    names = {at: word.names for at, word in enumerate(words) if word.names not in ((), ("null",))}
    if not names:
        return ()
    introduced: list[int] = []
    others: list[int] = []
    for at in names:
        kind = kind_before(words, at)
        if key_at(words, at + 1) == "object" or (kind is not None and words[kind].key in NOT_SUBJECTS):
            continue
        is_listed = at - 2 in introduced and key_at(words, at - 1) in ("、", ",", "与", "和", "and")
        precedes_kind = (
            at + 1 < len(words) and words[at + 1].role is Role.KIND and not words[at + 1].key.isascii()
        )
        (introduced if kind is not None or is_listed or precedes_kind else others).append(at)
    about_names = (
        len(words) == 1
        or any(word.role is Role.KIND for word in words)
        or bool(_ABOUT_NAMES.search(joined(words)))
    )
    is_chinese = not is_ascii(words)
    unquoted = [
        at for at in others if not words[at].quoted and (is_chinese or not words[at].source.isascii())
    ]
    found = [names[at] for at in introduced or unquoted or others[:about_names]]
    if len(found) == 2 and len(found[1]) > 1:  # what was asked for, and what there is
        found = [tuple(name for name in found[0] if name not in found[1])]
    return tidy_subjects([name for each in found for name in each])


def tidy_subjects(names: list[str]) -> tuple[str, ...]:
    tidied = (_ALIAS_OR_SIGNATURE.sub("", name.strip()) for name in names if len(name) <= _LONGEST_NAME)
    return tuple(dict.fromkeys(filter(_NAME.fullmatch, tidied)))[:_MOST_SUBJECTS]
