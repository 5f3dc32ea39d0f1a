"""Match typed words against a session's name: as typed, by pinyin, or with gaps."""

import json
import re
from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from ida_tui.model.text.folding import fold

_MOST_READINGS = 3  # further ones are archaic


class Closeness(IntEnum):
    EXACT = 0
    PINYIN = 1
    SCATTERED = 2


class Match(NamedTuple):
    closeness: Closeness
    places: frozenset[int]


@cache
def _dictionary() -> dict[str, str]:
    # Importing pypinyin would also load its phrase tables: 200 ms and 50 MB that we do not need.
    package = find_spec("pypinyin")
    assert package and package.origin
    readings: dict[str, str] = json.loads(Path(package.origin).with_name("pinyin_dict.json").read_bytes())
    return readings


@cache
def readings(character: str) -> tuple[str, ...]:
    """How a character of a folded name can be typed. 行 is xing or hang; ü is v or u."""
    toned = _dictionary().get(str(ord(character))) if character >= "\u3007" else None
    if not toned:
        return (character,)
    spelled = [normalize("NFD", reading) for reading in toned.split(",")]
    plain = [re.sub("[^a-z]", "", reading.replace("u\u0308", "v")) for reading in spelled]
    common = list(dict.fromkeys(plain))[:_MOST_READINGS]
    return tuple(dict.fromkeys([character, *common, *(reading.replace("v", "u") for reading in common)]))


@cache
def _spelled(character: str) -> str:
    return "\t" + "".join(f"\n{reading}" for reading in readings(character))


def spelling(name: str) -> str:
    """Every way to type each character: a tab starts a character, and a newline a reading."""
    return "".join(map(_spelled, fold(name)))


def spelling_pattern(word: str) -> re.Pattern[str]:
    """A quick sieve that lets through every spelling that matches by pinyin, and few others."""
    on_to_next_character = r"(?:[^\t]*+\t[^\t]*?\n)?"
    return re.compile("\n" + on_to_next_character.join(map(re.escape, fold(word)[:12])))


def could_be_pinyin(word: str) -> bool:
    return re.search("[a-z]", fold(word)) is not None


def match_name(name: str, words: Sequence[str], loosest: Closeness = Closeness.SCATTERED) -> Match | None:
    folded = fold(name)
    closeness, places = Closeness.EXACT, set[int]()
    for word in map(fold, words):
        if (start := folded.find(word)) >= 0:
            places.update(range(start, start + len(word)))
        elif loosest >= Closeness.PINYIN and (found := _by_pinyin(folded, word)):
            closeness = max(closeness, Closeness.PINYIN)
            places.update(found)
        elif loosest >= Closeness.SCATTERED and (found := _scattered(folded, word)):
            closeness = Closeness.SCATTERED
            places.update(found)
        else:
            return None
    return Match(closeness, frozenset(places))


def _by_pinyin(name: str, word: str) -> Sequence[int]:
    """Neighbouring characters, each typed whole or by its initial; the last may be unfinished."""
    if name.isascii() or not could_be_pinyin(word):
        return ()
    starts: dict[int, int] = {}  # how much of the word is used up -> where that attempt began
    for place, character in enumerate(name):
        attempts, starts = {0: place, **starts}, {}
        for used, start in attempts.items():
            rest = word[used:]
            for reading in readings(character):
                if reading[0] != rest[0]:
                    continue
                if reading.startswith(rest):
                    return range(start, place + 1)
                for typed in (reading, reading[0], reading[:2] if reading[1:2] == "h" else reading):
                    if rest.startswith(typed):
                        starts.setdefault(used + len(typed), start)
    return ()


def _scattered(name: str, word: str) -> Sequence[int]:
    if " " in word:  # a quoted phrase is meant as it stands
        return ()
    places = []
    at = -1
    for character in word:
        if (at := name.find(character, at + 1)) < 0:
            return ()
        places.append(at)
    return places
