"""What one failure's reason says, read without regard to any other."""

import re
from hashlib import blake2b
from typing import NamedTuple

from ida_tui.model.triage.causes.codes import fault_within, find_code
from ida_tui.model.triage.causes.unwrapping import unwrap
from ida_tui.model.triage.causes.vocabulary import BLANK, Role, joined
from ida_tui.model.triage.causes.wording import read_wording

_LONGEST_TEXT = 300
_FEWEST_TELLING_WORDS = 3
_BLANKS = re.compile(rf"{BLANK}(?:[ ,、.:/-]{{0,2}}{BLANK})+")


class Fault(NamedTuple):
    """It is stored as a JSON array, and `Fault.load` takes that back."""

    id: str  # equal for the faults that are one cause on their face
    code: str  # empty where there is none
    exact: bool  # the id is the whole cause, so no other wording joins it
    step_type: str  # only where the reason says too little to tell causes apart, as "timed out" does
    wording: str  # with a blank for each value and name
    text: str  # the same, filled in
    subjects: tuple[str, ...]

    @classmethod
    def load(cls, stored: list[object]) -> "Fault":
        fault: Fault = cls._make(stored)
        return fault._replace(subjects=tuple(fault.subjects))


def read_fault(reason: str, step_type: str = "") -> Fault:
    unwrapped = unwrap(reason.encode(errors="replace").decode())
    code, exact, message = find_code(unwrapped)
    text, words, subjects = read_wording(message, unwrapped.echoed)
    if exact:
        keys = fault_within(code, text, words)
    else:
        keys = [word.key for word in words if word.role not in (Role.BLANK, Role.MARK, Role.TYPE)]
    if code or len(keys) >= _FEWEST_TELLING_WORDS or any(word.names for word in words):
        step_type = ""
    id = blake2b(repr((code, step_type, "".join(keys))).encode(), digest_size=6).hexdigest()
    wording = merge_blanks(joined(words))[:_LONGEST_TEXT]
    if exact:  # it is only a title
        wording = wording.partition(". ")[0]
    return Fault(id, code, exact, step_type, wording, text[:_LONGEST_TEXT], subjects)


def merge_blanks(wording: str) -> str:
    return _BLANKS.sub(BLANK, wording)
