"""Sliders and switches whose values are round, and exactly what they say."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets

from descentlab.explore.rounding import exact, round_step, snapped

# Twenty to each power of ten, each about 12% more than the last.
_MANTISSAS = (1, 1.1, 1.2, 1.4, 1.6, 1.8, 2, 2.2, 2.5, 2.8, 3, 3.5, 4, 4.5, 5, 5.5, 6, 7, 8, 9)


@dataclass(frozen=True)
class Control:
    """A widget, how to clean its value, and what to put on the page if that is more."""

    widget: Any
    clean: Callable[[Any], Any] = lambda value: value
    box: Any = None

    @property
    def value(self) -> Any:
        return self.clean(self.widget.value)


def step_for(span: tuple[float, float]) -> float:
    """A round step that gives a slider between 100 and 250 stops."""
    return round_step((span[1] - span[0]) / 100)


def slider(
    name: str, value: float, span: tuple[float, float], step: float | None = None
) -> Control:
    """A slider in round steps within the span. The given value is always one of its stops."""
    step = step or step_for(span)
    first, last = math.ceil(span[0] / step), math.floor(span[1] / step)
    stops = [snapped(k * step, step) for k in range(first, last + 1)]
    if value not in stops or step < 1e-6:  # the browser's number slider keeps seven decimals
        return choice(name, value, stops)
    decimals = max(0, -math.floor(math.log10(step)))
    widget = widgets.FloatSlider(
        value, min=stops[0], max=stops[-1], step=step, readout_format=f",.{decimals}f", **_row(name)
    )
    return Control(widget, lambda value: snapped(value, step))


def log_slider(
    name: str, value: float, span: tuple[float, float], extra: Iterable[float] = ()
) -> Control:
    """A slider over round numbers that grow by a near-constant factor, and any extra stops."""
    powers = range(math.floor(math.log10(span[0])), math.ceil(math.log10(span[1])) + 1)
    stops = [float(f"{mantissa}e{power}") for power in powers for mantissa in _MANTISSAS]
    return choice(name, value, [*(stop for stop in stops if span[0] <= stop <= span[1]), *extra])


def choice(name: str, value: float, stops: Iterable[float]) -> Control:
    """A slider over the given numbers and the value."""
    options = {exact(stop): stop for stop in [*stops, value]}
    ordered = sorted(options.items(), key=lambda option: option[1])
    return Control(widgets.SelectionSlider(options=ordered, value=value, **_row(name)))


def counter(name: str, value: int, low: int, high: int, step: int = 1) -> Control:
    """A slider over whole numbers."""
    return Control(widgets.IntSlider(value, low, high, step, readout_format=",d", **_row(name)))


def player(name: str, last: int) -> Control:
    """A slider from 0 to `last` that starts at the end, with a button that plays it through.

    Play takes the first steps one at a time, since most happens there, and then gathers speed.
    """
    steps = counter(name, last, 0, last).widget
    frames = sorted({round(last * (k / 150) ** 3) for k in range(151)})
    end, interval = len(frames) - 1, min(8000 // len(frames), 400)
    play = widgets.Play(value=end, max=end, interval=interval, show_repeat=False)
    play.layout = widgets.Layout(flex="none", width="72px")

    def played(change: Any) -> None:
        if change.new != bisect_left(frames, steps.value):
            steps.value = frames[change.new]

    play.observe(played, "value")
    steps.observe(lambda change: play.set_trait("value", bisect_left(frames, change.new)), "value")
    steps.layout = widgets.Layout(flex="1", width="auto", margin="0")
    return Control(steps, box=widgets.HBox([steps, play], layout=_row(name)["layout"]))


def toggle(name: str, value: bool) -> Control:
    """A tick box."""
    layout = widgets.Layout(width="auto", margin="2px 8px 2px 16px")
    return Control(widgets.Checkbox(bool(value), description=name, indent=False, layout=layout))


def three_to_a_row(*sliders: Control) -> None:
    """Narrow the sliders, so that the explorer takes less of the screen's height."""
    for each in sliders:
        each.widget.layout.width, each.widget.layout.min_width = "calc(33.3% - 4px)", "240px"


def _row(name: str) -> dict[str, Any]:
    """Two sliders share a row."""
    return {
        "description": name,
        "style": {"description_width": "64px"},
        "layout": widgets.Layout(width="calc(50% - 4px)", min_width="300px", margin="2px"),
    }
