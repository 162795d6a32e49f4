"""Holds classic puzzles to goals of speed: how many times as fast as its best peer each row of goals/rows.toml must run.

A WORD may also be a group: small, list, count or hard. Rows on public instances are skipped without --data.
"""

import statistics
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path

import flatzinc
import solvers
from ground.puzzle import Puzzle
from runs import HERE, is_picked, limited, options
from verdicts import Result

FOLDER = HERE / "goals"


def bitboard(puzzle: Puzzle, limit: float) -> Result:
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch, "bitboard")
        subprocess.run(["cc", "-O3", "-march=native", FOLDER / "bitboard.c", "-o", program], check=True)
        run = limited([program, str(puzzle.params["n"])], limit)
    return Result(run.seconds, bool(run.output), int(run.output) if run.output else None)


PEERS: dict[str, Callable[[Puzzle, float], Result]] = {
    "gecode:input_order": partial(solvers.minizinc, "gecode", "input_order"),
    "gecode:first_fail": partial(solvers.minizinc, "gecode", "first_fail"),
    "gecode:dom_w_deg+domain": partial(solvers.minizinc, "gecode", "dom_w_deg", by_domain=True),
    "chuffed": partial(solvers.minizinc, "chuffed", None),
    "cp-sat": partial(solvers.or_tools, 1),
    "bitboard": bitboard,
}


def seconds(name: str, measure: Callable[[], Result], answer: int, limit: float) -> float:
    """The best of up to three runs. A run that does not finish counts as the limit."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < 1:
        result = measure()
        if result.finished and result.answer != answer:
            sys.exit(f"{name}: WRONG, {result.answer} instead of {answer}")
        times.append(result.seconds if result.finished else limit)
    return min(times)


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--data", type=Path, help="the folder that holds dimacs/ and nonogram/")
    given, ratios, short = parser.parse_args(), [], []
    for name, row in tomllib.loads((FOLDER / "rows.toml").read_text()).items():
        if not is_picked(name, given.words) and row["group"] not in given.words:
            continue
        peer = row.get("peer")
        if ("public" in row and not given.data) or (peer == "chuffed" and not flatzinc.executable(peer)):
            print(f"{name:20} skipped: it needs {'--data' if 'public' in row and not given.data else 'Chuffed'}")
            continue
        files = {key: FOLDER / path for key, path in row.get("files", {}).items()}
        files |= {key: given.data / path for key, path in row.get("public", {}).items()}
        puzzle = Puzzle(FOLDER / row["puzzle"], row["question"], row.get("params", {}), files)
        answer, limit = int(row["answer"]), given.limit
        own = seconds(name, partial(solvers.solve, given.solve, puzzle, limit), answer, limit)
        other = seconds(f"{name} by {peer}", partial(PEERS[peer], puzzle, limit), answer, limit) if peer else limit
        ratios.append(other / own)
        if own >= limit or ratios[-1] < row["goal"]:
            short.append(name)
        figures = f"{own:8.3f} s  {peer or 'the limit':24} {other:7.3f} s {ratios[-1]:8.1f}x"
        print(f"{name:20} {figures}  goal {row['goal']}x", flush=True)
    if not ratios:
        sys.exit("no row was run")
    print(f"geometric mean {statistics.geometric_mean(ratios):.1f}x; short of the goal: {', '.join(short) or 'none'}")
    sys.exit(bool(short))


if __name__ == "__main__":
    main()
