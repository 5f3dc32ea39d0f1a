"""Make outside text safe to show and to store: no control characters, no credentials."""

import re
from typing import Any

MASK = "***"
# Masking a shorter secret would blank out ordinary words.
_SHORTEST_SECRET = 8

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_CREDENTIAL_HINT = re.compile(r"[Tt]oken|TOKEN|[Ss]ecret|SECRET|[Bb]earer|BEARER|eyJ")
_CREDENTIAL = re.compile(
    r"""(?ix)
    ( jwt[_-]?token (?:=|%3D|%253D|\\u003d)
    # In SQL these are columns, so they count only in a URL or before something like a key.
    | (?<=[?&\#]) (?:access[_-]?token|client[_-]?secret) =
    | (?:access[_-]?token|client[_-]?secret) (?:=|%3D|%253D|\\u003d) (?=[\w~+/-]{0,200}\d)(?=[\w~+/-]{8})
    | (?:jwt[_-]?token|access[_-]?token|client[_-]?secret) \\?["'] \s?:\s? \\?["']
    | authorization \\?["']? \s?[:=]\s? \\?["']? bearer[ ]
    | \bbearer[ ](?=[\w.~+/=-]{0,200}\d)(?=[\w.~+/=-]{16})
    ) [\w.~+/=%-]+
    | (?<![\w-]) (?-i:eyJ) [\w-]{6,} \. [\w-]{6,} \. [\w-]*
    """,
    re.ASCII,
)
_CREDENTIAL_FIELD = re.compile(
    r"(?ai)(?:proxy-)?authorization|(?:jwt|access|refresh|x)[_-]?token|client[_-]?secret|(?:x-)?api[_-]?key"
)
_MCP_FIELD = re.compile(r"(?ai)mcp_?servers?")
_MCP_SECRET_FIELD = re.compile(r"(?i)auth|token|secret|key|passw|credential|cookie|header|^env$|^args$")
_URL_SECRETS = re.compile(r"(?<=://)[^/@\s]+(?=@)|(?<==)[^&\s]+")
# JSON that holds none of these, in lower case, has nothing for `clean_json` to change.
_SUSPECT_BYTES = re.compile(rb"\\(?:[bfr]|u00[0-9]|u202[89a-e]|u206[6-9])")
_SUSPECT_RAW = (re.compile(rb"\xc2[\x80-\x9f]"), re.compile(rb"\xe2(?:\x80[\xa8-\xae]|\x81[\xa6-\xa9])"))
_SUSPECT_MCP = re.compile(rb'mcp_?servers?"\s*:(?!\s*(?:\[\s*\]|null))')
_SUSPECT_WORDS = (b"\x7f", b"eyj", b"bearer", b"secret", b"authoriz", b"apikey", b"api_key", b"api-key")
_SUSPECT_TOKEN = re.compile(rb"token(?<!pagetoken)")

_secrets: set[str] = set()


def remember_secret(secret: str) -> None:
    """Mask this value wherever it turns up from now on, such as echoed in an error."""
    if len(secret) >= _SHORTEST_SECRET:
        _secrets.add(secret)


def _visible(control: re.Match[str]) -> str:
    character = control[0]
    if character in "\r\u2028\u2029":
        return "\n"
    return chr(0x2400 + ord(character)) if character < " " else "\ufffd"


def strip_controls(text: str) -> str:
    """Show control characters as pictures (ESC as ␛). Newlines and tabs stay."""
    if _CONTROL.search(text) is None:
        return text
    return _CONTROL.sub(_visible, text.replace("\r\n", "\n"))


def clean(text: str) -> str:
    for secret in tuple(_secrets):
        text = text.replace(secret, MASK)
    if _CREDENTIAL_HINT.search(text):
        text = _CREDENTIAL.sub(lambda found: (found[1] or "") + MASK, text)
    return strip_controls(text)


def one_line(text: str, limit: int = 500) -> str:
    """The start of a text, fit for a row or a title."""
    return " ".join(text[:limit].split())


def needs_cleaning(document: bytes) -> bool:
    """A quick look at JSON text that saves walking most replies."""
    lowered = document.lower()
    return (
        any(word in lowered for word in _SUSPECT_WORDS)
        or any(p.search(lowered) for p in (_SUSPECT_BYTES, _SUSPECT_MCP, _SUSPECT_TOKEN, *_SUSPECT_RAW))
        # JSON may escape a secret's slashes and equals signs, so look for its longest plain run.
        or any(max(re.split(r"(?a)\W", s), key=len).encode() in document for s in tuple(_secrets))
    )


def clean_json(value: Any, *, in_mcp: bool = False) -> Any:
    if isinstance(value, str):
        return clean(_URL_SECRETS.sub(MASK, value) if in_mcp else value)
    if isinstance(value, list):
        return [clean_json(item, in_mcp=in_mcp) for item in value]
    if isinstance(value, dict):
        return {clean(key): _clean_field(key, item, in_mcp) for key, item in value.items()}
    return value


def _clean_field(key: str, value: Any, in_mcp: bool) -> Any:
    if not value or not isinstance(value, str | list | dict):
        return value
    if _CREDENTIAL_FIELD.fullmatch(key) or (in_mcp and _MCP_SECRET_FIELD.search(key)):
        return _masked(value)
    if key == "nextPageToken":  # opaque, and may look like a JWT
        return strip_controls(value) if isinstance(value, str) else clean_json(value)
    return clean_json(value, in_mcp=in_mcp or bool(_MCP_FIELD.fullmatch(key)))


def _masked(value: Any) -> Any:
    if isinstance(value, dict):
        return {clean(key): _masked(item) for key, item in value.items()}
    return [_masked(item) for item in value] if isinstance(value, list) else MASK
