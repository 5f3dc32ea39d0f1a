"""Find the error itself inside envelopes, tracebacks and prefixes, without the SQL or plan that it echoes."""

import json
import re
from contextlib import suppress
from typing import NamedTuple
from unicodedata import normalize

_LONGEST_REASON = 100_000  # of a longer one, the two ends are read
_LONGEST_REPAIR = 10_000
_LONGEST_MESSAGE = 1500
_DEEPEST = 6

_COLOURS = re.compile(r"\x1b\[[\d;]{0,20}m")
_OBJECT = re.compile(r"""\{\s{0,20}["']""")
# By preference, in lower case and without underscores.
_MESSAGE_KEYS = (
    *("traceback", "stderr", "error", "err", "exception", "errormessage", "errormsg", "errmsg", "message"),
    *("msg", "statusmessage", "reason", "detail", "details", "errors", "cause", "description", "data"),
    *("result", "output", "body", "response", "responsemetadata", "baseresp", "zh", "en"),
)
_CODE_KEYS = ("errorname", "errorcode", "errcode", "errno", "code", "statuscode", "status", "ename", "type")
_SAYS_NOTHING = {"", "0", "200", "500", "error", "failed", "fail", "failure", "none"}
_PYTHON_VALUE = re.compile(r"""'((?:[^'\\]|\\.)*+)'?|"(?:[^"\\]|\\.)*+"?|True|False|None""")
_CUT_MESSAGE = re.compile(r'"(?:traceback|stderr|error|message|msg)": ?"((?:[^"\\]|\\.)*+)\\?$')

_TRACEBACK = "Traceback (most recent call last)"
_FRAME = re.compile(r'File "[^"\n]{1,300}", line \d')  # a syntax error, or a tail, has no heading
_RAISED = re.compile(r"^(?:[a-z_][\w.]{0,99}\.\w{1,60}|_?[A-Z][A-Za-z\d]{2,60})(?::|$)", re.MULTILINE)
_RAISED_INLINE = re.compile(r"(?<![\w.])[\w.]{0,99}(?:Error|Exception): ")
_ECHO = re.compile(
    r"""(?:\b(?:in[ ]query|in[ ]scope|while[ ]processing(?:[ ]query)?|(?:原始|执行的?)?(?:sql|query|statement)(?:语句)?\s?[:=])
        |(?:SQL|语句)(?:语句|为|如下)?:):?\s{0,9}[('"`]{0,3}(?:select|with|insert)\b
      | \bselect\s(?!list|clause|command|statement|is\b)[^\n]{1,200}?\sfrom\s
      | \[SQL:|\bwhile[ ]executing[ ](?:(?-i:['A-Z])|function\b)|\(Background[ ]on|\(version[ ]\d|\bStack[ ]?trace\b
      | \n\s{0,20}(?:LINE[ ]\d|HINT:|DETAIL:|CONTEXT:|Position:|==[ ]|at[ ][\w$.]+\(|[+:]-[ ]|'?(?-i:[A-Z])\w+[ ]\[|\^)
    """,
    re.IGNORECASE | re.VERBOSE,
)
# A prefix that says no more than that something was run, and failed.
_PREFIX = re.compile(
    r"""\W{0,3}?(?:\d{4}-\d\d-\d\d[ T][\d:.,]{8,15}Z?\]?\s*
      | \[(?:error|fatal)\]:?\s*
      | (?:(?:(?a:[a-z]*+[\d_][\w-]*+)|sql|python|代码|脚本|工具|任务|步骤|子任务|查询|语句|执行|调用|运行|发生|出现|分析|处理|第|时|步|个|次|重试|后|仍
            |an?|the|tool|task|step|query|code|statement|call|to|run|running|execute|executing|execution|while|when
            |compiling|processing|occurred|during|after|attempts|retries|with
            |(?:(?<=工具)[ ]?|(?<=tool[ ]))(?!failed|error)(?a:[\w.-]++)
            |\(\#\w+\)|[ '"`])
          |(?P<failure>失败|错误|异常|出错|报错|原因|信息|详情|如下|error|failed|failure|exception|fatal)){1,12}+
        (?(failure)[:,]\s*|(?!)))
    """,
    re.IGNORECASE | re.VERBOSE,
)
# A library's lines, and any that raise, hold the error's own words.
_SOURCE_LINE = re.compile(r'File "(?!\S*(?:-packages|/lib)/).*\n {4}(?!.*(?:raise|assert) )(.*)')
_LITERAL = re.compile(r"""['"]([A-Za-z][A-Za-z /]{1,40})['"]""")
_OPERAND = re.compile(r"(?i)(?:[(,] ?|\b(?:select|by|from|where) )([a-z]{2,40})(?= ?[,)=<>+*]| from| as|$)")


class Unwrapped(NamedTuple):
    message: str
    envelope_code: str  # of the innermost envelope that has one
    echoed: tuple[str, ...] = ()  # the names and values in the SQL or source lines that come with it


