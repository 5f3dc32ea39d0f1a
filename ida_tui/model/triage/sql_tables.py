"""The tables that a SQL text reads. It is scanned, not parsed: it may be in any dialect, or wrong."""

import re
from dataclasses import dataclass, field

_PART = r'(?:`[^`\n]*+`|"[^"\n]*+"|[\w$]++)'
_TOKEN = re.compile(
    rf"""```\w*|--[^\n]*+|\#[ ][^\n]*+|/\*.*?(?:\*/|\Z)|'(?:[^'\\]++|\\.)*+'?
       |({_PART}(?:[ ]?\.[ ]?{_PART})*+|[()\[\],;])""",
    re.DOTALL | re.VERBOSE,
)
_NOT_OF_THE_NAME = re.compile(r'[`"]| ?(\.) ?')
_ENDS_THE_TABLES = frozenset(
    (
        *("where", "prewhere", "group", "having", "order", "limit", "union", "intersect", "except", "window"),
        *("qualify", "settings", "format", "using", "lateral", "cluster", "distribute", "sort", "into"),
    )
)
_NOT_TABLES = _ENDS_THE_TABLES | {"dual", "values", "select", "with", "from", "join", ","}


@dataclass(slots=True)
class _Level:
    """What stands between two brackets."""

    is_query: bool = False  # so FROM is not that of EXTRACT or TRIM
    lists_tables: bool = False
    expects_table: bool = False
    in_with: bool = False
    recursive: bool = False
    defining: str = ""  # the name that a WITH is giving
    defined: list[str] = field(default_factory=list)


def tables_read(sql: str) -> list[str]:
    """In order and once each, without quotes and with the database if one is given."""
    tokens = [token for token in _TOKEN.findall(sql) if token]
    words = ["", *(token.lower() for token in tokens), ""]
    tables: dict[str, str] = {}
    level, outer = _Level(), list[_Level]()
    in_scope: dict[str, int] = {}  # how many open levels have defined each name

    def define(name: str) -> None:
        level.defined.append(name)
        in_scope[name] = in_scope.get(name, 0) + 1

    for token, before, word, after in zip(tokens, words, words[1:], words[2:], strict=False):
        if word in ("(", "["):
            outer.append(level)
            level, inner_table = _Level(), level.expects_table
            level.lists_tables = level.expects_table = inner_table
            outer[-1].expects_table = False
        elif word in (")", "]"):
            for name in level.defined:
                in_scope[name] -= 1
            was_query, level = level.is_query, outer.pop() if outer else _Level()
            if was_query and level.defining:  # until now, the name meant the table
                define(level.defining)
                level.defining = ""
        elif word == ";":
            level, outer, in_scope = _Level(), [], {}
        elif level.expects_table and word not in _NOT_TABLES:
            level.expects_table = False
            name = _bare(token)
            if after != "(" and not in_scope.get(name.lower()) and name.strip("0123456789"):
                tables.setdefault(name.lower(), name)
        elif word == "select":
            level.is_query, level.defining = True, ""
            level.in_with = level.lists_tables = level.expects_table = False
        elif word == "with" and not level.is_query:
            level.in_with, level.lists_tables, level.expects_table = True, False, False
        elif word == "from":
            opens_query = before in ("", ";") or (level.in_with and before == ")")  # as Hive allows
            level.lists_tables = level.expects_table = opens_query or (
                level.is_query and before != "distinct"
            )
        elif word in ("join", "straight_join") and before != "select":
            level.lists_tables = level.expects_table = before != "array"
        elif word == ",":
            level.expects_table = level.lists_tables
        elif word in _ENDS_THE_TABLES:
            level.lists_tables = level.expects_table = False
            level.is_query &= word not in ("union", "intersect", "except")
        elif level.in_with and word == "recursive":
            level.recursive = True
        elif level.in_with and before in ("with", "recursive", ",") and after in ("as", "("):
            level.defining = _bare(word)
            if level.recursive:
                define(level.defining)
    return list(tables.values())


def _bare(name: str) -> str:
    return _NOT_OF_THE_NAME.sub(r"\1", name)
