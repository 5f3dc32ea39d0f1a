"""Tell a mistyped term from text that happens to hold a colon, such as `12:30` or `Code:47`."""

from collections.abc import Sequence

_FROM_OTHER_TOOLS = {"state": "status", "label": "tag", "after": "since", "before": "until"}
_IS = {
    **dict.fromkeys(("resolved", "closed", "fixed"), "resolved:yes"),
    **dict.fromkeys(("unresolved", "open"), "resolved:no"),
    **{rating: f"rating:{rating}" for rating in ("good", "bad")},
}


def term_meant(key: str, value: str, keys: Sequence[str]) -> str:
    """Empty if it is text."""
    if not value or not key.isascii() or value[0] in ":/":
        return ""
    if key == "is":
        return _IS.get(value.lower(), f"status:{value}")
    meant = _FROM_OTHER_TOOLS.get(key) or next((each for each in keys if _is_slip(key, each)), "")
    return meant and f"{meant}:{value}"


def _is_slip(typed: str, key: str) -> bool:
    """Letters out of order, a plural, or in a longer key one letter too many, too few or wrong."""
    if typed[0] != key[0]:
        return False
    if sorted(typed) == sorted(key) or typed == key + "s":
        return True
    return len(key) > 4 and not _less_a_letter(typed).isdisjoint(_less_a_letter(key))


def _less_a_letter(word: str) -> set[str]:
    return {word[:at] + word[at + 1 :] for at in range(len(word) + 1)}
