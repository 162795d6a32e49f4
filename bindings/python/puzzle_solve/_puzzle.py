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
from ._answers import Instance, Made, Relaxed, Solution, Spare, Step, Steps, Tree, Verdict, instances
from ._faults import PuzzleWarning, Stopped, faults_raised, read_diagnostics
from ._values import answer_as_json, as_toml, from_json, rows_as_json, whole_number

Event = dict[str, Any]
Seconds = float | timedelta
Method = Literal["auto", "plain"]
Difficulty = Literal["easy", "medium", "hard"] | tuple[float, float]
Answer = str | os.PathLike[str] | Mapping[str, object]
"""The path of a JSON or CSV file or a workbook, or values that are shaped like a solution, with `None` where open."""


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
        near: Answer | None = None,
        start: Answer | None = None,
    ) -> "Puzzle":
        """Reads a puzzle file, with the changes that `--set`, `--file` and the flags of the other names make.

        Each of `files` is a path, a list of dicts or a DataFrame.
        """
        return cls(_read(os.fspath(path), False, params, files, assume, without, near, start))

    @classmethod
    def parse(
        cls,
        text: str,
        params: Mapping[str, object] | None = None,
        *,
        files: Mapping[str, object] | None = None,
        assume: str | Iterable[str] = (),
        without: str | Iterable[str] = (),
        near: Answer | None = None,
        start: Answer | None = None,
    ) -> "Puzzle":
        """Like `load`, from text. Its paths are relative to the working directory."""
        return cls(_read(text, True, params, files, assume, without, near, start))

    def blank(self) -> str:
        """The puzzle as it is handed out, in SVG."""
        with faults_raised():
            return self._native.show("handout", "").decode()

    def check(self) -> dict[str, Any]:
        """How many `variables` and `instances` it unrolls to, as in the command's JSON."""
        return _fields(self._answer("check")[-1])

    def eval(self, expression: str) -> Any:
        """The value of a constant expression, or a text that gives the shape of one over variables."""
        end = self._answer({"eval": expression})[-1]
        return end["value"] if "value" in end else end["shape"]

    def solve(
        self,
        *,
        method: Method = "auto",
        time_limit: Seconds | None = None,
        threads: int | None = None,
        seed: int | None = None,
    ) -> Solution | None:
        """One solution, or `None` if there is none. With an objective it is the best, or the best found in time."""
        latest, end = self._last_solution({"solve": {"goal": "one"}}, time_limit, threads, seed, **_method(method))
        return Solution(self._native, latest, end) if latest else None

    def solutions(
        self,
        *,
        best: bool = False,
        method: Method = "auto",
        time_limit: Seconds | None = None,
        threads: int | None = None,
        seed: int | None = None,
    ) -> Iterator[Solution]:
        """Every solution, or with `best` every optimal one. The search goes on only as they are asked for."""
        question = {"solve": {"goal": "all", "best": best}}
        with closing(self._events(question, time_limit, threads, seed, **_method(method))) as events:
            for event in events:
                if event["event"] == "solution":
                    yield Solution(self._native, event)
                else:
                    _settled(event)

    def count(
        self,
        *,
        best: bool = False,
        method: Method = "auto",
        time_limit: Seconds | None = None,
        threads: int | None = None,
    ) -> int:
        question = {"solve": {"goal": "count", "best": best}}
        return whole_number(self._answer(question, time_limit, threads, None, **_method(method))[-1]["count"])

    def unique(self, *, best: bool = False, time_limit: Seconds | None = None, threads: int | None = None) -> bool:
        """Whether there is exactly one solution."""
        end = self._answer({"solve": {"goal": "unique", "best": best}}, time_limit, threads)[-1]
        return bool(end["status"] == "unique")

    def verify(self, answer: Answer, *, time_limit: Seconds | None = None, threads: int | None = None) -> Verdict:
        """Checks an answer of your own, whole or in part."""
        return _verdict(self._answer({"verify": _attempt(answer)}, time_limit, threads)[-1])

    def why(self, *, time_limit: Seconds | None = None, threads: int | None = None) -> list[Instance] | None:
        """Instances that cannot hold together, though they can without any one. `None` if there is a solution."""
        end = self._answer("why", time_limit, threads)[-1]
        return instances(end["conflict"]) if "conflict" in end else None

    def relax(
        self, *names: str, time_limit: Seconds | None = None, threads: int | None = None, seed: int | None = None
    ) -> Relaxed | None:
        """The fewest instances without which there is a solution. `None` if there is none without them all.

        `names` are the constraints that may give way: by default all but `assume`.
        """
        latest, end = self._last_solution({"relax": names}, time_limit, threads, seed)
        if not latest:
            return None
        solution = Solution(self._native, {"ticket": latest["ticket"], "values": latest["values"]})
        return Relaxed(instances(latest.get("missed", [])), solution, end["status"] == "optimal")

    def forced(self, *, best: bool = False, time_limit: Seconds | None = None) -> dict[str, Any] | None:
        """Shaped like a solution, with a list of the values that some solution has in each place. `None` if none."""
        return self._answer({"forced": {"best": best}}, time_limit)[-1].get("values")

    def spare(self, name: str, *, time_limit: Seconds | None = None, seed: int | None = None) -> Spare | None:
        """The instances of a constraint that the puzzle can do without. `None` unless its solution is unique."""
        end = self._answer({"spare": name}, time_limit, 1, seed)[-1]
        return Spare(instances(end["spare"]), instances(end["together"])) if "spare" in end else None

    def steps(
        self, answer: Answer | None = None, *, time_limit: Seconds | None = None, threads: int | None = None
    ) -> Steps | None:
        """The deductions by which a person would solve it, from `answer` on. `None` if that leads to no solution."""
        *events, end = self._answer({"steps": _attempt(answer)}, time_limit, threads)
        if "steps" not in end:
            return None
        return Steps([_step(event) for event in events], end["status"] == "unique", float(end["difficulty"]))

    def hint(
        self, answer: Answer | None = None, *, time_limit: Seconds | None = None, threads: int | None = None
    ) -> list[Step] | None:
        """The easiest steps to the next value, if one follows. `None` if `answer` leads to no solution."""
        *events, end = self._answer({"hint": _attempt(answer)}, time_limit, threads, pictures=True)
        return [_step(event) for event in events] if "steps" in end else None

    def make(
        self,
        *,
        symmetry: Literal["none", "turn", "mirror"] = "none",
        difficulty: Difficulty | None = None,
        size: int | tuple[int, int] | None = None,
        layout: bool = False,
        keep: bool = False,
        time_limit: Seconds | None = None,
        seed: int | None = None,
    ) -> Made | None:
        """A new puzzle by these rules, the same for the same seed. `None` if the rules have no solution."""
        made = self.make_many(
            1,
            symmetry=symmetry,
            difficulty=difficulty,
            size=size,
            layout=layout,
            keep=keep,
            time_limit=time_limit,
            seed=seed,
        )
        return made[0] if made else None

    def make_many(
        self,
        n: int,
        *,
        symmetry: Literal["none", "turn", "mirror"] = "none",
        difficulty: Difficulty | None = None,
        size: int | tuple[int, int] | None = None,
        layout: bool = False,
        keep: bool = False,
        time_limit: Seconds | None = None,
        seed: int | None = None,
    ) -> list[Made]:
        """Like `make`, for `n` different puzzles. The list is empty if the rules have no solution."""
        level = difficulty if difficulty is None or isinstance(difficulty, str) else {"between": difficulty}
        sides = (size, size) if isinstance(size, int) else size
        wanted = {"n": n, "symmetry": symmetry, "difficulty": level, "size": sides, "layout": layout, "keep": keep}
        question = {"make": wanted}
        return [_made(event) for event in self._answer(question, time_limit, 1, seed)[:-1]]

    def link(self, *, to: Literal["puzzlink", "sudokupad"] = "puzzlink") -> str:
        """The address at which that site opens the puzzle, unsolved."""
        return str(self._answer({"link": to})[-1]["link"])

    def play(self, *, time_limit: Seconds | None = None) -> str | None:
        """A web page on which a reader solves the puzzle. `None` unless its solution is unique."""
        page: str | None = self._answer("play", time_limit)[-1]["html"]
        return page

    def booklet(self, *others: "Puzzle", time_limit: Seconds | None = None) -> str | None:
        """This puzzle and the others as a web page to print, answers last. `None` unless each has one solution."""
        leaves = [puzzle._answer("booklet", time_limit)[-1]["leaf"] for puzzle in (self, *others)]
        return _native.booklet(json.dumps(leaves)) if all(leaves) else None

    def tree(
        self, *, depth: int | None = None, max_nodes: int = 1000, first: bool = False, time_limit: Seconds | None = None
    ) -> Tree:
        """The textbook's state-space tree, as far as it was walked in time."""
        question = {"tree": {"depth": depth, "max_nodes": max_nodes, "first": first}}
        *_, end = self._events(question, time_limit, 1, None, forms=["text", "svg", "dot", "html"])
        text, is_complete = end["text"] + end["sentence"], end["status"] != "stopped"
        counts = end["nodes"], end["promising"], whole_number(end["count"])
        return Tree(*counts, is_complete, text, end["svg"], end["dot"], end["html"])

    def estimate(
        self, *, probes: int | None = None, time_limit: Seconds | None = None, seed: int | None = None
    ) -> dict[str, Any]:
        """The size of that tree from random probes: its `nodes` and `solutions`, as in the command's JSON."""
        return _fields(self._answer({"estimate": probes}, time_limit, 1, seed)[-1])

    def __repr__(self) -> str:
        return f"<Puzzle {self.title!r}>" if self.title else "<Puzzle>"

    def _events(
        self, question: object, time_limit: Seconds | None, threads: int | None, seed: int | None, **manner: object
    ) -> Generator[Event, None, None]:
        """Up to the `end`, without progress. A warning among them is issued."""
        limit = time_limit if time_limit is None or isinstance(time_limit, timedelta) else timedelta(seconds=time_limit)
        events = self._native.ask(json.dumps({"ask": question, **manner}), limit, threads or os.cpu_count() or 1, seed)
        try:
            with faults_raised():
                while (event := from_json(written := events.next()))["event"] != "end":
                    if event["event"] == "diagnostic":
                        warnings.warn(PuzzleWarning(read_diagnostics(f"[{written}]")[0]), stacklevel=4)
                    elif event["event"] != "progress":
                        yield event
            yield event
        finally:
            events.cancel()

    def _answer(
        self,
        question: object,
        time_limit: Seconds | None = None,
        threads: int | None = 1,
        seed: int | None = None,
        **manner: object,
    ) -> list[Event]:
        with closing(self._events(question, time_limit, threads, seed, **manner)) as stream:
            events = list(stream)
        _settled(events[-1])
        return events

    def _last_solution(
        self, question: object, time_limit: Seconds | None, threads: int | None, seed: int | None, **manner: object
    ) -> tuple[Event | None, Event]:
        """With the `end`. A stop is no fault once there is a solution."""
        with closing(self._events(question, time_limit, threads, seed, **manner)) as events:
            *latest, end = deque(events, maxlen=2)
        if not latest:
            _settled(end)
        return (latest[0] if latest else None), end


