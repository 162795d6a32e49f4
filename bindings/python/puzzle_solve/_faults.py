"""What can go wrong, as data."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from . import _native


@dataclass(frozen=True)
class Diagnostic:
    """An error, a warning or a note. It prints as the command prints it. Lines and columns count from 1."""

    severity: str
    code: str
    message: str
    help: str | None
    text: str = field(repr=False)
    file: str | None = None
    line: int | None = None
    column: int | None = None
    end_line: int | None = None
    end_column: int | None = None
    sheet: str | None = None
    cell: str | None = None
    """In a workbook, these two say where it is."""

    def __str__(self) -> str:
        return self.text


class PuzzleError(Exception):
    """The puzzle, its data or the question has a fault."""

    def __init__(self, diagnostics: list[Diagnostic]) -> None:
        super().__init__(diagnostics)
        self.diagnostics = diagnostics
        """At least one error, and then any warnings and notes."""

    def __str__(self) -> str:
        return "\n".join(found.text for found in self.diagnostics if found.severity == "error")


class PuzzleWarning(UserWarning):
    """The puzzle is valid, but has what is nearly always a slip. It prints as the command's diagnostic."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(diagnostic)
        self.diagnostic = diagnostic


class Stopped(Exception):
    """A limit came before the answer. It prints what is known."""


def read_diagnostics(text: str) -> list[Diagnostic]:
    return [Diagnostic(**fields) for fields in json.loads(text)]


@contextmanager
def faults_raised() -> Iterator[None]:
    try:
        yield
    except _native.Fault as fault:
        raise PuzzleError(read_diagnostics(fault.args[0])) from None
