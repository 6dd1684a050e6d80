"""Pieces of read_csv's messages."""

from collections.abc import Sequence


def quoted(cell: str) -> str:
    """A cell as a message shows it: short, on one line, with nothing invisible."""
    text = cell.strip()
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:60])
    return f'"{shown}…"' if len(text) > 60 else f'"{shown}"'


def listed(items: Sequence[object], most: int = 8) -> str:
    """The first few items, and how many more there are."""
    shown = ", ".join(str(item) for item in items[:most])
    return f"{shown} and {len(items) - most:,} more" if len(items) > most else shown


def left_out(rows: Sequence[int], reason: str) -> list[str]:
    """A note that counts the rows left out for one reason, or no note if there are none."""
    if not rows:
        return []
    noun = "row" if len(rows) == 1 else "rows"
    return [f"Left out {len(rows):,} {noun} {reason}: {noun} {listed(rows)}."]


def how_to_skip(row: int) -> str:
    return f"leave the row out with skip_rows=[{row}]"
