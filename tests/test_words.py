"""The Chinese catalogue holds exactly the words that the source asks for."""

import ast
import json
from functools import cache
from pathlib import Path
from string import Formatter

import pytest

import ida_tui

SOURCE = Path(ida_tui.__file__).parent
CATALOGUE = (SOURCE / "i18n" / "zh.json").read_text(encoding="utf-8")
CHINESE = json.loads(CATALOGUE)
WORDS_AT = {"_": 0, "later": 0, "plural": 1, "Command": 2}


def words_given(call):
    name = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
    if name not in WORDS_AT:
        return []
    at = WORDS_AT[name]
    hints = [given.value for given in call.keywords if given.arg == "hint"]
    return call.args[at : at + 1] + hints


@cache
def english():
    """Each literal that is marked for translation, with the place where it stands."""
    return {
        words.value: f"{path.relative_to(SOURCE)}:{words.lineno}"
        for path in sorted(SOURCE.rglob("*.py"))
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(call, ast.Call)
        for words in words_given(call)
        if isinstance(words, ast.Constant) and words.value
    }


def fields(words):
    return {(name, spec, conversion) for _text, name, spec, conversion in Formatter().parse(words) if name}


def test_no_word_is_missing():
    missing = [
        f'{json.dumps(words, ensure_ascii=False)}: "",  # {place}'
        for words, place in english().items()
        if not CHINESE.get(words)
    ]
    if missing:
        pytest.fail("\n".join(["Add to ida_tui/i18n/zh.json:", *missing]), pytrace=False)


def test_no_word_is_left_over():
    assert sorted(CHINESE.keys() - english().keys()) == []


def test_placeholders_agree():
    assert {words: chinese for words, chinese in CHINESE.items() if fields(words) != fields(chinese)} == {}


def test_the_catalogue_is_sorted_with_one_readable_entry_a_line():
    tidy = json.dumps(CHINESE, ensure_ascii=False, indent=2, sort_keys=True)
    assert CATALOGUE.splitlines() == tidy.splitlines()
