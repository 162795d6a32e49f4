"""What wins and what loses a row. docs/benchmark.md gives the rule in words."""

import math
import sys
from typing import NamedTuple

SIGNS = {"minimize": 1, "maximize": -1}


class Result(NamedTuple):
    seconds: float
    finished: bool
    answer: int | None
    """The best objective, or else the number of solutions."""

    def __str__(self) -> str:
        if self.finished:
            return f"{self.answer} in {self.seconds:.2f} s"
        return "none found" if self.answer is None else f"stopped at {self.answer}"

    def cost(self, sign: int) -> float:
        return math.inf if self.answer is None else sign * self.answer

    def beats(self, other: "Result", sign: int) -> bool:
        if self.finished:
            return not other.finished or other.seconds > max(0.2, 2 * self.seconds)
        if other.finished or not sign or self.answer is None:
            return False
        return self.cost(sign) + abs(self.answer) / 100 < other.cost(sign)


def judge(name: str, own: Result, peers: dict[str, Result], sense: str | None) -> str:
    """Prints a row beside the best of the peers, and returns its verdict."""
    sign = SIGNS.get(sense or "", 0)

    def rank(result: Result) -> tuple[int, float]:
        return (0, result.seconds) if result.finished else (1, result.cost(sign))

    peer, best = min(peers.items(), key=lambda item: rank(item[1]))
    if own.finished and (best.finished and own.answer != best.answer or best.cost(sign) < own.cost(sign)):
        verdict = "WRONG"
    else:
        verdict = "lost" if best.beats(own, sign) else "won" if own.beats(best, sign) else "level"
    print(f"{name:22} {own!s:22} {peer:9} {best!s:22} {verdict}", flush=True)
    return verdict


def conclude(verdicts: list[str]) -> None:
    print(", ".join(f"{verdicts.count(word)} {word}" for word in ("won", "level", "lost", "WRONG")))
    sys.exit("WRONG" in verdicts or not verdicts)
