"""What the questions give."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from . import _native
from ._faults import faults_raised
from ._values import from_json

Number = int | Decimal


@dataclass(frozen=True)
class Instance:
    """A constraint or a wish, for one binding of its loop names."""

    constraint: str
    bindings: dict[str, Any]
    item: int | None
    """Which of its expressions, from 1, if it has an array of them."""


def instances(listed: list[dict[str, Any]]) -> list[Instance]:
    return [Instance(fields["constraint"], fields["with"], fields.get("item")) for fields in listed]


class Solution(Mapping[str, Any]):
    """The value of each visible variable, by name. It prints as the command prints it."""

    def __init__(self, puzzle: _native.Puzzle, event: dict[str, Any], end: dict[str, Any] | None = None) -> None:
        self._puzzle = puzzle
        self._ticket: str = event["ticket"]
        self._values: dict[str, Any] = event["values"]
        self.objective: Number | None = event.get("objective")
        """The value of the objective, or of its first rank, if the search was for the best."""
        self.objectives: list[Number] = event.get("objectives", [] if self.objective is None else [self.objective])
        self.missed = instances(event.get("missed", []))
        """The wishes that it does not meet."""
        self.is_optimal: bool = end is not None and end["status"] == "optimal"
        """Whether it is proved that no solution is better."""
        self.bound: Number | None = end["bound"] if end and end.get("rank") == 1 else self.objective
        """A value that no solution beats in the first rank."""
        self.changes: list[dict[str, Any]] = event.get("changes", [])
        """Where it differs from the answer given as `near`, as in the command's JSON."""
        self.stats: dict[str, Any] | None = end.get("stats") if end else None
        """The method and the work of the search that ended with it."""
        self._verdict: str | None = end.get("sentence") if end else None

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return f"Solution({self._values!r})"

    def __str__(self) -> str:
        return self._show("text").decode().rstrip()

    def display(self) -> dict[str, Any]:
        """Evaluates the puzzle's `[display]`. Without one, these are the visible variables."""
        return dict(from_json(self._show("display")))

    def csv(self) -> str:
        return self._show("csv").decode()

    def svg(self) -> str:
        return self._show("svg").decode()

    def xlsx(self) -> bytes:
        return self._show(f"xlsx {self._verdict}" if self._verdict else "xlsx")

    _repr_svg_ = svg

    def _show(self, form: str) -> bytes:
        with faults_raised():
            return self._puzzle.show(form, self._ticket)


Fact = dict[str, Any]
"""As in the command's JSON: `variable`, `keys`, and what it `is` or is `not`."""


@dataclass(frozen=True)
class Step:
    """One deduction. It prints as the command prints it."""

    gives: list[Fact]
    since: list[Fact]
    by: list[Instance]
    text: str = field(repr=False)
    svg: str | None = field(default=None, repr=False)
    """For a hint: the puzzle after this step, with its cells marked."""

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Steps:
    steps: list[Step]
    is_unique: bool
    """Whether they fill in every variable."""
    difficulty: float

    def __iter__(self) -> Iterator[Step]:
        return iter(self.steps)

    def __len__(self) -> int:
        return len(self.steps)


@dataclass(frozen=True)
class Made:
    """A new puzzle with exactly one solution."""

    params: dict[str, Any]
    """Its clues."""
    solution: dict[str, Any]
    difficulty: float | None
    """Only if one was asked for."""
    text: str = field(repr=False)
    """Its puzzle file."""
    svg: str = field(repr=False)
    """As it is handed out."""

    def _repr_svg_(self) -> str:
        return self.svg


@dataclass(frozen=True)
class Verdict:
    """What `verify` finds of an answer. It is true if the answer is valid, and prints as the command prints it."""

    is_valid: bool
    """Whether it is a solution, or can be completed to one."""
    open: int
    """How many variables it leaves open."""
    broken: list[Instance]
    outside: dict[str, Any]
    """Its values that are not in their domains, by the variable's name."""
    missed: list[Instance]
    """The wishes that it does not meet."""
    text: str = field(repr=False)

    def __bool__(self) -> bool:
        return self.is_valid

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Relaxed:
    """A solution of the puzzle without some of its instances."""

    without: list[Instance]
    solution: Solution
    is_optimal: bool
    """Whether it is proved that no fewer will do."""


@dataclass(frozen=True)
class Spare:
    """The instances that a unique puzzle can do without."""

    alone: list[Instance]
    """Each of these can go, if the others stay."""
    together: list[Instance]
    """These can all go, and then no other can."""


@dataclass(frozen=True)
class Tree:
    """The textbook's state-space tree. It prints as the command prints it."""

    nodes: int
    promising: int
    solutions: int
    is_complete: bool
    """Whether the walk reached its end, or the first solution where that was asked for."""
    text: str = field(repr=False)
    svg: str = field(repr=False)
    dot: str = field(repr=False)
    html: str = field(repr=False)

    def __str__(self) -> str:
        return self.text

    def _repr_svg_(self) -> str:
        return self.svg
