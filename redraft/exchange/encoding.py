"""A text file in whichever encoding it has."""

import codecs
import re
from contextlib import suppress

from redraft.exchange.errors import Unreadable

MARKED = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
)
_COMMON = (
    *(f"cp{page}" for page in (1252, 1250, 1251, 1253, 1254, 1255, 1256, 1257, 874, 932, 949)),
    *("iso8859_2", "koi8_r", "mac_roman", "euc_jp", "gb18030", "big5", "utf_16_le", "utf_16_be"),
)
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
# What other encodings look like when they are read as Western European.
_NOT_WESTERN = re.compile(
    r"[^\x00-\x7f\xa0«»“”‘’…–—]{4}|[^\W\d_][£¥¢§¤¦¨©¬®¯±²³¶¸¹¼½¾×÷ˆ˜‡†‰ƒ][^\W\d_]|[a-z][À-ÞŠŽŒŸ]|[ýþðÝÞÐ]"
    r"|[ìòù][a-z]|[a-z][¹³] "
)


def plain_text(data: bytes) -> tuple[str, str | None]:
    """The text, and a note if its encoding was a guess."""
    declared = next((name for marks, name in MARKED if data.startswith(marks)), "utf-8-sig")
    with suppress(UnicodeError):
        text = data.decode(declared)
        if not _binary(text):
            return text, None
    encoding = guess_encoding(data)
    if encoding is None or _binary(text := data.decode(encoding, errors="replace")):
        raise Unreadable("is not text, or is in an encoding that could not be told. Save it as UTF-8")
    return text, f"is not UTF-8, and was read as {encoding}. Check its accents and currency signs"


def _binary(text: str) -> bool:
    return len(_CONTROL.findall(text)) * 20 > len(text)


def guess_encoding(data: bytes) -> str | None:
    from charset_normalizer import from_bytes

    # A detector has too little to go on in English with one pound sign, and would make it a Polish letter.
    with suppress(UnicodeError):
        if b"\0" not in data and not _NOT_WESTERN.search(data.decode("cp1252")):
            return "cp1252"
    best = from_bytes(data, cp_isolation=list(_COMMON)).best()
    return best.encoding if best else None
