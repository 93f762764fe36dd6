"""What the owner of a study can set. The study stores it, so that all its servers agree."""

from dataclasses import dataclass, fields

from rewriter.errors import InputError

_LARGEST_NUMBER = 1_000_000


@dataclass(frozen=True)
class Settings:
    workers_per_task: int = 2
    tasks_per_worker: int = 50
    check_every: int = 10
    lease_seconds: int = 900
    suggestions: bool = False
    instructions: str = ""
    completion_code: str = ""
    access_code: str = ""

    def __post_init__(self) -> None:
        smallest = {
            "workers_per_task": 1,
            "tasks_per_worker": 1,
            "check_every": 2,
            "lease_seconds": 1,
        }
        for name, least in smallest.items():
            if not least <= (value := getattr(self, name)) <= _LARGEST_NUMBER:
                raise InputError(
                    f"{name.replace('_', '-')} must be between {least} and {_LARGEST_NUMBER:,}, not {value}."
                )
        if not self.completion_code.strip():
            raise InputError("completion-code must not be empty.")


SETTING_NAMES = tuple(field.name for field in fields(Settings))
