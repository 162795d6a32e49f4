"""A puzzle file, and its variables and constraint instances."""

import json
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ground.functions import AGGREGATES, FUNCTIONS
from ground.syntax import Node, parse, parse_axes
from ground.terms import Term, every, make, some
from ground.values import Collection, arithmetic, compare, flat, from_data, lookup

Scope = dict[str, Any]


def read_data(path: Path) -> Any:
    text = path.read_text()
    if path.suffix == ".col":
        lines = [line.split() for line in text.splitlines() if line.strip()]
        edges: dict[frozenset[str], list[int]] = {}
        for _, u, v in (words for words in lines if words[0] == "e"):
            edges.setdefault(frozenset((u, v)), [int(u), int(v)])
        return {"nodes": next(int(words[2]) for words in lines if words[0] == "p"), "edges": list(edges.values())}
    return json.loads(text) if path.suffix == ".json" else tomllib.loads(text) if path.suffix == ".toml" else text


@dataclass
class Puzzle:
    """A file with what the command line would say about it."""

    path: Path
    question: str = ""
    """`first`, `unique`, `count`, `all` or `best`. The file's goal decides if it is left out."""
    params: dict[str, int] = field(default_factory=dict)
    files: dict[str, Path] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.parts = tomllib.loads(self.path.read_text())
        goal = self.parts.get("goal", {})
        self.sense = next((sense for sense in ("minimize", "maximize") if sense in goal), None)
        self.question = self.question or ("best" if self.sense else goal.get("find", "first"))

    def accepts(self, solution: dict[str, Any], objective: int | None) -> bool:
        """With the solution in place of the variables, every instance is a constant, and none may be false."""
        model = Model(self, solution)
        return not model.instances and model.objective == objective


class Model:
    def __init__(self, puzzle: Puzzle, solution: dict[str, Any] | None = None) -> None:
        parts = puzzle.parts
        paths = {name: puzzle.path.parent / path for name, path in parts.get("files", {}).items()} | puzzle.files
        data = parts.get("params", {}) | puzzle.params | {name: read_data(path) for name, path in paths.items()}
        self.known = {"bool": Collection([False, True])} | {name: from_data(value) for name, value in data.items()}
        self.defines: dict[str, tuple[list[str], Node]] = {}
        for head, body in parts.get("define", {}).items():
            name, *parameters = head.translate(str.maketrans("(,)", "   ")).split()
            self.defines[name] = parameters, parse(body)
        self.variables: list[Term] = []
        self.instances: list[Any] = []
        """Those that do not hold already."""
        for names, declaration in parts["variables"].items():
            for name in map(str.strip, names.split(",")):
                self.known[name] = self.declare(declaration, solution and solution[name])
        for rule in parts.get("constraints", {}).values():
            for node in map(parse, [rule] if isinstance(rule, str) else rule):
                instances = (some([make("not", condition), value]) for value, condition in self.items(node, {}))
                self.instances += [instance for instance in instances if instance is not True]
        self.sense = puzzle.sense
        self.objective = self.sense and self.evaluate(parse(parts["goal"][self.sense]), {})

    def declare(self, declaration: Any, solved: Any) -> Any:
        table = declaration if isinstance(declaration, dict) else {"domain": declaration}
        domain = table["domain"]
        domain = self.evaluate(parse(domain), {}).values if isinstance(domain, str) else domain
        return self.array(
            [self.evaluate(axis, {}).values for axis in parse_axes(table.get("index", ""))], domain, solved
        )

    def array(self, axes: list[Sequence[int]], domain: Sequence[int], solved: Any) -> Any:
        if axes:
            rows = [None] * len(axes[0]) if solved is None else solved.values() if isinstance(solved, dict) else solved
            return Collection((self.array(axes[1:], domain, row) for row in rows), axes[0])
        if solved is not None:
            self.instances += [] if solved in domain else [False]
            return solved
        self.variables.append(Term("var", (len(self.variables), domain), isinstance(domain[0], bool)))
        return self.variables[-1]

    def items(self, node: Node, scope: Scope) -> list[tuple[Any, Any]]:
        """Each value of a loop, with the condition under which it counts. Any other expression is a loop of one."""
        body, clauses = node[1:] if node[0] == "loop" else (node, [])
        return [(self.evaluate(body, inner), condition) for inner, condition in self.bindings(clauses, scope, True)]

    def bindings(self, clauses: list[Node], scope: Scope, condition: Any) -> Iterator[tuple[Scope, Any]]:
        match clauses:
            case []:
                yield scope, condition
            case [("if", test), *rest]:
                if (holds := self.evaluate(test, scope)) is not False:
                    yield from self.bindings(rest, scope, every([condition, holds]))
            case [("for", pattern, collection), *rest]:
                for value in self.evaluate(collection, scope).values:
                    yield from self.bindings(rest, scope | bound(pattern, value), condition)

    def call(self, name: str, arguments: list[Node], scope: Scope) -> Any:
        if name in AGGREGATES:
            items = [item for argument in arguments for item in self.items(argument, scope)]
            return AGGREGATES[name]([(leaf, condition) for value, condition in items for leaf in flat(value)])
        values = [self.evaluate(argument, scope) for argument in arguments]
        if name in self.defines:
            parameters, body = self.defines[name]
            return self.evaluate(body, dict(zip(parameters, values, strict=True)))
        return FUNCTIONS[name](*values)

    def index(self, value: Any, keys: list[Node], scope: Scope) -> Any:
        if not keys:
            return value
        if keys[0] == ("axis",):
            return Collection((self.index(row, keys[1:], scope) for row in value.values), value.keys)
        return self.index(lookup(value, self.evaluate(keys[0], scope)), keys[1:], scope)

    def evaluate(self, node: Node, scope: Scope) -> Any:
        match node:
            case ("constant", value):
                return value
            case ("name", name) if name in scope:
                return scope[name]
            case ("name", name):
                if name not in self.known:
                    self.known[name] = self.call(name, [], {})
                return self.known[name]
            case ("binary", "and", left, right):
                first = self.evaluate(left, scope)
                return first is not False and every([first, self.evaluate(right, scope)])
            case ("binary", "or", left, right):
                first = self.evaluate(left, scope)
                return first is True or some([first, self.evaluate(right, scope)])
            case ("binary", op, left, right):
                return arithmetic(op, self.evaluate(left, scope), self.evaluate(right, scope))
            case ("compare", operators, operands):
                values = [self.evaluate(operand, scope) for operand in operands]
                return every(map(compare, operators, values, values[1:]))
            case ("not", operand):
                return make("not", self.evaluate(operand, scope))
            case ("index", base, keys):
                return self.index(self.evaluate(base, scope), keys, scope)
            case ("call", name, arguments):
                return self.call(name, arguments, scope)
            case ("list", items):
                return Collection(self.evaluate(item, scope) for item in items)
            case ("range", low, high):
                return Collection(range(self.evaluate(low, scope), self.evaluate(high, scope) + 1))
            case ("loop", _, _):
                return Collection(value for value, _ in self.items(node, scope))
        raise SyntaxError(f"misplaced {node[0]}")


def bound(pattern: Any, value: Any) -> Scope:
    if isinstance(pattern, str):
        return {pattern: value}
    parts = (bound(part, item) for part, item in zip(pattern, value.values, strict=True))
    return {name: item for part in parts for name, item in part.items()}
