"""How long does a worker wait from "Submit" to the next task, in a small study and in a large one?

Simulated workers, on the server's machine, pause for a random time before each answer. The wait covers both
requests of a submit: the hints, and the answer, which is on disk before its reply. The small study is imported;
the large one is grown from it by copying its rows in SQL, each copy at a random place in the queue.
"""

import argparse
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import numpy as np
from sqlalchemy import func, select, text

from benchmarks.collection_import import empty_studies, timed_add
from benchmarks.tables import print_header, print_row
from data_collection.simulation.logs import FOLLOW_UPS, write_logs
from data_collection.simulation.server import ServerProcess
from data_collection.simulation.workers import Key, SimulatedWorker, read_key
from data_collection.store.schema import CHECK, conversations, tasks
from data_collection.store.study import Study
from rewriter.console import positive_int

_COPIES = "WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < :copies) "
_COPY_CONVERSATIONS = """
    INSERT INTO conversations (id, source, opening, turns)
    SELECT id + n * :last, source, opening, turns FROM copies CROSS JOIN conversations ORDER BY 1"""
_COPY_TASKS = """
    INSERT INTO tasks (digest, conversation_id, turn, priority, available, state)
    SELECT n || '-' || digest, conversation_id + n * :last, turn,
           2 + (CAST(id AS BIGINT) * 104729 + n * 611953) % 1000003 / 1000003.0, true, 'open'
    FROM copies CROSS JOIN tasks WHERE state <> 'check'"""


def grow(location: str, copies: int) -> None:
    with Study.open(location) as study, study.write() as transaction:
        last = transaction.connection.scalar(select(func.max(conversations.c.id)))
        for statement in (_COPY_CONVERSATIONS, _COPY_TASKS):
            transaction.connection.execute(text(_COPIES + statement), {"copies": copies, "last": last})


def count_tasks(location: str) -> int:
    with Study.open(location) as study, study.read() as transaction:
        return transaction.connection.execute(select(func.count()).where(tasks.c.state != CHECK)).scalar_one()


def waits(link: str, key: Key, workers: int, mean_pause: float, seconds: float) -> list[float]:
    """In milliseconds."""
    end = time.monotonic() + seconds

    def pauses(random: Random) -> Iterator[float]:
        while time.monotonic() + (pause := mean_pause * random.expovariate(1)) < end:
            yield pause

    def work(number: int) -> list[float]:
        worker = SimulatedWorker(link, f"simulated-{end}-{number}", key)
        time.sleep(mean_pause * number / workers)
        worker.work(pauses(Random(number)))
        return [1000 * receipt.seconds for receipt in worker.receipts]

    with ThreadPoolExecutor(workers) as pool:
        return [wait for its_waits in pool.map(work, range(workers)) for wait in its_waits]


def measure(study: str, key: Key, options: argparse.Namespace) -> list[str]:
    with ServerProcess(study, "--tasks-per-worker", "100000") as server:
        waits(server.worker_link, key, 1, 0, 0.5)  # warms the server up
        paced = waits(server.worker_link, key, options.workers, options.pause, options.seconds)
        started = time.perf_counter()
        flat_out = waits(server.worker_link, key, options.workers, 0, options.seconds / 4)
        rate = len(flat_out) / (time.perf_counter() - started)
    return [
        f"{count_tasks(study):,}",
        f"{len(paced):,}",
        *(f"{wait:.1f} ms" for wait in np.percentile(paced, [50, 95, 99])),
        f"{rate:.0f}/s, p95 {np.percentile(flat_out, 95):.0f} ms",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", type=positive_int, default=10_000, help="tasks")
    parser.add_argument("--large", type=positive_int, default=1_000_000, help="tasks")
    parser.add_argument("--workers", type=positive_int, default=50)
    parser.add_argument("--pause", type=float, default=1.0, help="a worker's mean seconds on a task")
    parser.add_argument("--seconds", type=float, default=14, help="length of each measurement")
    options = parser.parse_args()
    print_header(
        f"From submit to the next task: {options.workers} simulated workers, a mean pause of {options.pause:g} s",
        ["Database", "Tasks", "Submits", "Median", "p95", "p99", "With no pauses"],
    )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_logs(folder, options.small // FOLLOW_UPS)
        key = read_key(folder / "key.jsonl")
        for database, study in empty_studies(folder):
            timed_add(study, folder / "logs.jsonl", "--checks", folder / "checks.jsonl")
            print_row(database, *measure(study, key, options))
            grow(study, copies=options.large // options.small - 1)
            print_row(database, *measure(study, key, options))


if __name__ == "__main__":
    main()
