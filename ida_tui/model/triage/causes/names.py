"""Find the names that one message does not quote, by the words beside them."""

from collections.abc import Iterator
from itertools import groupby

from ida_tui.model.triage.causes.vocabulary import (
    BEFORE_OBJECT_AND_VERB,
    BLANK,
    KINDS,
    NAME_PARTS,
    Role,
    Word,
    is_ascii,
    is_business,
    joined,
    rest_of_clause,
    states_fault,
    word_set,
)

Span = tuple[int, int]

_BETWEEN_KIND_AND_NAME = word_set(": ( = name named with reference signature 名称 名 为")
_JOINS_NAMES = word_set("、 与 和 在")
_ENDS_A_CLAUSE = frozenset(("", ",", ";", "。", "."))
_BEFORE_AN_ENGLISH_KIND = word_set("such for on to find aggregate")
AFTER_AN_ENGLISH_NAME = word_set("do does doesn't not is has : already cannot must requires")
_BEFORE_A_REASON = word_set("cannot can't could couldn't failed unable error")


def unquoted_names(words: list[Word]) -> list[Span]:
    """In order, and apart."""
    english = [span for span in _english_tokens(words) if _is_name_in_english(words, *span)]
    if is_ascii(words):
        return english
    if listed := _closing_list(words):
        return unquoted_names(words[: listed[0][0]]) + listed
    taken = {at for span in english for at in range(*span)}
    return sorted(english + [span for span in _chinese_names(words) if taken.isdisjoint(range(*span))])


def is_english_among_chinese(words: list[Word], at: int) -> bool:
    """As in 队列etl已满. A capital, as in Redis连接失败, is more often a part of the service."""
    word = words[at]
    follows_kind = at > 0 and words[at - 1].role is Role.KIND and word.role is not Role.FAULT
    if not (
        word.key.isascii() and word.text.lstrip()[0].islower() and (word.role is Role.UNKNOWN or follows_kind)
    ):
        return False
    before, after = ("一" <= key_at(words, side)[:1] <= "鿿" for side in (at - 1, at + 1))
    return (before and (after or word.text[0] != " ")) or (after and words[at + 1].text[0] != " ")


def key_at(words: list[Word], at: int) -> str:
    return words[at].key if 0 <= at < len(words) else ""


def kind_before(words: list[Word], at: int) -> int | None:
    at -= 1
    while key_at(words, at) in _BETWEEN_KIND_AND_NAME:
        at -= 1
    return at if at >= 0 and words[at].role in KINDS else None


def _closing_list(words: list[Word]) -> list[Span]:
    """The items that end a message such as 这些字段找不到:所属大区、新客数."""
    start = max((at + 1 for at, word in enumerate(words) if word.key == ":"), default=0)
    marks = [at for at in range(start, len(words)) if words[at].role is Role.MARK]
    if not marks or any(words[at].key != "、" for at in marks) or states_fault(words[start:]):
        return []
    if not any(word.role is Role.KIND for word in words[:start]):
        return []
    items = zip([start, *(at + 1 for at in marks)], [*marks, len(words)], strict=True)
    return [(first, end) for first, end in items if first < end and not words[first].quoted]


def _english_tokens(words: list[Word]) -> Iterator[Span]:
    """What stands between spaces or marks."""
    start = 0
    for at, word in enumerate(words):
        is_mark = word.role is Role.MARK and word.text != "-"
        if is_mark or word.text[0] == " ":
            if start < at:
                yield start, at
            start = at + is_mark
    if start < len(words):
        yield start, len(words)


def _is_name_in_english(words: list[Word], start: int, end: int) -> bool:
    token, before = words[start:end], key_at(words, start - 1)
    is_chinese = not is_ascii(token)
    if not (is_chinese or before in _BETWEEN_KIND_AND_NAME or (start and words[start - 1].role in KINDS)):
        return False
    if any(word.quoted for word in token):
        return False
    clause = rest_of_clause(words, start, end)
    has_fault = any(word.role is Role.FAULT and word.key.isascii() for word in clause)
    after = key_at(words, end)
    if not is_chinese:
        return (has_fault or after in ("has", "requires")) and _is_english_name(words, start, end, clause)
    if after.isascii() and after.isalpha():
        has_fault = has_fault or is_ascii(clause)
        if after in AFTER_AN_ENGLISH_NAME:
            return True
    return has_fault and (kind_before(words, start) is not None or not states_fault(token))


def _is_english_name(words: list[Word], start: int, end: int, clause: list[Word]) -> bool:
    word, kind = words[start], kind_before(words, start)
    before, after = words[start - 1].key, key_at(words, end)
    if word.role is Role.BLANK or states_fault(words[start:end]):
        return False
    if after in _ENDS_A_CLAUSE and before == ":":  # "Invalid frequency: x", but not "cannot connect: x"
        return words[start - 2].role is not Role.FAULT and all(
            each.key not in _BEFORE_A_REASON for each in clause
        )
    if joined(words[end : end + 3]).lower().startswith((" does not exist", " not found")):
        is_wording = word.role is Role.KIND or word.key in (*_BETWEEN_KIND_AND_NAME, "is", "was", "were")
        return not is_wording and (kind is not None or before in ("name", "named"))
    is_built_in = before == "function" and word.role is Role.TYPE
    if kind is None or not (word.role is Role.UNKNOWN or is_built_in) or word.key.endswith(("ed", "ly")):
        return False
    if after in AFTER_AN_ENGLISH_NAME:
        return True
    lead = words[max(kind - 2, 0) : kind]
    is_marked = key_at(words, kind - 1) in _BEFORE_AN_ENGLISH_KIND or states_fault(lead)
    return is_marked and (after in ("in", "for", "of", "on", "with", "timed") or not after[:1].isalpha())


def _chinese_names(words: list[Word]) -> Iterator[Span]:
    last_end = -2
    for is_name_part, run in groupby(range(len(words)), lambda at: words[at].role in NAME_PARTS):
        places = list(run)
        start, end = places[0], places[-1] + 1
        if not is_name_part or start < last_end or all(words[at].role is not Role.UNKNOWN for at in places):
            continue
        if is_ascii(words[max(start - 2, 0) : end + 1]):
            continue
        follows_name = last_end == start - 1 and words[last_end].key in _JOINS_NAMES
        if not (span := _chinese_name(words, start, end, follows_name)):
            continue
        # Where no word of a clause is known to state the fault, its last words do.
        is_beside_kind = any(word.role is Role.KIND for word in words[max(start - 1, 0) : end + 1])
        goes_on = _ENDS_A_CLAUSE.isdisjoint((key_at(words, end), key_at(words, end + 1)))
        if (is_beside_kind and goes_on) or states_fault(rest_of_clause(words, *span)):
            last_end = span[1]
            yield span


def _chinese_name(words: list[Word], start: int, end: int, follows_name: bool) -> Span | None:
    if any(word.quoted for word in words[start:end]):
        return None  # a message that quotes its names has none beside them
    kind = kind_before(words, start)
    if kind is None and key_at(words, end + 1) == BLANK and words[end].role is Role.KIND:
        return None  # the name follows its kind, which these words qualify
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
        elif key_at(words, start - 1) in BEFORE_OBJECT_AND_VERB and key_at(words, end) in _ENDS_A_CLAUSE:
            return None  # the verb is somewhere in the run
    while len(joined(words[start:end])) > 2 and words[end - 1].key in ("中", "时", "内", "下", "上", "后"):
        end -= 1
    return (start, end) if len(joined(words[start:end]).strip()) > 1 else None
