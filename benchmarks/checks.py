"""How long a check takes, for every exercise and for the sample of wrong answers."""

import argparse
import json
import statistics
import sys
import time
from pathlib import Path
from typing import Any

from descentlab import diagnose, drawn

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "checks"))
from helpers import EXERCISES, HERE, define, second_answers, solution


def milliseconds(function: Any, repeats: int, **how: Any) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        diagnose(function, **how)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5, help="timings of each check")
    repeats = parser.parse_args().repeats

    solutions = [define(solution(name), name) for name in EXERCISES]
    samples = [*json.loads((HERE / "answers.json").read_text(encoding="utf-8")), *second_answers()]
    wrong: dict[bool, list[Any]] = {False: [], True: []}
    for sample in samples:
        if sample["mistakes"]:
            endless = "infinite-loop" in sample["mistakes"]
            wrong[endless].append(define(sample["code"], sample["exercise"]))
    rows = {
        "Solutions, visible check": [milliseconds(f, repeats) for f in solutions],
        "Solutions, drawn cases": [milliseconds(f, repeats, cases=drawn()) for f in solutions],
        "Wrong answers, diagnosed": [milliseconds(f, repeats) for f in wrong[False]],
        "Endless loops, stopped": [milliseconds(f, 1) for f in wrong[True]],
    }
    print("| Check | Answers | Median (ms) | Slowest (ms) |\n|---|---|---|---|")
    for label, times in rows.items():
        print(f"| {label} | {len(times)} | {statistics.median(times):.1f} | {max(times):.1f} |")


if __name__ == "__main__":
    main()
