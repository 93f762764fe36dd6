import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from data_collection.store import schema
from data_collection.store.study import VERSION_TABLE, DatabaseError, Study
from rewriter import InputError


def test_the_migrations_build_the_schema(location):
    with Study.open(location, create=True) as study, study.read() as transaction:
        context = MigrationContext.configure(transaction.connection, opts={"version_table": VERSION_TABLE})
        assert compare_metadata(context, schema.metadata) == []


def test_a_missing_study_is_not_made_by_accident(location):
    with pytest.raises(InputError, match="no study"):
        Study.open(location)


def test_a_study_from_a_later_release_is_refused(location):
    with Study.open(location, create=True) as study, study.write() as transaction:
        transaction.connection.exec_driver_sql(f"UPDATE {VERSION_TABLE} SET version_num = '9999'")
    with pytest.raises(InputError, match="newer release"):
        Study.open(location)


def test_other_files_are_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "other.db")) as connection:
        connection.execute("CREATE TABLE invoices (id)")
    (tmp_path / "logs.jsonl").write_text('{"messages": []}\n' * 20)
    for name, error in (("other.db", InputError), ("logs.jsonl", DatabaseError)):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(error):
            Study.open(tmp_path / name, create=True)
        assert (tmp_path / name).read_bytes() == before


def test_an_error_does_not_show_the_password(tmp_path):
    with pytest.raises(DatabaseError) as caught:
        Study.open(f"postgresql://me:hunter2@/study?host={tmp_path}")
    assert "hunter2" not in str(caught.value)
