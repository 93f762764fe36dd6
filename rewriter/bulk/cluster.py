"""Rewrite chunks on Ray Data, with one model in each actor.

The input is read, and the output written, on the node that runs the command, so no shared disk is needed.
"""

import logging
import os
import pickle
import secrets
import site
import sys
import tempfile
from collections.abc import Generator, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

from rewriter.bulk.chunks import Position, read_chunks
from rewriter.bulk.job import Job, Outcome, Worker
from rewriter.errors import RewriterError, require_extra

LOCAL = "local"
_CHUNK_ROWS = 64
# Ray hands a worker a block at a time. Its default of 128 MB would give a whole file to one worker.
_BLOCK_BYTES = 32_000


def rewrite_on_ray(
    job: Job, source: Path, start: Position, workers: int | None, address: str
) -> Generator[Outcome, None, None]:
    """The outcomes after `start`, in order. Ray restarts an actor that dies, and gives its chunk out again."""
    require_extra("ray", "ray", "pyarrow")
    with connected(address) as ray:
        context = ray.data.DataContext.get_current()
        context.execution_options.preserve_order = True
        context.target_max_block_size = _BLOCK_BYTES
        context.enable_progress_bars = context.print_on_execution_start = False
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        here = {"ray.io/node-id": ray.get_runtime_context().get_node_id()}
        cores = max(1, int(ray.cluster_resources().get("CPU", 0)))
        actors = ray.data.ActorPoolStrategy(min_size=1, initial_size=min(workers or cores, cores), max_size=workers)
        outcomes = (
            ray.data.from_items([0])
            .map_batches(_read, fn_args=(source.resolve(), start), batch_size=None, num_cpus=0, label_selector=here)
            .map(_Actor, fn_constructor_args=(job,), compute=actors, num_cpus=1)
        )
        try:
            for row in outcomes.iter_rows():
                outcome = pickle.loads(row["item"])
                if isinstance(outcome, Exception):
                    raise outcome
                yield outcome
        except ray.exceptions.RayError as error:
            cause = str(error).strip().splitlines()[-1]
            raise RewriterError(
                f"Ray failed ({cause}). Check that every node has this package and the model."
            ) from None


def _read(_: Any, source: Path, start: Position) -> Iterator[dict[str, list[bytes]]]:
    """Chunks travel pickled, since users' rows need not fit one schema. An error travels in their place."""
    try:
        for chunk in read_chunks(source, start, _CHUNK_ROWS):
            yield {"item": [pickle.dumps(chunk)]}
    except (RewriterError, OSError) as error:
        yield {"item": [pickle.dumps(error)]}


class _Actor:
    def __init__(self, job: Job) -> None:
        self._worker = Worker(job)

    def __call__(self, row: dict[str, bytes]) -> dict[str, bytes]:
        chunk = pickle.loads(row["item"])
        return row if isinstance(chunk, Exception) else {"item": pickle.dumps(self._worker.rewrite(chunk))}


@contextmanager
def connected(address: str) -> Iterator[Any]:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    # Ray Data's own actors draw a false alarm about their arguments from Ray's core on every run.
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
    if address == LOCAL:
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # on any system, this keeps Ray to loopback
        os.environ["RAY_AUTH_TOKEN"] = secrets.token_hex(32)  # else kept in the home folder, which changes below
    import ray
    import ray.data

    quiet: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
    with tempfile.TemporaryDirectory() as home, redirect_stdout(sys.stderr):
        try:
            if address == LOCAL:
                restored = {"env_vars": {"HOME": str(Path.home())}}
                with _as_described_cluster(Path(home)):
                    ray.init(LOCAL, include_dashboard=False, runtime_env=restored, **quiet)
            else:
                ray.init(address, **quiet)
        except (ConnectionError, ValueError):
            raise RewriterError(
                f"No Ray cluster answers at {address!r}. Run this on one of its nodes, or use --ray {LOCAL}."
            ) from None
        try:
            yield ray
        finally:
            ray.shutdown()


@contextmanager
def _as_described_cluster(home: Path) -> Iterator[None]:
    """Even with usage statistics off, a new Ray cluster asks the clouds' metadata services where it is,
    unless a file in its home folder says so. It gets a home of its own, to leave the user's alone.
    """
    (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    earlier = dict(os.environ)
    os.environ.update(PYTHONUSERBASE=site.getuserbase(), HOME=str(home), USERPROFILE=str(home))
    try:
        yield
    finally:
        for name in ("PYTHONUSERBASE", "HOME", "USERPROFILE"):
            del os.environ[name]
        os.environ.update(earlier)
