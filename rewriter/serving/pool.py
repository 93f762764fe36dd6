"""Share a fixed number of worker threads among requests."""

import asyncio
import logging
import traceback
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from fastapi import HTTPException

from rewriter.api import Rewriter
from rewriter.errors import InputError, RewriterError
from rewriter.result import Result
from rewriter.serving.schemas import Turn

_logger = logging.getLogger(__name__)


class Pool:
    def __init__(self, rewriter: Rewriter, workers: int) -> None:
        self._rewriter, self._workers = rewriter, workers
        self._threads = ThreadPoolExecutor(workers, thread_name_prefix="rewrite")
        self.batch_turns = 0  # in the batches that are in progress

    async def rewrite(self, turn: Turn) -> Result:
        try:
            return await asyncio.get_running_loop().run_in_executor(
                self._threads, self._rewriter.rewrite, turn.utterance, turn.history
            )
        except RewriterError:
            raise
        except Exception as error:
            # The place and the type only: an exception's message can quote the user's text.
            frames = "".join(traceback.format_tb(error.__traceback__))
            _logger.error("%s while rewriting a turn:\n%s", type(error).__name__, frames)
            raise HTTPException(500, "The rewriter failed on this turn. The server's log has the place.") from None

    async def rewrite_batch(self, turns: Sequence[Turn]) -> list[Result]:
        """A batch queues one turn for each worker at a time, so that single turns do not wait behind all of it."""
        remaining = list(enumerate(turns))[::-1]
        results: dict[int, Result] = {}

        async def work() -> None:
            while remaining:
                index, turn = remaining.pop()
                try:
                    results[index] = await self.rewrite(turn)
                except InputError as error:
                    raise InputError(f"turns[{index}].{error}") from None

        self.batch_turns += len(turns)
        try:
            await asyncio.gather(*(work() for _ in range(min(self._workers, len(turns)))))
        finally:
            remaining.clear()
            self.batch_turns -= len(turns)
        return [results[index] for index in range(len(turns))]
