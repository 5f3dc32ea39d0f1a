"""The one query language."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from ida_tui.i18n import _
from ida_tui.model import clock
from ida_tui.model.errors import UsageError
from ida_tui.model.ids import is_number
from ida_tui.model.queries.misspelling import term_meant
from ida_tui.model.queries.noted import Noted
from ida_tui.model.queries.times import duration_ms, time_span
from ida_tui.model.session import Session
from ida_tui.model.task import KNOWN_STATES, state_name
from ida_tui.model.text.cleaning import strip_controls
from ida_tui.model.text.folding import fold
from ida_tui.model.text.patterns import lazy_pattern

FLAGS = ("mixed", "qa", "new-agent")
TASK_KEYS = ("table", "slower", "rating", "resolved")
KEYS = (
    *TASK_KEYS,
    "tag",
    "status",
    "agent",
    "app",
    "since",
    "until",
    "type",
    "start-date",
    "source",
    "user",
    *FLAGS,
)
TASK_CONDITIONS = frozenset({"stalled", "no_answer", "doubtful", "recovered"})
STATUSES = KNOWN_STATES | TASK_CONDITIONS | {"gone", "unknown"}
MAX_LENGTH = 2000
MAX_WORDS = 100

_QUOTED = r'"((?:[^"]|"")*+)"(?!\S)|“([^”]*)”'
_KEY = lazy_pattern(r"([^\s:：]+)[:：]")
_VALUE = lazy_pattern(rf'{_QUOTED}|["“]([^"”]*)\Z|(\S*)')
_WORD = lazy_pattern(rf"{_QUOTED}|(\S+)")
_SPACE = lazy_pattern(r"\s*")
_YES_NO = {
    "yes": True,
    "true": True,
    "1": True,
    "是": True,
    "no": False,
    "false": False,
    "0": False,
    "否": False,
}


@dataclass(frozen=True)
class Query:
    words: tuple[str, ...] = ()
    terms: tuple[tuple[str, str], ...] = ()
    noted: Noted = field(default=Noted(), compare=False)

    @classmethod
    def parse(cls, text: str) -> "Query":
        if len(text) > MAX_LENGTH:
            raise UsageError(_("A query can have at most {n} characters.", n=MAX_LENGTH))
        text = strip_controls(text).strip()
        words, terms, at = [], [], 0
        while at < len(text):
            key = _KEY.match(text, at)
            name = fold(key[1]).replace("_", "-") if key else ""
            found = _VALUE.match(text, key.end()) if key and name in KEYS else _WORD.match(text, at)
            assert found and found.lastindex
            value = found[1].replace('""', '"') if found.lastindex == 1 else found[found.lastindex]
            if name in KEYS:
                terms.append((name, value))
            elif (
                key
                and text[at] not in '"“'
                and (meant := term_meant(name, text[key.end() : found.end()], KEYS))
            ):
                raise UsageError(
                    _("“{key}:” is not a term. Did you mean “{meant}”?", key=key[1], meant=meant),
                    _("To search for it as text, put it in double quotes."),
                )
            elif value:
                words.append(value)
            space = _SPACE.match(text, found.end())
            assert space
            at = space.end()
        return cls(tuple(dict.fromkeys(words)), tuple(dict.fromkeys(terms))).checked()

    def checked(self) -> "Query":
        if len(self.words) > MAX_WORDS:
            raise UsageError(_("A query can have at most {n} words.", n=MAX_WORDS))
        for key, value in self.terms:
            _check(key, value)
            if key not in ("tag", "table", "status", "since", "until") and len(self.values(key)) > 1:
                raise UsageError(_("“{key}:” can be given only once.", key=key))
        return self

    def __str__(self) -> str:
        words = (_quote(word, force=bool(_KEY.match(word))) for word in self.words)
        return " ".join([*words, *(f"{key}:{_quote(value)}" for key, value in self.terms)])

    def __bool__(self) -> bool:
        return bool(self.words or self.terms)

    def values(self, key: str) -> list[str]:
        return [value for name, value in self.terms if name == key]

    def value(self, key: str) -> str:
        return next(iter(self.values(key)), "")

    def number(self, key: str) -> str:
        """The value, if it is a number that the server can filter by."""
        value = fold(self.value(key))
        return value if is_number(value) else ""

    def flag(self, key: str) -> bool | None:
        return _YES_NO.get(fold(self.value(key)))

    def with_values(self, key: str, values: Iterable[str]) -> "Query":
        kept = [term for term in self.terms if term[0] != key]
        return replace(self, terms=(*kept, *((key, value) for value in values)))

    def at_any_time(self) -> "Query":
        return self.with_values("since", ()).with_values("until", ())

    def names(self, status: str) -> bool:
        return any(status in wanted for wanted in self.statuses)

    @property
    def slower_ms(self) -> int | None:
        return duration_ms("slower", self.value("slower")) if self.value("slower") else None

    @cached_property
    def since_ms(self) -> int | None:
        return max((time_span("since", value)[0] for value in self.values("since")), default=None)

    @cached_property
    def until_ms(self) -> int | None:
        """Exclusive: `until:` a day runs to that day's end."""
        return min((time_span("until", value)[1] for value in self.values("until")), default=None)

    @property
    def start_date(self) -> str:
        value = self.value("start-date")
        return value and clock.local(time_span("start-date", value)[0]).date().isoformat()

    @cached_property
    def statuses(self) -> list[frozenset[str]]:
        """Each term must hold; within one, commas give alternatives."""
        return [
            _statuses(value) - {"gone"} for value in self.values("status") if _statuses(value) != {"gone"}
        ]

    @property
    def wants_gone(self) -> bool:
        return any("gone" in _statuses(value) for value in self.values("status"))

    @property
    def server_only_keys(self) -> list[str]:
        """List rows do not carry what these look at."""
        keys = [key for key in ("start-date", "app", "source") if self.value(key)]
        return [*keys, "type"] if self.number("type") else keys

    def require_local(self) -> None:
        for key in self.server_only_keys:
            raise UsageError(
                _("“{term}” needs the server's session list.", term=f"{key}:{self.value(key)}"),
                _("It works only in the session list, online. Remove it here."),
            )

    def require_session_level(self) -> None:
        terms = [f"status:{status}" for status in sorted(filter(self.names, TASK_CONDITIONS))]
        for term in terms + [f"{key}:{value}" for key, value in self.terms if key in TASK_KEYS]:
            raise UsageError(
                _("“{term}” describes a task, not a session.", term=term),
                _("Use it in Search or Failures."),
            )

    def accepts_status(self, *conditions: str | None) -> bool:
        names = {c if c is None or c in STATUSES else "unknown" for c in conditions}
        return all(wanted & names for wanted in self.statuses)

    def accepts_time(self, ms: int | None) -> bool:
        if self.since_ms is None and self.until_ms is None:
            return True
        return ms is not None and (self.since_ms or 0) <= ms and (self.until_ms is None or ms < self.until_ms)

    @property
    def describes_sessions(self) -> bool:
        return any(key not in ("status", "since", "until", "user", *TASK_KEYS) for key, _value in self.terms)

    def accepts_traits(self, session: Session, *, served: bool = False) -> bool:
        """All but words, status and time. A `served` row is trusted on what it does not say."""
        traits = {"mixed": session.mixed, "qa": session.knowledge_qa, "new-agent": session.new_agent}
        for key, value in self.terms:
            wanted = fold(value)
            if key == "tag":
                holds = wanted in map(fold, session.tags)
            elif key == "agent" and is_number(wanted):
                holds = wanted == session.agent_id or (served and not session.agent_id)
            elif key == "agent":
                holds = wanted in fold(session.agent_name)
            elif key == "type":
                holds = is_number(wanted) or wanted.replace("-", "_") == fold(session.type)
            elif key in traits:
                holds = traits[key] == _YES_NO[wanted] or (served and traits[key] is None)
            else:
                continue
            if not holds:
                return False
        return True

    def accepts_session(self, session: Session, *, served: bool = False) -> bool:
        """All but words."""
        return not self.terms or (
            self.accepts_status(session.state)
            and self.accepts_time(session.active_ms)
            and self.accepts_traits(session, served=served)
        )


