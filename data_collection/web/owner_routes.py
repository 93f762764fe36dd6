"""The owner's page and what it calls, all behind the study's secret."""

import hmac
from collections.abc import Iterator
from functools import partial
from tempfile import TemporaryFile
from typing import IO, Annotated, Any, Literal

from fastapi import APIRouter, Depends, HTTPException, Path, Query, Response
from fastapi.responses import StreamingResponse

from data_collection.results.formats import Format, row_writer
from data_collection.results.rows import ANSWER_COLUMNS, PAIR_COLUMNS, export_rows
from data_collection.results.splits import Split
from data_collection.results.status import read_status
from data_collection.store import review
from data_collection.store.study import Study
from data_collection.web import bodies
from data_collection.web.pages import page

_DISPUTES_SHOWN = 10
_MEDIA_TYPES = {"jsonl": "application/jsonl", "csv": "text/csv"}

Id = Annotated[int, Path(ge=1, le=bodies.LARGEST_ID)]


def owner_routes(study: Study) -> APIRouter:
    def require_secret(secret: str = "") -> None:
        with study.read() as transaction:
            if not hmac.compare_digest(secret.encode(), transaction.secret.encode()):
                raise HTTPException(403, "This needs the owner's link, which `rewriter-collect serve` prints.")

    router = APIRouter(prefix="/owner", dependencies=[Depends(require_secret)])

    @router.get("")
    def overview() -> Response:
        return page("owner.html")

    @router.get("/status")
    def status() -> dict[str, Any]:
        return read_status(study)

    @router.get("/disputes")
    def disputes(after: Annotated[int, Query(ge=0, le=bodies.LARGEST_ID)] = 0) -> list[dict[str, Any]]:
        return review.list_disputes(study, after, _DISPUTES_SHOWN)

    @router.post("/tasks/{task}")
    def decide(task: Id, body: bodies.Ruling) -> None:
        review.decide(study, task, body.decision, body.rewrite)

    @router.post("/workers/{worker}")
    def block(worker: Id, body: bodies.Blocking) -> None:
        review.set_blocked(study, worker, body.blocked)

    @router.post("/settings")
    def change_settings(body: bodies.SettingsChange) -> None:
        review.change_settings(study, **body.model_dump())

    @router.get("/export")
    def export(format: Format = "jsonl", split: Split | Literal["all"] = "all", every_answer: bool = False) -> Response:
        # Written out first, so that a failure is an error, not a short file, and no download holds a transaction.
        file = TemporaryFile("w+", encoding="utf-8", newline="")  # noqa: SIM115
        write = row_writer(file, format, ANSWER_COLUMNS if every_answer else PAIR_COLUMNS)
        with study.read() as transaction:
            for row in export_rows(transaction.connection, every_answer):
                if split in ("all", row["split"]):
                    write(row)
        name = f"{'answers' if every_answer else 'pairs'}-{split}.{format}"
        headers = {"Content-Disposition": f'attachment; filename="{name}"'}
        return StreamingResponse(_chunks(file), media_type=_MEDIA_TYPES[format], headers=headers)

    return router


def _chunks(file: IO[str]) -> Iterator[str]:
    with file:
        file.seek(0)
        yield from iter(partial(file.read, 1 << 18), "")
