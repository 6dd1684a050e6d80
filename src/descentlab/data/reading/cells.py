"""What one cell says: a number and how it is written, a missing value, or neither.

Cells are judged by their shape: "£1,250.00" and "£3,999.95" both have the shape "£9,999.99".
A million cells have few shapes, so each shape can be judged with care.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

LONGEST = 100  # No number is written with more characters than this.
MISSING = {
    *("", "-", "--", "—", "?", ".", "..", "...", "…"),
    *("na", "n/a", "n.a.", "nan", "<na>", "null", "none", "missing"),
    *("#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"),
}
CURRENCY = re.compile(
    r"[A-Z]{0,3}[$£¥¢฿\u20a0-\u20c0]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK"
    r"|BRL|MXN|ZAR|Rs\.?|kr\.?|zł|Kč"
)

# Characters that mean the same as a plainer one, each swapped for exactly one other.
_PLAIN = str.maketrans(
    "０１２３４５６７８９．，－＋％￥−–‐‑’\u00a0\u202f\u2009\u2007",
    "0123456789.,-+%¥----'    ",
)
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\ufeff]")
_NINES = str.maketrans("12345678", "99999999")
_INNER_ZERO = re.compile(r"0(?<=[09.,]0)")  # A leading zero is kept: 0,250 is not 250.
_NUMBER = re.compile(
    rf"(?P<before>[-+( ]*(?P<currency>{CURRENCY.pattern})?[-+( ]*)"
    r"(?P<digits>[.,]?[09](?:[09.,' ]*[09])?(?:\.(?!-))?(?:[eE][-+]?[09]+)?)"
    r"(?P<close>[-) ]*)(?P<unit>[^-+()09 ][^-+()09]*?)?(?P<end>[-) ]*)"
)
_GRAMMAR = {
    ".": re.compile(
        r"[09]*(\.[09]*)?([eE].+)?"
        r"|(9{1,3}([,' ])[09]99(\4[09]99)*|99?(,99)+,999)(\.9*)?"  # 1,234,567 or 12,34,567
    ),
    ",": re.compile(r"[09]*(,[09]+)?([eE].+)?|9{1,3}([.' ])[09]99(\3[09]99)*(,9+)?"),
}


@dataclass(frozen=True)
class Form:
    """How a number is written."""

    digits: slice  # Where in the cell its digits, and the marks between them, are.
    sign: str
    unit: str
    decimals: str  # The decimal marks under which it makes sense: ".", "," or both.
    doubtful: str  # The mark that makes it a different number under each, as in 1,234. Or "".


def tidy(cells: Sequence[str]) -> str:
    """The cells in plain characters, one to a line."""
    text = "\n".join([cell.strip().replace("\n", "¶") for cell in cells])
    return text if text.isascii() else _INVISIBLE.sub("", text).translate(_PLAIN)


def shapes(text: str) -> list[str]:
    """The shape of each line of tidy text."""
    return _INNER_ZERO.sub("9", text.translate(_NINES)).split("\n")


def is_missing(shape: str) -> bool:
    return shape.lower() in MISSING


@lru_cache(maxsize=4096)
def form_of(shape: str) -> Form | None:
    """How cells of this shape are written, or None if they are not numbers."""
    match = _NUMBER.fullmatch(shape) if len(shape) <= LONGEST else None
    if not match:
        return None
    digits, unit = match["digits"], match["unit"] or ""
    before = re.sub(r"[^-+(]", "", match["before"])
    after = (match["close"] + match["end"]).replace(" ", "")
    sign = {("", ""): "", ("+", ""): "", ("-", ""): "-", ("", "-"): "-", ("(", ")"): "-"}.get(
        (before, after)
    )
    decimals = "".join(mark for mark, grammar in _GRAMMAR.items() if grammar.fullmatch(digits))
    if sign is None or not decimals or not _is_unit(unit):
        return None
    doubtful = re.sub(r"[^.,]", "", digits) if len(decimals) == 2 else ""
    unit = f"{match['currency'] or ''} {unit}".strip()
    return Form(slice(*match.span("digits")), sign, unit, decimals, doubtful)


def form_of_cell(cell: str) -> Form | None:
    return form_of(shapes(tidy([cell]))[0])


def _is_unit(text: str) -> bool:
    """Whether this can follow a number: nothing, a currency, or one word such as %, kg or m²."""
    if not text or CURRENCY.match(text):
        return True
    return (text[0].isalpha() or text[0] in "%‰°℃℉㎡") and not re.search(r"[ ,;|\t]", text)
