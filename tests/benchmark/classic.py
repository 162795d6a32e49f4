"""Times `solve` beside Gecode and CP-SAT on models written for each, and then on its own. It prints the docs' tables."""

import json
import re
import subprocess
import tempfile
import time
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

import classic_peers
from classic_rows import Row, alone, races
from runs import HERE, is_picked, options

FOLDER = HERE / "classic"

Result = tuple[float, str | None]
"""Seconds, and the count or the optimum; none at the limit."""


def best_of_three(measure: Callable[[], Result]) -> Result:
    results = [measure()]
    while len(results) < 3 and results[0][0] < 5:
        results.append(measure())
    return min(results, key=lambda result: result[0])


def ours(program: Path, row: Row, folder: Path, limit: float) -> Result:
    (folder / "data.json").write_text(json.dumps(row.data))
    data = ["--file", f"data={folder / 'data.json'}"] if row.data else []
    words = [
        str(program.resolve()),
        *row.words.split(),
        *data,
        "--threads",
        "1",
        "--json",
        "--time-limit",
        f"{limit:g}",
    ]
    start = time.perf_counter()
    output = subprocess.run(words, cwd=FOLDER, capture_output=True, check=False).stdout
    seconds, last = time.perf_counter() - start, json.loads(output.splitlines()[-1])
    assert last["status"] != "error", last
    return seconds, None if last["status"] == "stopped" else str(last.get("objective", last.get("count", "")))


def gecode(row: Row, folder: Path, limit: float) -> Result:
    (folder / "data.json").write_text(json.dumps(row.data))
    words = ["minizinc", "--solver", "gecode", "-s", "--solver-time-limit", f"{1000 * limit:.0f}", "--output-objective"]
    words += ["--output-mode", "dzn", *(["-a"] if row.counts else [])]
    files = [FOLDER / f"{row.family}.mzn", folder / "data.json"]
    output = subprocess.run([*words, *files], capture_output=True, text=True, check=True).stdout
    optimum, found = re.findall(r"_objective = (\d+)", output), output.count("----------")
    if "==========" not in output and "UNSATISFIABLE" not in output and (row.counts or optimum or not found):
        return limit, None
    return float(re.findall(r"solveTime=([\d.e-]+)", output)[-1]), optimum[-1] if optimum else str(found)


def cell(result: Result, limit: float) -> str:
    return f"over {limit:g}" if result[1] is None else f"{result[0]:.3f}"


def race(row: Row, folder: Path, given: Namespace) -> list[Result]:
    measures = [
        lambda: ours(given.solve, row, folder, given.limit),
        lambda: gecode(row, folder, given.limit),
        lambda: classic_peers.solve(row, given.limit),
    ]
    return [best_of_three(measure) for measure in (measures if row.family and not given.no_peers else measures[:1])]


def main() -> None:
    parser = options(__doc__, limit=20.0)
    parser.add_argument("--no-peers", action="store_true", help="time solve alone")
    given = parser.parse_args()
    tables = [(races(), "| Puzzle | Answer | solve | Gecode | CP-SAT |"), (alone(), "| Task | solve |")]
    with tempfile.TemporaryDirectory() as folder:
        for rows, heading in tables:
            print(f"\n{heading}\n{re.sub(r'[^|]+', ' --- ', heading)}")
            for row in (row for row in rows if is_picked(row.name, given.words)):
                results = race(row, Path(folder), given)
                answers = {answer for _, answer in results if answer is not None}
                assert len(answers) <= 1, f"{row.name}: the solvers disagree: {results}"
                answer = [", ".join(answers)] if row.family else []
                print(
                    f"| {' | '.join([row.name, *answer, *(cell(result, given.limit) for result in results)])} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
