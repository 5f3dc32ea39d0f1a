"""Ids are strings, though the service's are mostly numbers."""


def is_number(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 20


def rank(identifier: str) -> int:
    """An id as a number to sort by."""
    return min(int(identifier), 2**63 - 1) if is_number(identifier) else 0
