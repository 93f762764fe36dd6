"""Run `rewriter-collect serve` in a process of its own, for tests and benchmarks."""

import subprocess
import sys
from typing import Self
from urllib.parse import urlsplit

from rewriter.errors import RewriterError


class ServerProcess:
    def __init__(self, study: str, *options: str) -> None:
        self._command = [sys.executable, "-m", "data_collection", "serve", study, *options]
        self._port = 0
        self.start()

    def start(self) -> None:
        """Returns once the port is open. After `kill`, it is the same port."""
        self._process = subprocess.Popen([*self._command, "--port", str(self._port)], stdout=subprocess.PIPE, text=True)
        assert self._process.stdout
        links = [self._process.stdout.readline().split() for _ in range(2)]
        if not all(links):
            self.kill()
            raise RewriterError("The study's server did not start. Its own message is above.")
        self.worker_link, self.owner_link = (line[-1] for line in links)
        self._port = urlsplit(self.worker_link).port or 0

    def kill(self) -> None:
        """Without warning, as a crash would."""
        with self._process:
            self._process.kill()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.kill()
