"""Prometheus metrics. No label holds anything that a client wrote."""

import time
from collections.abc import Collection, Iterable

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rewriter.result import Result

_SECONDS = (0.001, 0.0025, 0.005, 0.0075, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)


class Metrics:
    def __init__(self) -> None:
        registry = self.registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter("rewriter_requests", "Requests answered.", ["path", "status"], registry=registry)
        self.seconds = Histogram(
            "rewriter_request_seconds", "Time to answer a request.", ["path"], buckets=_SECONDS, registry=registry
        )
        self.in_progress = Gauge("rewriter_requests_in_progress", "Requests not yet answered.", registry=registry)
        self.turns = Counter("rewriter_turns", "Turns rewritten.", ["backend", "changed"], registry=registry)

    def count(self, results: Iterable[Result]) -> None:
        for result in results:
            self.turns.labels(result.backend, "true" if result.changed else "false").inc()


class Measured:
    """Middleware that counts and times the requests for `paths`."""

    def __init__(self, app: ASGIApp, metrics: Metrics, paths: Collection[str]) -> None:
        self._app, self._metrics, self._paths = app, metrics, paths

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path")
        if path not in self._paths:
            await self._app(scope, receive, send)
            return
        started = time.perf_counter()

        async def measure(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._metrics.requests.labels(path, message["status"]).inc()
                self._metrics.seconds.labels(path).observe(time.perf_counter() - started)
            await send(message)

        with self._metrics.in_progress.track_inprogress():
            await self._app(scope, receive, measure)
