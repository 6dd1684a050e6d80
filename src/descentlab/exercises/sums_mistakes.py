"""The mistakes that sums_model.py can make, and what a learner is told about each.

An id may be listed more than once, for forms that need other signs or other words. The first
form of each entry is the usual one.
"""

from descentlab.checks.diagnosis import ONE_PASS
from descentlab.checks.matching import TYPED_COUNT
from descentlab.checks.model import Mistake as M

_EITHER = ("", "w", "b")
_FIRST_ONLY = f"Only the first example counts. {ONE_PASS}"
_TYPED = (
    "The number of examples is fixed. The function has to work for data of "
    "any length, so take the count from the data in place of the number that is typed in."
)
_WHOLE = (
    "The fractions have been cut off, because the values were put in an array of whole numbers. "
    "An array takes its type from the values or the array that it is made from; make one "
    "that holds floats."
)
_NO_INDEX = (
    "A whole array is used inside the loop{line}, where one example's value belongs. Check that "
    "every array in the loop is picked from with the loop's counter."
)
_STALE = (
    "The loop{line} does not move through the examples as it should. Check that each array is "
    "indexed with this loop's own counter, and that the counter itself is not used as a value."
)
_COLUMN = (
    "One array has been made into a column while another is flat. NumPy then pairs every entry "
    "with every other, and makes a table. Print the shapes, and keep them alike."
)
_SKIPS = (
    "The {0} example is left out. With m examples the positions run from 0 to m − 1, and a "
    "range or slice stops just before its end. Look at where yours starts and stops{{line}}."
)
_OVERWRITE = "overwrite-instead-of-accumulate"

LINE = [
    M("missing-bias", "b is left out. Every prediction needs the intercept.",
      needs="!overwritten"),
    M("bias-inside-parentheses", "b is multiplied by w too. Look at your "
      "brackets: the slope applies to x alone."),
    M("swapped-arguments", "w and b are used in each other's places. The slope is "
      "w and the intercept is b; look at their order, from the `def` line down.", rare=True),
]  # fmt: skip

_LOOP = [
    M("index-used-as-bias", "The loop's counter is added where b belongs. Look for a slip of one "
      "letter in the loop{line}, or a counter that is itself named b.", forms=(0, 1), at="loop",
      rare=True),
    M("integer-output-array", _WHOLE, forms=("line", "error", "term", "line always"),
      needs="like"),
    M("integer-output-array", _WHOLE, forms=("line", "line always", "error always", "total"),
      needs="stores"),
    M("wrong-loop-variable", _STALE, needs="loop adds !one-pass", at="loop",
      forms=("x+y -1", "x+y 0", "x+y 1", "x -1", "y -1", "x 0", "y 0", "x 1", "y 1", "x", "y")),
    M("off-by-one-range", "Each example is paired with its neighbour's value. Check the index in "
      "the loop{line}: positions start at 0.", forms=("x behind", "y behind"), at="loop"),
]  # fmt: skip

_ERROR = [
    M("residual-missing-parentheses", "b has the wrong sign in the error. To subtract "
      "a whole prediction, put brackets round it, or the minus reaches only its first term."),
    M("target-left-out", "The targets are never subtracted. An error compares ŷ with y.",
      rare=True),
    M("target-added", "The target is added to the prediction. An error is their difference.",
      rare=True),
]  # fmt: skip

_SIGNED = [
    M("absolute-error", "The sign of each error is removed. Keep the sign: "
      "it says whether the line is too high or too low.", rare=True),
    M("error-squared", "Each error is squared. Squaring belongs to the "
      "cost; here the error is used as it is.", rare=True),
]  # fmt: skip

_FILLING = [
    M("return-inside-loop", _FIRST_ONLY, forms=("", "short", "bare"), needs="may-loop",
      at="return"),
    M("off-by-one-range", _SKIPS.format("first"), forms=("first", "first short"), at="loop"),
    M("off-by-one-range", _SKIPS.format("last"), forms=("last", "last short"), at="loop"),
    M(_OVERWRITE, "Only the last example's value is left. Each pass of the loop{line} should fill "
      "its own place in a result that was made before the loop.", forms=("bare", "", "short"),
      needs="loop !stale-counter", at="loop"),
    M("wrong-loop-variable", _STALE, needs="loop", at="loop",
      forms=("x+y -1", "x+y 0", "x+y 1", "x", "slot0")),
    M("hard-coded-m", _TYPED, forms=(2,), rare=True),
    M("missing-index", _NO_INDEX, forms=("x", "y", "x+y"), needs="loop", at="loop"),
    M("running-total", "Each value has the earlier ones added to it. No total is needed here: "
      "each example gets a value of its own.", rare=True),
    *(M(f"hard-coded-m{way}", _TYPED, forms=TYPED_COUNT) for way in ("", "/room")),
    *_LOOP,
]  # fmt: skip

