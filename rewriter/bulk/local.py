"""Rewrite chunks on this machine's cores."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from queue import Queue

from rewriter.api import available_cores
from rewriter.bulk.chunks import Chunk, Position, is_stream, read_chunks
from rewriter.bulk.job import Job, Outcome, Worker
from rewriter.errors import RewriterError

# Threads share one model, but also Python's lock, which the work around the network holds.
MOST_BUSY_THREADS = 3
_CHUNK_ROWS = 16


def rewrite_locally(job: Job, source: Path, start: Position, workers: int) -> Generator[Outcome, None, None]:
    """The outcomes after `start`, in order."""
    # A pipe's next row may wait for this one's result, so it cannot wait for a chunk to fill.
    chunks = read_chunks(source, start, size=1 if is_stream(source) else _CHUNK_ROWS)
    pool: Executor
    rewrite: Callable[[Chunk], Outcome]
    if min(workers, available_cores()) <= MOST_BUSY_THREADS:
        pool, rewrite = ThreadPoolExecutor(workers), Worker(job).rewrite
    else:
        pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), initializer=_follow_parent)
        rewrite = partial(_rewrite_in_process, job)
    try:
        yield from _in_order((pool.submit(rewrite, chunk) for chunk in chunks), ahead=4 * workers)
    except BrokenExecutor:
        raise RewriterError("A worker was killed, perhaps for memory. Run again with fewer --workers.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _in_order(futures: Iterable[Future[Outcome]], ahead: int) -> Generator[Outcome, None, None]:
    """Reading has its own thread, so that results go out while the input is silent."""
    queue: Queue[Future[Outcome] | Exception | None] = Queue(ahead)

    def read() -> None:
        try:
            for future in futures:
                queue.put(future)
            queue.put(None)
        except Exception as error:
            queue.put(error)

    threading.Thread(target=read, daemon=True).start()
    while (item := queue.get()) is not None:
        if isinstance(item, Exception):
            raise item
        yield item.result()


_process_worker: Worker | None = None


def _rewrite_in_process(job: Job, chunk: Chunk) -> Outcome:
    global _process_worker
    _process_worker = _process_worker or Worker(job)
    return _process_worker.rewrite(chunk)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it ends: a pool's processes outlive a killed parent."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
