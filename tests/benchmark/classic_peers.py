"""The puzzles in classic/, for CP-SAT."""

from itertools import combinations, pairwise, permutations
from typing import Any

from classic_rows import Row
from cp_sat import Counter
from ortools.sat.python import cp_model

Model = cp_model.CpModel


def integers(model: Model, count: int, low: int, high: int) -> list[cp_model.IntVar]:
    return [model.new_int_var(low, high, "") for _ in range(count)]


def queens(model: Model, n: int) -> None:
    queen = integers(model, n, 1, n)
    for slope in (0, 1, -1):
        model.add_all_different([column + slope * row for row, column in enumerate(queen)])


def differences(model: Model, pairs: list[Any], low: int, high: int) -> None:
    gaps = integers(model, len(pairs), low, high)
    for gap, (a, b) in zip(gaps, pairs, strict=True):
        model.add(gap == b - a)
    model.add_all_different(gaps)


def costas(model: Model, n: int) -> None:
    dot = integers(model, n, 1, n)
    model.add_all_different(dot)
    for distance in range(1, n - 1):
        differences(model, list(zip(dot, dot[distance:], strict=False)), -n, n)


def subset(model: Model, weights: list[int], target: int) -> None:
    model.add(sum(weight * model.new_bool_var("") for weight in weights) == target)


def golomb(model: Model, n: int) -> None:
    mark = integers(model, n, 0, n * n)
    model.add(mark[0] == 0)
    model.add(mark[1] < mark[-1] - mark[-2])
    differences(model, list(combinations(mark, 2)), 1, n * n)
    model.minimize(mark[-1])


def chromatic(model: Model, n: int, m: int, edges: list[list[int]]) -> None:
    *colour, most = integers(model, n + 1, 1, 16)
    for u, v in edges[:m]:
        model.add(colour[u - 1] != colour[v - 1])
    model.add_max_equality(most, colour)
    model.minimize(most)


def latin(model: Model, n: int, given: list[list[int]]) -> None:
    cell = [[model.new_int_var(value or 1, value or n, "") for value in row] for row in given]
    for line in [*cell, *zip(*cell, strict=True)]:
        model.add_all_different(list(line))


def job_shop(model: Model, n: int, machine: list[list[int]], time: list[list[int]]) -> None:
    horizon = sum(map(sum, time))
    end = model.new_int_var(0, horizon, "")
    tasks: list[list[cp_model.IntervalVar]] = [[] for _ in range(n)]
    for machines, times in zip(machine, time, strict=True):
        steps = pairwise([*integers(model, n, 0, horizon), end])
        for (start, following), used, length in zip(steps, machines, times, strict=True):
            model.add(start + length <= following)
            tasks[used - 1].append(model.new_fixed_size_interval_var(start, length, ""))
    for shared in tasks:
        model.add_no_overlap(shared)
    model.minimize(end)


def tour(model: Model, n: int, distance: list[list[int]]) -> None:
    arcs = [(a, b, model.new_bool_var("")) for a, b in permutations(range(n), 2)]
    model.add_circuit(arcs)
    model.minimize(sum(distance[a][b] * taken for a, b, taken in arcs))


def knapsack(model: Model, n: int, sizes: list[list[int]], values: list[int]) -> None:
    take = integers(model, n, 0, 1)
    for row in sizes:
        model.add(cp_model.LinearExpr.weighted_sum(take, row) <= sum(row) // 2)
    model.maximize(cp_model.LinearExpr.weighted_sum(take, values))


def solve(row: Row, limit: float) -> tuple[float, str | None]:
    model, solver, counter = Model(), cp_model.CpSolver(), Counter()
    globals()[row.family](model, **row.data)
    solver.parameters.num_workers = 1
    solver.parameters.max_time_in_seconds = limit
    solver.parameters.enumerate_all_solutions = row.counts
    if solver.solve(model, counter) not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
        return limit, None
    return solver.wall_time, str(round(solver.objective_value) if model.has_objective() else counter.count)
