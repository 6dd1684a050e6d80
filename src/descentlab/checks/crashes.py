"""Name the mistake behind an exception, where the exception leaves no doubt."""

import math
import re

import numpy as np

from descentlab.checks.evidence import Clues, Finding, Run
from descentlab.checks.model import Exercise
from descentlab.checks.registry import entries

BLANK = "There is still a blank to fill in{line}. Put your own code in place of each `____`."
PLACEHOLDER = "A placeholder such as `None` or `...` is still in place{line}. Put your code there."
UNWRITTEN = "It looks as if the function is not written yet: the starting code is still in place."
CARET = (
    "In Python `^`{line} is not a power: it works on the bits of whole numbers. A power is `**`."
)
TYPED_SIZE = (
    "A position is out of range{line}, and a count seems to be typed in. The function has to work "
    "for data of any size, so take counts from the data."
)

# A pattern for "Type: message", the signs that the code must show, the mistake and its advice.
# The first that fits is taken. {0} is what the pattern captured.
RULES = [
    (r"Error: .*'_{2,}'", "", "unfilled-blank", BLANK),
    (r"^NotImplementedError", "", "unfilled-blank", UNWRITTEN),
    (r"^endless", "!while", "infinite-loop",
     "The loop{line} was still running when its time was up. It takes many more steps than it "
     "needs, or what it runs over keeps growing."),
    (r"^endless", "tiny", "infinite-loop",
     "The loop{line} does not seem to end. If it waits for something to become tiny, rounding may "
     "keep that out of reach: loosen the tolerance, and limit the number of steps too."),
    (r"^endless", "", "infinite-loop",
     "The loop{line} does not seem to end. Check that something inside the loop changes on every "
     "pass, so that its condition becomes false at last."),
    (r"^RecursionError", "", "infinite-loop", "The function calls itself without end{line}."),
    (r"^input", "", "asks-for-input",
     "It calls `input()`{line}. Everything that the function needs arrives in its arguments."),
    (r"for \^|bitwise_xor", "", "caret-for-power", CARET),
    (r"dot\(\) missing", "", "dot-with-one-argument",
     "`np.dot`{line} is given one thing. It takes two, with a comma between, and does the "
     "multiplying itself."),
    (r"^TypeError: (?:[\w.<>]+\.)?(?:cost|gradient|fit)\(\) (?:missing|takes|got)", "",
     "wrong-arguments",
     "The function called{line} does not get the arguments that it needs. Look up which it takes."),
    (r"UnboundLocalError: .*'(sum|len|range|abs|min|max)'", "!loop", "shadowed-name",
     "`{0}` is used both as your variable and as Python's function{line}. Rename the variable."),
    (r"(?:Name|UnboundLocal)Error: .*'(\w+)'", "adds-to-unset", "uninitialised-accumulator",
     "`{0}` is added to{line} before it has a value. What a loop builds up needs a starting value "
     "before the loop, under exactly the same name."),
    (r"(?:Name|UnboundLocal)Error: .*'(i|j|k|idx|index)'", "loop", "wrong-loop-variable",
     "`{0}` is used{line}, but it is not the name of this loop's counter."),
    (r"NameError: .*'(\w+_train)'", "", "uses-global",
     "`{0}`{line} is not one of the function's arguments. Use the names in its `def` line."),
    (r"NameError: name '(w[xX]|[xX]w)'", "", "missing-times-sign",
     "Python reads `{0}`{line} as one name. To multiply, put a `*` between the two."),
    (r"(?:Name|UnboundLocal)Error: .*'(\w+)'", "", "undefined-name",
     "`{0}` has no value{line}. Check its spelling, and that it is an argument or is set earlier "
     "in the function."),
    (r"NoneType", "helper-gave-none", "missing-return",
     "A function of yours that this one calls gives back `None`, which is then used{line}. Check "
     "that it has a `return`."),
    (r"NoneType|ellipsis", "placeholder", "unfilled-blank", PLACEHOLDER),
    (r"not supported between instances of .*'function'", "", "function-not-called",
     "The function itself is compared{line}, not its result. Call it, with its arguments in "
     "round brackets, and compare what comes back."),
    (r"invalid index to scalar|'(?:int|float)' object is not subscriptable", "", "number-indexed",
     "Square brackets are put after a single number{line}. Only arrays and lists have positions."),
    (r"(column_stack|[hv]stack)\(\) takes 1 positional", "", "columns-not-in-a-list",
     "`{0}`{line} takes one list, so put square brackets round the columns."),
    (r"list assignment index out of range", "", "empty-list-indexed",
     "The list has no such place yet{line}. A list grows with `append`; an array can be made at "
     "its full length first."),
    (r"only integers, slices|indices must be integers|must be of integer", "loop",
     "value-used-as-index",
     "The index{line} is a value from the data, not a position. A loop over an array gives its "
     "values; a loop over a `range` gives positions."),
    (r"'int' object is not iterable", "loop", "missing-range",
     "A loop cannot run over a single number{line}. `range` turns a count into positions."),
    (r"'(?:tuple|numpy.ndarray)' object cannot be interpreted as an int|only integer scalar arr",
     "loop", "range-needs-a-count",
     "A whole array or shape is used{line} where a single count is needed, such as its length."),
    (r"'(?:int|float|numpy.\w+)' object is not callable", "", "number-called",
     "A value is followed by round brackets{line}, so Python tries to call it. Multiplying needs "
     "`*`, indexing needs square brackets, and a variable may be hiding a function of its name."),
    (r"setting an array element with a sequence|arrays can be converted to Python scalars",
     "loop !column", "missing-index",
     "A whole array is used{line} where one number belongs. Inside the loop, pick out the current "
     "example with its index."),
    (r"arrays can be converted to Python scalars|only convert an array of size 1", "!loop !sums",
     "missing-sum", "There is still one value for each example{line}. They are never added up."),
    (r"Cannot cast ufunc .*int", "", "integer-output-array",
     "An array of whole numbers is updated in place{line}, and it cannot hold fractions. An array "
     "copied from the data has the data's type; make a new one of floats."),
    (r"operands could not be broadcast together with shapes \(\d+,\d+\) \(\d+,\)", "",
     "table-meets-row",
     "A table is combined with a flat array of another length{line}. If you meant a matrix "
     "product, that is `@`: `*` multiplies entry by entry and adds nothing up."),
    (r"matmul: Input operand \d has a mismatch|shapes .* not aligned", "", "shapes-do-not-match",
     "The shapes in the product{line} do not fit: the length of a row on the left must equal the "
     "length of a column on the right. Print the shapes, and see whether one needs transposing."),
]  # fmt: skip


