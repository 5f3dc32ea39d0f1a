"""Read Markdown as its Chinese and machine authors mean it, where strict CommonMark would not.

The parser is steered with Unicode noncharacters, which it takes for letters. `restore` takes them
out of all that it returns, so code and addresses come through untouched.
"""

import re

LETTER = "\ufdd0"
_STAR = "\ufdd1"
_TILDE = "\ufdd2"

_OURS = re.compile(f"[{LETTER}{_STAR}{_TILDE}]")
_LONE_TILDE = re.compile(r"~(?<![~\\]~)(?!~)")
_TIMES = re.compile(r"\*(?<=[\d%]\*)(?=\d)")
# `[注]: 不含退款` is a remark, which as a link definition would vanish.
_REMARK = re.compile(r"\[(?<![^\n]\[)(?=[^^\]\n][^\]\n]{0,200}\]:[ \t]*[^\x00-\x7f])")
_PAIR = re.compile(r"(\*\*\*?|~~)(?![\s*~])((?:[^*~\n]|\*(?!\*)|~(?!~)){1,1000}+)\1")


def _flanked(pair: re.Match[str]) -> str:
    """A letter just inside each mark lets it open or close beside punctuation."""
    mark, inner = pair.groups()
    around = pair.string[max(0, pair.start() - 1) : pair.end() + 1]
    if around.isascii() or inner.endswith("\\"):
        return pair[0]
    before = "" if inner[0] == "_" else LETTER
    after = "" if inner[-1] == "_" else LETTER
    return f"{mark}{before}{inner}{after}{mark}"


def mend(source: str) -> str:
    source = _TIMES.sub(_STAR, _LONE_TILDE.sub(_TILDE, _OURS.sub("\ufffd", source)))
    return _PAIR.sub(_flanked, _REMARK.sub(LETTER + "[", source))


def restore(text: str) -> str:
    return text if text.isascii() else text.replace(LETTER, "").replace(_STAR, "*").replace(_TILDE, "~")
