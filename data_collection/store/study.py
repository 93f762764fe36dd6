"""Opening a study, in a SQLite file or in PostgreSQL, and its transactions.

Writers take turns: each holds the study's one lock from its first read to its commit. A write
takes a few milliseconds and a person several seconds, so this costs little, and it makes every
change atomic, across threads and servers, with no lock order to get wrong.
"""

import json
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError

from data_collection.settings import Settings
from data_collection.store import schema
from rewriter.errors import InputError, RewriterError

VERSION_TABLE = "study_version"
_LOCK_WAIT_SECONDS = 60
_MIGRATION_LOCK = 0x636F6C6C  # any number that all servers share
_STUDY_ROW = select(schema.study)
_LOCKED_STUDY_ROW = _STUDY_ROW.with_for_update()  # SQLite omits this; BEGIN IMMEDIATE is its lock


class DatabaseError(RewriterError):
    """The database cannot be reached or used."""


@dataclass(frozen=True)
class Transaction:
    connection: Connection
    settings: Settings
    secret: str
    now: float


class Study:
    """A study's database. Safe to share between threads."""

    def __init__(self, engine: Engine, name: str) -> None:
        self.name = name
        self.clock: Callable[[], float] = time.time
        self._engine = engine
        self._is_sqlite = engine.dialect.name == "sqlite"
        # Threads wait here in order, rather than by polling SQLite or each holding a connection.
        self._write_lock = threading.Lock()

    @classmethod
    def open(cls, location: str | Path, *, create: bool = False) -> Self:
        """Open a file or a `postgresql://` URL, and bring its tables up to date."""
        if "://" in str(location):
            engine = _postgresql_engine(str(location))
            study = cls(engine, engine.url.set(drivername="postgresql", query={}).render_as_string())
        else:
            study = cls(_sqlite_engine(Path(location), create), str(location))
        try:
            study._migrate(create)
        except BaseException:
            study.close()
            raise
        return study

    def close(self) -> None:
        self._engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        """A consistent view, which holds up no writer."""
        with self._begin(write=False) as connection:
            yield self._transaction(connection, connection.execute(_STUDY_ROW).one())

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        """Exclusive access. The changes are on disk when the block ends, or none is made."""
        with self._write_lock, self._begin(write=True) as connection:
            yield self._transaction(connection, connection.execute(_LOCKED_STUDY_ROW).one())

    def _transaction(self, connection: Connection, row: Any) -> Transaction:
        return Transaction(connection, Settings(**row.settings), row.secret, self.clock())

    @contextmanager
    def _begin(self, *, write: bool) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                if self._is_sqlite:
                    connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
                elif not write:
                    connection.execution_options(isolation_level="REPEATABLE READ")
                yield connection
                connection.commit()
        except DBAPIError as error:
            cause = str(error.orig).partition("\n")[0]
            raise DatabaseError(
                f"Cannot use the study {self.name}: {cause}. It must be a file made by "
                "`rewriter-collect add`, on a disk with room, or a running PostgreSQL database."
            ) from error

    def _migrate(self, create: bool) -> None:
        with self._begin(write=True) as connection:
            if not self._is_sqlite:
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
            tables = inspect(connection).get_table_names()
            if tables and VERSION_TABLE not in tables:
                raise InputError(
                    f"{self.name} holds other tables and is not a study. Give a new file or an empty database."
                )
            if not tables and not create:
                raise _no_study(self.name)
            config = Config(attributes={"connection": connection, "version_table": VERSION_TABLE})
            config.set_main_option("script_location", "data_collection.store:migrations")
            try:
                command.upgrade(config, "head")
            except CommandError as error:
                raise InputError(
                    f"{self.name} was written by a newer release ({error}). Upgrade to open it."
                ) from error
            if not tables:
                settings = Settings(completion_code=secrets.token_hex(4).upper())
                row = {"id": 1, "secret": new_secret(), "settings": asdict(settings)}
                connection.execute(schema.study.insert(), row)
        if self._is_sqlite:
            # Only now, because it changes the file, which might have been someone else's.
            with self._engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def _no_study(name: object) -> InputError:
    return InputError(f"There is no study at {name}. Make it: rewriter-collect add {name} LOGS")


_create_engine = partial(
    create_engine,
    hide_parameters=True,  # users' text stays out of error messages
    json_serializer=partial(json.dumps, ensure_ascii=False, separators=(",", ":")),
    pool_use_lifo=True,  # the connection whose cache is warm
)


def _sqlite_engine(path: Path, create: bool) -> Engine:
    if not path.exists():
        if not create:
            raise _no_study(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)  # it holds chat logs and the owner's secret
    engine = _create_engine(
        URL.create("sqlite", database=str(path.absolute())),
        # Without an isolation level the driver leaves BEGIN to us.
        connect_args={"timeout": _LOCK_WAIT_SECONDS, "isolation_level": None},
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _record: object) -> None:
        for pragma in ("synchronous = FULL", "foreign_keys = ON", "cache_size = -32768"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgresql_engine(location: str) -> Engine:
    expected = "A study is a file name or a URL like postgresql://user:password@host:5432/database."
    try:
        url = make_url(location)
    except (ArgumentError, ValueError):
        raise InputError(expected) from None
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise InputError(expected)
    return _create_engine(
        url.set(drivername="postgresql+psycopg"),
        # A prepared statement's generic plan can walk a million tasks in search of a rare state.
        connect_args={"connect_timeout": 10, "client_encoding": "utf8", "prepare_threshold": None},
        # A writer must see what was committed while it waited for the lock.
        isolation_level="READ COMMITTED",
    )
