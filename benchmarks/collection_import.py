"""How long does `rewriter-collect add` take? The whole command is timed, on made-up logs."""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.tables import print_header, print_row
from data_collection.simulation.logs import FOLLOW_UPS, write_logs
from data_collection.simulation.postgresql import DEBIAN_PATH, temporary_postgresql
from rewriter.console import positive_int


def empty_studies(folder: Path) -> Iterator[tuple[str, str]]:
    """The name of each database, and the place of a new study in it."""
    yield "SQLite", str(folder / "study.db")
    pg_ctl = shutil.which("pg_ctl") or shutil.which("pg_ctl", path=DEBIAN_PATH)
    if pg_ctl is None:
        sys.exit("PostgreSQL is not installed. Install it to measure it too.")
    with temporary_postgresql(pg_ctl) as new_database:
        yield "PostgreSQL", new_database()


def timed_add(study: str, *arguments: str | Path) -> float:
    started = time.perf_counter()
    command = [sys.executable, "-m", "data_collection", "add", study, *map(str, arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=positive_int, default=100_000, help="user turns that become tasks")
    turns = parser.parse_args().turns
    print_header("Importing logs", ["Database", "Tasks", "First import", "The same file again"])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_logs(folder, turns // FOLLOW_UPS)
        for database, study in empty_studies(folder):
            first, again = (timed_add(study, folder / "logs.jsonl") for _ in range(2))
            print_row(database, f"{turns - turns % FOLLOW_UPS:,}", f"{first:.1f} s", f"{again:.1f} s")


if __name__ == "__main__":
    main()
