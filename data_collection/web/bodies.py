"""The requests that the pages send."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from data_collection.quality.agreement import Verdict
from data_collection.store.review import Decision
from data_collection.store.schema import Platform
from data_collection.store.tasks import MAX_REWRITE_LENGTH, storable

LARGEST_ID = 2**31 - 1


def _text(most: int, least: int = 0) -> StringConstraints:
    return StringConstraints(strip_whitespace=True, min_length=least, max_length=most)


_Storable = AfterValidator(storable)
Rewrite = Annotated[str, Field(max_length=MAX_REWRITE_LENGTH), _Storable]


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Join(_Body):
    platform: Platform
    name: Annotated[str, _text(100, least=1), _Storable]
    visit: Annotated[str, _text(100), _Storable] = ""
    access_code: Annotated[str, _text(1000)] = ""


class Draft(_Body):
    number: Annotated[int, Field(ge=1, le=LARGEST_ID)]
    rewrite: Rewrite = ""


class Answer(Draft):
    verdict: Verdict
    revise: bool = False


class Ruling(_Body):
    decision: Decision
    rewrite: Rewrite = ""


class Blocking(_Body):
    blocked: bool


class SettingsChange(_Body):
    workers_per_task: int
    tasks_per_worker: int
    completion_code: Annotated[str, _text(1000), _Storable]
    instructions: Annotated[str, _Storable]
