"""Races the puzzles in wide/ against the best of Gecode, Chuffed and CP-SAT, on the same ground model."""

from functools import partial

import flatzinc
import solvers
from ground.puzzle import Puzzle
from runs import HERE, cached, is_picked, options
from verdicts import Result, conclude, judge


def peers(puzzle: Puzzle, limit: float) -> dict[str, Result]:
    counts = puzzle.question == "count"
    runs = {"gecode": partial(solvers.minizinc, "gecode", "dom_w_deg"), "cp-sat": partial(solvers.or_tools, 1)}
    if flatzinc.executable("chuffed"):
        runs["chuffed"] = partial(solvers.minizinc, "chuffed", "first_fail" if counts else None)
    # CP-SAT counts only with one worker.
    if not counts:
        runs["cp-sat-8"] = partial(solvers.or_tools, 8)
    return {
        name: Result(*cached((name, puzzle.parts, limit), partial(run, puzzle, limit))) for name, run in runs.items()
    }


def main() -> None:
    given, verdicts = options(__doc__).parse_args(), []
    if not flatzinc.executable("chuffed"):
        print("MiniZinc does not find Chuffed, so it is left out.")
    for path in sorted(HERE.glob("wide/*.toml")):
        if is_picked(path.stem, given.words):
            puzzle = Puzzle(path)
            own = solvers.solve(given.solve, puzzle, given.limit)
            verdicts.append(judge(path.stem, own, peers(puzzle, given.limit), puzzle.sense))
    conclude(verdicts)


if __name__ == "__main__":
    main()
