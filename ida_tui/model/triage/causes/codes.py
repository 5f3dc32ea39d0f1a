"""The code or exception class by which an engine names a fault."""

import re
from itertools import takewhile
from typing import NamedTuple

from ida_tui.model.triage.causes.unwrapping import Unwrapped, without_prefixes
from ida_tui.model.triage.causes.vocabulary import GRAMMAR, Role, Word


class Coded(NamedTuple):
    code: str
    exact: bool  # the code is narrow: it has one fault, or a few that open with different words
    message: str


# The first pattern that matches wins.
_ENGINE_CODES = [
    (re.compile(pattern, re.ASCII), label)
    for pattern, label in (
        (
            r"\b[Cc]ode: ?(\d{1,5})(?:[.,]\s(?:e\.displayText\(\) = )?DB::\w*Exception:|, message:)",
            "Code {}",
        ),
        (r"\bClickHouse exception, code: (\d{1,5})\b,?", "Code {}"),
        (r"\b((?:ORA|PLS|ODPS)-\d{5,7})\b:?", "{}"),
        (r"\[Error (\d{5})\]:?", "Error {}"),  # Hive
        # Spark. Its WITH_SUGGESTION and WITHOUT_SUGGESTION are one fault.
        (
            r"\[([A-Z]{2,30}(?:_[A-Z\d]{1,30}){1,9}(?:\.(?!WITH)[A-Z_]{1,60})?)(?:\.WITH\w+)?\](?= [A-Z\[`'\"])",
            "{}",
        ),
        (r"\bname=([A-Z_]{5,60}), message=", "{}"),  # Trino
        # MySQL, as its drivers and clients write it
        (r"\(([1-4]\d{3}|5\d{3}), (?=b?['\"])", "Error {}"),
        (r"\b([1-5]\d{3}) \([\dA-Z]{5}\)(?: at line \d+)?:", "Error {}"),
        (r"\b(?:Error|ERROR) (?:Code: )?([1-3]\d{3})[:.] ", "Error {}"),
        (r"(?=errCode ?= ?2, ?detailMessage)()", "Error 1105"),  # Doris, where a driver left out its code
        (r"\[([1-3]\d{3})\] \[[\dA-Z]{5}\]:", "Error {}"),
    )
]
# Codes that an engine gives to whatever has no code of its own.
_CATCH_ALL = re.compile(
    r"Code (?:0|1|36|44|48|49|80|344|100[0-2])|Error (?:1064|1105|40000)|ORA-(?:00600|20\d+)|ODPS-\d+"
    r"|SYNTAX_ERROR|NOT_SUPPORTED|INVALID_ARGUMENT|\w*(?:INTERNAL|GENERIC|RUNTIME|ANALYSIS|UNKNOWN)_\w*ERROR"
)
# ClickHouse, Trino and Python word an error wherever they raise it, so one code can cover several faults.
# Not so those for bad syntax, an unknown name, wrong arguments, or a value that cannot be read.
_SEVERAL_FAULTS = re.compile(
    r"Code (?!(?:6|27|38|41|42|43|47|60|62|72|73|81|215|376|395|675)$)\d+|TYPE_MISMATCH|INVALID_FUNCTION_ARGUMENT|KeyError"
)
_NO_NAMES = (Role.KIND, Role.FAULT, Role.KEYWORD)
# Codes for any value that cannot be read. One that is no date is another fault than one that is no number.
_BAD_VALUE = frozenset(("Code 6", "Code 27", "Code 53", "Error 1292", "Error 1525", "CAST_INVALID_INPUT"))
_DATE_TYPE = re.compile(r'\b(?:as|to|to type|parse|incorrect) "?(?:date|timestamp)', re.IGNORECASE)
_CLASS = re.compile(
    r"(?<![\w.:])\(?(?:(?:[a-z_]\w{0,40}\.){0,9}_?((?:[A-Z]\w{0,60})?(?:Error|Exception))"
    r"|(?:[a-z_]\w{0,40}\.){1,9}_?([A-Z][a-z]\w{1,60}))(?::\s*|\)\s+|$|(?<=Exception) (?=[Ll]ine \d))",
    re.ASCII,
)
# Classes that only carry another's error.
_WRAPPER = re.compile(
    r"(?:Runtime|Operational|Programming|Database|Internal|Execution|Tool\w*|Sandbox\w*|Py4JJava|\w*SQL\w*|Spark|User)?"
    r"(?:Error|Exception)"
)
_EXACT_CLASS = re.compile(
    r"(?:Key|Name|UnboundLocal|ModuleNotFound|FileNotFound|ZeroDivision|\w*Memory|Recursion|Syntax|Indentation"
    r"|Unicode\w+|JSONDecode|DateParse|UndefinedVariable)Error|ParseException"
)
# A service's or a gateway's code may cover many faults, so the wording counts too.
_STATED_CODE = re.compile(
    r"""(?:(?<![A-Za-z_?&/-])(?:(?:error|err|status|exit|return|biz|ret)?[ _]?code|errno|sqlstate|signal)|错误码|错误代码|状态码|返回码|退出码)
        [ :="'为是\[]{0,4}(-?(?:[A-Z]{1,8}[-_]?)?\d[\dA-Z]{0,11}|(?-i:[A-Z][A-Za-z]+(?:[A-Z_.][A-Za-z]+)+))(?![\w-])
      | (?:\bHTTP(?:/[\d.]+|[ ]?Error|[ ]status)?|\bstatus|\berror|\breturned|\bresponded[ ]with|返回|错误)[ :=]{0,3}
        (-?\d{3,9})(?![\w-]|[,.]\d|[ ]?(?:rows|bytes|ms\b|[行条个秒]))
      | (?:failed|error|exception|失败|错误|异常|^)[ ]?[(\[【]((?:[A-Z]{1,8}[-_]?)?-?\d{3,9})[)\]】]
      | (?<![\w.:])([45]\d\d)(?=[ ](?-i:[A-Z][a-z]+)|:[ ])
      | ^((?-i:[A-Z]{1,8})[-_]?\d{3,9}):
      | \(([45]\d\d)\)(?=[.。]?$|:)
    """,
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)
_DORIS_PREAMBLE = re.compile(r".*(?:detailMessage ?=|Detail message:) ?(?:\([\w.-]+\))?", re.DOTALL)


