"""Python can ask all that the command can."""

import inspect
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import pytest
from puzzle_solve import Instance, Puzzle, import_link

COMMAND = Path(sys.executable).with_name("solve")
ORDER = "variables.'x, y' = '1..3'\nconstraints.less = 'x < y'\n"

# These are about a terminal or a process.
OTHER_COMMANDS = {"merge", "new", "flatzinc", "minizinc", "lsp", "schema", "completions", "manual"}
OTHER_FLAGS = {"help", "version", "json", "output", "each", "checkpoint", "part"}
# Python has these under another name, or as a method of what it gives.
SPELLED_OTHERWISE = {"set", "file", "all", "first", "csv", "svg", "xlsx", "stats", "threads", "seed", "time-limit"}


def help_of(*command: str) -> str:
    return subprocess.run([COMMAND, *command, "--help"], capture_output=True, text=True, check=True).stdout


def flags_missing(text: str, *methods: Callable[..., object]) -> set[str]:
    known = {
        name.replace("_", "-") for method in (Puzzle.load, *methods) for name in inspect.signature(method).parameters
    }
    return set(re.findall(r"^ +(?:-\w, )?--([\w-]+)", text, re.MULTILINE)) - known - OTHER_FLAGS - SPELLED_OTHERWISE


def test_every_command_is_a_method_and_every_flag_an_argument() -> None:
    listed = help_of().split("Arguments:")[0]
    commands = set(re.findall(r"^  (\w+)", listed, re.MULTILINE)) - OTHER_COMMANDS - {"import"}
    assert {"why", "relax", "hint"} <= commands
    for command in commands:
        assert flags_missing(help_of(command), getattr(Puzzle, command)) == set(), command
    assert all(hasattr(Puzzle, flag) for flag in flags_missing(help_of(), Puzzle.solve, Puzzle.count))


def test_an_answer_is_verified_from_values_or_from_a_file(tmp_path: Path) -> None:
    puzzle = Puzzle.parse(ORDER)
    assert puzzle.verify({"x": 1, "y": None}).open == 1
    assert puzzle.verify({"x": 2, "y": 1}).broken == [Instance("less", {}, None)]
    assert puzzle.verify({"x": 7}).outside == {"x": 7}
    solution = puzzle.solve()
    assert solution is not None and puzzle.verify(solution)
    (tmp_path / "answer.xlsx").write_bytes(solution.xlsx())
    assert str(puzzle.verify(tmp_path / "answer.xlsx")) == "Valid: this is a solution."


def test_a_plan_keeps_near_an_earlier_one() -> None:
    solution = Puzzle.parse(ORDER, assume="y == 3", near={"x": 1, "y": 2}).solve()
    assert solution is not None and (dict(solution), len(solution.changes)) == ({"x": 1, "y": 3}, 1)
    guessed = Puzzle.parse(ORDER, start={"x": 2, "y": 3}).solve()
    assert guessed is not None and dict(guessed) == {"x": 2, "y": 3}


def test_only_the_best_solutions_count_where_that_is_asked() -> None:
    puzzle = Puzzle.parse(ORDER + "goal.maximize = 'y'")
    assert (puzzle.count(), puzzle.count(best=True), puzzle.count(method="plain")) == (3, 2, 3)
    assert puzzle.forced(best=True) == {"x": [1, 2], "y": [3]}
    assert not puzzle.unique(best=True)


def test_a_puzzle_explains_what_must_give_way_and_what_is_spare() -> None:
    relaxed = Puzzle.parse(ORDER, assume="x == 3").relax()
    assert relaxed is not None and relaxed.is_optimal and "x = 3" in str(relaxed.solution)
    assert [instance.constraint for instance in relaxed.without] == ["less"]
    spare = Puzzle.parse(ORDER + "constraints.clues = ['x == 1', 'y == 2']").spare("clues")
    assert spare is not None and [instance.item for instance in spare.alone] == [1]


def test_a_hint_goes_on_from_an_answer() -> None:
    puzzle = Puzzle.parse(ORDER)
    hint = puzzle.hint({"x": 2})
    assert hint and "y is 3" in str(hint[-1]) and hint[-1].svg
    assert puzzle.hint({"x": 3}) is None


def test_the_model_and_the_textbooks_tree_can_be_looked_at() -> None:
    puzzle = Puzzle.parse(ORDER)
    assert (puzzle.eval("7 // 2"), puzzle.check()["variables"]) == (3, {"x": 1, "y": 1})
    tree = puzzle.tree()
    assert (tree.solutions, tree.is_complete) == (3, True) and tree.dot.startswith("digraph")
    assert puzzle.estimate(probes=10)["probes"] == 10
    with pytest.raises(ValueError, match="method"):
        puzzle.count(method="quick")  # type: ignore[arg-type]


def test_a_link_becomes_a_puzzle_to_play_and_to_print() -> None:
    link = "https://puzz.link/p?slither/5/5/cbcbcddad"
    puzzle = Puzzle.parse(import_link(link))
    assert puzzle.link() == link
    assert "Hint" in (puzzle.play() or "")
    made = Puzzle.parse("use = 'hashi'").make(size=6, difficulty="easy")
    assert made is not None
    assert (puzzle.booklet(Puzzle.parse(made.text)) or "").count("<svg") == 4
    assert puzzle.booklet(Puzzle.parse(ORDER)) is None
