"""People's names: comparing them, and making folder names of them."""

import re
import unicodedata

from anyascii import anyascii
from pathvalidate import is_valid_filename

LONGEST_FOLDER = 64


def folded(text: str) -> str:
    """Text as a disk that ignores case and Unicode form sees it."""
    return unicodedata.normalize("NFKC", text).casefold().strip()


def name_key(name: str) -> str:
    """What is left of a name in every platform's file names. Accents and word order count."""
    spaced = re.sub(r"[_,]", " ", folded(name))
    kept = (c for c in spaced if c.isspace() or unicodedata.category(c)[0] in "LMN")
    return " ".join("".join(kept).split())


def is_safe_folder(name: str) -> bool:
    """Whether a name is harmless in a glob, a URL and a spreadsheet, and legal on Windows."""
    return (
        len(name) <= LONGEST_FOLDER
        and re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.@-]*", name) is not None
        and is_valid_filename(name, platform="universal")
    )


def folder_name(name: str, number: str = "") -> str:
    """A safe name that is easy to type, such as jose-garcia-1234."""
    letters = anyascii(unicodedata.normalize("NFKC", name)).lower().replace("'", "")
    stem = "-".join(re.findall(r"[a-z0-9]+", letters))[:40].strip("-") or "student"
    folder = f"{stem}-{number.lower()[:18]}" if number else stem
    return folder if is_safe_folder(folder) else f"student-{stem}"
