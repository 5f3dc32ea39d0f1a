"""Text as people save it: UTF-8, UTF-16 from PowerShell, or GBK from Chinese Windows."""

from charset_normalizer import from_bytes

from ida_tui.i18n import _
from ida_tui.model.errors import BadData

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "gb18030"]


def decode(content: bytes) -> str:
    # Data may look like noise, so no threshold of plausibility applies.
    readings = from_bytes(content, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    # Valid UTF-8 is often valid GBK too, and rare characters make the wrong reading rank first.
    text = next((each for each in readings if "utf_8" in each.could_be_from_charset), readings.best())
    if text is None:
        raise BadData(_("This is not text in UTF-8, UTF-16 or GBK."), _("Save it as UTF-8."))
    return str(text)
