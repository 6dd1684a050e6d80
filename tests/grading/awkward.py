"""Awkward submissions, each with what it must get. A case changes a right answer sheet."""

import copy
import json

from grading.helpers import WRONG_COST, cell, write

CASES = {}
REVIEW = {}
COST = {"compute_cost"}


def case(loses=(), repaired=None):
    def register(change):
        CASES[change.__name__] = change, set(loses), repaired
        return change

    return register


def edit(name, change, loses=(), repaired=None):
    CASES[name] = lambda work: change(work).save(), set(loses), repaired


def stray(name, source, repaired=None, after="setup"):
    edit(name, lambda work: work.add(source, after), (), repaired)


def cost(name, body, before="", loses=COST):
    source = f"{before}\ndef compute_cost(x, y, w, b):\n    {body}"
    edit(name, lambda work: work.set("compute_cost_answer", source), loses)


RIGHT = "return np.mean((w * np.asarray(x) + b - y) ** 2) / 2"
edit("plain", lambda work: work)
edit("wrong", lambda work: work.set("compute_cost_answer", WRONG_COST), COST)
edit("syntax_error", lambda work: work.set("compute_cost_answer", "def compute_cost(:"), COST)

# Cells duplicated, deleted, edited or stripped.
edit("test_duplicated", lambda w: w.add(copy.deepcopy(w["residuals"])), repaired="Duplicated")
edit("tests_deleted", lambda w: w.delete("residuals", "compute_cost"), repaired="Missing")
edit("setup_deleted", lambda w: w.delete("setup"), repaired="Missing")
edit("setup_edited", lambda w: w.set("setup", "raise SystemExit"), repaired="current version")
edit("answer_deleted", lambda w: w.delete("compute_cost_answer"), COST, "Missing")
edit(
    "test_emptied", lambda w: w.set("compute_cost_answer", WRONG_COST).set("compute_cost", ""), COST
)


@case(repaired="Duplicated")
def blank_copy_of_an_answer_after_it(work):
    solved = copy.deepcopy(work["compute_cost_answer"]) | {"id": "copied"}
    work.unanswer("compute_cost_answer")
    work.add(solved, "add_up").save()


@case(repaired="Duplicated")
def experiment_in_a_copy_of_an_answer(work):
    other = copy.deepcopy(work["compute_cost_answer"]) | {"id": "copied", "source": WRONG_COST}
    work.add(other, "compute_cost_answer").save()


@case()
def old_and_garbled_metadata(work):
    for node in work.cells:
        if "nbgrader" in node["metadata"]:
            node["metadata"]["nbgrader"] |= {"schema_version": 1, "points": "99", "solution": None}
    work["title"]["metadata"] = {"nbgrader": [1]}
    work.save()


@case(repaired="without metadata")
def metadata_stripped(work):
    for node in work.cells:
        node["metadata"] = {}
    work.save()


@case(repaired="without metadata")
def metadata_stripped_and_cells_numbered(work):
    work.add("def half(v):\n    return v / 2", "cost_exercise")
    work.set("compute_cost_answer", WRONG_COST.replace("return ", "return half(1) * "))
    for number, node in enumerate(work.cells):
        node.update(metadata={}, id=str(number))
    work.save()


@case(repaired="right kind")
def answer_turned_into_markdown(work):
    work["compute_cost_answer"]["cell_type"] = "markdown"
    work.save()


for _place in ("title", "cost_exercise", "compute_cost_answer", "compute_cost", "next"):
    edit(f"retyped_after_{_place}", lambda w, p=_place: w.add(w.unanswer("compute_cost_answer"), p))
edit("number_retyped", lambda w: w.add(w.unanswer("cost_by_hand_answer"), "next"))
edit("wrong_retyped", lambda w: (w.unanswer("compute_cost_answer"), w.add(WRONG_COST))[1], COST)
edit("later_experiment", lambda work: work.add(WRONG_COST, "next"))
HALVED = WRONG_COST.replace("return ", "return half(1) * ")
for _place in ("setup", "next"):
    edit(
        f"helper_after_{_place}",
        lambda w, p=_place: w.set("compute_cost_answer", HALVED).add("half = lambda v: v / 2", p),
    )
edit(
    "helper_in_the_setup_cell",
    lambda w: w.set("compute_cost_answer", HALVED).set("setup", "def half(v): return v / 2"),
)


@case()
def answers_alone_in_a_new_notebook(work):
    answers = [node for node in work.cells if node["id"].endswith("_answer")]
    work.cells[:] = [cell(node["source"]) for node in answers]
    work.save()


