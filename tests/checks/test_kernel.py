"""Checks and calm messages in a real kernel."""

import nbformat
import pytest
from nbclient import NotebookClient

CELLS = {
    "setup": "import numpy as np\nfrom descentlab import check, data",
    "not run": "check(predict)",
    "blank answer": "answer = ____",
    "bare letter": "answer = c",
    "no answer": 'check("without_the_half", answer)',
    "unfinished": "def predict(x, w, b):\n    return w * ____ + b",
    "blank call": "predict(1, 2, 3)",
    "blank check": "check(predict)",
    "endless": "def predict(x, w, b):\n    while True:\n        try:\n            print(x)\n"
    "        except:\n            pass\ncheck(predict)",
    "noisy": "import sys, warnings\ndef predict(x, w, b):\n    warnings.warn('!')\n"
    "    print(1, file=sys.stderr)\n    return w * x + b\ncheck(predict)",
    "typo": "print(anser)",
    "own error": "data = [1]\ndata.shape",
    "taken": "check = 3\ncheck(predict)",
}


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    book = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS.values())))
    folder = {"metadata": {"path": tmp_path_factory.mktemp("kernel")}}
    NotebookClient(book, allow_errors=True, timeout=120, resources=folder).execute()
    return {name: cell.outputs for name, cell in zip(CELLS, book.cells, strict=True)}


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ("not run", "`predict` is not defined yet"),
        ("blank answer", "on line 1 of this cell"),
        ("bare letter", 'in quotes: "c"'),
        ("no answer", "`answer` is not defined yet"),
        ("blank call", "2 |     return w * ____ + b"),
        ("blank check", "2 |     return w * ____ + b"),
        ("endless", "The loop on line 2 does not seem to end"),
        ("taken", "has taken the name `check`"),
    ],
)
def test_a_slip_is_one_error_output_with_no_traceback(outputs, cell, words):
    [output] = outputs[cell]
    shown = "\n".join(output.traceback)
    assert words in shown and "Traceback" not in shown


@pytest.mark.parametrize("cell", ["typo", "own error"])
def test_other_errors_keep_their_traceback(outputs, cell):
    [output] = outputs[cell]
    assert "Traceback" in "\n".join(output.traceback)


def test_a_pass_writes_only_to_stdout_and_the_kernel_outlives_an_endless_loop(outputs):
    [output] = outputs["noisy"]
    assert (output.output_type, output.name) == ("stream", "stdout")
    assert output.text.startswith("✓ predict is right")
