"""Spark with Iceberg's GlueCatalog, which calls through the AWS SDK for Java v2."""

import pytest

from checks import refused
from manual import snippets


@pytest.fixture(scope="module")
def sql(start_spark, server, tmp_path_factory):
    with start_spark(*snippets("Spark with Iceberg tables", server, tmp_path_factory.mktemp("warehouse"))) as spark:
        yield spark.sql


def test_create_insert_evolve_read_drop(sql, glue, database):
    events = f"glue.{database}.events"
    sql(f"CREATE NAMESPACE glue.{database}")
    sql(f"CREATE TABLE {events} (id int, kind string, day date) USING iceberg PARTITIONED BY (kind)")
    sql(f"INSERT INTO {events} VALUES (1, 'click', DATE '2024-05-01'), (2, 'view', DATE '2024-06-01')")
    sql(f"ALTER TABLE {events} ADD PARTITION FIELD months(day)")
    sql(f"ALTER TABLE {events} ADD COLUMN score int")
    sql(f"INSERT INTO {events} VALUES (3, 'click', DATE '2024-06-02', 30), (4, 'click', DATE '2024-07-01', 40)")

    filtered = f"SELECT id, score FROM {events} WHERE kind = 'click' AND day < DATE '2024-07-01' ORDER BY id"
    assert sql(filtered) == [(1, None), (3, 30)]
    assert sql(f"SELECT spec_id, sum(record_count) FROM {events}.files GROUP BY 1 ORDER BY 1") == [(0, 2), (1, 2)]
    table = glue.get_table(DatabaseName=database, Name="events")["Table"]
    assert [column["Name"] for column in table["StorageDescriptor"]["Columns"]] == ["id", "kind", "day", "score"]
    newest_metadata = f"SELECT file FROM {events}.metadata_log_entries ORDER BY timestamp DESC LIMIT 1"
    assert sql(newest_metadata) == [(table["Parameters"]["metadata_location"],)]
    assert sql(f"SHOW TABLES IN glue.{database}") == [(database, "events", False)]

    sql(f"DROP TABLE {events}")
    assert glue.get_tables(DatabaseName=database)["TableList"] == []
    sql(f"DROP NAMESPACE glue.{database}")
    with refused("EntityNotFoundException"):
        glue.get_database(Name=database)
