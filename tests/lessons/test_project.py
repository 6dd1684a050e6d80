"""The project's numbers are right for one key only, and its usual slips are named."""

import numpy as np
import pytest

from descentlab import data, diagnose


def numbers(key):
    x, y = data.personal(key)
    line = np.polyfit(x, y, 1)
    day = np.argmax(np.abs(np.polyval(line, x) - y))
    return tuple(line), tuple(np.polyfit(np.delete(x, day), np.delete(y, day), 1))


@pytest.mark.parametrize("key", range(20))
def test_the_printed_digits_pass_and_a_neighbours_fail(key):
    line, clean = numbers(key)
    typed = {
        "project_line": tuple(float(f"{value:.6g}") for value in line),
        "project_forecast": round(np.polyval(clean, 1500), 2),
    }
    for name, answer in typed.items():
        assert diagnose(name, answer, key=key).passed
        assert not diagnose(name, answer, key=key + 1).passed


def test_the_usual_slips_are_named():
    line, clean = numbers("a key")
    for name, answer, words in [
        ("project_line", line[::-1], "swapped"),
        ("project_line", clean, "leaves out the odd day"),
        ("project_forecast", np.polyval(line, 1500), "faulty day still in"),
        ("project_forecast", 1500 * clean[0], "intercept"),
    ]:
        assert words in diagnose(name, answer, key="a key").message
