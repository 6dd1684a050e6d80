"""Round numbers, for sliders and for reading."""

import math


def shown(value: float, digits: int = 4) -> str:
    """A number as a reader would write it: 5, −0.25, 124,800, 4.3e−7."""
    if math.isnan(value):
        return "not a number"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    value = significant(value, digits) + 0.0  # adding zero turns −0 into 0
    if value == 0 or 1e-4 <= abs(value) < 1e9:
        text = f"{value:,.15g}"
    else:
        mantissa, exponent = f"{value:.{digits - 1}e}".split("e") if math.isfinite(value) else "∞0"
        text = f"{mantissa.rstrip('0').rstrip('.')}e{int(exponent)}"
    return text.replace("-", "−")


def exact(value: float) -> str:
    """A number that the reader chose, with all the digits that they gave."""
    return shown(value, 12)


def significant(value: float, digits: int) -> float:
    """The value rounded to so many significant digits."""
    return float(f"{value:.{digits}g}")


def round_step(most: float) -> float:
    """The largest of …, 0.5, 1, 2, 5, 10, … that is no more than `most`."""
    mantissa, exponent = f"{most:e}".split("e")
    return float(f"{max(m for m in (1, 2, 5) if m <= float(mantissa))}e{exponent}")


def snapped(value: float, step: float) -> float:
    """The nearest multiple of the step, without floating-point dust."""
    return significant(round(value / step) * step, 15)
