"""The learner's functions, called safely and quickly, with the true maths to fall back on."""

from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any, TypeVar

import numpy as np

from descentlab.explore.dataset import CannotDraw, Dataset
from descentlab.guard import guarded
from descentlab.maths import Array

T = TypeVar("T")
Function = Callable[..., Any]

MOST_EXAMPLES = 400  # beyond this, the learner's code always runs on stand-ins
MANY_STAND_INS = 100
FEW_STAND_INS = 4


class Nonsense(Exception):
    """The learner's function returned something that cannot be drawn."""


class Code:
    """One of the learner's functions, or None where the built-in maths is wanted."""

    def __init__(self, role: str, function: Function | None) -> None:
        if function is not None and not callable(function):
            raise CannotDraw(
                f"{role}= needs the function itself. Give its name with no brackets after it."
            )
        self.function = function
        name = str(getattr(function, "__name__", ""))
        self.name = name if name.isidentifier() else f"{role} function"
        self.problem = ""  # with the latest attempt
        self.stand_ins = False  # whether the picture may differ from one of the real examples
        self._endless = False

    def attempt(self, work: Callable[[], T], seconds: float = 1.0) -> T | None:
        """The result of `work`, which calls the function, or None with `problem` saying why.

        A function that once had to be stopped is not called again, so sliders stay quick.
        """
        if self.function is None or self._endless:
            return None
        outcome = guarded(work, seconds=seconds)
        self._endless = outcome.timed_out
        if isinstance(outcome.error, Nonsense):
            self.problem = f"Your {self.name} returned {outcome.error}."
        else:
            self.problem = f"In {self.name}: {outcome.problem}" if outcome.problem else ""
        result: T | None = outcome.value
        return result

    def examples(self, data: Dataset, call: Function) -> tuple[Array, Array]:
        """The fewest examples on which `call(x, y, w, b)` gives what it gives on the real ones.

        A picture takes hundreds of calls. Any right function, and most wrong ones, cannot tell
        four stand-ins from the data, and a plain loop over four is quick.
        """
        self.stand_ins = data.m > MOST_EXAMPLES
        real = data.stand_ins(MANY_STAND_INS) if self.stand_ins else (data.x, data.y)
        if self.function is None or data.m <= FEW_STAND_INS:
            return real
        few, window = data.stand_ins(FEW_STAND_INS), data.window(*data.best)
        points = [(w, b) for w in window.w for b in window.b]

        def results(x: Array, y: Array) -> Array | None:
            return self.attempt(lambda: np.array([call(x.copy(), y.copy(), *p) for p in points]))

        on_real = results(*real)
        on_few = None if on_real is None else results(*few)
        if on_real is None or on_few is None:
            return real
        alike = np.abs(on_few - on_real) <= 1e-9 * np.abs(on_real).max(axis=0)
        return few if alike.all() else real


class Formula(Code):
    """A function of (x, y, w, b), such as the cost or the gradient."""

    def __init__(
        self, role: str, function: Function | None, data: Dataset, true: Function, shape: Any
    ) -> None:
        super().__init__(role, function)
        self._true, self._shape = true, shape
        self._x, self._y = self.examples(data, self._call)

    @classmethod
    def cost(cls, function: Function | None, data: Dataset) -> "Formula":
        return cls("cost", function, data, data.cost, ())

    @classmethod
    def gradient(cls, function: Function | None, data: Dataset) -> "Formula":
        return cls("gradient", function, data, data.gradient, (2,))

    def at(self, w: float, b: float) -> Any:
        """The value at one point: the learner's if it can be had, or else the true one."""
        return self.over(np.array([w]), np.array([b]))[0].tolist()

    def over(self, ws: Array, bs: Array) -> Array:
        """The same at many points."""
        theirs = self.attempt(
            lambda: [
                self._call(self._x.copy(), self._y.copy(), w, b)
                for w, b in zip(ws.tolist(), bs.tolist(), strict=True)
            ]
        )
        return np.transpose(self._true(ws, bs)) if theirs is None else np.array(theirs)

    def _call(self, x: Array, y: Array, w: float, b: float) -> Array:
        assert self.function is not None
        wanted = "a pair of numbers, (dj_dw, dj_db)" if self._shape else "one number"
        return numbers(self.function(x, y, w, b), self._shape, wanted)


def numbers(value: Any, shape: tuple[int, ...], wanted: str, finite: bool = True) -> Array:
    """What a function returned, as an array of that shape. Raises Nonsense if it is not one."""
    try:
        array = np.asarray(value)
        if array.dtype == object and all(isinstance(item, Real) for item in array.flat):
            array = array.astype(float)
    except (TypeError, ValueError, OverflowError):
        array = np.asarray(None)
    if array.dtype.kind not in "fiu" or array.squeeze().shape != shape:
        raise Nonsense(f"{_described(value)}, where the picture needs {wanted}")
    array = array.astype(float).reshape(shape)
    if finite and not (np.abs(array) < 1e250).all():
        raise Nonsense(f"NaN or an enormous value, where the picture needs {wanted}")
    return array


def _described(value: Any) -> str:
    if value is None:
        return "None (is there a return line?)"
    if isinstance(value, np.ndarray):
        return f"an array of shape {value.shape}"
    if isinstance(value, list | tuple):
        return f"a {type(value).__name__} of length {len(value)}"
    return (
        "one number"
        if isinstance(value, float | np.integer) or type(value) is int
        else f"a value of type {type(value).__name__}"
    )


def agree(theirs: Any, true: Any, scale: Any = 0.0) -> bool:
    """Whether the two are the same, as far as a picture or a caption could show."""
    return bool((np.abs(np.subtract(theirs, true)) <= 2e-4 * np.abs(true) + 1e-6 * scale).all())


def problems(*codes: Code) -> list[str]:
    """What went wrong, for the caption."""
    return [f"{c.problem} The built-in maths is drawn in its place." for c in codes if c.problem]


def credit(codes: Sequence[Code], differs: bool) -> str:
    """Whose code is drawn, for the caption."""
    drawn = [code for code in codes if code.function is not None and not code.problem]
    if not drawn:
        return "Drawn by the built-in maths."
    *others, last = (code.name for code in drawn)
    text = f"Drawn by your {', '.join(others)}{' and ' if others else ''}{last}"
    if any(code.stand_ins for code in drawn):
        text += ", run on a few stand-in examples that have the same J(w, b) as your data"
    if differs:
        return f"{text}. The true result is different, and is shown in grey."
    return f"{text}. It agrees with the true result here."
