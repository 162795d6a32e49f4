"""Times `solve lsp` on each gallery file: from a change to its diagnostics, and then to a completion."""

import json
import os
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

RUNS = 5
SOLVE = os.environ.get("SOLVE", "target/release/solve")


class Server:
    def __init__(self) -> None:
        self.process = subprocess.Popen([SOLVE, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def exchange(self, **message: Any) -> Any:
        """Each message that is sent here gets one back."""
        assert self.process.stdin and self.process.stdout
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()
        length = int(self.process.stdout.readline().split()[1])
        self.process.stdout.readline()
        return json.loads(self.process.stdout.read(length))


def milliseconds(path: Path) -> float:
    server = Server()
    server.exchange(id=0, method="initialize", params={"processId": None, "rootUri": None, "capabilities": {}})
    document = {"uri": path.resolve().as_uri(), "languageId": "toml", "version": 1, "text": path.read_text()}
    place = {"textDocument": document, "position": {"line": 0, "character": 0}}
    start = time.perf_counter()
    server.exchange(method="textDocument/didOpen", params=place)
    assert server.exchange(id=1, method="textDocument/completion", params=place)["id"] == 1
    elapsed = time.perf_counter() - start
    server.process.communicate()
    return 1000 * elapsed


times = {
    path.stem: statistics.median(milliseconds(path) for _ in range(RUNS)) for path in Path("puzzles").glob("*.toml")
}
for name in sorted(times, key=times.__getitem__)[-5:]:
    print(f"{name:20} {times[name]:.1f} ms")
print(f"median of {len(times)} files: {statistics.median(times.values()):.1f} ms")
