"""Whether two wordings differ only in names. In doubt they do not: a split costs less than a merge."""

from difflib import SequenceMatcher

from ida_tui.model.triage.causes.names import AFTER_AN_ENGLISH_NAME, key_at
from ida_tui.model.triage.causes.vocabulary import (
    BEFORE_OBJECT_AND_VERB,
    BLANK,
    KINDS,
    KINDS_WITHIN_NAMES,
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

_MOST_NAMES = 3
_LONGEST_NAME = 16  # in words, which for Chinese is nearly characters
_BEFORE_AN_ENGLISH_NAME = word_set("for on of from in named with insert type : ( = /")
_BEFORE_A_PREDICATE = word_set("be is are was been to as not cannot must only")
_AFTER_A_QUALIFIER = word_set("limit rate quota timeout timed error failed exceeded (")
_FORBIDS = word_set("allowed contain support supported unsupported implemented 不支持 不允许 不能")
_AFTER_A_SUBJECT = AFTER_AN_ENGLISH_NAME - {":"} | word_set("which contains expects expected takes")


def fixed_words(words: list[Word]) -> frozenset[str]:
    return frozenset(word.key for word in words if word.role in (Role.KIND, Role.FAULT, Role.WORDING))


def varying_places(ours: list[Word], theirs: list[Word]) -> list[range] | None:
    """Where in our words the two have different names, or None if they differ in anything else."""
    differences = _differences(ours, theirs)
    if len(differences) > _MOST_NAMES:
        return None
    for here, there in differences:
        both = ours[here.start : here.stop] + theirs[there.start : there.stop]
        if here and there and all(word.role is Role.KEYWORD for word in both):
            if any(word.key in _FORBIDS for word in ours):
                return None  # what is forbidden, or where, decides the remedy
            continue
        is_known = any(word.role in (Role.BLANK, Role.TYPE) for word in both) or is_business(both)
        if not (here and there and _is_name(ours, here, is_known) and _is_name(theirs, there, is_known)):
            return None
    places = [here for here, _ in differences]
    rest = [word for at, word in enumerate(ours) if not any(at in place for place in places)]
    return places if _weight(rest) >= 3 * len(places) else None


def _differences(ours: list[Word], theirs: list[Word]) -> list[tuple[range, range]]:
    our_units, their_units = _units(ours), _units(theirs)
    our_keys, their_keys = (
        ["".join(word.key for word in words[unit.start : unit.stop]).removesuffix("s") for unit in units]
        for words, units in ((ours, our_units), (theirs, their_units))
    )
    found: list[tuple[range, range]] = []
    for tag, i, i_end, j, j_end in SequenceMatcher(None, our_keys, their_keys, autojunk=False).get_opcodes():
        if tag == "equal":
            continue
        if tag != "replace":  # a longer name in place of the neighbouring blank
            after = i_end < len(our_keys) and our_keys[i_end].startswith(BLANK)
            before = not after and i > 0 and our_keys[i - 1].endswith(BLANK)
            i, j, i_end, j_end = i - before, j - before, i_end + after, j_end + after
        here, there = _span(our_units[i:i_end]), _span(their_units[j:j_end])
        if found and here and there and here.start < found[-1][0].stop:  # on both sides of one blank
            last = found.pop()
            here, there = range(last[0].start, here.stop), range(last[1].start, there.stop)
        for end, inner in ((0, slice(1, None)), (-1, slice(-1))):
            while len(here) > 1 < len(there) and _is_shared_word(ours[here[end]], theirs[there[end]]):
                here, there = here[inner], there[inner]
        found.append((here, there))
    return found


def _units(words: list[Word]) -> list[range]:
    """A run of what may be a Chinese name is one unit, since two names often share a character."""
    is_chinese = any(not key.isascii() for key in fixed_words(words))
    units: list[range] = []
    in_run = False
    for at, word in enumerate(words):
        continues, in_run = in_run, word.role in NAME_PARTS and (is_chinese or not word.key.isascii())
        if continues and in_run:
            units[-1] = range(units[-1].start, at + 1)
        else:
            units.append(range(at, at + 1))
    return units


def _span(units: list[range]) -> range:
    return range(units[0].start, units[-1].stop) if units else range(0)


def _is_shared_word(ours: Word, theirs: Word) -> bool:
    return ours.key == theirs.key and (ours.role is Role.LOOSE_KIND or ours.key in ("数据", "中", "时"))


def _weight(words: list[Word]) -> int:
    """How much they say, in Chinese characters."""
    return sum(2 if word.key.isascii() else len(word.key) for word in words if word.key[0].isalpha())


def _is_blank(words: list[Word], span: range) -> bool:
    """A list of blanks is one too."""
    return all(
        words[at].role in (Role.BLANK, Role.TYPE) or (words[at].key in (*",、", "and") and at in span[1:-1])
        for at in span
    )


def _is_name(words: list[Word], span: range, is_known: bool) -> bool:
    """`is_known` says that one of the wordings has a blank here."""
    if _is_blank(words, span):
        return True
    name, clause = words[span.start : span.stop], rest_of_clause(words, span.start, span.stop)
    if len(name) > _LONGEST_NAME or any(word.quoted for word in name):
        return False  # the words beside a quoted name say what kind of thing it is
    before, after = words[max(span.start - 1, 0) : span.start], words[span.stop : span.stop + 1]
    is_marked = any(word.role in KINDS for word in before) or any(word.role is Role.KIND for word in after)
    said = _weight(clause)
    is_inner = any(word.role is not Role.MARK for word in after)  # a fault is mostly told at the end
    is_english = is_ascii(name + clause)
    least_said = 5 if is_known or is_marked else 7 if is_inner else 12
    if said < least_said and not states_fault(clause) and not (is_english and is_known):
        return False
    if is_english:
        return _weight(words) >= (6 if is_known else 8) and _is_english_name(words, span, is_known)
    if key_at(words, span.stop + 1) == BLANK and after[0].role in KINDS:
        return False  # the name follows its kind, which these words qualify
    if any(word.key in BEFORE_OBJECT_AND_VERB for word in before) and not is_inner:
        return False  # the verb is among them, as in 已被冻结
    if all(word.role in NAME_PARTS for word in name):
        is_new = any(word.role in (Role.UNKNOWN, Role.BLANK) for word in name)
        least_said = 3 if is_known or is_marked else 4 if _weight(name) > 2 else 6
        return (is_new or (is_known and is_marked)) and said >= least_said
    return said >= 4 and _is_name_with_wording(name, is_known, is_marked)


def _is_english_name(words: list[Word], span: range, is_known: bool) -> bool:
    """A word is no name where it tells the fault: as a verb, or as the sort of limit or table."""
    name = words[span.start : span.stop]
    before, after = key_at(words, span.start - 1), key_at(words, span.stop)
    if is_known and any(word.key == "," for word in name):  # a list
        return all(word.role in (*NAME_PARTS, Role.TYPE) or word.key == "," for word in name)
    if len(name) > 3 or any(word.role in (Role.FAULT, Role.KIND) for word in name):
        return is_known and len(name) == 1 and before in ("name", "named", "[")
    if any(word.text.startswith(" ") for word in name[1:]):  # a value, as in "not a date: last week"
        is_subject = name[0].role is Role.UNKNOWN and name[-1].key.isalpha() and after in _AFTER_A_SUBJECT
        is_set_apart = is_subject or (after in "." and (before == ":" or joined(name).istitle()))
        return is_known and is_set_apart and states_fault(rest_of_clause(words, span.start, span.stop))
    if after == BLANK and words[span.stop].text != BLANK and name[-1].role is not Role.TYPE:
        return False  # it says what kind of thing is named
    qualifies = after in _AFTER_A_QUALIFIER or (bool(after) and words[span.stop].role is Role.KIND)
    if any(word.role in (Role.WORDING, Role.KEYWORD) for word in name):
        is_told = qualifies or after == ":" or before in _BEFORE_A_PREDICATE
        return is_known and not is_told and name[0].role is not Role.MARK
    if is_known:
        return True
    text = joined(name).strip()
    is_verb = text.endswith(("ed", "ing")) and (text.islower() or not before.isalpha())
    if qualifies or is_verb or before in _BEFORE_A_PREDICATE or (text.isupper() and before not in (":", "=")):
        return False
    if before in _BEFORE_AN_ENGLISH_NAME or after in _AFTER_A_SUBJECT:
        return True
    return bool(before) and (words[span.start - 1].role in KINDS or _is_class(text, words, after))


def _is_class(text: str, words: list[Word], after: str) -> bool:
    """A capital inside a long sentence. At its end, only one inside the word counts."""
    return _weight(words) >= 14 and not (text if after.isalpha() else text[1:]).islower()


def _is_name_with_wording(name: list[Word], is_known: bool, is_marked: bool) -> bool:
    """A name may hold words of the errors' own, as 访问日志 does, but is seldom just one, and ends in no fault."""
    roles = [word.role for word in name if word.key not in KINDS_WITHIN_NAMES]
    if len(name) == 1 or name[-1].role in (Role.FAULT, Role.KIND) or name[0].role is Role.KIND:
        return False
    if Role.KIND in roles or Role.MARK in roles or set(roles).isdisjoint(NAME_PARTS):
        return False
    if any(word.key == "的" or (word.source and not word.names) for word in name):
        return False  # the words beside a number say what it measures
    if states_fault(name):
        return name[-1].role in NAME_PARTS and is_known and (is_marked or len(name[0].key) == 1)
    return is_known or (is_marked and name[-1].role in NAME_PARTS)
