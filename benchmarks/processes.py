"""Run the `rewriter` command for a benchmark."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rewriter.serving.running import KEY_VARIABLE

REWRITER = [sys.executable, "-m", "rewriter"]


@contextmanager
def serving() -> Iterator[tuple[str, int]]:
    """The URL and the process id of `rewriter serve` with its defaults."""
    environment = {name: value for name, value in os.environ.items() if name != KEY_VARIABLE}
    command = [*REWRITER, "serve", "--port", "0"]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            line = server.stderr.readline()
            if not line.startswith("Listening"):
                raise SystemExit(f"The server did not start: {line}")
            yield line.split()[-1], server.pid
        finally:
            server.terminate()
