"""The built-in functions that the races use."""

from collections.abc import Callable
from itertools import combinations
from typing import Any

from ground.terms import Term, every, make, some, total
from ground.values import Collection, flat, from_data

Items = list[tuple[Any, Any]]
"""Each value of an aggregate, with the condition under which it counts."""


def or_zero(value: Any, condition: Any) -> Any:
    return value if condition is True else Term("if", (condition, value, 0))


def unconditional(op: str) -> Callable[[Items], Any]:
    def apply(items: Items) -> Any:
        if any(condition is not True for _, condition in items):
            raise NotImplementedError(f"{op} with a variable condition")
        return make(op, [value for value, _ in items])

    return apply


AGGREGATES: dict[str, Callable[[Items], Any]] = {
    "sum": lambda items: total(or_zero(value, condition) for value, condition in items),
    "count": lambda items: total(every([condition, value]) for value, condition in items),
    "any": lambda items: some(every([condition, value]) for value, condition in items),
    **{op: unconditional(op) for op in ("min", "max", "all_different")},
}


def zipped(*collections: Collection) -> Any:
    return from_data(list(zip(*(collection.values for collection in collections), strict=True)))


def neighbours(grid: Collection, row: int, column: int) -> Collection:
    sides = [(row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column)]
    return Collection(grid.by_key[r].by_key[c] for r, c in sides if r in grid.by_key and c in grid.by_key[r].by_key)


def loop(edges: Collection) -> Any:
    """Each point touches no edge or two, and those that touch any are connected."""
    points: dict[tuple[int, ...], int] = {}
    links = []
    for *ends, there in (edge.values for edge in edges.values):
        u, v = (points.setdefault(tuple(end.values), len(points)) for end in ends)
        links.append((u, v, there))
    touching = [[there for u, v, there in links if point in (u, v)] for point in points.values()]
    degrees = [make("within", total(own), [0, 2]) for own in touching]
    return every([*degrees, some(there for *_, there in links), make("connected", list(map(some, touching)), links)])


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": lambda number: make("abs", number),
    "len": lambda c: len(c.values),
    "keys": lambda c: Collection(c.keys),
    "items": lambda c: from_data(list(c.by_key.items())),
    "zip": zipped,
    "pairs": lambda c: from_data(list(combinations(c.values, 2))),
    "windows": lambda c, width: from_data([list(c.values[i : i + width]) for i in range(len(c.values) - width + 1)]),
    "grid": lambda text: from_data([[int(cell) if cell.isdigit() else cell for cell in row] for row in text.split()]),
    "cells": lambda g: from_data([(r, c, v) for r, row in g.by_key.items() for c, v in row.by_key.items()]),
    "columns": lambda g: zipped(*g.values),
    "neighbours": neighbours,
    "runs": lambda c: Term("runs of", (flat(c),)),
    "circuit": lambda c: make("circuit", list(c.keys), flat(c)),
    "loop": loop,
    "no_overlap": lambda starts, lengths: make("cumulative", flat(starts), flat(lengths), [1] * len(starts.values), 1),
    "cumulative": lambda starts, lengths, needs, most: make(
        "cumulative", flat(starts), flat(lengths), flat(needs), most
    ),
}