def unwrap(reason: str) -> Unwrapped:
    if len(reason) > _LONGEST_REASON:
        reason = f"{reason[: _LONGEST_REASON // 2]}\n{reason[-_LONGEST_REASON // 2 :]}"
    text, code = reason.strip(), ""
    for _ in range(_DEEPEST):
        if not (inner := _open_envelope(text)):
            break
        text, code = inner.message, inner.envelope_code or code
    whole = _COLOURS.sub("", text).replace("\r\n", "\n")
    text = normalize("NFKC", _root_exception(whole)[:_LONGEST_MESSAGE])[:_LONGEST_MESSAGE].strip()
    end = echo.start() if (echo := _ECHO.search(text, 1)) else len(text)
    sql, source = text[end:], " ".join(_SOURCE_LINE.findall(whole[:_LONGEST_MESSAGE]))
    return Unwrapped(text[:end], code, (*_LITERAL.findall(sql + source), *_OPERAND.findall(sql)))


def without_prefixes(text: str) -> str:
    while (prefix := _PREFIX.match(text)) and text[prefix.end() :].strip():
        text = text[prefix.end() :]
    return text


def says_only_that_it_failed(text: str) -> bool:
    return without_prefixes(text.rstrip("。.!！ ") + ": …") == "…"


def _open_envelope(text: str) -> Unwrapped | None:
    if text.startswith('"'):
        with suppress(ValueError):
            return Unwrapped(json.loads(text), "")
    start = _OBJECT.search(text, 0, 300)
    if not start or _TRACEBACK in text[: start.start()]:
        return None
    before, body = text[: start.start()], text[start.start() :]
    message, code, _ = _contents(_parsed(body), _DEEPEST)
    if not (message or code):
        return None
    if _TRACEBACK in message or _OBJECT.match(message):
        return Unwrapped(message, code)
    return Unwrapped(before.rstrip("[") + message, code)


def _parsed(body: str) -> object:
    """JSON, a Python dictionary as it prints, or JSON that was cut short inside its message."""
    decoder = json.JSONDecoder(strict=False)
    with suppress(ValueError, RecursionError):
        return decoder.raw_decode(body)[0]
    with suppress(ValueError, RecursionError):
        return decoder.raw_decode(_PYTHON_VALUE.sub(_as_json, body[:_LONGEST_REPAIR]))[0]
    with suppress(ValueError):
        if cut := _CUT_MESSAGE.search(body[:_LONGEST_REPAIR]):
            return {"message": decoder.decode(f'"{cut[1]}"')}
    return None


def _as_json(found: re.Match[str]) -> str:
    if found[1] is not None:
        return '"' + found[1].replace("\\'", "'").replace('"', '\\"') + '"'
    return found[0] if found[0].startswith('"') else "null"


def _contents(value: object, depth: int) -> Unwrapped:
    """The most telling message in an envelope, and the code nearest to it."""
    if isinstance(value, str):
        return Unwrapped(value.strip(), "")
    if isinstance(value, list) and value and depth:
        if all(isinstance(line, str) for line in value):
            return Unwrapped("\n".join(value), "")
        return _contents(value[0], depth - 1)
    if not isinstance(value, dict) or not depth:
        return Unwrapped("", "")
    fields = {str(key).lower().replace("_", ""): field for key, field in value.items()}
    codes = (str(fields[key])[:60] for key in _CODE_KEYS if isinstance(fields.get(key), str | int))
    code = next((code for code in codes if code.lower() not in _SAYS_NOTHING), "")
    found = [_contents(fields[key], depth - 1) for key in _MESSAGE_KEYS if key in fields]
    inner = min(found, key=_vagueness, default=Unwrapped("", ""))
    return Unwrapped(inner.message, inner.envelope_code or code)


def _vagueness(found: Unwrapped) -> tuple[bool, bool, bool]:
    opening = found.message[:100]
    is_vague = bool(_PREFIX.fullmatch(f"{opening}:")) or opening.lower() == "internal server error"
    return not opening, is_vague, opening.isascii() and opening.isalnum()


def _root_exception(text: str) -> str:
    """Python prints the exception that ended the run last, and Java the one that began it."""
    if _TRACEBACK not in text and not _FRAME.search(text):
        return text.rpartition("\nCaused by: ")[2]
    frames = text.rpartition(_TRACEBACK)[2]
    if "\n" not in frames:
        frames = frames.replace("\\n", "\n").replace("\\'", "'").replace('\\"', '"')
    lines = frames.partition("\n")[2]
    if raised := _RAISED.search(lines):
        return lines[raised.start() :]
    inline = list(_RAISED_INLINE.finditer(frames[-_LONGEST_MESSAGE:]))
    return frames[-_LONGEST_MESSAGE:][inline[-1].start() :] if inline else text
