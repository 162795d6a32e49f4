"""The rows of classic.py. Random instances come from fixed seeds."""

from dataclasses import dataclass
from math import dist
from random import Random
from typing import Any

SUDOKU = ".8624.3..9...1......3..8..78.1.6..3..3.....7..6..3.4.13..6..5......8...3..5.9371."
SOLVED = "186247359957316842243958167891764235534821976762539481318672594479185623625493718"


@dataclass
class Row:
    name: str
    words: str
    family: str
    """Names the peers' models, if there are any."""
    data: dict[str, Any]

    @property
    def counts(self) -> bool:
        return "--count" in self.words


def race(name: str, family: str, flags: str, **data: Any) -> Row:
    return Row(name, f"{family}.toml {flags}", family, data)


def latin_square(n: int, holes: int, random: Random) -> list[list[int]]:
    """Each row is a random matching of columns with the values that they lack."""
    rows: list[list[int]] = []

    def place(column: int, columns: dict[int, int], tried: set[int]) -> bool:
        for value in random.sample(range(1, n + 1), n):
            if value not in tried and all(row[column] != value for row in rows):
                tried.add(value)
                if value not in columns or place(columns[value], columns, tried):
                    columns[value] = column
                    return True
        return False

    for _ in range(n):
        columns: dict[int, int] = {}
        for column in range(n):
            place(column, columns, set())
        rows.append(sorted(columns, key=columns.__getitem__))
    for cell in random.sample(range(n * n), holes):
        rows[cell // n][cell % n] = 0
    return rows


def job_shop(n: int, random: Random) -> dict[str, Any]:
    machines = [random.sample(range(1, n + 1), n) for _ in range(n)]
    return {"n": n, "machine": machines, "time": [[random.randint(1, 99) for _ in range(n)] for _ in range(n)]}


def graph(n: int, random: Random) -> list[list[int]]:
    return [[u, v] for u in range(1, n + 1) for v in range(u + 1, n + 1) if random.random() < 0.5]


def distances(n: int, random: Random) -> list[list[int]]:
    towns = [(random.randint(0, 1000), random.randint(0, 1000)) for _ in range(n)]
    return [[round(dist(a, b)) for b in towns] for a in towns]


def knapsack(n: int, random: Random) -> dict[str, Any]:
    values, *sizes = ([random.randint(1, 99) for _ in range(n)] for _ in range(4))
    return {"n": n, "sizes": sizes, "values": values}


def races() -> list[Row]:
    weights = Random(1).sample(range(10**6, 10**7), 30)
    edges = graph(65, Random(1))
    return [
        race("Count 12 queens", "queens", "--count", n=12),
        race("Place 150 queens", "queens", "", n=150),
        race("Count Costas arrays of 11", "costas", "--count", n=11),
        race("Count subsets of 30 large weights", "subset", "--count", weights=weights, target=sum(weights[::2])),
        race("Shortest Golomb ruler of 10", "golomb", "", n=10),
        race("Chromatic number, 65 nodes", "chromatic", "", n=65, m=len(edges), edges=edges),
        race("Knapsack of 80 items with 3 limits", "knapsack", "", **knapsack(80, Random(1))),
        race("Shortest tour of 40 towns", "tour", "", n=40, distance=distances(40, Random(1))),
        *(
            race(f"Complete Latin square {seed}, 35 wide", "latin", "", n=35, given=latin_square(35, 415, Random(seed)))
            for seed in (1, 2, 3)
        ),
        *(race(f"Job shop {seed}, 13 by 13", "job_shop", "", **job_shop(13, Random(seed))) for seed in (1, 2)),
    ]


def alone() -> list[Row]:
    def sudoku(name: str, command: str, given: str) -> Row:
        return Row(name, f"{command.format('../../../puzzles/sudoku.toml')} --set given={given}", "", {})

    givens = [place for place, digit in enumerate(SUDOKU) if digit != "."]
    blanks = [place for place in range(81) if place not in givens]
    few, many = Random(1).sample(givens, 16), givens + Random(1).sample(blanks, 10)
    sixteen, forty = ("".join(SOLVED[place] if place in kept else "." for place in range(81)) for kept in (few, many))
    return [
        # Nothing in its row, column or box is a 7.
        sudoku("`why`, a Sudoku with one wrong given", "why {}", "7" + SUDOKU[1:]),
        sudoku("`forced`, a Sudoku with 16 givens", "forced {}", sixteen),
        sudoku("`spare`, a Sudoku with 40 givens", "spare {} givens", forty),
        Row("Count 15 queens", "../../../puzzles/queens8.toml --count --set n=15", "", {}),
        Row("Count the pentomino tilings of 6 by 10", "../../../puzzles/pentominoes.toml --count", "", {}),
    ]
