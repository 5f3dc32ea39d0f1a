"""Join faults whose wordings differ only in names, and so learn where a wording has them."""

import re
from collections.abc import Iterable

from ida_tui.model.triage.causes.fault import Fault, merge_blanks
from ida_tui.model.triage.causes.resemblance import fixed_words, varying_places
from ida_tui.model.triage.causes.vocabulary import BLANK, Role, Word, joined
from ida_tui.model.triage.causes.wording import NOT_SUBJECTS, read_wording, tidy_subjects

_MOST_RIVALS = 12  # causes that are remembered for each way to begin or end, which keeps the cost linear
_MOST_OTHER_WORDS = 4
_AMONG_CHINESE = re.compile(rf"(?<=[一-鿿{BLANK}])([,:;]) ?(?={BLANK}?[一-鿿])")
_FULL_WIDTH = str.maketrans(",:;", "，：；")
_NO_SUBJECT = (Role.KEYWORD, Role.TYPE)  # a blank in place of one keeps its role
_LEARNED = "\ufffc"  # the text of a blank that comparison has shown


class Cause:
    """Its id is that of its oldest fault. Faults with different codes are never in one cause."""

    def __init__(self, oldest: Fault, words: list[Word]) -> None:
        self.id, self.code, self.step_type = oldest.id, oldest.code, oldest.step_type
        self.fault_ids = [oldest.id]
        self._wording, self._words, self._fixed = oldest.wording, words, fixed_words(words)

    @property
    def title(self) -> str:
        """The code and the service's own words, so the same in any language. Empty if no reason was given."""
        wording = merge_blanks(self._wording.replace(_LEARNED, BLANK)).strip(" ,:")
        wording = _AMONG_CHINESE.sub(lambda mark: mark[1].translate(_FULL_WIDTH), wording)
        return ": ".join(filter(None, (self.code, wording)))

    def subjects(self, fault: Fault) -> tuple[str, ...]:
        """The names that a fault of this cause is about, with those that only comparison has shown."""
        if _LEARNED not in self._wording:
            return fault.subjects
        before, *pieces = (piece.strip() for piece in re.split(f"([{BLANK}{_LEARNED}])", self._wording))
        if not fault.text.startswith(before):
            return fault.subjects
        rest, names = fault.text.removeprefix(before), []
        for blank, after in zip(pieces[::2], pieces[1::2], strict=True):
            if after not in rest:
                return fault.subjects
            name, _, rest = rest.partition(after) if after else (rest, "", "")
            if blank == _LEARNED and not before.lower().endswith(tuple(NOT_SUBJECTS)):
                names.append(name.strip(" '\"`“”「」【】[]"))
            before = after
        learned = tidy_subjects(names)
        return tidy_subjects([*learned, *(each for each in fault.subjects if each not in " ".join(learned))])

    def admit(self, fault: Fault, words: list[Word], fixed: frozenset[str]) -> bool:
        """Take the fault in if it resembles the wording, which then has a blank wherever they differ."""
        if (
            len(self._fixed ^ fixed) > _MOST_OTHER_WORDS
            or (places := varying_places(self._words, words)) is None
        ):
            return False
        for place in reversed(places):
            first = self._words[place.start]
            text, role = (BLANK, first.role) if first.role in _NO_SUBJECT else (_LEARNED, Role.BLANK)
            self._words[place.start : place.stop] = [Word(" " * (first.text[0] == " ") + text, BLANK, role)]
        self._wording, self._fixed = merge_blanks(joined(self._words)), fixed_words(self._words)
        self.fault_ids.append(fault.id)
        return True


class Causes:
    """The causes of a history, whose faults are given oldest first.

    A fault joins the first cause that it resembles, or founds one. Causes are never merged or
    split, so a newer failure changes no id. An older one can change the id of a cause that it joins by
    resemblance; `find` still takes the former id to the cause that has that fault.
    """

    def __init__(self, faults: Iterable[Fault] = ()) -> None:
        self._by_fault: dict[str, Cause] = {}
        self._by_end: dict[tuple[str, ...], list[Cause]] = {}
        for fault in faults:
            self.add(fault)

    def find(self, id: str) -> Cause | None:
        """By the id of a fault, or an id that a cause has or once had."""
        return self._by_fault.get(id)

    def add(self, fault: Fault) -> Cause:
        """The fault's cause. Adding a fault again changes nothing."""
        if fault.id not in self._by_fault:
            self._by_fault[fault.id] = self._place(fault)
        return self._by_fault[fault.id]

    def _place(self, fault: Fault) -> Cause:
        words = [] if fault.exact else read_wording(fault.text).words
        fixed = fixed_words(words)
        keys = [word.key for word in words if word.key in fixed]
        ends = [("all", *keys), ("first", *keys[:2]), ("last", *keys[-2:]), ("both", *keys[:1], *keys[-1:])]
        shelves = [self._by_end.setdefault((fault.code, fault.step_type, *end), []) for end in ends if keys]
        rivals = dict.fromkeys(rival for shelf in shelves for rival in shelf)
        admitting = (rival for rival in rivals if rival.admit(fault, words, fixed))
        cause = next(admitting, None) or Cause(fault, words)
        for shelf in shelves:
            if len(shelf) < _MOST_RIVALS and cause not in shelf:
                shelf.append(cause)
        return cause
