"""Runs CP-SAT under a limit of processor time, which its workers share."""

import threading
import time

from ortools.sat.python import cp_model
from verdicts import Result


class Counter(cp_model.CpSolverSolutionCallback):
    count = 0

    def on_solution_callback(self) -> None:
        self.count += 1


def search(
    model: cp_model.CpModel, workers: int, limit: float, counts: bool = False
) -> tuple[Result, cp_model.CpSolver]:
    solver, counter, done = cp_model.CpSolver(), Counter(), threading.Event()
    solver.parameters.num_workers = workers
    solver.parameters.enumerate_all_solutions = counts
    start = time.process_time()

    def watch() -> None:
        while not done.wait(0.05):
            if time.process_time() - start > limit:
                solver.stop_search()

    threading.Thread(target=watch, daemon=True).start()
    status = solver.solve(model, counter if counts else None)
    done.set()
    seconds = time.process_time() - start
    assert status != cp_model.MODEL_INVALID, model.validate()
    finished, found = status in (cp_model.OPTIMAL, cp_model.INFEASIBLE), status in (cp_model.OPTIMAL, cp_model.FEASIBLE)
    if model.has_objective():
        return Result(seconds, finished, round(solver.objective_value) if found else None), solver
    return Result(seconds, finished, (counter.count if counts else int(found)) if finished else None), solver
