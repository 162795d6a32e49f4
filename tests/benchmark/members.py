"""Takes each member of the portfolio out in turn, on the rows of wide.py and goals.py, and says where it is missed."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from ground.puzzle import Puzzle
from runs import HERE, is_picked, limited, options
from solvers import flags
from verdicts import SIGNS, Result


def rows() -> Iterator[tuple[str, Puzzle]]:
    for path in sorted(HERE.glob("wide/*.toml")):
        yield path.stem, Puzzle(path)
    folder = HERE / "goals"
    for name, row in tomllib.loads((folder / "rows.toml").read_text()).items():
        if "public" not in row:
            files = {key: folder / path for key, path in row.get("files", {}).items()}
            yield name, Puzzle(folder / row["puzzle"], row["question"], row.get("params", {}), files)


def run(program: Path, puzzle: Puzzle, limit: float, choice: str) -> tuple[Result, list[str]]:
    """The result, and the members that may have helped: all that had a turn, or if it stopped, all that found something."""
    ran = limited(["env", f"SOLVE_MEMBERS={choice}", program, puzzle.path, *flags(puzzle), "--stats"], limit)
    last = ran.json_lines()[-1]
    finished = last["status"] != "stopped"
    answer = last.get("objective") if puzzle.sense else int(last["count"]) if finished else None
    members = [member["name"] for member in last["stats"]["members"] if finished or member["found"] != "0"]
    return Result(ran.seconds, finished, answer), members


def main() -> None:
    given = options(__doc__, limit=4).parse_args()
    missed: dict[str, list[str]] = defaultdict(list)
    for name, puzzle in rows():
        if is_picked(name, given.words):
            sign = SIGNS.get(puzzle.sense or "", 0)
            whole, members = run(given.solve, puzzle, given.limit, "")
            for member in members:
                without, _ = run(given.solve, puzzle, given.limit, f"-{member}")
                verdict = "missed" if whole.beats(without, sign) else "in the way" if without.beats(whole, sign) else ""
                missed[member] += [name] * (verdict == "missed")
                if verdict:
                    print(f"{name:22} {whole!s:22} without {member:18} {without!s:22} {verdict}", flush=True)
    for member, names in sorted(missed.items()):
        print(f"{member:18} is missed on {len(names)}: {', '.join(names)}")


if __name__ == "__main__":
    main()
