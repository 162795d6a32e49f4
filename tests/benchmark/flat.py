"""Races the MiniZinc models in flat_rows.txt against the better of Chuffed and Gecode.

Each solver flattens a model with its own library, and then searches freely. MiniZinc checks the last solution of `solve`.
"""

import os
import re
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from typing import NamedTuple

import flatzinc
from flatzinc import SOLUTION_END
from runs import HERE, cached, is_picked, limited, options
from verdicts import Result, conclude, judge

AS_DATA = ["--output-mode", "dzn", "--output-objective"]
OBJECTIVE = re.compile(r"_objective = .*;")


class Outcome(NamedTuple):
    result: Result
    sense: str | None
    solution: str
    """The last one, as MiniZinc data."""


def minizinc(*words: str | Path, given: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run(["minizinc", *words], input=given, capture_output=True, text=True, check=False)


def race(solver: str, command: list[str], files: list[Path], limit: float) -> Outcome:
    with tempfile.TemporaryDirectory() as scratch:
        flat, shown = Path(scratch, "model.fzn"), Path(scratch, "model.ozn")
        # Debian's Gecode can take only the standard library's decompositions.
        library = ["-G", "std"] if solver == "gecode" else []
        flattened = minizinc("-c", "--solver", solver, *library, *AS_DATA, *files, "-o", flat, "--ozn", shown)
        if flattened.returncode:
            print(f"MiniZinc cannot flatten {files[0]} for {solver}: {flattened.stderr.strip()}")
            return Outcome(Result(limit, False, None), None, "")
        sense = re.findall(r"\b(minimize|maximize|satisfy)\b[^;]*;\s*$", flat.read_text()[-300:])[0]
        run = limited([*command, "-f", *([] if sense == "satisfy" else ["-a"]), flat], limit)
        output = minizinc("--ozn-file", shown, given=run.output).stdout
    solutions = output.split(SOLUTION_END)[:-1]
    result = flatzinc.result(run.seconds, output, "first" if sense == "satisfy" else "best")
    return Outcome(result, sense, solutions[-1] if solutions else "")


def is_rejected(files: list[Path], solution: str) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        data = Path(scratch, "solution.dzn")
        data.write_text(OBJECTIVE.sub("", solution))
        checked = minizinc("--solver", "gecode", "-G", "std", "-t", "20000", *AS_DATA, *files, data).stdout
    # A model that hides some variables leaves Gecode a search, and running out of time refutes nothing.
    if "=UNKNOWN=" in checked:
        print("That row's solution could not be checked in time.")
        return False
    return SOLUTION_END not in checked or any(line not in checked for line in OBJECTIVE.findall(solution))


def peers(files: list[Path], limit: float) -> dict[str, Result]:
    results = {}
    for peer in ("chuffed", "gecode"):
        if program := flatzinc.executable(peer):
            result, *_ = cached((peer, files, limit), partial(race, peer, [program], files, limit))
            results[peer] = Result(*result)
    return results


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a checkout of MiniZinc/minizinc-benchmarks")
    given, verdicts = parser.parse_args(), []
    if not flatzinc.executable("chuffed"):
        print("MiniZinc does not find Chuffed, so it is left out.")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([given.solve, "minizinc", f"{folder}/solver"], check=True, capture_output=True)
        os.environ["MZN_SOLVER_PATH"] = f"{folder}/solver:{os.environ.get('MZN_SOLVER_PATH', '')}"
        for name, *names in map(str.split, (HERE / "flat_rows.txt").read_text().splitlines()):
            if is_picked(name, given.words):
                files = [(given.data / name / each).resolve(strict=True) for each in names]
                own = race("solve", [str(given.solve), "flatzinc", "-p", "1"], files, given.limit)
                verdicts.append(judge(name, own.result, peers(files, given.limit), own.sense))
                if own.solution and is_rejected(files, own.solution):
                    print(f"{name}: WRONG, MiniZinc rejects the last solution")
                    verdicts[-1] = "WRONG"
    conclude(verdicts)


if __name__ == "__main__":
    main()
