"""Proves each Sudoku of a list unique in one run of `solve --each`, beside the time that Gecode's search alone takes."""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from flatzinc import SOLUTION_END
from runs import HERE, TARGET, limited

LIMIT = 600
UNITS = [
    *(range(9 * row, 9 * row + 9) for row in range(9)),
    *(range(column, 81, 9) for column in range(9)),
    *([cell for cell in range(81) if cell // 27 * 3 + cell % 9 // 3 == box] for box in range(9)),
]


def array(cells: Iterable[int]) -> str:
    return f"[{','.join(f'x{cell}' for cell in cells)}]"


def gecode_seconds(givens: str) -> float:
    domains = [f"{digit}..{digit}" if digit in "123456789" else "1..9" for digit in givens]
    lines = [f"var {domain}: x{cell} :: output_var;" for cell, domain in enumerate(domains)]
    lines += [f"constraint all_different_int({array(unit)}) :: domain;" for unit in UNITS]
    lines.append(f"solve :: int_search({array(range(81))}, first_fail, indomain_min, complete) satisfy;")
    output = subprocess.check_output(["fzn-gecode", "-s", "-n", "2", "-"], input="\n".join(lines), text=True)
    if output.count(SOLUTION_END) != 1:
        sys.exit(f"Gecode finds that {givens} is not unique")
    return float(re.findall(r"solveTime=([\d.e-]+)", output)[0])


def solve_seconds(program: Path, listing: Path, puzzles: int) -> float:
    words = ["--unique", "--threads", "1", "--json", "--each", f"given={listing}"]
    run = limited([program, HERE / "goals/sudoku.toml", *words], LIMIT)
    if sum(line.get("status") == "unique" for line in run.json_lines()) != puzzles:
        sys.exit(f"not all {puzzles} puzzles came back unique")
    return run.seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a file with a Sudoku of 81 characters on each line")
    parser.add_argument("--solve", type=Path, default=TARGET / "release/solve", help="the build to race")
    given = parser.parse_args()
    puzzles = given.data.read_text().split()
    peer = sum(map(gecode_seconds, puzzles))
    own = min(solve_seconds(given.solve, given.data, len(puzzles)) for _ in range(3))
    print(f"{len(puzzles)} puzzles: solve {own:.4f} s, Gecode {peer:.4f} s, {peer / own:.1f}x")


if __name__ == "__main__":
    main()
