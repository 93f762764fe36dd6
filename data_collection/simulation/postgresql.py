"""A real, throwaway PostgreSQL server, for tests and benchmarks."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psycopg

# Debian keeps the server's programs off the PATH.
DEBIAN_PATH = os.pathsep.join(map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)))


@contextmanager
def temporary_postgresql(pg_ctl: str) -> Iterator[Callable[[], str]]:
    """Yields a function that makes an empty database and returns its URL. Only a private socket is opened."""
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    with tempfile.TemporaryDirectory(prefix="postgresql-") as folder:
        if user:
            shutil.chown(folder, user)

        def control(*arguments: str) -> None:
            command = [pg_ctl, "--silent", "--pgdata", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True)

        numbers = count(1)

        def new_database() -> str:
            name = f"study{next(numbers)}"
            with psycopg.connect(host=folder, user="postgres", dbname="postgres", autocommit=True) as connection:
                connection.execute(f"CREATE DATABASE {name}")
            return f"postgresql://postgres@/{name}?host={folder}"

        control("initdb", "-o", "--username=postgres --auth=trust --encoding=UTF8 --locale=C --no-sync")
        control("start", "--log", f"{folder}/log", "-o", f"-c listen_addresses='' -k {folder}")
        try:
            yield new_database
        finally:
            control("stop", "--mode", "immediate")
