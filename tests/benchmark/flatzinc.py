"""Finds MiniZinc's solvers, and reads what they print."""

import functools
import json
import re
import subprocess

from verdicts import Result

SOLUTION_END = "----------"
ENOUGH = {"first": 1, "unique": 2}


@functools.cache
def executable(solver: str) -> str | None:
    listed = json.loads(subprocess.check_output(["minizinc", "--solvers-json"]))
    return next((each["extraInfo"]["executable"] for each in listed if each["id"].endswith(f".{solver}")), None)


def result(seconds: float, output: str, question: str) -> Result:
    found, is_complete = output.count(SOLUTION_END), "==========" in output or "=UNSATISFIABLE=" in output
    if question == "best":
        objectives = re.findall(r"objective = (-?\d+);", output)
        return Result(seconds, is_complete, int(objectives[-1]) if objectives else None)
    finished = is_complete or found == ENOUGH.get(question)
    return Result(seconds, finished, found if finished else None)