def _quote(value: str, *, force: bool = False) -> str:
    if force or value.split() != [value] or value[0] in '"“':
        return '"' + value.replace('"', '""') + '"'
    return value


def _statuses(value: str) -> frozenset[str]:
    return frozenset(state_name(name) for name in fold(value).split(",") if name)


def _check(key: str, value: str) -> None:
    term = f"{key}:{value}"
    if not value.strip(" ,"):
        raise UsageError(_("“{key}:” needs a value.", key=key))
    if key in ("since", "until", "start-date"):
        time_span(key, value)
    elif key == "status" and (
        not _statuses(value) <= STATUSES or ("gone" in _statuses(value) and len(_statuses(value)) > 1)
    ):
        raise UsageError(
            _("“{term}” is not a status.", term=term),
            _("Use one of: {names}.", names=", ".join(sorted(STATUSES))),
        )
    elif key == "slower":
        duration_ms(key, value)
    elif key == "rating" and fold(value) not in ("good", "bad"):
        raise UsageError(_("“{term}” must be good or bad.", term=term))
    elif key in (*FLAGS, "resolved") and fold(value) not in _YES_NO:
        raise UsageError(_("“{term}” must be yes or no.", term=term))
    elif key == "app" and not is_number(fold(value)):
        raise UsageError(_("“{term}” must be a number.", term=term))
