"""How much of the library's bulk rate does HTTP keep, and does a long run stay right and flat in memory?

The clients run on the server's cores, and each sends its next request when it has an answer. Every answer is
compared, field for field, with the library's. The rate is taken on follow-up turns, half English and half Chinese;
the long run adds first turns, which skip the model, as one request in three.
"""

import asyncio
import json
import time
from collections.abc import Iterator
from itertools import cycle, islice
from random import Random
from typing import Any, NamedTuple

import aiohttp
import numpy as np
import psutil

from benchmarks.processes import serving
from benchmarks.tables import print_header, print_row
from benchmarks.workloads import (
    CHINESE_CHAT,
    ENGLISH_CHAT,
    as_row,
    describe_machine,
    load_workloads,
    parser_with_corpora,
)
from rewriter import Rewriter
from rewriter.console import positive_int

Case = tuple[bytes, dict[str, Any]]  # a request's body, and the right answer
_STAGES = 10


class Load(NamedTuple):
    rate: float
    milliseconds: list[float]
    wrong: int  # any status but 200 counts too

    @property
    def latency(self) -> str:
        return f"{np.median(self.milliseconds):.1f} / {np.percentile(self.milliseconds, 99):.1f}"


async def send_all(url: str, cases: Iterator[Case], clients: int) -> Load:
    milliseconds, wrong = [], 0

    async def client(session: aiohttp.ClientSession) -> None:
        nonlocal wrong
        for body, expected in cases:
            sent = time.perf_counter()
            async with session.post("/v1/rewrite", data=body) as response:
                answer = await response.read()
            milliseconds.append((time.perf_counter() - sent) * 1000)
            wrong += response.status != 200 or json.loads(answer) != expected

    async with aiohttp.ClientSession(url, headers={"Content-Type": "application/json"}) as session:
        started = time.perf_counter()
        await asyncio.gather(*(client(session) for _ in range(clients)))
        return Load(len(milliseconds) / (time.perf_counter() - started), milliseconds, wrong)


def make_cases(rewriter: Rewriter, rows: list[dict[str, Any]]) -> list[Case]:
    results = rewriter.rewrite_many((row["utterance"], row["history"]) for row in rows)
    cases = [(json.dumps(row).encode(), result.to_dict()) for row, result in zip(rows, results, strict=True)]
    return Random(0).sample(cases, len(cases))


def main() -> None:
    parser = parser_with_corpora(__doc__)
    parser.add_argument("--turns", type=positive_int, default=600, help="of each language")
    parser.add_argument("--requests", type=positive_int, default=100_000, help="in the long run")
    arguments = parser.parse_args()
    workloads, rewriter = load_workloads(arguments.corpora, arguments.turns), Rewriter.load()
    rows = [as_row(pair) for name in (ENGLISH_CHAT, CHINESE_CHAT) for pair in workloads[name]]
    cases = make_cases(rewriter, rows)
    print(describe_machine())

    with serving() as (url, process_id):
        started = time.perf_counter()
        rewriter.rewrite_many((row["utterance"], row["history"]) for row in rows)
        bulk_rate = len(rows) / (time.perf_counter() - started)
        asyncio.run(send_all(url, iter(cases), 16))  # warms the server up, as the library was
        load = asyncio.run(send_all(url, iter(cases), 16))
        print_header(f"{len(rows):,} turns", ["", "Turns a second", "Of the library", "Median / 99th, ms", "Wrong"])
        print_row("`rewrite_many`", f"{bulk_rate:.0f}", "", "", "")
        print_row("HTTP, 16 clients", f"{load.rate:.0f}", f"{load.rate / bulk_rate:.0%}", load.latency, load.wrong)

        cases += make_cases(rewriter, [row | {"history": []} for row in rows[::2]])
        endless = cycle(Random(0).sample(cases, len(cases)))
        print_header("64 clients", ["Requests", "A second", "Median / 99th, ms", "Wrong so far", "Server's memory, MB"])
        sent, wrong = 0, load.wrong
        while sent < arguments.requests:
            count = min(max(1, arguments.requests // _STAGES), arguments.requests - sent)
            load = asyncio.run(send_all(url, islice(endless, count), 64))
            sent, wrong = sent + count, wrong + load.wrong
            memory = psutil.Process(process_id).memory_info().rss / 1e6
            print_row(f"{sent:,}", f"{load.rate:.0f}", load.latency, wrong, f"{memory:.0f}")
    if wrong:
        raise SystemExit(f"{wrong} answers were wrong.")


if __name__ == "__main__":
    main()
