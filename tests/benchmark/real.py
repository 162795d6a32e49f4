"""Races published instances of real size against their best known values, and against the tool their users would pick.

Every row of real/rows.toml is minimised. Its gap is (objective - best) / max(best, scale), and is endless without a
solution. `solve` is behind the peer if the peer's gap is smaller by over one percentage point.
"""

import math
import shutil
import statistics
import sys
import tempfile
import tomllib
from functools import partial
from pathlib import Path
from typing import Any

from real_peers import PEERS
from runs import HERE, Run, cached, is_picked, limited, options

COLUMNS = "{:28} {:>9} {:>9} {:>8} {:>9} {:>7} {:>5}  {:7} {:>9}  {}"
Row = dict[str, Any]


def solve(program: Path, rules: Path, data: Path, limit: float) -> Run:
    with tempfile.TemporaryDirectory() as scratch:
        for file in (rules, *data.iterdir()):
            shutil.copy(file, scratch)
        return limited([program, Path(scratch, rules.name), "--threads", "1", "--json"], limit)


def gap(row: Row, objective: float | None) -> float:
    return (
        math.inf
        if objective is None
        else float(100 * (objective - row["best"]) / max(row["best"], row.get("scale", 0)))
    )


def check(name: str, row: Row, objectives: list[float | None], bound: float | None) -> None:
    least = min([row["best"], *(objective for objective in objectives if objective is not None)])
    if row["proved"] and least < row["best"]:
        sys.exit(f"{name}: WRONG, the objective {least} beats the proved best, {row['best']}")
    if bound is not None and bound > least:
        sys.exit(f"{name}: WRONG, the bound {bound} exceeds a known solution, {least}")


def shown(value: float | None, form: str = "{:.10g}") -> str:
    return "-" if value is None or value == math.inf else form.format(value)


def race(name: str, row: Row, program: Path, data: Path, limit: float) -> tuple[float, bool]:
    """Prints a row, and returns its gap and whether `solve` is behind the peer."""
    run = solve(program, HERE / "real" / f"{row['rules']}.toml", data, limit)
    last = (run.json_lines() or [{}])[-1]
    status, objective = last.get("status", "died"), last.get("objective")
    bound = {"optimal": objective, "unsatisfiable": math.inf}.get(status, last.get("bound"))
    peer_name, model = PEERS[row["rules"]]
    peer = cached((model.__name__, data, limit), partial(model, data, limit))
    own_gap = gap(row, objective)
    is_behind = own_gap > gap(row, peer) + 1
    first = None if objective is None else run.seconds if run.first_output is None else run.first_output
    figures = shown(objective), shown(row["best"]), shown(own_gap, "{:.1f}%"), shown(bound), shown(first, "{:.2f} s")
    remark = f"{status}, behind" if is_behind else status
    print(COLUMNS.format(name, *figures, run.megabytes, peer_name, shown(peer), remark), flush=True)
    check(name, row, [objective, peer], bound)
    return own_gap, is_behind


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds a folder of sheets for each instance")
    given = parser.parse_args()
    rows = tomllib.loads((HERE / "real/rows.toml").read_text())
    print(COLUMNS.format("row", "objective", "best", "gap", "bound", "first", "MB", "peer", "has", "status"))
    results = [
        race(name, row, given.solve, (given.data / row.get("data", name)).resolve(strict=True), given.limit)
        for name, row in rows.items()
        if is_picked(name, given.words)
    ]
    if not results:
        sys.exit("no row was run")
    gaps = [gap for gap, _ in results]
    print(
        f"{len(gaps)} rows: {gaps.count(math.inf)} with no solution, {sum(10 < gap < math.inf for gap in gaps)} over 10% off, "
        f"median gap {statistics.median(gaps):.1f}%, {sum(is_behind for _, is_behind in results)} behind the peer"
    )


if __name__ == "__main__":
    main()
