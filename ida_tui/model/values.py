"""Read loosely typed JSON. A null or a value of another type reads as empty."""

from typing import Any

Json = dict[str, Any]

_YEAR_3000_MS = 32_503_680_000_000


def as_dict(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def as_text(value: object) -> str:
    return value if isinstance(value, str) else ""


def as_flag(value: object) -> bool | None:
    return bool(value) if isinstance(value, int) else None


def as_id(value: object) -> str:
    """Ids come as integers or strings, differently from call to call."""
    if type(value) is int:
        return str(value)
    if isinstance(value, str):
        return "".join(value.split())
    if isinstance(value, float) and value.is_integer():  # from a tool that writes 7 as 7.0
        return str(int(value))
    return ""


def as_ms(value: object) -> int | None:
    """A time or a duration in milliseconds."""
    if type(value) is not int:
        if not (isinstance(value, float) or (isinstance(value, str) and is_number(value))):
            return None
        value = float(value)
    return int(value) if 0 <= value < _YEAR_3000_MS else None


def is_number(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 20


def rank(identifier: str) -> int:
    """An id as a number to sort by."""
    return min(int(identifier), 2**63 - 1) if is_number(identifier) else 0


def dig(value: object, *keys: str) -> Any:
    for key in keys:
        value = as_dict(value).get(key)
    return value
