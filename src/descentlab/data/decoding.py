"""Bytes to text."""


def to_text(raw: bytes) -> str:
    """A file's text: as its byte-order mark says, else as UTF-8, else as Windows-1252."""
    from bs4 import UnicodeDammit

    return UnicodeDammit(raw, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
