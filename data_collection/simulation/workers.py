"""Simulated workers. They call the server as the worker's page does, and look their answers up in a key."""

import json
import secrets
import time
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from pathlib import Path
from random import Random
from typing import Any, NamedTuple
from urllib.parse import parse_qs, urlsplit

from rewriter.errors import InputError, RewriterError
from rewriter.messages import MAX_TURNS, Turn, recent_turns
from rewriter.pair_files import read_pairs

Key = Mapping[tuple[str, ...], str]

_RETRY_SECONDS = 0.5


class Receipt(NamedTuple):
    """An answer that the server said it had saved."""

    number: int
    verdict: str
    rewrite: str
    seconds: float  # from the request for hints, with which a submit starts, to the next task


def read_key(path: Path) -> Key:
    return {_turn_key(pair.history, pair.utterance): pair.rewrite for pair in read_pairs(path)}


def _turn_key(history: Iterable[Turn], utterance: str) -> tuple[str, ...]:
    return (*(turn.text.strip() for turn in history), utterance)


class SimulatedWorker:
    def __init__(self, link: str, name: str, key: Key, error_rate: float = 0, patience: float = 60) -> None:
        """`patience` is how many seconds it keeps trying a server that does not answer."""
        self.name = name
        self.receipts: list[Receipt] = []
        self.retries = 0
        self._link = urlsplit(link)
        if self._link.scheme not in ("http", "https") or not self._link.netloc:
            raise InputError(f"{link!r} is not a link. Give the workers' link that `serve` printed.")
        connect = HTTPSConnection if self._link.scheme == "https" else HTTPConnection
        self._connection = connect(self._link.netloc, timeout=patience)
        self._headers = {"Authorization": f"Bearer {secrets.token_hex(24)}", "Content-Type": "application/json"}
        self._key, self._error_rate, self._patience = key, error_rate, patience
        self._random = Random(name)

    def work(self, pauses: Iterator[float] | None = None) -> None:
        """Answer until the study has no more tasks for this worker, or until `pauses`, one a task, run out."""
        with closing(self._connection):
            code = parse_qs(self._link.query).get("code", [""])[0]
            self._call("join", {"platform": "simulated", "name": self.name, "access_code": code})
            screen = self._call("next", {})
            while screen["task"]:
                if pauses is not None:
                    if (pause := next(pauses, None)) is None:
                        return
                    time.sleep(pause)
                answer = self._answer(screen["task"])
                started = time.perf_counter()
                self._call("feedback", {"number": answer["number"], "rewrite": answer["rewrite"]})
                screen = self._call("answer", answer)
                if screen["saved"]:
                    self.receipts.append(Receipt(**answer, seconds=time.perf_counter() - started))

    def _answer(self, task: dict[str, Any]) -> dict[str, Any]:
        """Its one mistake is a careless worker's: it calls a turn complete that is not."""
        utterance = task["utterance"]
        rewrite = self._key.get(_turn_key(recent_turns(task["history"], MAX_TURNS), utterance))
        if self._random.random() < self._error_rate:
            rewrite = utterance
        verdict = "unclear" if rewrite is None else "complete" if rewrite == utterance else "rewritten"
        return {"number": task["number"], "verdict": verdict, "rewrite": rewrite or utterance}

    def _call(self, action: str, body: dict[str, Any]) -> Any:
        """Like the page, send the same request again until it has an answer."""
        path = f"{self._link.path.rstrip('/')}/api/{action}"
        deadline = time.monotonic() + self._patience
        while time.monotonic() < deadline:
            try:
                self._connection.request("POST", path, json.dumps(body).encode(), self._headers)
                response = self._connection.getresponse()
                reply = response.read()
            except (OSError, HTTPException):
                self._connection.close()
            else:
                if response.status == 200:
                    return json.loads(reply)
                if response.status != 503:
                    raise RewriterError(f"The server answered {response.status} to {path}: {reply[:200]!r}")
            self.retries += 1
            time.sleep(_RETRY_SECONDS)
        raise RewriterError(f"No study answers at {self._link.netloc}. Start it with `rewriter-collect serve`.")


def work_together(workers: list[SimulatedWorker]) -> None:
    with ThreadPoolExecutor(len(workers)) as pool:
        list(pool.map(SimulatedWorker.work, workers))
