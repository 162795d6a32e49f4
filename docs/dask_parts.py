"""Run the parts of a search on a Dask cluster, and merge them.

    python dask_parts.py SCHEDULER PARTS PUZZLE [FLAG...]

Every worker needs `solve` on its PATH, and the puzzle with its data at the same path.
"""

import subprocess
import sys

from distributed import Client

RETRIES = 3


def run_part(words: list[str], part: str) -> str:
    flags = [word for word in words if word != "--json"]
    run = subprocess.run(["solve", *flags, "--json", "--part", part], capture_output=True, text=True, check=False)
    # 1 is an answer too: this part has no solution.
    if run.returncode not in (0, 1):
        raise RuntimeError(f"part {part} ended with status {run.returncode}:\n{run.stderr}")
    return run.stdout


def main() -> int:
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    scheduler, parts, *words = sys.argv[1:]
    with Client(scheduler) as client:
        # Dask itself runs a part again if its worker is lost; the retries are for a part that fails.
        futures = [
            client.submit(run_part, words, f"{number}/{parts}", retries=RETRIES, pure=False)
            for number in range(1, int(parts) + 1)
        ]
        results: list[str] = client.gather(futures)
    merge = ["solve", "merge", "-", *(["--json"] if "--json" in words else [])]
    return subprocess.run(merge, input="".join(results), text=True, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
