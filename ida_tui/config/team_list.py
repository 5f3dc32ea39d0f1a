"""A team's user names, from a variable, a profile, or a file as people save one."""

import csv
import re
from collections.abc import Iterable
from typing import NamedTuple
from unicodedata import normalize

from ida_tui.i18n import _
from ida_tui.model.errors import BadData, ConfigError
from ida_tui.model.text.patterns import lazy_pattern

MOST_USERS = 500
_MOST_BYTES = 1_000_000

_NAME = lazy_pattern(r"\w[\w.@+'\\-]{0,253}")
_DECORATION = lazy_pattern(r"^(?:[-*•]\s+|\d+[.)]\s+|@|mailto:)|^.*<(?=.*>$)|>$|\s+#.*")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\x1a"))
_QUOTES = "\"'“”‘’"
_SEPARATORS = "\t;,、|"
# Headings of the column of users, the surest first.
_HEADINGS = (
    *("proxyuser", "username", "usernames", "用户名", "login", "登录名", "account", "账号", "帐号", "账户"),
    *("user", "users", "用户", "email", "emails", "emailaddress", "邮箱", "电子邮箱", "邮箱地址"),
)
_HEADINGS_OF_A_LONE_COLUMN = ("name", "names", "team", "member", "members", "姓名", "成员", "团队", "名单")
_ALSO_NAMES = ("login", "account", "user", "email", *_HEADINGS_OF_A_LONE_COLUMN)  # that a user might have


class _Row(NamedTuple):
    line: int
    cells: list[str]


def checked_names(names: Iterable[str]) -> tuple[str, ...]:
    """Each once, as first spelled."""
    unique: dict[str, str] = {}
    for name in filter(None, map(_tidy, names)):
        if not _NAME.fullmatch(name):
            raise ConfigError(
                _("“{name}” is not a user name.", name=name[:60]),
                _("Give the names that people sign in with, one on a line or with commas between them."),
            )
        unique.setdefault(name.casefold(), name)
    if len(unique) > MOST_USERS:
        raise ConfigError(_("A team can have at most {n} users.", n=MOST_USERS))
    return tuple(unique.values())


def split_names(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, re.split(f"[{_SEPARATORS}\n]", normalize("NFKC", text)))))


def read_team_file(path: str) -> tuple[str, ...]:
    from ida_tui.config.textfile import decode

    try:
        with open(path, "rb") as file:
            content = file.read(_MOST_BYTES + 1)
        if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise BadData(_("This is a workbook or a document, not text."), _("Save it as CSV."))
        if len(content) > _MOST_BYTES:
            raise BadData(_("A team can have at most {n} users.", n=MOST_USERS))
        return _names_in(_rows(decode(content)))
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}") from None
    except csv.Error as error:
        raise ConfigError(f"{path}: {error}") from None
    except (BadData, ConfigError) as error:
        raise ConfigError(f"{path}: {error.message}", error.advice) from None


def _tidy(cell: str) -> str:
    bare = normalize("NFKC", cell).translate(_INVISIBLE).strip().strip(_QUOTES).strip()
    return _DECORATION.sub("", bare[:1000]).strip()


def _rows(text: str) -> list[_Row]:
    lines = normalize("NFKC", text).translate(_INVISIBLE).splitlines()
    lines = ["" if re.match(r"\s*(?:#(?![,;\t])|sep=)", line) else line for line in lines]
    unquoted = [re.sub(r'"[^"]*"', "", line) for line in lines]
    separator = max(_SEPARATORS, key=lambda each: sum(each in line for line in unquoted))
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True)
    rows = (_Row(reader.line_num, [_tidy(cell) for cell in cells]) for cells in reader)
    return [row for row in rows if any(row.cells)]


def _names_in(rows: list[_Row]) -> tuple[str, ...]:
    names: list[str] = []
    for row in _user_cells(rows):
        try:
            names += checked_names(row.cells)
        except ConfigError as error:
            raise error.reworded(_("Line {n}: {cause}", n=row.line, cause=error.message)) from None
    if not names:
        raise BadData(_("It names no user."))
    return checked_names(names)


def _user_cells(rows: list[_Row]) -> list[_Row]:
    """The column under a heading that we know, or else every cell of a plain list."""
    is_table = sum(sum(map(bool, row.cells)) > 1 for row in rows) > 1
    for heading in _HEADINGS if is_table else (*_HEADINGS, *_HEADINGS_OF_A_LONE_COLUMN):
        for at, row in enumerate(rows):
            keys = [re.sub(r"[\W_]", "", cell).casefold() for cell in row.cells]
            # Only a title can stand above a heading. Below a user, `account` is one more user.
            if heading in keys and (is_table or sum(map(bool, keys)) == 1 or heading not in _ALSO_NAMES):
                column = keys.index(heading)
                below = [
                    _Row(each.line, each.cells[column : column + 1] if is_table else each.cells)
                    for each in rows[at + 1 :]
                    if each.cells != row.cells
                ]
                if is_table or not any(re.fullmatch(r"[!-~]+", "".join(r.cells)) for r in rows[:at]):
                    return below
    if is_table and not all("@" in cell for row in rows for cell in row.cells if cell):
        raise BadData(
            _("It has several columns, and no heading says which holds the user names."),
            _("Head that column “user”, or put one name on each line."),
        )
    return rows
