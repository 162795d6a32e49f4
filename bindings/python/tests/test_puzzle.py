"""Runs against the installed wheel, from any folder."""

import doctest
import json
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import zipfile
from datetime import date
from decimal import Decimal
from io import BytesIO
from itertools import islice
from pathlib import Path

import pandas
import polars
import pytest
from puzzle_solve import Instance, Puzzle, PuzzleError, PuzzleWarning, Stopped

PROJECT = Path(__file__).parents[3]
QUEENS = PROJECT / "puzzles/queens8.toml"
COMMAND = Path(sys.executable).with_name("solve")
BILLS = """
files.bills = "bills.csv"
params.total = 0
params.day = "2027-01-01"
variables.pay = { index = "keys(bills)", domain = "bool" }
constraints.total = "sum(bills[k].Amount * pay[k] for k in keys(bills)) == total"
constraints.due = "not pay[k] for k in keys(bills) if bills[k].Due > day"
"""


def test_the_examples_in_the_manual(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(PROJECT)
    page = (PROJECT / "docs/python.md").read_text().replace("```", "\n")
    results = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(page, {}, "python.md", None, 0))
    assert results.attempted > 10 and results.failed == 0


def test_solutions_are_listed_only_as_they_are_asked_for() -> None:
    boards = [solution["queen"] for solution in Puzzle.load(QUEENS, {"n": 4}).solutions()]
    assert sorted(boards) == [[2, 4, 1, 3], [3, 1, 4, 2]]
    assert len(list(islice(Puzzle.load(QUEENS, {"n": 30}).solutions(), 3))) == 3


def test_a_count_is_an_int_of_any_size() -> None:
    assert Puzzle.parse("variables.x = { index = '1..5000', domain = '0..9' }\nallow.unused = true").count() == 10**5000


def test_no_solution_is_none_and_has_a_reason() -> None:
    puzzle = Puzzle.load(QUEENS, {"n": 2})
    assert (puzzle.solve(), puzzle.forced(), puzzle.steps(), puzzle.count()) == (None, None, None, 0)
    assert puzzle.why() == [Instance("columns", {}, None), Instance("diagonals", {"i": 1, "j": 2}, None)]
    assert Puzzle.load(QUEENS).why() is None


@pytest.mark.parametrize("wrap", [list, pandas.DataFrame, polars.DataFrame])
def test_rows_and_params_are_exact(wrap: type) -> None:
    amounts = [Decimal("0.1"), Decimal("0.2"), Decimal("1234567890.123456"), Decimal("0.3")]
    rows = [{"Amount": amount, "Due": date(2027, 3, day)} for day, amount in enumerate(amounts, 1)]
    params = {"total": Decimal("1234567890.423456"), "day": date(2027, 3, 3)}
    puzzle = Puzzle.parse(BILLS, params, files={"bills": wrap(rows)})
    assert [solution["pay"] for solution in puzzle.solutions()] == [[True, True, True, False]]


def test_a_frame_keeps_its_named_index_its_timestamps_and_its_empty_cells() -> None:
    frame = pandas.DataFrame(
        {"Name": ["Zoë", 'a "b"'], "Day": pandas.to_datetime(["2027-01-02", None]), "N": [1, None]}
    )
    text = "files.rows = 'x.csv'\nvariables.x = [1]\ndisplay.rows = 'rows'\nallow.unused = true"
    solution = Puzzle.parse(text, files={"rows": frame.set_index("Name")}).solve()
    assert solution and solution.display()["rows"] == [
        {"Name": "Zoë", "Day": "2027-01-02", "N": 1},
        {"Name": 'a "b"', "Day": "", "N": ""},
    ]


@pytest.mark.parametrize("text", ["12", "true", "'a'", 'a\n"b"\\\x7f😀', ""])
def test_a_text_param_arrives_as_it_is(text: str) -> None:
    solution = Puzzle.parse(
        "params.t = 'x'\nvariables.x = [1]\ndisplay.t = 't'\nallow.unused = true", {"t": text}
    ).solve()
    assert solution and solution.display() == {"t": text}


@pytest.mark.parametrize("value", [object(), float("inf"), b"x", 1j])
def test_a_value_that_a_puzzle_cannot_hold_is_refused(value: object) -> None:
    with pytest.raises(TypeError, match="is not a finite number"):
        Puzzle.load(QUEENS, {"n": value})


def test_a_fault_prints_as_the_diagnostic_and_holds_it() -> None:
    with pytest.raises(PuzzleError, match=r"^error\[unknown-name\]") as raised:
        Puzzle.parse("variables.x = '1..n'")
    found = pickle.loads(pickle.dumps(raised.value)).diagnostics[0]
    assert (found.code, found.line, found.column) == ("unknown-name", 1, 19)
    with pytest.raises(PuzzleError, match="no `\\[clues\\]`"):
        Puzzle.load(QUEENS).make()


def test_a_warning_is_raised_at_the_line_that_reads_the_puzzle() -> None:
    with pytest.warns(PuzzleWarning, match=r"^warning\[unused\]") as caught:
        puzzle = Puzzle.parse("variables.x = '1..9'")
    assert [warning.filename for warning in caught] == [__file__]
    assert pickle.loads(pickle.dumps(caught[0].message)).diagnostic == puzzle.diagnostics[0]


def test_a_limit_is_never_taken_for_an_answer() -> None:
    puzzle = Puzzle.load(QUEENS, {"n": 40})
    with pytest.raises(Stopped, match="^Stopped"):
        puzzle.count(time_limit=0.05)
    with pytest.raises(Stopped):
        list(puzzle.solutions(time_limit=0.05))


def test_the_best_solution_says_how_it_stands() -> None:
    best = Puzzle.load(PROJECT / "puzzles/job_shop.toml").solve()
    assert best and (best.objective, best.bound, best.is_optimal) == (25, 25, True)
    assert best._repr_svg_().startswith("<svg") and zipfile.is_zipfile(BytesIO(best.xlsx()))


def test_a_made_puzzle_is_unique_and_follows_its_seed() -> None:
    rules = Puzzle.load(PROJECT / "puzzles/sudoku.toml")
    made = rules.make(seed=3, symmetry="turn")
    assert made and made == rules.make(seed=3, symmetry="turn") != rules.make(seed=4, symmetry="turn")
    assert list(Puzzle.parse(made.text).solutions()) == [made.solution]


def test_other_threads_run_during_a_search_and_ctrl_c_ends_it() -> None:
    puzzle = Puzzle.load(QUEENS, {"n": 40})
    threads_at_rest = set(os.listdir("/proc/self/task"))
    # A shell starts a background job with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        puzzle.count(threads=1)
    while set(os.listdir("/proc/self/task")) - threads_at_rest:
        time.sleep(0.01)


def test_the_command_is_installed(tmp_path: Path) -> None:
    done = subprocess.run([COMMAND, QUEENS, "--set", "n=3", "--json"], capture_output=True, check=False)
    assert (done.returncode, json.loads(done.stdout)["status"]) == (1, "unsatisfiable")
    subprocess.run([COMMAND, "minizinc", tmp_path], check=True)
    assert str(COMMAND) in "".join(path.read_text() for path in tmp_path.iterdir() if path.is_file())


def test_the_command_reports_what_it_has_at_ctrl_c() -> None:
    words = [str(COMMAND), str(QUEENS), "--set", "n=20", "--all", "--json"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as running:
        assert running.stdout and running.stdout.readline()
        running.send_signal(signal.SIGINT)
        out, err = running.communicate()
    assert (running.returncode, json.loads(out.splitlines()[-1])["status"], err) == (3, "stopped", b"")