PREDICTIONS = [
    *LINE,
    M("bias-subtracted", "b is subtracted. A larger b should lift the line."),
    M("broadcast-column", "The predictions are in a column. Subtracting a flat y "
      "from a column makes a table, so return a flat array."),
    *_FILLING,
]  # fmt: skip

RESIDUALS = [
    M("sign-flipped", "Every sign is the opposite. In this course an error is the prediction "
      "minus the target, so it is positive where the line is too high."),
    M("broadcast-column", _COLUMN, forms=("table", "column"), needs="column"),
    *LINE, *_ERROR, *_SIGNED, *_FILLING,
]  # fmt: skip


def _summing(forms: tuple[str, ...]) -> list[M]:
    """Mistakes in adding up and averaging. `forms` says which of the sums may have each."""
    return [
        M("divided-twice", "It divides by m twice. A mean has been divided by m already, and "
          "so has a total of terms that were each divided.", forms=(*forms, "all")),
        M("missing-sum", "There is still one value for each example. They need to be added up "
          "into a single number.", forms=forms),
        M("missing-sum", "There is still one value for each example. They need to be averaged "
          "into a single number.", forms=("no mean",), needs="!loop"),
        M("return-inside-loop", _FIRST_ONLY, needs="may-loop", at="return"),
        M("return-inside-loop", _FIRST_ONLY, forms=("undivided",), needs="one-pass divides",
          at="return"),
        M(_OVERWRITE, "Only the last example counts. Each pass of the loop{line} "
          "should add to the total: check that the adding is inside the loop, that it keeps the "
          "old total, and that the total is set to 0 only once.", forms=forms, needs="loop",
          at="loop"),
        M("divide-inside-loop", "The running total is divided on every pass, so early examples "
          "count for less and less. Divide once, after the loop; look at the indentation{line}.",
          forms=(*forms, "by m"), needs="loop", at="divides"),
        M("off-by-one-range", _SKIPS.format("last"), forms=("last", "last short"), at="loop"),
        M("off-by-one-range", _SKIPS.format("first"), forms=("first", "first short"), at="loop"),
        M("missing-index", _NO_INDEX, forms=("x", "y", "x+y"), needs="loop", at="loop"),
        M("missing-index", _NO_INDEX, forms=("table", "table-flat"), needs="loop sums !column",
          at="loop"),
        M("missing-index", _NO_INDEX, forms=("all",), needs="sums-in-loop", at="loop"),
        M("hard-coded-m/loop", _TYPED, forms=(2,), needs="loop", rare=True),
        M("broadcast-column", _COLUMN, forms=("table", "table-flat"), needs="column"),
        M("broadcast-column", _COLUMN, forms=("table-mean", "table-flat-mean"), needs="column"),
        M("divided-by-m-minus-one", "It divides by one less than the number of examples. A mean "
          "divides by all m.", rare=True),
        M("total-added-twice", "The old total is added twice on every pass{line}: `+=` adds it "
          "already.", needs="loop", forms=forms, at="accumulates", rare=True),
        M("accumulator-not-zero", "The total starts at 1. A sum starts at 0.", needs="loop",
          forms=forms),
        M("unfilled-blank", "The prediction is still 0 for every example, so a starting value "
          "has not been replaced.", forms=("line",), rare=True),
        *(M(f"hard-coded-m{way}", _TYPED, forms=TYPED_COUNT) for way in ("", "/loop", "/2m")),
        *LINE, *_ERROR, *_LOOP,
    ]  # fmt: skip


_PRECEDENCE = (
    "Python works from left to right, so a division{line} followed by a multiplication puts the "
    "last factor on top. Whatever you divide by needs brackets round it."
)
_UNSQUARED = "The errors are not squared, so those above and below the line cancel each other."

