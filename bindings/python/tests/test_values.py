"""Python's values as a puzzle sees them."""

from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from typing import Any

import numpy
import pandas
import polars
import pytest
from puzzle_solve import Puzzle

pytestmark = pytest.mark.filterwarnings("error")

TENTH = Decimal("0.1")
ROWS = [{"Name": "Al", "N": 1}, {"Name": "Bo", "N": 2}, {"Name": "Cy", "N": 3}]
DAYS = ["2027-01-02", "2027-01-03"]


def shown(puzzle: Puzzle) -> Any:
    solution = puzzle.solve()
    assert solution
    return solution.display()["it"]


def as_param(value: object) -> Any:
    return shown(Puzzle.parse("params.p = []\nvariables.x = [0]\ndisplay = { it = 'p', x = 'x' }", {"p": value}))


def as_file(value: object, expression: str = "f") -> Any:
    text = f"files.f = 'f.csv'\nvariables.x = [0]\ndisplay = {{ it = '''{expression} ''', x = 'x' }}"
    return shown(Puzzle.parse(text, files={"f": value}))


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (pandas.DataFrame(ROWS), ROWS),
        (polars.DataFrame(ROWS), ROWS),
        (pandas.DataFrame(ROWS).query("N != 2"), [ROWS[0], ROWS[2]]),
        (pandas.DataFrame(ROWS[:1]).set_index("Name"), {"Al": {"N": 1}}),
        (pandas.DataFrame({"N": [1]}, index=["Al"]), {"Al": {"N": 1}}),
        (pandas.DataFrame([[1, 2, 3], [4, 5, 6]]), [[1, 2, 3], [4, 5, 6]]),
        (polars.DataFrame([[1, 2, 3], [4, 5, 6]], orient="row"), [[1, 2, 3], [4, 5, 6]]),
        (pandas.DataFrame([[7]], index=[10], columns=[10]), {"10": {"10": 7}}),
        (pandas.DataFrame({"Big": [2**53 + 1], "Half": [0.5]}), [{"Big": 2**53 + 1, "Half": Decimal("0.5")}]),
        (pandas.DataFrame(), []),
        (pandas.Series([5, 6]), [5, 6]),
        (pandas.Series([5, 6], index=[1, 2]), [5, 6]),
        (pandas.Series({"Al": 5, "Bo": 6}), {"Al": 5, "Bo": 6}),
        (pandas.Series({10: 5, 20: 6}).rename_axis("key"), {"10": 5, "20": 6}),
        (pandas.Series({("a", "x"): 1, ("a", "y"): 2}), {"a": {"x": 1, "y": 2}}),
        (polars.Series([5, 6]), [5, 6]),
        (numpy.array([[1, 2]]), [[1, 2]]),
        ({"inner": pandas.Series({"Al": 5})}, {"inner": {"Al": 5}}),
    ],
)
def test_a_frame_or_a_series_as_a_param_keeps_its_shape_and_its_labels(given: object, expected: object) -> None:
    assert as_param(given) == expected


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (pandas.DataFrame({"N": [1]}, index=["Al"]), [{"index": "Al", "N": 1}]),
        (pandas.DataFrame(ROWS).set_index("Name", drop=False), ROWS),
        (pandas.DataFrame(ROWS).set_index(["Name", "N"]), ROWS),
        (pandas.DataFrame(ROWS).query("N > 1"), ROWS[1:]),
        (pandas.Series({"Al": 5}), {"Al": 5}),
    ],
)
def test_rows_keep_an_index_of_labels(given: object, expected: object) -> None:
    assert as_file(given) == expected


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (pandas.Series({10: 5, 20: 6}), "may hold keys"),
        (pandas.Series([1, 2], index=["Al", "Al"]), "'Al' comes 2 times"),
        (pandas.DataFrame([[1, 2]], columns=["N", "N"]), "'N' comes 2 times"),
        ({date(2027, 1, 2): 1, "2027-01-02": 2}, "comes 2 times"),
        ([timedelta(minutes=-1)], "is negative"),
    ],
)
def test_what_could_be_read_two_ways_is_refused(given: object, cause: str) -> None:
    with pytest.raises(ValueError, match=cause):
        as_param(given)


@pytest.mark.parametrize(
    "given",
    [
        [numpy.float32(0.1), None],
        [numpy.float16(0.1), numpy.float32("nan")],
        numpy.array([0.1, numpy.nan], "float32"),
        pandas.Series([0.1, None], dtype="float32"),
        pandas.Series([0.1, None], dtype="Float32"),
        pandas.Series([0.1, None], dtype="float32").astype("category"),
        pandas.Index([0.1, None], dtype="float32"),
        polars.Series([0.1, None], dtype=polars.Float32),
    ],
)
def test_a_narrow_float_means_the_digits_that_it_prints_as(given: Any) -> None:
    assert as_param(given) == [TENTH, ""]


def test_a_narrow_float_in_a_frame_does_too() -> None:
    assert as_file(pandas.DataFrame({"A": [0.1]}, dtype="float32")) == [{"A": TENTH}]
    schema = {"A": polars.Float32, "B": polars.List(polars.Float32), "C": polars.Struct({"D": polars.Float32})}
    frame = polars.DataFrame({"A": [0.1], "B": [[0.1]], "C": [{"D": 0.1}]}, schema)
    assert as_param(frame) == [{"A": TENTH, "B": [TENTH], "C": {"D": TENTH}}]


@pytest.mark.parametrize(
    "days",
    [
        [datetime(2027, 1, day, tzinfo=timezone(timedelta())) for day in (2, 3)],
        [datetime(2027, 1, day, tzinfo=timezone(timedelta(hours=9))) for day in (2, 3)],
        pandas.to_datetime(DAYS),
        pandas.to_datetime(DAYS, utc=True),
        numpy.array(DAYS, "datetime64[ns]"),
        polars.Series(DAYS).str.to_datetime(time_zone="UTC"),
    ],
)
def test_midnight_is_its_day_as_a_value_and_as_a_key(days: Any) -> None:
    by_day = dict.fromkeys(DAYS, 1)
    assert as_param(days) == DAYS
    assert as_param(dict.fromkeys(days, 1)) == by_day
    assert as_param(pandas.Series(1, index=list(days))) == by_day
    assert as_file(pandas.DataFrame([[1, 1]], columns=list(days))) == [by_day]


def test_an_index_is_not_lost_to_a_column_of_its_name() -> None:
    with pytest.raises(ValueError, match="Name"):
        as_file(pandas.DataFrame({"Name": ["Al"]}, index=pandas.Index(["Bo"], name="Name")))


def test_a_length_of_time_is_a_time() -> None:
    lengths = [timedelta(minutes=90), timedelta(hours=160), timedelta(), timedelta(seconds=10.5), timedelta(seconds=20)]
    times = ["01:30", "160:00", "00:00", "00:00:10.5", "00:00:20"]
    for given in [lengths, pandas.Series(lengths), polars.Series(lengths), numpy.array(lengths, "timedelta64[ns]")]:
        assert as_param(given) == times
    assert as_file([{"Length": lengths[0]}], "minutes(f[1].Length)") == 90


def test_every_kind_of_missing_value_is_an_empty_cell() -> None:
    missing = [None, float("nan"), pandas.NA, pandas.NaT, numpy.datetime64("NaT", "s"), numpy.timedelta64("NaT", "s")]
    assert as_param(missing) == [""] * len(missing)
    assert as_param(pandas.Series([1, None], dtype="Int64")) == [1, ""]
    assert as_param(pandas.Series([5, 6], index=[7.0, None])) == {"7": 5, "": 6}
