"""The project's personal data: a made-up café whose figures follow from the learner's key.

Everything is drawn from SHA-256 and worked in whole numbers, so that no machine, Python version
or NumPy version can change a value.
"""

import hashlib
import itertools
import unicodedata
from functools import lru_cache
from numbers import Integral

from descentlab.data.errors import DataError
from descentlab.data.labels import labelled
from descentlab.maths import Array

DAYS = 80
PARTS = 10**6  # Money is worked in millionths of a penny.


def personal(key: str | int) -> tuple[Array, Array]:
    """People who walked past a made-up café, and its takings in pounds, on each of 80 days.

    The key, such as a student number, decides the data. One day is far from the trend.
    """
    people, pounds = _days(normal_key(key))
    return labelled(people, "People who walked past"), labelled(pounds, "Takings (£)")


def normal_key(key: object) -> str:
    """The one spelling of a key. Two keys give the same data when this is the same for both."""
    if isinstance(key, float) and key.is_integer():
        key = int(key)
    if isinstance(key, bool) or not isinstance(key, str | Integral):
        raise DataError('A key is text in quotes or a whole number, such as "ab12345" or 12345.')
    text = " ".join(unicodedata.normalize("NFKC", str(key)).casefold().split())
    if not text:
        raise DataError("The key is empty. Use something of your own, such as your student number.")
    return text


@lru_cache(maxsize=64)
def _days(key: str) -> tuple[list[int], list[float]]:
    """The people and the pounds of each day, for a key in its normal spelling."""
    counter = itertools.count()

    def draw(low: int, high: int) -> int:
        message = f"descentlab café {next(counter)} {key}".encode("utf-8", "surrogatepass")
        return low + int.from_bytes(hashlib.sha256(message).digest(), "big") % (high - low + 1)

    slope = draw(15 * PARTS, 90 * PARTS)
    # The intercept and the noise are in proportion to the slope, so every café is equally hard.
    intercept = draw(400 * slope, 1600 * slope)
    reach = draw(50 * slope, 90 * slope)
    odd_day = draw(0, DAYS - 1)

    people, pounds = [], []
    for day in range(DAYS):
        passers = draw(200, 2400)
        usual = slope * passers + intercept
        if day == odd_day:
            shock = draw(9 * reach, 12 * reach)
            noise = -shock if draw(0, 1) and usual > 3 * shock // 2 else shock
        else:
            noise = sum(draw(-reach, reach) for _ in range(3))
        people.append(passers)
        pounds.append((usual + noise) // PARTS / 100)
    return people, pounds