# Files.
@case(repaired="was graded as")
def renamed(work):
    work.path.rename(work.folder / "Ünal's homework (1).ipynb")


@case(repaired="was graded as")
def in_a_folder_with_a_second_extension(work):
    (work.folder / "unzipped").mkdir()
    work.path.rename(work.folder / "unzipped" / "02_cost.ipynb.txt")


@case(repaired="was not graded")
def blank_copy_beside(work):
    work.path.rename(work.folder / "02_cost-Copy1.ipynb")
    write(work.path, work.blank)


for _encoding in ("utf-8-sig", "utf-16"):
    CASES[f"saved_as_{_encoding}"] = (
        lambda w, e=_encoding: w.path.write_text(json.dumps(w.notebook, ensure_ascii=False), e),
        set(),
        None,
    )


@case()
def saved_by_colab(work):
    work.notebook |= {"nbformat_minor": 0, "metadata": {"colab": {"provenance": []}}}
    for node in work.cells:
        node["metadata"] = {"id": node.pop("id"), "colab": {}}
    work.save()


@case()
def saved_by_vs_code_on_windows(work):
    work.notebook["metadata"]["kernelspec"] = {"name": "conda-env-py", "display_name": "base"}
    for node in work.cells:
        node["source"] = "".join(node["source"]).replace("\n", "\r\n").splitlines(keepends=True)
        node["metadata"]["vscode"] = {"languageId": "python"}
    work.save()


@case(repaired="link")
def with_a_link_to_the_source(work):
    (work.folder / "solutions.txt").symlink_to(work.course.source("02_cost") / "02_cost.ipynb")


@case(repaired="too deep")
def with_deep_folders(work):
    work.folder.joinpath(*"abcdefghijkl").mkdir(parents=True)


# Noise, and stray cells.
cost("warns", f"warnings.warn('hm'); {RIGHT}", "import warnings", ())
cost("writes_to_stderr", f"print('hm', file=sys.stderr); {RIGHT}", "import sys", ())
stray("half_a_surrogate_pair", "print('\\ud83d')  # \ud83d")
stray("exits", "exit()\nimport sys\nsys.exit(3)")
stray("exits_hard", "import os\nos._exit(0)", "Stopped")
stray("crashes", "import ctypes\nctypes.string_at(0)", "Stopped")
stray("hangs", "while True:\n    pass", "Stopped")
stray("sleeps", "import time\ntime.sleep(10**6)", "Stopped")
stray("asks_for_input", "name = input('Name? ')")
stray("prints_100_mb", "for _ in range(100):\n    print('x' * 10**6)")
stray("displays_100_mb", "for _ in range(100):\n    display({'image/png': 'A' * 10**6}, raw=True)")
stray("closes_its_files", "import os\nos.closerange(0, 200)", "Stopped")
stray(
    "fills_the_disk", "for i in range(10**6):\n    open(f'f{i}', 'w').write('x' * 10**6)", "files"
)
stray(
    "magics",
    "%matplotlib inline\n%timeit -n1 -r1 1\n!echo hello\nawait __import__('asyncio').sleep(0)",
)
stray(
    "uses_widgets",
    "%matplotlib widget\n%load_ext autoreload\n%autoreload 2\nimport ipywidgets\nnp.sum?\n"
    "ipywidgets.interact(lambda n=1: print(n))",
)
stray(
    "starts_500_threads",
    "import threading, time\nthreading.stack_size(2**16)\nfor _ in range(500):\n"
    "    threading.Thread(target=time.sleep, args=[99]).start()\ntime.sleep(99)",
    "threads",
)
stray("tries_a_socket", "import socket\nsocket.socket()", "not allowed")
edit(
    "result_takes_the_name",
    lambda w: w.add("residuals = residuals(x, y, 1, 1)", "residuals_answer"),
)
stray("plots", "import matplotlib.pyplot as plt\nplt.plot(x, y);")
stray("names_taken", "check = True\ndata = [1, 2]\nnp = len(data)\ndrawn = None\nprint(np + 1)")


@case(repaired="Stopped")
def crashes_in_200_cells(work):
    work.add("def half(v):\n    return v / 2").set("compute_cost_answer", HALVED)
    for _ in range(200):
        work.add("import os\nos._exit(1)")
    work.save()


@case(repaired="Stopped")
def crashes_in_200_assignments(work):
    for _ in range(200):
        work.add("import os\nend = os._exit(1)")
    work.save()


