"""Describe a puzzle in TOML, and get its solutions."""

from ._answers import Fact, Instance, Made, Relaxed, Solution, Spare, Step, Steps, Tree, Verdict
from ._faults import Diagnostic, PuzzleError, PuzzleWarning, Stopped
from ._puzzle import Puzzle, import_link

__all__ = [
    "Diagnostic",
    "Fact",
    "Instance",
    "Made",
    "Puzzle",
    "PuzzleError",
    "PuzzleWarning",
    "Relaxed",
    "Solution",
    "Spare",
    "Step",
    "Steps",
    "Stopped",
    "Tree",
    "Verdict",
    "import_link",
]
