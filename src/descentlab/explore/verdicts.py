"""What became of a run, in words. It is judged by the true cost, whoever computed the steps."""

import math

import numpy as np

from descentlab import maths
from descentlab.explore.dataset import Dataset
from descentlab.explore.rounding import shown
from descentlab.explore.runs import Run
from descentlab.maths import Array

# A run has converged when its predictions differ from the best line's by less than this share of
# the standard deviation of y, in root mean square.
TOLERANCE = 1e-3


def verdict(run: Run, true: bool = True) -> str:
    """A headline and a sentence. `true` says that the run is the one that right code makes."""
    data, path = run.data, run.path
    taken = len(path) - 1
    if not run.finished:
        return f"Still computing. This shows the first {taken:,} of {run.steps:,} steps."
    gaps = np.sqrt(2 * data.excess(*path.T)) / data.spread
    zigzags = _zigzags(data, path)
    if not run.blown_up and gaps[-1] <= TOLERANCE:
        away = np.flatnonzero(gaps > TOLERANCE)
        if not away.size:
            return "Converged. It starts at the best line."
        if not true or run.alpha < data.limit:
            head = "Zigzags, then converges" if zigzags else "Converged"
            return f"{head}. It reaches the best line at step {away[-1] + 1:,}."
    if not true and (fault := _fault(run, path, gaps)):
        return fault
    if true and math.isclose(run.alpha, data.limit, rel_tol=1e-9):
        return "Zigzags for ever. α is exactly at the limit, so the swings neither grow nor shrink."
    if run.alpha > data.limit and (true or run.blown_up or gaps[-1] > gaps[0]):
        return (
            "Diverges. Each step overshoots the valley by more than the last, because α is above "
            f"the limit for this data, {shown(data.limit)}."
        )
    left = f"After {taken:,} step{'s' * (taken != 1)}, J is "
    left += f"{shown(data.excess(*path[-1]), 2)} above the least"
    more = _steps_left(run, path[-1]) if true else math.inf
    if more < math.inf:
        left += f"; it needs about {shown(more, 2)} more step{'s' * (more != 1)}"
    if _zigzags(data, path[-4:]):
        return f"Zigzags. Each step overshoots the valley. {left}."
    if more <= max(taken, 50) or (not true and gaps[-1] < 0.7 * gaps[taken // 2]):
        return f"{'Zigzags, then descends' if zigzags else 'Still descending'}. {left}."
    return f"{'Zigzags, then crawls' if zigzags else 'Crawling'}. {left}."


def _fault(run: Run, path: Array, gaps: Array) -> str | None:
    """What is wrong with a run that right code would not have made, if it shows."""
    data, moves = run.data, np.diff(path, axis=0)
    if not moves.any() and not run.blown_up:
        return "Never moves. w and b are the same after every step."
    if run.blown_up or gaps[-1] > gaps[0]:
        slopes = np.column_stack(data.gradient(*path[:-1].T))
        if moves.size and np.mean((moves * slopes).sum(axis=1) > 0) > 0.5:
            return "Walks uphill. The steps go the way that the cost rises, so check the signs."
        if run.alpha < data.limit:
            return "Moves away. The cost ends higher than it began, though this α is a safe one."
        return None
    true_move = run.alpha * np.hypot(*data.gradient(*path[-1]))
    if np.hypot(*moves[-1]) < 0.01 * true_move and gaps[-1] > 10 * TOLERANCE:
        (w, b), (best_w, best_b) = path[-1], data.best
        head = "Settles in the wrong place" if _slowed(moves) else "Barely moves"
        return (
            f"{head}. It ends at w = {shown(w)}, b = {shown(b)}, where the ground still slopes. "
            f"The best line has w = {shown(best_w)}, b = {shown(best_b)}."
        )
    return None


def _slowed(moves: Array) -> bool:
    return bool(np.hypot(*moves[-1]) < 0.01 * np.hypot(*moves[0]))


def _zigzags(data: Dataset, path: Array) -> bool:
    """Whether the first moves turn back on each other, by enough to see."""
    moves = np.diff(path[:4], axis=0)
    if len(moves) < 2:
        return False
    swing = abs(moves[-1, 0]) * math.hypot(data.mean, data.std) + abs(moves[-1, 1])
    turns = (moves[1:] * moves[:-1]).sum(axis=1)
    return bool((turns < 0).all() and swing > 0.02 * data.spread)


def _steps_left(run: Run, point: Array) -> float:
    """How many more true steps it takes to converge. Each shrinks both axes of the valley."""
    data = run.data
    bends, axes = valley(data)
    parts = np.abs(axes.T @ (point - data.best)) * np.sqrt(bends) / data.spread / TOLERANCE
    rates = run.alpha * bends
    with np.errstate(all="ignore"):
        shrink = np.where(rates < 0.5, -np.log1p(-rates), -np.log(np.abs(1 - rates)))
        return max(float(np.ceil(np.where(parts > 1, np.log(parts) / shrink, 0).max())), 1.0)


def valley(data: Dataset) -> tuple[Array, Array]:
    """J's curvatures along and across the valley, and those two directions as columns."""
    bends, axes = np.linalg.eigh(maths.curvature([data.mean - data.std, data.mean + data.std]))
    # Their product is the variance of x, which gives the small one without losing its digits.
    return np.array([data.std**2 / bends[1], bends[1]]), axes
