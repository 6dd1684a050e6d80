import builtins
import random
import sys
import time

import numpy as np
import pytest

from descentlab.guard import PRINT_LIMIT, guarded


def function(body):
    space = {"np": np, "random": random, "sys": sys, "time": time}
    exec("def f():\n" + "".join(f"    {line}\n" for line in body.splitlines()), space)
    return space["f"]


def test_value_and_output_are_captured(capsys):
    outcome = guarded(function("print('a')\nprint('b', file=sys.stderr)\nreturn np.ones(1) / 0"))
    assert (outcome.value[0], outcome.printed, outcome.problem) == (np.inf, "a\nb\n", None)
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "while True:\n    print('x' * 1000)",
        "while True:\n    time.sleep(0.01)",
        "while True:\n    try:\n        while True: pass\n    except BaseException:\n        pass",
        "while True:\n    try:\n        a = 1\n    finally:\n        continue",
        "while True:\n    for i in range(10 ** 9):\n        try: a = 1\n        except: continue",
        "try:\n    while True: pass\nexcept: return 3",
        "return sum(1 for _ in iter(int, 1))",
    ],
)
def test_endless_loops_are_stopped(body):
    before = sys.gettrace(), sys.stdout, builtins.input
    outcome = guarded(function(body), seconds=0.05)
    assert outcome.timed_out and outcome.value is None
    assert "does not seem to end" in outcome.problem
    assert len(outcome.printed) <= PRINT_LIMIT
    assert (sys.gettrace(), sys.stdout, builtins.input) == before


def test_the_line_of_an_endless_loop_is_its_while():
    body = "for j in range(3):\n    i = 0\n    while i < 3:\n        a = 1\n        b = 2"
    assert guarded(function(body), seconds=0.2).line == 4


def test_input_is_refused_even_in_a_loop_that_swallows_errors():
    outcome = guarded(
        function("while True:\n    try:\n        input('?')\n    except:\n        pass")
    )
    assert "input() on line 4" in outcome.problem


def test_one_long_pause_is_not_an_endless_loop():
    assert guarded(function("time.sleep(0.6)\nreturn 1"), seconds=0.5).value == 1


def test_a_blank_is_pointed_to():
    outcome = guarded(function("a = 1\nreturn a + ____"))
    assert outcome.problem == "There is still a blank (____) to fill in on line 3."


def test_the_line_of_an_error_is_the_learners_not_the_librarys():
    outcome = guarded(function("a = 1\nnp.linalg.inv(np.zeros((2, 2)))"))
    assert outcome.problem == "Your function raised LinAlgError on line 3: Singular matrix"


def test_exit_is_caught_but_an_interrupt_is_not():
    assert isinstance(guarded(function("sys.exit()")).error, SystemExit)
    with pytest.raises(KeyboardInterrupt):
        guarded(function("raise KeyboardInterrupt"))


def test_random_state_is_put_back():
    def draws(disturb):
        random.seed(1)
        np.random.seed(1)
        disturb()
        return random.random(), np.random.rand()

    noisy = function("random.random()\nnp.random.seed(5)")
    assert draws(lambda: guarded(noisy)) == draws(lambda: None)