def explain_crash(exercise: Exercise, runs: list[Run], clues: Clues) -> tuple[Run, Finding] | None:
    """The first run whose exception has a known cause, with that cause."""
    # The notebook's data have another length than the check's, which upsets shapes and indexes.
    excused = ("ValueError", "IndexError") if clues.globals else ()
    crashed = [run for run in runs if run.error and run.error not in excused]
    for run in crashed:
        called = re.fullmatch(r"name '(\w+)' is not defined", run.detail)
        if called and isinstance(entries().get(called[1]), Exercise):
            why = (
                f"`{called[1]}`, used{{line}}, is not defined in this notebook. If it is from this "
                "lesson, run its cell; functions from other lessons do not carry over."
            )
            return run, Finding("undefined-name", why, run.line)
    for pattern, needs, mistake, why in RULES:
        for run in crashed if clues.show(needs) else []:
            if found := re.search(pattern, f"{run.error}: {run.detail}"):
                line = clues.signs["placeholder"] if why is PLACEHOLDER else run.line
                name = (found[1] if found.groups() else "")[:30]
                return run, Finding(mistake, why.replace("{0}", name), line)
    for run in crashed:
        if run.error == "TypeError" and run.line is None and "argument" in run.detail:
            why = (
                f"The check calls it as `{exercise.name}({exercise.call})`. Match that `def` line."
            )
            return run, Finding("wrong-signature", why)
    return None


def _length(run: Run) -> int:
    """How many examples a case has; or for a matrix, how many features."""
    shape = np.shape(run.case[0])
    return shape[-1] if isinstance(run.case[0], np.ndarray) else shape[0] if shape else 0


def explain_overrun(runs: list[Run], clues: Clues) -> Finding | None:
    """An index one past the end: always, from a loop's limit; sometimes, from a typed count."""
    pattern = r"index (\d+) is out of bounds for axis 0 with size \1$|list index out of range"
    overruns = [run for run in runs if re.search(pattern, run.detail)]
    if not overruns or clues.globals:
        return None
    sizes = [{_length(run) for run in group} for group in (overruns, runs)]
    short, long = max(sizes[0]), min(sizes[1] - sizes[0], default=math.inf)
    if any(n > 2 and n.is_integer() and short < n <= long for n in clues.numbers):
        return Finding("hard-coded-m", TYPED_SIZE, overruns[0].line)
    if len(overruns) == len(runs):
        why = (
            "The index{line} goes one past the end. Positions start at 0, so the last is one "
            "less than the length."
        )
        return Finding("off-by-one-range", why, overruns[0].line)
    return None
