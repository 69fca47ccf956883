"""Spark with Iceberg's GlueCatalog, which calls through the AWS SDK for Java v2."""

import sys

import pytest
from pyspark.sql import SparkSession

from installed import JARS, JAVA_HOME, PYTHON_PACKAGES, QUICK_JVM_FLAGS
from manual import snippets
from support import refused

SMALL_LOCAL_SPARK = {
    "spark.master": "local[2]",
    "spark.driver.extraClassPath": f"{JARS}/*",
    "spark.driver.extraJavaOptions": " ".join(QUICK_JVM_FLAGS),
    "spark.sql.catalogImplementation": "in-memory",
    "spark.sql.shuffle.partitions": "1",
    "spark.ui.enabled": "false",
}


@pytest.fixture(scope="module")
def sql(server, tmp_path_factory):
    """sql(statement) returns the rows as tuples."""
    folder = tmp_path_factory.mktemp("spark")
    [defaults] = snippets("Spark with Iceberg tables", server, folder / "warehouse")
    (folder / "spark-defaults.conf").write_text(defaults)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("JAVA_HOME", str(JAVA_HOME))
        patch.setenv("SPARK_HOME", str(PYTHON_PACKAGES / "pyspark"))
        patch.setenv("SPARK_CONF_DIR", str(folder))
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        spark = SparkSession.builder.config(map=SMALL_LOCAL_SPARK).getOrCreate()
    with spark:
        yield lambda statement: [tuple(row) for row in spark.sql(statement).collect()]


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
