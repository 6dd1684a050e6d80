"""Typical mistakes, each as a small rewrite of a right answer."""

import re
from typing import NamedTuple


class Slip(NamedTuple):
    pattern: str
    replacement: str
    weight: float  # how often it is made, against the others


SLIPS = [
    Slip(r"/ \(2 \* (m|len\(\w+\))\)", r"/ 2 * \1", 14),  # the brackets round 2m forgotten
    Slip(r"/ \(2 \* (\w+)\)", r"/ \1", 5),  # no half
    Slip(r"(?m)^(        .*\S)\n+    (return .*)", r"\1\n        \2", 3),  # in the loop
    Slip(r"\bprediction - y\[i\]", "y[i] - prediction", 6),  # the sign
    Slip(r"error = w \* x\[i\] \+ b - y\[i\]", "error = y[i] - w * x[i] + b", 3),
    Slip(r"(?m)(\w) ?\*\* ?2$", r"\1", 1),  # no square
    Slip(r"\b(\w+) = \1 \+ ", r"\1 = ", 2),  # a total that is overwritten
    Slip(r"\b(sum_\w) \+= ", r"\1 = ", 2),
    Slip(r"in range\(m\)", "in range(1, m)", 1),
    Slip(r"(?m)(\* \w+(\[i\])?) \+ b$", r"\1", 2),  # no intercept
    Slip(r"\berror \* x\[i\]", "error", 5),
    Slip(r"\b(sum_\w) / m", r"\1", 4),  # a sum where a mean belongs
    Slip(r"return (dj_dw|w|new_w), (dj_db|b|new_b)\b", r"return \2, \1", 2),
    Slip(r" - alpha \*", " + alpha *", 6),  # uphill
    Slip(r"(b - alpha \* )dj_db", r"\1dj_dw", 3),
    Slip(r"return rise / run", "return run / rise", 4),
    Slip(r"\by1 - w \* x1", "y1 + w * x1", 4),
    Slip(r"\bhistory\[-1\]", "history[0]", 2),
    Slip(r"(?m)^ +least = this_cost\n", "", 4),  # the best so far is never remembered
    Slip(r"\((\w+) - mean\) / std", r"\1 - mean / std", 8),
    Slip(r"real_b = b - ", "real_b = b + ", 5),
    Slip(r"\berrors = w \* x \+ b - y\b", "errors = y - w * x + b", 4),
    Slip(r"(\*\*2\)) / 2$", r"\1", 5),  # no half
    Slip(r"np\.mean\(errors \* x\)", "np.mean(errors) * np.mean(x)", 4),
    Slip(r"@ errors / len\(y\)", "@ errors", 5),
    Slip(r"return np\.sqrt\((mse|np\.mean\(errors\*\*2\))\)", r"return \1", 5),  # no root
    Slip(r"return 1 - ", "return ", 5),
    Slip(r"= np\.abs\(", "= (", 5),
    Slip(r"return abs\(", "return (", 6),  # a rising cost is taken for a settled one
    Slip(r" < tolerance", " > tolerance", 4),
    Slip(r"(?m)^    return (.*)\Z", r"    print(\1)", 0.7),
]
CHOICE = re.compile(r'(\w+ = )"([a-d])"')
NUMBER = re.compile(r"(\w+ = )(-?\d+(?:\.\d+)?)")


def wrong_versions(right: str) -> dict[str, float]:
    """The ways in which an answer cell typically goes wrong, and how common each is."""
    if choice := CHOICE.fullmatch(right):
        others = [letter for letter in "abc" if letter != choice[2]]
        return {f'{choice[1]}"{letter}"': 3 / rank for rank, letter in enumerate(others, start=1)}
    if number := NUMBER.fullmatch(right):
        return {f"{number[1]}{2 * float(number[2]) or 1:g}": 4}
    if "def " not in right:
        return {}
    versions = {re.sub(slip.pattern, slip.replacement, right): slip.weight for slip in SLIPS}
    versions.pop(right, None)
    return versions
