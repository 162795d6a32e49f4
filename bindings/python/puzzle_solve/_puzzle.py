"""A puzzle, and the questions that can be asked of it."""

import json
import os
import warnings
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import closing
from datetime import timedelta
from typing import Any, Literal

from . import _native
from ._answers import Instance, Made, Solution, Step, Steps, instances
from ._faults import PuzzleWarning, Stopped, faults_raised, read_diagnostics
from ._values import as_toml, from_json, rows_as_json, whole_number

Event = dict[str, Any]
Seconds = float | timedelta


class Puzzle:
    """A puzzle that has been read and checked, from `load` or `parse`.

    Each question takes a `time_limit` in seconds, and raises `Stopped` if that comes before the answer. `threads` is
    one for each core unless it is given, and a `seed` shuffles which solution comes first.
    """

    def __init__(self, native: _native.Puzzle) -> None:
        self._native = native
        self.title: str | None = json.loads(native.facts())["title"]
        self.diagnostics = read_diagnostics(native.diagnostics())
        """The warnings and notes from reading it."""
        for found in self.diagnostics:
            if found.severity == "warning":
                # The line to blame is the one that calls `load` or `parse`.
                warnings.warn(PuzzleWarning(found), stacklevel=3)

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str],
        params: Mapping[str, object] | None = None,
        *,
        files: Mapping[str, object] | None = None,
        assume: str | Iterable[str] = (),
        without: str | Iterable[str] = (),
    ) -> "Puzzle":
        """Reads a puzzle file, with the changes that `--set`, `--file`, `--assume` and `--without` make.

        Each of `files` is a path, a list of dicts or a DataFrame.
        """
        return cls(_read(os.fspath(path), False, params, files, assume, without))

    @classmethod
    def parse(
        cls,
        text: str,
        params: Mapping[str, object] | None = None,
        *,
        files: Mapping[str, object] | None = None,
        assume: str | Iterable[str] = (),
        without: str | Iterable[str] = (),
    ) -> "Puzzle":
        """Like `load`, from text. Its paths are relative to the working directory."""
        return cls(_read(text, True, params, files, assume, without))

    def solve(
        self, *, time_limit: Seconds | None = None, threads: int | None = None, seed: int | None = None
    ) -> Solution | None:
        """One solution, or `None` if there is none. With an objective it is the best, or the best found in time."""
        with closing(self._events({"ask": "one"}, time_limit, threads, seed)) as events:
            *latest, end = deque(events, maxlen=2)
        if latest:
            return Solution(self._native, latest[0], end)
        _settled(end)
        return None

    def solutions(
        self, *, time_limit: Seconds | None = None, threads: int | None = None, seed: int | None = None
    ) -> Iterator[Solution]:
        """Every solution, whatever the objective. The search goes on only as they are asked for."""
        with closing(self._events({"ask": "all"}, time_limit, threads, seed)) as events:
            for event in events:
                if event["event"] == "solution":
                    yield Solution(self._native, event)
                else:
                    _settled(event)

    def count(self, *, time_limit: Seconds | None = None, threads: int | None = None) -> int:
        return whole_number(self._answer({"ask": "count"}, time_limit, threads)[-1]["count"])

    def why(self, *, time_limit: Seconds | None = None, threads: int | None = None) -> list[Instance] | None:
        """Instances that cannot hold together, though they can without any one. `None` if there is a solution."""
        end = self._answer({"ask": "why"}, time_limit, threads)[-1]
        return instances(end["conflict"]) if "conflict" in end else None

    def forced(self, *, time_limit: Seconds | None = None) -> dict[str, Any] | None:
        """Shaped like a solution, with a list of the values that some solution has in each place. `None` if none."""
        return self._answer({"ask": "forced"}, time_limit)[-1].get("values")

    def steps(self, *, time_limit: Seconds | None = None, threads: int | None = None) -> Steps | None:
        """The deductions by which a person would solve it. `None` if there is no solution."""
        *events, end = self._answer({"ask": "steps"}, time_limit, threads)
        if end["status"] == "unsatisfiable":
            return None
        steps = [
            Step(event["gives"], event["from"], instances(event["by"]), event["text"].rstrip()) for event in events
        ]
        return Steps(steps, end["status"] == "unique", float(end["difficulty"]))

    def make(
        self,
        *,
        symmetry: Literal["none", "turn", "mirror"] = "none",
        difficulty: tuple[float, float] | None = None,
        keep: bool = False,
        time_limit: Seconds | None = None,
        seed: int | None = None,
    ) -> Made | None:
        """A new puzzle by these rules, the same for the same seed. `None` if the rules have no solution."""
        question = {"ask": "make", "symmetry": symmetry, "difficulty": difficulty, "keeps_all": keep}
        end = self._answer(question, time_limit, 1, seed)[-1]
        if end["status"] == "unsatisfiable":
            return None
        rating = float(end["difficulty"]) if "difficulty" in end else None
        return Made(end["params"], end["solution"], rating, end["puzzle"], end["svg"])

    def __repr__(self) -> str:
        return f"<Puzzle {self.title!r}>" if self.title else "<Puzzle>"

    def _events(
        self, question: Mapping[str, object], time_limit: Seconds | None, threads: int | None, seed: int | None
    ) -> Generator[Event, None, None]:
        """Up to the `end`, and without progress."""
        limit = time_limit if time_limit is None or isinstance(time_limit, timedelta) else timedelta(seconds=time_limit)
        events = self._native.ask(json.dumps(question), limit, threads or os.cpu_count() or 1, seed)
        try:
            with faults_raised():
                while (event := from_json(events.next()))["event"] != "end":
                    if event["event"] != "progress":
                        yield event
            yield event
        finally:
            events.cancel()

    def _answer(
        self,
        question: Mapping[str, object],
        time_limit: Seconds | None,
        threads: int | None = 1,
        seed: int | None = None,
    ) -> list[Event]:
        with closing(self._events(question, time_limit, threads, seed)) as stream:
            events = list(stream)
        _settled(events[-1])
        return events


def _settled(end: Event) -> None:
    if end["status"] == "stopped":
        raise Stopped(end["sentence"])


def _read(
    source: str,
    is_text: bool,
    params: Mapping[str, object] | None,
    files: Mapping[str, object] | None,
    assume: str | Iterable[str],
    without: str | Iterable[str],
) -> _native.Puzzle:
    def data(given: object) -> str | tuple[str, str]:
        return os.fspath(given) if isinstance(given, str | os.PathLike) else ("rows.json", rows_as_json(given))

    def listed(texts: str | Iterable[str]) -> list[str]:
        return [texts] if isinstance(texts, str) else list(texts)

    values = [(name, as_toml(value)) for name, value in (params or {}).items()]
    sheets = [(name, data(given)) for name, given in (files or {}).items()]
    with faults_raised():
        return _native.Puzzle(source, is_text, values, sheets, listed(assume), listed(without))
