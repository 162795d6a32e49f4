"""Terms over variables, and the value that each operator has for constants."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Any


@dataclass(eq=False)
class Term:
    """A variable has the operator `var`, and its number and its domain as arguments."""

    op: str
    args: tuple[Any, ...]
    is_truth: bool = False


def is_circuit(keys: list[int], successors: list[int]) -> bool:
    following, at, seen = dict(zip(keys, successors, strict=True)), keys[0], set()
    while at not in seen:
        seen.add(at)
        at = following[at]
    return len(seen) == len(keys) and at == keys[0]


def is_connected(on: list[bool], edges: list[tuple[int, int, bool]]) -> bool:
    nodes = [node for node, is_on in enumerate(on) if is_on]
    reached = set(nodes[:1])
    while ends := {end for u, v, there in edges if there and (u in reached) != (v in reached) for end in (u, v)}:
        reached |= ends
    return reached == set(nodes)


def fits(starts: list[int], lengths: list[int], needs: list[int], capacity: int) -> bool:
    tasks = list(zip(starts, lengths, needs, strict=True))
    return all(sum(need for start, length, need in tasks if start <= t < start + length) <= capacity for t in starts)


NUMBERS: dict[str, Callable[..., Any]] = {
    "sum": sum,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": operator.pow,
    "abs": abs,
    "min": min,
    "max": max,
}
TRUTHS: dict[str, Callable[..., Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    "all": all,
    "any": any,
    "not": operator.not_,
    "within": lambda value, values: value in values,
    "table": lambda row, rows: row in rows,
    "all_different": lambda values: len(set(values)) == len(values),
    "runs": lambda truths, lengths: [len(list(run)) for is_true, run in groupby(truths) if is_true] == lengths,
    "circuit": is_circuit,
    "connected": is_connected,
    "cumulative": fits,
}


def is_constant(value: Any) -> bool:
    return all(map(is_constant, value)) if isinstance(value, list | tuple) else not isinstance(value, Term)


def make(op: str, *args: Any) -> Any:
    """A term, or its value if its arguments are constants."""
    return (TRUTHS.get(op) or NUMBERS[op])(*args) if is_constant(args) else Term(op, args, op in TRUTHS)


def total(items: Iterable[Any]) -> Any:
    parts: list[Any] = []
    for item in items:
        parts += item.args[0] if isinstance(item, Term) and item.op == "sum" else [item]
    return make("sum", parts)


def every(items: Iterable[Any]) -> Any:
    undecided = [item for item in items if item is not True]
    return undecided[0] if len(undecided) == 1 else make("all", undecided)


def some(items: Iterable[Any]) -> Any:
    undecided = [item for item in items if item is not False]
    return undecided[0] if len(undecided) == 1 else make("any", undecided)