COST = [
    M("missing-half", "The half is left out. Some courses use "
      "the plain mean, with 1/m, but J in this one is half of it, which makes the gradient "
      "tidier."),
    M("missing-mean", "The total is never divided by the number of examples, so it grows with "
      "the data. If you do divide, check that the result is kept.", forms=("", "nothing"),
      needs="!sums-in-loop"),
    M("half-m-precedence", f"The total is multiplied by m where it should be divided. "
      f"{_PRECEDENCE}", at="divides"),
    M("half-m-precedence", f"The total is doubled where it should be halved. {_PRECEDENCE}",
      forms=("two last",), needs="times-two-last", at="divides"),
    M("extra-half", "The total is halved twice. J has only one ½."),
    M("sign-flipped", "The sign of the cost is turned round. Look for a "
      "stray minus.", rare=True),
    M("square-of-sum", "The total is squared, after errors have already cancelled in it. "
      "Square each error first, and add afterwards.",
      forms=("total", "mean", "result", "running")),
    M("missing-square", _UNSQUARED, forms=(1, -1)),
    M("missing-square", f"{_UNSQUARED} `* 2`{{line}} doubles; a power takes two stars.",
      forms=(2, -2), needs="times-two", at="times-two"),
    M("abs-instead-of-square", "It uses the size of each error, not its square. It is a fair "
      "measure too, but J squares, so that large misses count for more."),
    M("square-misplaced", "The square applies to only part of the error. Subtract first, and "
      "square the whole difference.", forms=(1, 2), rare=True),
    *_summing(("",)),
]  # fmt: skip

_FLIPPED = (
    "{0} the wrong sign. Check which way round your error is subtracted, and whether a minus in "
    "front agrees with that."
)
_HALF = "an extra ½, as in the cost. In a slope, the 2 that comes from the square cancels it."
_TWO = "an extra factor of 2. The ½ in J cancels the 2 that comes from the square."
_EARLY_SUM = (
    "The errors are added up before they meet x. Each error has to be multiplied by its own x "
    "first: the mean of the products is not the product of the means."
)

GRADIENT = [
    M("sign-flipped", _FLIPPED.format("Both slopes have")),
    M("sign-flipped", _FLIPPED.format("One of the slopes has"), forms=("w", "b")),
    M("missing-mean", "Neither total is divided by the number of examples. If "
      "you do divide, check that the result is kept.", needs="!sums-in-loop"),
    *(M("one-gradient-not-averaged", f"`dj_d{part}` is a total that is never divided by the number "
        "of examples. Both slopes are means; if you do divide, check that the result is kept "
        "under the right name.", forms=(part,))
      for part in "wb"),
    M("extra-factor-two", "Both slopes have an extra factor of 2. Courses whose cost has 1/m get "
      "2/m here; in ours the ½ in J cancels the 2."),
    M("extra-half", f"Both slopes have {_HALF}"),
    *(M(mistake, f"`dj_d{part}` has {why}", forms=(part,), rare=True)
      for mistake, why in (("extra-factor-two", _TWO), ("extra-half", _HALF)) for part in "wb"),
    M("half-m-precedence", f"A total is multiplied by m/2 where it should be divided by m. "
      f"{_PRECEDENCE}", at="divides"),
    M("missing-x-factor", "In `dj_dw` the errors are not weighted by x. A change in w moves each "
      "prediction in proportion to its x, which is how the two slopes differ."),
    M("extra-x-factor", "In `dj_db` the errors are weighted by x too. A change in b moves every "
      "prediction by the same amount.", rare=True),
    M("wrong-factor", "In `dj_dw` each error is multiplied by the wrong thing. Ask how far one "
      "prediction moves when w goes up by 1.", forms=("y", "w", "line"), rare=True),
    M("x-factor-precedence", "In `dj_dw` only part of the error is multiplied by x. Python "
      "multiplies before it subtracts, so the whole error needs brackets.",
      forms=("y", "line", "b - y", "w x")),
    M("sum-before-multiply", _EARLY_SUM, forms=("means", "sums", "running"), needs="!column"),
    M("broadcast-column/factor", _COLUMN, forms=("means", "sums"), needs="column", rare=True),
    M("sum-before-multiply", _EARLY_SUM, forms=("last",), needs="!stale-counter"),
    M("sum-before-multiply", _EARLY_SUM, forms=("array",), needs="!loop"),
    *_SIGNED,
    *_summing(_EITHER),
    M("missing-index", _NO_INDEX, forms=("factor",), needs="loop", at="loop"),
    M("wrong-loop-variable", _STALE, forms=("factor -1",), needs="stale-counter",
      at="stale-counter"),
    M("wrong-loop-variable", _STALE, forms=("factor", "factor 0", "factor 1"), needs="loop",
      at="loop"),
    *(M("unfilled-blank", f"`dj_d{part}` is always 0: nothing is ever added to its starting value.",
        forms=(part,), needs="!floor", rare=True) for part in "wb"),
]  # fmt: skip
