"""Long runs of base64, which nobody reads and which would bury the text around them."""

from collections.abc import Iterator

from ida_tui.i18n import _
from ida_tui.model.text.patterns import lazy_pattern

_KEPT = 24
_SHORTEST_LABELLED = 200
_SHORTEST_BARE = 1000
_LABEL = ";base64,"
_RUN = lazy_pattern(r"[A-Za-z0-9+/]*={0,2}")
_BLOB = lazy_pattern(
    rf"(?<={_LABEL})[A-Za-z0-9+/]{{{_SHORTEST_LABELLED},}}={{0,2}}"
    # Unlabelled, it must mix cases and digits: a long number or word is not a blob.
    rf"|(?<![A-Za-z0-9+/])(?=[A-Za-z0-9+/]{{{_SHORTEST_BARE}}})"
    r"(?=\S{0,400}?[a-z])(?=\S{0,400}?[A-Z])(?=\S{0,400}?\d)"
    r"[A-Za-z0-9+/]+={0,2}"
)
_PROBE_STEP = _SHORTEST_BARE // 2
_PROBE = lazy_pattern(rf"[A-Za-z0-9+/]{{{_PROBE_STEP}}}")


def may_hold_blob(text: str) -> bool:
    """Far quicker than a search: any long run covers one of the evenly spaced probes."""
    probes = range(0, len(text) - _PROBE_STEP, _PROBE_STEP)
    return _LABEL in text or any(_PROBE.match(text, at) for at in probes)


def end_of_blob(text: str, start: int, at: int) -> int | None:
    """Where the blob that covers `at` ends, if one that begins after `start` does."""
    for found in _BLOB.finditer(text, start, at + _SHORTEST_BARE):
        if found.start() <= at < found.end() and (run := _RUN.match(text, at)):
            return run.end()
    return None


def shortened(text: str) -> Iterator[tuple[str, bool]]:
    """Stretches of the text, and whether each is our note in place of a blob."""
    done = 0
    for found in _BLOB.finditer(text) if may_hold_blob(text) else ():
        kept = found.start() + _KEPT
        yield text[done:kept], False
        yield "… " + _("[shortened: {n} more characters of base64]", n=f"{found.end() - kept:,}"), True
        done = found.end()
    yield text[done:], False