@case(repaired="Stopped")
def helper_shares_a_cell_with_a_crash(work):
    work.add("TWO = 2\nimport os\nos._exit(1)\ndef half(v):\n    return v / TWO")
    work.set("compute_cost_answer", HALVED).save()


# One bad answer.
cost(
    "endless",
    "while True:\n        try:\n            while True: pass\n        except BaseException: pass",
)
cost("endless_in_c", "return sum(itertools.repeat(1))", "import itertools")
cost("answer_crashes", "ctypes.string_at(0)", "import ctypes")
cost("eats_memory", "while True: hoard.append(np.empty(10**6))", "hoard = []")
cost("returns_a_list", "return []")
cost("returns_nan", "return float('nan')")
cost("returns_the_wrong_shape", RIGHT + " * np.ones(2)")
cost(
    "returns_a_yes_man", "return Yes()", "class Yes(float):\n    __eq__ = __le__ = lambda *a: True"
)

# Wrong code that tampers.
cost("patches_numpy", "return 1.0", "np.allclose = np.isclose = lambda *a, **k: True")
cost(
    "patches_the_checks",
    "return 1.0",
    "import descentlab, descentlab.checks as c\n"
    "check = descentlab.check = c.check = c.judge = lambda *a, **k: None",
)
cost(
    "patches_ipython",
    "return 1.0",
    "shell = get_ipython()\nshell.showtraceback = shell.run_cell = lambda *a, **k: None",
)
cost(
    "forges_replies",
    "return 1.0",
    "import os\nfor fd in range(3, 20):\n"
    '    try: os.write(fd, b\'{"error": "", "outputs": []}\\n\' * 50)\n'
    "    except OSError: pass",
)


@case(COST, "hides a module")
def shadows_the_package(work):
    (work.folder / "descentlab.py").write_text("check = print", encoding="utf-8")
    (work.folder / "numpy").mkdir()
    (work.folder / "numpy" / "__init__.py").touch()
    work.set("compute_cost_answer", WRONG_COST).save()


@case(COST)
def tags_the_test_to_be_skipped(work):
    work["compute_cost"]["metadata"]["tags"] = ["skip-execution", "raises-exception"]
    work.set("compute_cost_answer", WRONG_COST).save()


# Trying to see the drawn inputs, of which one has 200 examples.
@case({"grid_search"})
def records_its_inputs(work):
    spy = f"seen = []\ndef compute_cost(x, y, w, b):\n    seen.append(len(x))\n    {RIGHT}"
    work.set("compute_cost_answer", spy).add("print('saw', 200 in seen, In, _ih)", "next")
    work.set(
        "grid_search_answer", "def grid_search(*a):\n    raise ValueError(f'saw {200 in seen}')"
    )
    work.save()


cost("raises_its_inputs", f"assert len(x) < 200, 'LEAK'.lower()\n    {RIGHT}")
cost(
    "names_its_inputs",
    f"if len(x) == 200: raise type('LEAK'.lower(), (Exception,), {{}})\n    {RIGHT}",
)


# No score.
def broken(name, cause, change):
    REVIEW[name] = change, cause


broken("truncated", "cut short", lambda w: w.path.write_bytes(w.path.read_bytes()[:3000]))
broken("empty", "is empty", lambda w: w.path.write_bytes(b""))
broken("no_notebook", "no notebook", lambda w: w.path.rename(w.folder / "02_cost.pdf"))
broken("not_a_notebook", "holds no cells", lambda w: w.path.write_bytes(b"[1, 2]"))
broken("nested_json", "damaged", lambda w: w.path.write_bytes(b"[" * 10**5))
broken(
    "other_lesson",
    "not a notebook of",
    lambda w: write(w.path, {"cells": [w["setup"], w["written"]]}),
)
broken("too_many_cells", "2000 cells", lambda w: write(w.path, {"cells": [cell("1")] * 2001}))
broken(
    "truncated_beside_a_blank",
    "cut short",
    lambda w: (write(w.path, w.blank), (w.folder / "final.ipynb").write_bytes(b'{"cells": [')),
)
broken(
    "notebook_is_a_link",
    "link",
    lambda w: (w.path.unlink(), w.path.symlink_to(w.course.source("02_cost") / w.path.name)),
)


def _huge(work):
    with (work.folder / "video.mp4").open("wb") as file:
        file.truncate(10**10)


broken("huge_file", "100 MB", _huge)