def import_link(link: str) -> str:
    """The text of a puzzle file for a link of puzz.link, f-puzzles or SudokuPad. No host is asked for anything."""
    with faults_raised():
        return _native.import_link(link)


def _method(method: Method) -> dict[str, object]:
    if method not in ("auto", "plain"):
        raise ValueError(f"the method is 'auto' or 'plain', not {method!r}")
    return {"plain": method == "plain"}


def _attempt(answer: Answer | None) -> dict[str, str] | None:
    if answer is None:
        return None
    return {"json": answer_as_json(answer)} if isinstance(answer, Mapping) else {"file": os.fspath(answer)}


def _fields(end: Event) -> dict[str, Any]:
    """Those of the command's last line, but for its status."""
    return {name: end[name] for name in end if name not in ("event", "status", "sentence", "svg", "tables", "text")}


def _verdict(end: Event) -> Verdict:
    outside = {value["variable"]: value["value"] for value in end.get("outside", [])}
    broken, missed = instances(end.get("broken", [])), instances(end.get("missed", []))
    return Verdict(end["status"] == "valid", end["open"], broken, outside, missed, end["text"] + end["sentence"])


def _step(event: Event) -> Step:
    return Step(event["gives"], event["from"], instances(event["by"]), event["text"].rstrip(), event["svg"])


def _made(event: Event) -> Made:
    rating = float(event["difficulty"]) if "difficulty" in event else None
    return Made(event["params"], event["solution"], rating, event["puzzle"], event["svg"])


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
    near: Answer | None,
    start: Answer | None,
) -> _native.Puzzle:
    def data(given: object) -> str | tuple[str, str]:
        return os.fspath(given) if isinstance(given, str | os.PathLike) else ("rows.json", rows_as_json(given))

    def listed(texts: str | Iterable[str]) -> list[str]:
        return [texts] if isinstance(texts, str) else list(texts)

    changes: dict[str, object] = {
        "params": [(name, as_toml(value)) for name, value in (params or {}).items()],
        "files": [(name, data(given)) for name, given in (files or {}).items()],
        "assume": listed(assume),
        "without": listed(without),
        "near": None if near is None else json.dumps(_attempt(near)),
        "start": None if start is None else json.dumps(_attempt(start)),
    }
    with faults_raised():
        return _native.Puzzle(source, is_text, changes)
