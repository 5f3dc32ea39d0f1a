"""Reduce a failure's reason to what stays the same when the fault recurs."""

import re
from functools import lru_cache
from unicodedata import normalize

_LONGEST = 2000
_NAME = r"[A-Za-z_][\w$.]*+"
_KINDS = r"table|column|field|dataset|database|relation|identifier|function|user|file|view|schema"
_ZH_KINDS = r"表|字段|列|数据集|数据库|函数|用户|文件"
_RULES = [
    (re.compile(pattern, re.ASCII), mask)
    for pattern, mask in (
        (r"\b[a-z]{2,10}://[!-~]+", "<url>"),
        (r"[\w.+-]{1,64}@[\w-]+\.[\w.]+", "<name>"),
        (
            r"\d{4}[-/年]\d\d?[-/月]\d\d?日?(?:[T ]?\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?",
            "<time>",
        ),
        (r"\b\d\d?:\d\d:\d\d(?:[.,]\d+)?", "<time>"),
        (r"(?i)\b((?:request|trace|log|query|task|session|span|req)[ _-]?id\s?[:=]\s?)[\w-]+", r"\1<id>"),
        (r"(?<![\w>])/(?:[\w.-]+/)+(?:[^\s,:/]{1,60}?\.[a-z]{2,7}\b|[\w.-]+)", "<name>"),
        (r"((?:文件|(?i:file)):? )[^\s,:]{1,60}?\.[a-z]{2,7}\b", r"\1<name>"),
        (rf"(?i)\b((?:{_KINDS}):? )(?=[\w$]*[_.]\w){_NAME}", r"\1<name>"),
        (rf"(?i)\b((?:{_KINDS}) ){_NAME}(?= (?:does not exist|doesn't exist|not found))", r"\1<name>"),
        (r"\b(?:\d+[hm])+[\d.]+s\b", "<n>"),
        (rf"((?:{_ZH_KINDS}):? ?){_NAME}", r"\1<name>"),
        (r"(?i)(?<![\w.])\d[\d,]*+(?:\.\d+)?\s?(?:ms|s|sec|seconds?|min|minutes?|[kmgt]i?b|bytes)\b", "<n>"),
        (r"(?<![\w.])\d[\d,]*+(?:\.\d+)?\s?(?:毫秒|秒|分钟|小时)", "<n>"),
        # Ids and numbers share a mask: a random id may happen to be all digits, or all letters.
        (r"(?<![\w-])(?=[\w-]*\d)(?![A-Za-z0-9]*(?:Error|Exception)\b)[\w-]++(?:[.,:]\d++)*", "<n>"),
        (r"(?<![\w-])(?:\w+[-_])?[0-9a-f]{6,}\b", "<n>"),
        (r"<id>", "<n>"),
        (r"(<n>|<name>)(?:\s?[,、.]\s?\1)+", r"\1"),
        # Chinese is written with or without spaces around a value.
        (r"(?<=[^\x00-\x7f]) (?=<)|(?<=>) (?=[^\x00-\x7f])", ""),
    )
]
_QUOTED = re.compile(
    r"""(?<![A-Za-z])'[^']{0,200}'|"[^"]{0,200}"|`[^`]{0,200}`|“[^”]{0,200}”|‘[^’]{0,200}’"""
    r"|「[^」]{0,200}」|『[^』]{0,200}』|《[^》]{0,200}》|(?<!^)【[^】]{0,200}】"
)
# A status or an error code names the fault, so it is not masked as other numbers are.
_CODE = re.compile(
    r"((?:(?<![\w?&/-])(?:HTTP|status|(?:error_?|status_?)?code|errno|error)|错误码|状态码)[ :=\"]{0,3}-?\d{1,6}(?![\w-])"
    r"|(?:returned|responded with|返回) ?[45]\d\d(?![\w,.-]| ?(?:rows|bytes|[行条个])))",
    re.ASCII | re.IGNORECASE,
)
_TRACEBACK_FRAMES = re.compile(r"Traceback \(most recent call last\):\n(?:[ \t][^\n]*\n)+")
_ECHOED_QUERY = re.compile(
    r"(?is)\b(?:in query|while processing(?: query)?|in scope):? ['\"]?(?:select|with)\b.*"
)
_INTRODUCES_THE_FAULT = re.compile(r"(?i)(?:失败|错误|异常|原因|\b(?:error|failed|desc|reason)) ?[:=] ?$")
_MESSAGE_FIELD = re.compile(r"""(?i)["'](?:error|message|msg|reason|code|type|detail)["']\s?:\s?$""")


def _mask_quoted(found: re.Match[str]) -> str:
    """A quoted name is a parameter. A quoted sentence, or a field of a JSON error, is the fault itself."""
    before, after = found.string[max(0, found.start() - 14) : found.start()], found.string[found.end() :]
    is_json_key = after.startswith(":") and before.rstrip().endswith(("{", ","))
    is_sentence = len(found[0].split()) > 4 and not re.search(r"(?i)\b(?:select|from|where)\b", found[0])
    whole = found[0] == found.string or (not after.strip(".。 ") and _INTRODUCES_THE_FAULT.search(before))
    return found[0] if whole or is_json_key or is_sentence or _MESSAGE_FIELD.search(before) else "<name>"


@lru_cache(maxsize=4096)
def signature(reason: str) -> str:
    text = " ".join(normalize("NFKC", _TRACEBACK_FRAMES.sub("", reason)[:_LONGEST]).split())
    text = _QUOTED.sub(_mask_quoted, _ECHOED_QUERY.sub("<query>", text))
    pieces = _CODE.split(text)
    for pattern, mask in _RULES:
        pieces[::2] = [pattern.sub(mask, piece) for piece in pieces[::2]]
    return "".join(pieces).rstrip(".。 ")
