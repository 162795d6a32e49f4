"""Writes a ground model for MiniZinc and for CPMpy, with the global constraints that each offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import cpmpy  # type: ignore[import-not-found, import-untyped, unused-ignore]

from ground.puzzle import Model
from ground.terms import NUMBERS, TRUTHS, Term


def automaton(lengths: list[int]) -> tuple[list[list[int]], list[int]]:
    """For a nonogram's line: each state's successors on 0 and on 1, and the final states. State 0 is failure."""
    shape = "0" + "".join("1" * length + "0" for length in lengths)

    def step(at: int, bit: str) -> int:
        return at + 2 if shape[at + 1 : at + 2] == bit else at + 1 if shape[at] == bit == "0" else 0

    return [[step(at, "0"), step(at, "1")] for at in range(len(shape))], list({len(shape), max(len(shape) - 1, 1)})


class Writer(ABC):
    """Walks the terms. A subclass spells variables and operators."""

    def __init__(self, model: Model) -> None:
        self.constraints: list[Any] = []
        self.variables = [self.variable(x.is_truth, x.args[1]) for x in model.variables]
        for term in model.instances:
            for part in term.args[0] if isinstance(term, Term) and term.op == "all" else [term]:
                self.constraints.append(self.write(part))
        self.objective = self.write(model.objective)

    @abstractmethod
    def variable(self, is_truth: bool, domain: Sequence[int]) -> Any: ...

    @abstractmethod
    def spell(self, op: str, *args: Any) -> Any: ...

    def write(self, term: Any) -> Any:
        match term:
            case list() | tuple():
                return [self.write(item) for item in term]
            case Term("var", (number, _)):
                return self.variables[number]
            case Term("element", (key, keys, values)):
                picked = self.spell("element", self.position(key, keys), self.write(values))
                return self.spell("==", picked, 1) if term.is_truth else picked
            case Term("circuit", (keys, successors)):
                return self.spell("circuit", [self.position(successor, keys) for successor in successors])
            case Term("connected", args):
                return self.connected(*self.write(args))
            case Term(op, args):
                return self.spell(op, *self.write(args))
        return term

    def position(self, key: Term, keys: list[int]) -> Any:
        """Where `key` stands among `keys`, counted from 0."""
        if keys != list(range(keys[0], keys[0] + len(keys))):
            raise NotImplementedError("a variable key into keys with gaps")
        return self.spell("sum", [self.write(key), -keys[0]])

    def connected(self, on: list[Any], edges: list[Any]) -> Any:
        """Each true node is the first one, or has a true neighbour of lower rank."""
        spell, rank = self.spell, [self.variable(False, range(len(on))) for _ in on]
        parents: list[list[Any]] = [[] for _ in on]
        for u, v, there in edges:
            for child, parent in ((u, v), (v, u)):
                parents[child].append(spell("all", [there, on[parent], spell("<", rank[parent], rank[child])]))
        rules, any_earlier = [], False
        for node, is_on in enumerate(on):
            rules.append(spell("any", [spell("not", is_on), spell("not", any_earlier), *parents[node]]))
            any_so_far = self.variable(True, [False, True])
            rules.append(spell("==", any_so_far, spell("any", [any_earlier, is_on])))
            any_earlier = any_so_far
        return spell("all", rules)


MINIZINC_FORMS = {
    **{op: f"({{}} {op} {{}})" for op in ("*", "!=", "<", "<=")},
    **{op: f"{op}({{}})" for op in ("abs", "sum", "min", "max")},
    "//": "({} div {})",
    "%": "({} mod {})",
    "**": "pow({}, {})",
    "==": "({} = {})",
    "not": "(not {})",
    "all": "forall({})",
    "any": "exists({})",
    "if": "(if {} then {} else {} endif)",
    "element": "{1}[{0} + 1]",
    "all_different": "alldifferent({})",
    "circuit": "circuit([x + 1 | x in {}])",
    "cumulative": "cumulative({}, {}, {}, {})",
}


def literal(value: Any) -> str:
    return f"[{','.join(map(literal, value))}]" if isinstance(value, list) else str(value).lower()


def set_literal(values: Sequence[int]) -> str:
    return f"{values[0]}..{values[-1]}" if isinstance(values, range) else f"{{{literal(list(values))[1:-1]}}}"


def table_literal(rows: list[list[int]]) -> str:
    return f"array2d(1..{len(rows)}, 1..{len(rows[0])}, {literal([cell for row in rows for cell in row])})"


class MiniZinc(Writer):
    def __init__(self, model: Model, variable_order: str | None) -> None:
        self.lines: list[str] = []
        super().__init__(model)
        self.lines += [f"constraint {literal(constraint)};" for constraint in self.constraints]
        search = f":: int_search({literal(self.variables)}, {variable_order}, indomain_min)" if variable_order else ""
        self.lines.append(f"solve {search} {f'{model.sense} objective' if model.sense else 'satisfy'};")
        if model.sense:
            self.lines.append(f"var int: objective :: add_to_output = {self.objective};")
        body = "\n".join(self.lines)
        used = [name for name in ("alldifferent", "circuit", "cumulative", "table", "regular") if f"{name}(" in body]
        self.source = "".join(f'include "{name}.mzn";\n' for name in used) + body

    def variable(self, is_truth: bool, domain: Sequence[int]) -> str:
        name = f"v{len(self.lines)}"
        self.lines.append(f"var {'bool' if is_truth else set_literal(domain)}: {name};")
        return name

    def spell(self, op: str, *args: Any) -> str:
        if op == "within":
            return f"({args[0]} in {set_literal(args[1])})"
        if op == "table":
            return f"table({literal(args[0])}, {table_literal(args[1])})"
        if op == "runs":
            moves, finals = automaton(args[1])
            symbols = f"[b + 1 | b in {literal(args[0])}]"
            return f"regular({symbols}, {len(moves)}, 2, {table_literal(moves)}, 1, {set_literal(finals)})"
        return MINIZINC_FORMS[op].format(*map(literal, args))


def regular(truths: list[Any], lengths: list[int]) -> Any:
    moves, finals = automaton(lengths)
    arcs = [(state, bit, to) for state, row in enumerate(moves, 1) for bit, to in enumerate(row) if to]
    return cpmpy.Regular(truths, arcs, 1, finals)


def cumulative(starts: list[Any], lengths: list[int], needs: list[int], capacity: int) -> Any:
    if capacity == 1 and set(needs) == {1}:
        return cpmpy.NoOverlap(starts, lengths)
    return cpmpy.Cumulative(starts, lengths, demand=needs, capacity=capacity)


CPMPY_FORMS: dict[str, Callable[..., Any]] = {
    **{op: (NUMBERS | TRUTHS)[op] for op in ("*", "//", "%", "**", "==", "!=", "<", "<=")},
    **{op: getattr(cpmpy, op) for op in ("abs", "sum", "min", "max", "all", "any")},
    "not": lambda truth: not truth if isinstance(truth, bool) else ~truth,
    "if": lambda condition, a, b: condition * a + (1 - condition) * b,
    "element": lambda position, values: cpmpy.Element(values, position),
    "within": lambda value, values: cpmpy.InDomain(value, list(values)),
    "all_different": cpmpy.AllDifferent,
    "circuit": cpmpy.Circuit,
    "table": cpmpy.Table,
    "runs": regular,
    "cumulative": cumulative,
}


class Cpmpy(Writer):
    def __init__(self, model: Model) -> None:
        super().__init__(model)
        written = cpmpy.Model(self.constraints)
        if model.sense:
            getattr(written, model.sense)(self.objective)
        self.solver = cpmpy.SolverLookup.get("ortools", written)

    def variable(self, is_truth: bool, domain: Sequence[int]) -> Any:
        if is_truth:
            return cpmpy.boolvar()
        x = cpmpy.intvar(domain[0], domain[-1])
        # CPMpy leaves out a variable that no constraint mentions, which would change a count.
        self.constraints.append(x >= domain[0] if isinstance(domain, range) else cpmpy.InDomain(x, domain))
        return x

    def spell(self, op: str, *args: Any) -> Any:
        return CPMPY_FORMS[op](*args)

    def forbid(self, value_of: Callable[[Any], int]) -> None:
        """Rules out one solution, which is given by the values of CP-SAT's variables."""
        self.solver += cpmpy.any([x != value_of(self.solver.solver_var(x)) for x in self.variables])
