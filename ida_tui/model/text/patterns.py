"""Regular expressions for modules that load at the start, where compiling them all would take a frame."""

import re
from typing import Any, AnyStr, cast

_made: list["_Uncompiled"] = []


class _Uncompiled:
    def __init__(self, source: str | bytes, flags: int) -> None:
        self.pattern, self._flags = source, flags
        self._compiled: re.Pattern[Any] | None = None
        _made.append(self)

    def __getattr__(self, name: str) -> Any:
        """Each method is then kept, so that later calls cost no more than the pattern's own."""
        setattr(self, name, found := getattr(self.compiled(), name))
        return found

    def compiled(self) -> re.Pattern[Any]:
        self._compiled = self._compiled or re.compile(self.pattern, self._flags)
        return self._compiled


def lazy_pattern(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """It is compiled on first use. Call its methods; the functions of `re` do not take it."""
    return cast("re.Pattern[AnyStr]", _Uncompiled(source, flags))


def compile_patterns() -> None:
    """For an idle moment, so that no key has to wait for one."""
    while _made:
        _made.pop().compiled()