def find_code(unwrapped: Unwrapped) -> Coded:
    """What an engine says outranks what a wrapper or an envelope says of it."""
    text = unwrapped.message
    for pattern, label in _ENGINE_CODES:
        if found := pattern.search(text):
            code, message = label.format(found[1]), text[found.end() :].strip()
            if _CATCH_ALL.fullmatch(code):
                inner = _class_and_stated_codes(_unquoted(message), "")
                return Coded(f"{code} {inner.code}".strip(), inner.exact, inner.message)
            return Coded(code, True, _unquoted(message))
    return _class_and_stated_codes(text, unwrapped.envelope_code)


def fault_within(code: str, text: str, words: list[Word]) -> list[str]:
    """What tells a narrow code's faults apart: the words of the first clause that cannot be names."""
    keys = ["date"] if code in _BAD_VALUE and _DATE_TYPE.search(text) else []
    if _SEVERAL_FAULTS.fullmatch(code):
        clause = [word for word in takewhile(lambda word: word.key not in ".:(", words) if word.text != " AS"]
        keys += [clause[0].key for word in clause[1:2] if word.role is Role.KIND]  # as in "Window function"
        keys += [word.key for word in clause if word.role in _NO_NAMES or word.key in GRAMMAR]
    return keys


def _class_and_stated_codes(text: str, envelope_code: str) -> Coded:
    if preamble := _DORIS_PREAMBLE.match(text):
        text = text[preamble.end() :]
    text, raised = without_prefixes(text), ""
    first_line = text.partition("\n")[0]
    if found := _CLASS.search(first_line):
        while found:
            if not _WRAPPER.fullmatch(name := found[1] or found[2]):
                raised = name
            end, found = found.end(), _CLASS.match(first_line, found.end())
        if raised or text[end:].strip():
            text = (without_prefixes(text[end:].strip()).splitlines() or [""])[0]
    if _EXACT_CLASS.fullmatch(raised) and f".errors.{raised}" not in first_line:  # a driver's are broader
        return Coded(raised, True, _unquoted(text) if " not " in text or "None of " in text else text)
    stated = [found[found.lastindex or 0] for found in _STATED_CODE.finditer(text)]
    codes = dict.fromkeys(filter(None, (raised or envelope_code, *stated[:3])))
    return Coded(" ".join(codes), False, _unquoted(without_prefixes(_STATED_CODE.sub(_without_number, text))))


def _without_number(found: re.Match[str]) -> str:
    """The code goes before the title. Words such as "failed" stay in it, and labels such as "code" do not."""
    if found[3]:
        return re.split(r" ?[(\[【]", found[0])[0]
    return ""


def _unquoted(message: str) -> str:
    """A message that is one quotation is the fault itself, not a name."""
    quoted = re.fullmatch(
        r"""b?(["'“])((?:\\.|(?!\1)[^\\”])*+)(?:[”"'](?:\)|, query_id.*)?[.。]?\s*)?""", message
    )
    return quoted[2].replace("\\'", "'").replace("\\n", "\n") if quoted else message
