"""The slips that a few example reports hold, for the check of figures to find."""

from itertools import pairwise

WRONG_ROW, SWAPPED_DIGITS, WRONG_SHARE = MISTAKES = ("wrong_row", "swapped_digits", "wrong_share")
ONE_IN = 13


def mistake_of(task_id: int) -> str:
    """What goes wrong in the task's first breakdown, if it has one. Most tasks make no mistake."""
    lap, place = divmod(task_id, ONE_IN)
    return MISTAKES[lap % len(MISTAKES)] if place == 3 else ""


def swapped(amount: str) -> str:
    """With the first two neighbouring digits that differ the wrong way round."""
    places = [at for at, character in enumerate(amount) if character.isdigit()]
    for a, b in pairwise(places):
        if amount[a] != amount[b] and (a > places[0] or amount[b] != "0"):
            return amount[:a] + amount[b] + amount[a + 1 : b] + amount[a] + amount[b + 1 :]
    return amount
