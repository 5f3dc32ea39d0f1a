"""The interface's own words. English is written in the source; `zh.json` maps it to Chinese."""

import json
import locale
import os
from functools import cache
from pathlib import Path

_LANGUAGE_VARIABLES = ("IDA_LANG", "LC_ALL", "LC_MESSAGES", "LANG")


@cache
def language() -> str:
    """Windows sets none of the variables, and calls its locale “Chinese (Simplified)_China.936”."""
    chosen = next(filter(None, map(os.environ.get, _LANGUAGE_VARIABLES)), locale.setlocale(locale.LC_CTYPE))
    return "zh" if chosen.lower().startswith(("zh", "chinese")) else "en"


@cache
def _catalogue(code: str) -> dict[str, str]:
    if code == "en":
        return {}
    words: dict[str, str] = json.loads(Path(__file__).with_name(f"{code}.json").read_bytes())
    return words


def _(english: str, /, **values: object) -> str:
    """Translate, then fill in `{name}` fields. Values are never read as a template."""
    words = _catalogue(language()).get(english, english)
    return words.format(**values) if values else words


def plural(one: str, many: str, count: int, /, **values: object) -> str:
    """Translate a phrase with a `{n}` field. The catalogue holds only `many`: Chinese has one form."""
    return _(one if count == 1 and language() == "en" else many, n=f"{count:,}", **values)


def later(english: str) -> str:
    """Mark a constant for the catalogue; `_` translates it where it is shown."""
    return english
