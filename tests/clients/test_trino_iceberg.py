"""Trino's Iceberg connector, with the catalog holding each table's current metadata."""

import functools
from concurrent.futures import ThreadPoolExecutor

import pytest
from trino.exceptions import TrinoQueryError

from checks import refused

WRITERS = 4
MAX_ROUNDS = 25


@pytest.fixture
def sql(trino, database):
    sql = functools.partial(trino.execute, catalog="iceberg", schema=database)
    sql(f"CREATE SCHEMA {database}")
    return sql


def test_create_append_evolve_rename_drop(sql, glue, database):
    sql("CREATE TABLE events (id int, kind varchar) WITH (partitioning = ARRAY['kind'])")
    sql("INSERT INTO events VALUES (1, 'click'), (2, 'view')")
    sql("ALTER TABLE events ADD COLUMN score int")
    sql("ALTER TABLE events SET PROPERTIES partitioning = ARRAY['kind', 'bucket(id, 2)']")
    sql("INSERT INTO events VALUES (3, 'click', 30)")
    sql("ALTER TABLE events RENAME TO actions")

    assert sql("SELECT id, score FROM actions WHERE kind = 'click' ORDER BY id") == [(1, None), (3, 30)]
    [table] = glue.get_tables(DatabaseName=database)["TableList"]
    assert (table["Name"], table["Parameters"]["table_type"].upper()) == ("actions", "ICEBERG")

    sql("DROP TABLE actions")
    assert glue.get_tables(DatabaseName=database)["TableList"] == []
    sql(f"DROP SCHEMA {database}")
    with refused("EntityNotFoundException"):
        glue.get_database(Name=database)


def test_overlapping_writers_lose_no_acknowledged_commit(sql, server):
    sql("CREATE TABLE ledger (id int)")
    logged = len(server.log())

    def insert(id):
        try:
            sql(f"INSERT INTO ledger VALUES {id}")
        except TrinoQueryError as error:
            assert error.error_name == "ICEBERG_COMMIT_ERROR", error
            return False
        return True

    # Writers that happen to take turns prove nothing, so go on until the server has refused some stale commits.
    acknowledged = []
    with ThreadPoolExecutor(WRITERS) as pool:
        for first in range(0, WRITERS * MAX_ROUNDS, WRITERS):
            ids = range(first, first + WRITERS)
            acknowledged += [id for id, ok in zip(ids, pool.map(insert, ids), strict=True) if ok]
            if server.log()[logged:].count("ConcurrentModificationException") >= 3:
                break
        else:
            pytest.fail("the server refused too few commits as stale")

    assert acknowledged
    assert [id for (id,) in sql("SELECT id FROM ledger ORDER BY id")] == acknowledged
