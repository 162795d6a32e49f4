"""What every race needs: its options, runs that are limited by processor time, and a cache for the peers' results."""

import argparse
import hashlib
import json
import os
import re
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

HERE = Path(__file__).resolve().parent
TARGET = HERE.parents[1] / "target"
GRACE = 3
"""The seconds that a process has to report after it is interrupted."""


def options(description: str | None, limit: float = 10.0) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("words", nargs="*", metavar="WORD", help="run only the rows whose name holds one of these")
    parser.add_argument("--solve", type=Path, default=TARGET / "release/solve", help="the build to race")
    parser.add_argument("--limit", type=float, default=limit, help="seconds for each run (default: %(default)s)")
    return parser


def is_picked(name: str, words: list[str]) -> bool:
    return not words or any(word in name for word in words)


class Run(NamedTuple):
    seconds: float
    output: str
    first_output: float | None
    """The processor time at which it was first seen to have written."""
    megabytes: int

    def json_lines(self) -> list[dict[str, Any]]:
        """A process that was killed may end in half a line, which is left out."""
        return [json.loads(line) for line in self.output.split("\n")[:-1]]


def limited(command: Sequence[str | Path], limit: float) -> Run:
    """Runs a command, and interrupts it once it has used `limit` seconds of processor time. It needs Linux's /proc."""
    with tempfile.TemporaryFile("w+") as output:
        child = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        process, is_interrupted, first_output, kilobytes = Path(f"/proc/{child.pid}"), False, None, 0
        while not (ended := os.wait4(child.pid, os.WNOHANG))[0]:
            user_and_system = (process / "stat").read_text().rpartition(")")[2].split()[11:13]
            used = sum(map(int, user_and_system)) / os.sysconf("SC_CLK_TCK")
            # The peak that `wait4` reports would include this process's memory, from before the `exec`.
            if peak := re.search(r"VmHWM:\s*(\d+)", (process / "status").read_text()):
                kilobytes = int(peak[1])
            if first_output is None and os.fstat(output.fileno()).st_size:
                first_output = used
            if used > limit + GRACE * is_interrupted:
                os.kill(child.pid, signal.SIGKILL if is_interrupted else signal.SIGINT)
                is_interrupted = True
            time.sleep(0.01)
        _, status, usage = ended
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        return Run(usage.ru_utime + usage.ru_stime, output.read(), first_output, round(kilobytes / 1024))


def cached(key: object, measure: Callable[[], Any]) -> Any:
    """A peer's result, as JSON has it. It is measured once for each key; delete `target/races` to measure afresh."""
    path = TARGET / "races" / f"{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.json"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(measure()))
    return json.loads(path.read_text())
