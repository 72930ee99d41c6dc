"""What natsort takes for a number in text."""

from __future__ import annotations

import locale
import re
import sys
import unicodedata
from collections.abc import Callable
from functools import cache

from ._flags import ns


def is_unlisted(character: str) -> bool:
    """Whether a numeral is newer than natsort 8.4's list, which is that of Unicode 14."""
    code = ord(character)
    return (
        character in "两京俩倆拐洞皕秭鈎钩"
        or 0x1D2C0 <= code <= 0x1D2D3
        or 0x16FF4 <= code <= 0x16FF6
        or 0x12000 <= code < 0x12400
    )


def value_of(character: str, floats: bool) -> float | None:
    return unicodedata.numeric(character, None) if floats else unicodedata.digit(character, None)


@cache
def _numerals(floats: bool) -> str:
    """The characters that are each a whole number, such as ``²``."""
    found = filter(str.isnumeric if floats else str.isdigit, map(chr, range(sys.maxunicode + 1)))
    return "".join(each for each in found if not each.isdecimal() and not is_unlisted(each))


def pattern(alg: int, numerals: bool = True) -> str:
    number = "[-+]?" if alg & ns.SIGNED else ""
    if alg & ns.FLOAT:
        number += r"(?:\d+\.?\d*|\.\d+)" + ("" if alg & ns.NOEXP else r"(?:[eE][-+]?\d+)?")
    else:
        number += r"\d+"
    return f"{number}|[{_numerals(bool(alg & ns.FLOAT))}]" if numerals else number


def has_plain_collation() -> bool:
    """Whether the locale orders text by code point, as C does, and all do on some systems."""
    return locale.strcoll("A", "a") < 0


def _thousands_separator() -> str:
    """The locale's own, or what natsort puts in its place where it distrusts the locale."""
    if has_plain_collation():
        language, encoding = locale.getlocale()
        if language is None or encoding is None:
            return ","
        latin = encoding in ("ISO8859-1", "ISO8859-15")
        if latin or (encoding == "UTF-8" and language not in ("de_CH", "fr_CA", "fr_CH")):
            if language in ("ca_ES", "de_AT", "de_CH", "de_DE", "es_ES", "nl_NL"):
                return "."
            if language in ("fr_CA", "fr_CH", "fr_FR"):
                return "\xa0"
    return locale.localeconv()["thousands_sep"]


def separator_rules(floats: bool) -> list[Callable[[str], str]]:
    """Steps that drop the locale's thousands separators, and turn its decimal mark into a point."""
    thousands = re.escape(_thousands_separator())
    point = re.escape(locale.localeconv()["decimal_point"])
    rules = []
    if thousands:
        # One to three digits before it, which are no fraction, and exactly three after it.
        fraction = [f"(?<!{point}[0-9]{{{count}}})" for count in (1, 2, 3) if floats]
        before = "(?<=[0-9])(?<![0-9]{4})" + "".join(fraction)
        rules.append(_replacing(f"{before}{thousands}(?=[0-9]{{3}}(?![0-9]))", ""))
    if floats:
        rules.append(_replacing(f"(?<=[0-9]){point}|{point}(?=[0-9])", "."))
    return rules


def _replacing(pattern: str, replacement: str) -> Callable[[str], str]:
    substitute = re.compile(pattern).sub
    return lambda text: substitute(replacement, text)
