"""Runs `solve` and each peer on one puzzle file. A peer gets the ground model, and is timed after flattening."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import cp_sat
import flatzinc
from ground.puzzle import Model, Puzzle
from ground.writers import Cpmpy, MiniZinc
from runs import limited
from verdicts import Result

PRUNES_BY_DOMAIN = re.compile(
    r"^constraint (all_different_int\([^)]*|int_lin_eq\(\w+,\[\w+,\w+\],-?\d+)\)", re.MULTILINE
)


def flags(puzzle: Puzzle) -> list[str]:
    words = ["--threads", "1", "--json"] + ([] if puzzle.question == "best" else [f"--{puzzle.question}"])
    words += [f"--set={name}={value}" for name, value in puzzle.params.items()]
    return words + [f"--file={name}={path}" for name, path in puzzle.files.items()]


def solve(program: Path, puzzle: Puzzle, limit: float) -> Result:
    """Finding one solution can be a matter of luck, so that gets the median of three seeds."""
    results = []
    for seed in [[], ["--seed=1"], ["--seed=2"]] if puzzle.question == "first" else [[]]:
        run = limited([program, puzzle.path, *flags(puzzle), *seed], limit)
        *solutions, last = run.json_lines() or [{}]
        if last.get("status") == "error":
            sys.exit(f"{puzzle.path}: solve refuses it: {last}")
        if solutions and not puzzle.accepts(solutions[-1]["solution"], solutions[-1].get("objective")):
            sys.exit(f"{puzzle.path}: WRONG, the last solution breaks a constraint or misstates its objective")
        finished = last.get("status") not in (None, "stopped")
        answer = last.get("objective") if puzzle.question == "best" else int(last["count"]) if finished else None
        results.append(Result(run.seconds, finished, answer))
    return sorted(results, key=lambda result: (not result.finished, result.seconds))[len(results) // 2]


def minizinc(solver: str, order: str | None, puzzle: Puzzle, limit: float, by_domain: bool = False) -> Result:
    """`order` chooses the next variable. `by_domain` asks Gecode to prune whole domains, and not only bounds."""
    source = MiniZinc(Model(puzzle), order).source
    if solver == "gecode":
        # Debian's library for Gecode would decompose an all-different that Gecode has a propagator for.
        source = source.replace('include "alldifferent.mzn";', "predicate all_different_int(array[int] of var int: x);")
        source = source.replace("alldifferent(", "all_different_int(")
    flags = {"first": [], "unique": ["-n", "2"]}.get(puzzle.question, ["-a"])
    if solver == "chuffed" and puzzle.question not in ("count", "all"):
        flags.append("-f")
    with tempfile.TemporaryDirectory() as scratch:
        model, flat = Path(scratch, "model.mzn"), Path(scratch, "model.fzn")
        model.write_text(source)
        subprocess.run(["minizinc", "-c", "--solver", solver, model, "-o", flat], check=True, capture_output=True)
        if by_domain:
            flat.write_text(PRUNES_BY_DOMAIN.sub(r"\g<0> :: domain", flat.read_text()))
        run = limited([str(flatzinc.executable(solver)), *flags, flat], limit)
    return flatzinc.result(run.seconds, run.output, puzzle.question)


def or_tools(workers: int, puzzle: Puzzle, limit: float) -> Result:
    written = Cpmpy(Model(puzzle))
    first, solver = cp_sat.search(written.solver.ort_model, workers, limit, counts=puzzle.question in ("count", "all"))
    if puzzle.question != "unique" or not first.answer:
        return first
    written.forbid(solver.value)
    second, _ = cp_sat.search(written.solver.ort_model, workers, limit - first.seconds)
    return Result(first.seconds + second.seconds, second.finished, None if second.answer is None else 1 + second.answer)
